"""Counts which cell's forms a source has in which other cell.

The counts are of lemmas that lack the other cell's form, so a lemma that has been mended drops
out of them and does not tell against those that are left.
"""

import polars as pl

from morphaudit.validators.evidence.crosscheck.comparison import Comparison

PAIR = ["cell", "target"]
SEVERAL = 3  # lemmas that are no coincidence
FEW = 0.35


def _lemmas(condition: pl.Expr) -> pl.Expr:
    return pl.col("paradigm").filter(condition).n_unique()


def cell_counts(comparison: Comparison) -> pl.DataFrame:
    """For each cell, the lemmas in which the source accepts a row, or rejects one."""
    return comparison.rows.group_by("cell").agg(
        pl.col("cell_id", "features").first(),
        accepted=_lemmas(pl.col("confirmed")),
        rejected=_lemmas(~pl.col("confirmed") & pl.col("filled")),
        doubted=_lemmas(~pl.col("confirmed") & (pl.col("filled") | pl.col("known"))),
    )


def is_full(rows: pl.DataFrame) -> pl.Expr:
    """Whether a row's paradigm has most cells of its word class, so that its gaps are telling."""
    cells = pl.col("cell_id").n_unique()
    full = rows.filter(2 * cells.over("paradigm") > cells.over("word_class"))
    return pl.col("paradigm").is_in(full["paradigm"].unique().implode())


def cell_table(comparison: Comparison, found: pl.DataFrame, forms: pl.DataFrame) -> pl.DataFrame:
    """For each cell and target, the lemmas whose form in the cell the source has in the target.

    In `hits` it has the form only there, `in_both` in the cell too, and in `unlike` the form is
    also unlike the cell's own. Of `chances` lemmas that lack its form in the target, `agreeing`
    have it in the cell. `vacant` says that the file lacks the target's true forms.
    """
    confirmed, taken = pl.col("confirmed"), pl.col("taken")
    wrong = ~confirmed & pl.col("filled")
    in_cell = comparison.rows.select("paradigm", "cell", in_cell=True).unique()
    of_targets = (
        forms.join(in_cell, on=["paradigm", "cell"], how="left")
        .group_by(PAIR)
        .agg(pl.col("held", "taken").sum(), chances=(pl.col("in_cell") & ~taken).sum())
    )
    held = pl.col("held")
    return (
        found.join(forms, on=[*PAIR, "paradigm"])
        .group_by(PAIR)
        .agg(
            pl.col("same_series", "recased", "new").first(),
            hits=_lemmas(~confirmed),
            agreeing=_lemmas(~taken),
            unlike=_lemmas(wrong & (pl.col("odd") > 0.5) & (pl.col("origin") != "token")),
            in_both=_lemmas(confirmed),
            in_gaps=taken.mean() <= FEW,
            full=is_full(comparison.rows).mean() > 0.5,
            tabled=pl.col("complete").mean() > 0.5,
            loose=pl.col("loose").mean() > 0.5,
        )
        .join(of_targets, on=PAIR)
        .join(cell_counts(comparison), on="cell")
        .with_columns(misfilled=(held >= SEVERAL) & (taken <= FEW * held))
        .with_columns(vacant=pl.col("in_gaps") & pl.any_horizontal("full", "new", "misfilled"))
    )
