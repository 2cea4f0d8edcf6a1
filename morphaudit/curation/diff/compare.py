"""Compares two versions of a data set by what their rows mean."""

from collections.abc import Callable
from dataclasses import dataclass

import polars as pl

from morphaudit.curation.diff.change_patterns import name_patterns
from morphaudit.curation.diff.row_pairs import match_rows
from morphaudit.schema.cells import cells_in
from morphaudit.schema.frames import FIELDS, by_distinct
from morphaudit.text.letters import in_nfc


@dataclass(frozen=True)
class Diff:
    """`changes` has a row a change: kind, pattern, edit, and the old and the new line and fields.

    `patterns` has a row a pattern, largest first: pattern, kind, title, rows and lemmas.
    """

    changes: pl.DataFrame
    patterns: pl.DataFrame
    old_rows: int
    new_rows: int
    old_repeats: int  # rows that say what an earlier row says
    new_repeats: int
    rewritten: int  # rows that mean the same and are written otherwise


def diff_rows(old: pl.DataFrame, new: pl.DataFrame) -> Diff:
    """Compares frames of lemma, form and features. Without `line`, rows are numbered from 1."""
    olds, news = _as_text(old), _as_text(new)
    cell = cells_in(olds, news)
    before, after = _distinct(olds, cell), _distinct(news, cell)
    stays = before["meaning"].is_in(after["meaning"].implode())
    gone = before.filter(~stays)
    came = after.filter(~pl.col("meaning").is_in(before["meaning"].implode()))
    changes, patterns = name_patterns(match_rows(gone, came, before, after))
    rewritten = stays & ~before["writing"].is_in(after["writing"].implode())
    repeats = old.height - before.height, new.height - after.height
    return Diff(changes, patterns, old.height, new.height, *repeats, int(rewritten.sum()))


def _as_text(rows: pl.DataFrame) -> pl.DataFrame:
    line = pl.col("line") if "line" in rows.columns else pl.int_range(1, pl.len() + 1)
    extra = pl.col("extra") if "extra" in rows.columns else pl.lit(None, pl.String)
    return rows.select(
        line.cast(pl.UInt32).alias("line"),
        pl.col(FIELDS).cast(pl.String).fill_null(""),
        extra.fill_null("").alias("extra"),
    )


def _distinct(rows: pl.DataFrame, cell: Callable[[str], str]) -> pl.DataFrame:
    """The first row of each meaning, with hashes of that meaning and of how it is written."""
    rows = rows.with_columns(
        lemma=in_nfc(pl.col("lemma")),
        form=in_nfc(pl.col("form")),
        cell=by_distinct(rows["features"], cell),
        writing=pl.struct(*FIELDS, "extra").hash(),
    )
    rows = rows.drop("extra").with_columns(meaning=pl.struct("lemma", "form", "cell").hash())
    if rows["meaning"].n_unique() == rows.height:
        return rows
    return rows.filter(pl.col("meaning").is_first_distinct())
