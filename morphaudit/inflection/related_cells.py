"""For each cell, the other cells from which to predict its forms."""

import polars as pl

NEAR, FAR = 4, 4
_MOST_ROWS = 20_000


def related_cells(rows: pl.DataFrame) -> pl.DataFrame:
    """Each `slot` with its `source` slots. `rank` counts the near ones, and then the far ones.

    With a paradigm in alphabetical order, from the front or from the back, the forms beside a form
    are built most like it, and those across the list have other stems, if the word has any.
    """
    # Lexemes are numbered in a shuffled order, so the first ones are a fair sample.
    sample = rows.filter(pl.int_range(pl.len()).over("word_class") < _MOST_ROWS)
    forwards, backwards = (
        sample.lazy()
        .sort("lexeme", order, "slot")
        .select(
            "slot",
            size=pl.len().over("lexeme").cast(pl.Int64),
            at=pl.int_range(pl.len()).over("lexeme"),
        )
        .collect()
        .lazy()
        for order in (pl.col("form"), pl.col("form").str.reverse())
    )
    size, at = pl.col("size"), pl.col("at")

    def votes(ordered: pl.LazyFrame, step: pl.Expr | int, weight: int) -> pl.LazyFrame:
        other = pl.int_range(pl.len()) - at + (at + step) % size
        return ordered.select("slot", source=pl.col("slot").gather(other), votes=weight)

    def elected(*ballots: pl.LazyFrame, seats: int) -> pl.LazyFrame:
        return (
            pl.concat(ballots)
            .filter(pl.col("slot") != pl.col("source"))
            .group_by("slot", "source")
            .agg(pl.col("votes").sum())
            .sort("slot", -pl.col("votes"), "source")
            .filter(pl.int_range(pl.len()).over("slot") < seats)
        )

    beside = (
        votes(ordered, step, weight // abs(step))
        for ordered, weight in ((forwards, 6), (backwards, 4))
        for step in (-2, -1, 1, 2)
    )
    near = elected(*beside, seats=NEAR).with_columns(rank=pl.int_range(pl.len()).over("slot"))
    far = (
        elected(votes(forwards, size * share // (FAR + 1), 1), seats=1).with_columns(
            rank=pl.lit(NEAR + number, pl.Int64)
        )
        for number, share in enumerate((2, 3, 1, 4))
    )
    return (
        pl.concat([near, *far])
        .unique(["slot", "source"], keep="first", maintain_order=True)
        .select("slot", "source", "rank")
        .collect()
    )
