"""Carries what sources show of a cell's rows over to its other rows of the same shape."""

import polars as pl

from morphaudit.text.edits import align
from morphaudit.validators.evidence.crosscheck.comparison import Comparison

# A shape is described ever more closely, and each description refines the estimate of the last.
_LEVELS = ("lead_in", "last", "last_two", "edit")
_SAMPLE_A_CELL = 1000
_ALIKE = 3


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


def with_oddness(rows: pl.DataFrame, comparison: Comparison) -> pl.DataFrame:
    """Adds `odd`: the share that the source rejects of the cell's rows that are made in the same
    way from a like lemma. Where that is low, a row may well be a variant that the source lacks."""
    asked = comparison.rows.join(rows, on="line", how="semi")
    judged = comparison.rows.filter(pl.col("filled") | pl.col("confirmed"))
    judged = judged.join(asked, on="cell_id", how="semi", maintain_order="left")
    judged = judged.filter(pl.int_range(pl.len()).over("cell_id") < _SAMPLE_A_CELL)
    shapes = with_shapes(pl.concat([asked, judged]), comparison).select(
        "line", kind=pl.struct("cell", "lead_in", "edit", pl.col("citation").str.tail(2)).hash()
    )
    kinds = shapes.tail(judged.height).with_columns(judged["confirmed"]).group_by("kind")
    shares = kinds.agg(odd=1 - pl.col("confirmed").sum() / (pl.len() + 1))
    odd = shapes.head(asked.height).join(shares, on="kind").drop("kind")
    rows = rows.join(odd, on="line", how="left", maintain_order="left")
    return rows.with_columns(pl.col("odd").fill_null(1.0))


def with_chances(rows: pl.DataFrame) -> pl.DataFrame:
    """Adds the `chance` that each row belongs in its `target`: the smoothed share that do among
    the rows of its shape that are an `example`, either way.

    `alike` and `alike_moved` count those of the closest shape that has several.
    """
    rows = rows.with_columns(chance=0.0, alike=0, alike_moved=0)
    for depth, level in enumerate(_LEVELS):
        shape = ["cell", "target", *_LEVELS[: min(depth, 2)], level]
        seen, moved = pl.col("example").count().over(shape), pl.col("example").sum().over(shape)
        chance = (moved + pl.col("chance")) / (seen + (1 if depth else 0.1))
        # A new ending is another kind of row, unless a particle or a prefix marks the cell.
        is_like = (seen > 0) | (pl.col("lead_in") != "") | (level != "last")
        closer = (seen >= _ALIKE) | ~is_like | (depth == 0)
        rows = rows.with_columns(
            chance=chance * is_like,
            alike=pl.when(closer).then(seen).otherwise("alike"),
            alike_moved=pl.when(closer).then(moved).otherwise("alike_moved"),
        )
    return rows
