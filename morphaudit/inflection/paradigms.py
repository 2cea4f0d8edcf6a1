"""Rows as paradigms: numbered lexemes and slots, which group and join faster than text."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import polars as pl

from morphaudit.text.edits import EDIT, align

_SLICE = 100_000
_SAMPLE = 60_000  # of the first rows, which come in a shuffled order of lemmas


def pair(high: str | pl.Expr, low: str | pl.Expr) -> pl.Expr:
    """Two numbers as one key, which groups and joins faster."""
    first, second = (pl.col(part) if isinstance(part, str) else part for part in (high, low))
    return first.cast(pl.UInt64) * (1 << 32) + second


def looked_up(rows: pl.DataFrame, table: pl.DataFrame, *key: str) -> pl.DataFrame:
    """The table's other columns, in the order of `rows`. A join would copy all of theirs."""
    return rows.select(key).join(table, on=key, how="left", maintain_order="left").drop(key)


class Places:
    """Finds the first row in a lexeme's slot, faster than a join would."""

    def __init__(self, rows: pl.DataFrame) -> None:
        places = rows["place"].to_numpy()
        self._order = np.argsort(places, kind="stable").astype(np.uint32)
        self._places = places[self._order]

    def rows_at(self, places: pl.Series) -> pl.Series:
        """An index into the rows for each place, or null where it is empty."""
        asked = places.fill_null(2**64 - 1).to_numpy()
        at = np.searchsorted(self._places, asked).clip(max=len(self._places) - 1)
        return pl.Series(self._order[at]).set(pl.Series(self._places[at] != asked), None)


def as_paradigms(rows: pl.DataFrame) -> pl.DataFrame:
    """Adds the columns of `align`, and numbers: `row`, `word_class`, `lexeme`, `slot`, `place` and
    `edit`.

    A lexeme is a lemma in one word class, a slot is a cell, and a place is one lexeme's slot, which
    holds `forms` different forms. `is_first` is false for a repeated row.
    """

    def numbered(key: str | pl.Expr) -> pl.Expr:
        return pl.col("row").first().over(key)

    # Every other analysis waits for this one, and NumPy uses one core, so it is done in slices.
    slices = list(rows.iter_slices(_SLICE)) or [rows]
    with ThreadPoolExecutor(pl.thread_pool_size()) as pool:
        edits = pl.concat(
            pool.map(lambda part: align(part["lemma"], part["form"]), slices), rechunk=True
        )
    word_class = pl.col("word_class")
    return (
        rows.hstack(edits)
        .lazy()
        .with_row_index("row")
        .with_columns(slot=numbered("cell"), word_class=numbered("pos"))
        .with_columns(
            lexeme=numbered(pl.col("lemma").hash() ^ word_class),
            edit=pl.concat_str(*EDIT, separator="\t").hash() ^ pair(word_class, pl.lit(0)),
        )
        .with_columns(place=pair("lexeme", "slot"))
        .with_columns(is_first=(pl.col("form").hash() ^ pl.col("place")).is_first_distinct())
        .with_columns(forms=pl.col("is_first").sum().over("place"))
        .collect()
    )


def by_construction(rows: pl.DataFrame) -> pl.DataFrame:
    """Splits a slot by the number of words in its forms, unless the lemma's ending tells that.

    Whether a Russian future takes an auxiliary is each verb's own choice, and no fault.
    """
    spaces = [pl.col(name).str.count_matches(" ", literal=True) for name in ("form", "lemma")]
    construction = pair("slot", (spaces[0] + 99 - spaces[1]).clip(0)).alias("construction")
    size, ending = pl.col("size"), pl.col("lemma").str.tail(2).alias("ending")
    kinds = (
        rows.head(_SAMPLE)
        .group_by(construction, ending)
        .agg(pl.col("slot", "row").min(), size=pl.len())
        .with_columns(unforeseen=size * (size < size.max().over("slot", "ending")))
        .group_by("construction")
        .agg(pl.col("slot", "row").min(), pl.col("size", "unforeseen").sum())
        .sort("row")
    )
    is_apart = (size >= 10) & (
        10 * pl.col("unforeseen").sum().over("slot") >= size.sum().over("slot")
    )
    # The commonest construction keeps the slot, and the others take a number that no row has.
    apart = kinds.filter(is_apart, size.rank("ordinal", descending=True).over("slot") > 1)
    if apart.is_empty():
        return rows
    slots = apart["row"] + rows["row"][-1] + 1
    return (
        rows.with_columns(
            slot=construction.replace_strict(apart["construction"], slots, default=pl.col("slot"))
        )
        .with_columns(place=pair("lexeme", "slot"))
        .with_columns(forms=pl.len().over("place"))
    )
