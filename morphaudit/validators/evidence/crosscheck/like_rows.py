"""Carries what sources show of a cell's rows over to its other rows of the same shape."""

import polars as pl

from morphaudit.text.edits import align
from morphaudit.validators.evidence.crosscheck.comparison import Comparison

# A shape is described ever more closely, and each description refines the estimate of the last.
_LEVELS = ("lead_in", "last", "last_two", "last_three", "edit")
_MODELS_A_CELL = 1000
_PRIOR_ROWS = 1.0
_UNSEEN_ENDING = 0.4


def with_shapes(rows: pl.DataFrame, comparison: Comparison) -> pl.DataFrame:
    """Describes each `core` by its particles and prefix, its ending and its change to the lemma."""
    citation = comparison.spelling.comparable(pl.col("lemma"))
    rows = rows.select("line", "paradigm", "cell", "core", "frame", citation=citation)
    rows = _by_inflected_word(rows)
    edits = align(rows["citation"], rows["core"])
    prefix = pl.when(pl.col("cut_start") == "").then("add_start").otherwise(pl.lit(""))
    core = pl.col("core")
    shapes = rows.hstack(edits).select(
        lead_in=pl.concat_str("frame", prefix, separator=" ").str.strip_chars(),
        last=core.str.tail(1),
        last_two=core.str.tail(2),
        last_three=core.str.tail(3),
        edit=pl.concat_str("cut_end", "add_end", separator=">"),
    )
    return rows.hstack(shapes)


def _by_inflected_word(rows: pl.DataFrame) -> pl.DataFrame:
    """A lemma of several words is described by the first of them that changes."""
    words = pl.col("citation", "core").str.split(" ")
    phrases = (
        rows.with_row_index("index")
        .filter(pl.col("citation").str.contains(" ", literal=True))
        .select("index", words)
        .filter(pl.col("citation").list.len() == pl.col("core").list.len())
        .explode("citation", "core")
        .filter(pl.col("citation") != pl.col("core"))
        .unique("index", keep="first", maintain_order=True)
    )
    return rows.with_columns(
        rows[name].clone().scatter(phrases["index"], phrases[name]) for name in ("citation", "core")
    )


def regular_rows(comparison: Comparison, asked: pl.DataFrame) -> pl.Series:
    """The lines among `asked` that end as confirmed rows of their cell do, for a like lemma."""
    rows = comparison.rows.join(asked, on="line", how="semi")
    models = comparison.rows.filter("confirmed").filter(
        pl.col("cell_id").is_in(rows["cell_id"].implode())
    )
    models = models.filter(pl.int_range(pl.len()).over("cell_id") < _MODELS_A_CELL)
    shapes = with_shapes(pl.concat([rows, models]), comparison)
    regular = []
    for letters, share in ((1, 0.25), (2, 0.05)):
        kinds = shapes.with_columns(kind=pl.col("citation").str.tail(letters))
        keys = ["cell", "lead_in", "kind", "edit"]
        usual = kinds.tail(models.height).group_by(keys).len()
        usual = usual.filter(
            pl.col("len") >= (share * pl.col("len").sum().over("cell", "kind")).clip(2)
        )
        regular.append(kinds.head(rows.height).join(usual, on=keys, how="semi")["line"])
    return pl.concat(regular)


def estimate(rows: pl.DataFrame, examples: pl.DataFrame, shifts: pl.DataFrame) -> pl.DataFrame:
    """Each row with each `target` of its cell, and the `chance` that it belongs there.

    `examples` are rows with their `outcome`: a target, or null for those that stay. `alike` and
    `alike_moved` count the examples of the closest shape that has several, and `precedent` says
    that one has the very same shape.
    """
    outcomes = examples.join(rows, on="line").join(shifts.select("cell", "target"), on="cell")
    result = rows.join(shifts.select("cell", "target"), on="cell").with_columns(
        chance=0.0, alike=0, alike_moved=0
    )
    seen, moved = pl.col("seen"), pl.col("moved")
    for depth, level in enumerate(_LEVELS):
        keys = ["cell", "target", *_LEVELS[: min(depth, 2)], level]
        counts = outcomes.group_by(keys).agg(
            seen=pl.len(), moved=pl.col("outcome").eq_missing(pl.col("target")).sum()
        )
        refined = (moved + _PRIOR_ROWS * pl.col("chance")) / (seen + _PRIOR_ROWS)
        if depth == 0:
            refined = moved / (seen + 0.1)
        # An ending unlike any example's is a sign of another kind of row, unless a particle or
        # a prefix is what marks the cell.
        novel = pl.lit(level == "last") & (pl.col("lead_in") == "")
        unrefined = pl.col("chance") * pl.when(novel).then(_UNSEEN_ENDING).otherwise(1.0)
        closer = seen >= 3
        result = (
            result.join(counts, on=keys, how="left")
            .with_columns(
                chance=refined.fill_null(unrefined),
                alike=pl.when(closer).then(seen).otherwise("alike"),
                alike_moved=pl.when(closer).then(moved).otherwise("alike_moved"),
            )
            .with_columns(precedent=seen.is_not_null())
            .drop("seen", "moved")
        )
    return result
