"""How a scorer does on languages that it was not fitted on, as Markdown tables."""

import polars as pl

from morphaudit.validators.fitting.examples import IS_WRONG
from morphaudit.validators.model.scorer import Scorer

_SCORES = (-2, -1, 0, 1, 2, 3)
_BANDS = (0.02, 0.1, 0.3, 0.5, 0.7, 0.9, 0.97)


def report(scorer: Scorer, held_out: pl.DataFrame) -> str:
    """Every unplanted row counts as right, so real errors count against the scorer."""
    weight, score = pl.col("weight"), pl.col("score")

    def share(chosen: pl.Expr, of: pl.Expr) -> pl.Expr:
        return (100 * weight.filter(chosen & of).sum() / weight.filter(of).sum()).round(2)

    curve = pl.concat(
        held_out.select(
            pl.lit(least).alias("score"),
            share(score >= least, IS_WRONG).alias("planted rows flagged, %"),
            share(score >= least, ~IS_WRONG).alias("other rows flagged, %"),
        )
        for least in _SCORES
    )
    chance = 1 / (1 + (-scorer.slope * score - scorer.intercept).exp())
    every = pl.lit(True)
    bands = (
        held_out.filter("is_suspect")
        .group_by(chance.cut(_BANDS).alias("chance"))
        .agg(
            (100 * (weight * chance).sum() / weight.sum()).round(1).alias("mean chance, %"),
            share(IS_WRONG, every).alias("planted, %"),
            share(pl.col("is_mended"), IS_WRONG & ~pl.col("story").is_in(["cell", "lemma"])).alias(
                "right form proposed, %"
            ),
        )
        .sort("mean chance, %")
    )
    shown = {"tbl_hide_column_data_types": True, "tbl_hide_dataframe_shape": True}
    with pl.Config(tbl_formatting="ASCII_MARKDOWN", tbl_width_chars=120, **shown):  # type: ignore[arg-type]
        return f"{curve}\n\n{bands}"
