"""How many cells each paradigm has, and which cells make a whole table."""

import polars as pl

from morphaudit.schema.frames import among
from morphaudit.validators.evidence.paradigms import marked, slots
from morphaudit.validators.rule import Subject, shared

LEAST_LEMMAS = 10


@shared
def core_slots(subject: Subject) -> pl.DataFrame:
    """The `slots` that nearly all of their word class's `total` lexemes fill. A sample has few."""
    totals = marked(subject).filter(row=pl.col("lexeme")).group_by("word_class").len("total")
    return (
        slots(subject)
        .join(totals, on="word_class")
        .filter(pl.col("total") >= LEAST_LEMMAS, pl.col("lexemes") >= 0.9 * pl.col("total"))
    )


@shared
def paradigm_sizes(subject: Subject) -> pl.DataFrame:
    """Each lexeme's first row, with how many `cells` it has, and `filled` of the `core` slots."""
    rows, core = marked(subject), core_slots(subject)
    share = pl.col("is_first") / pl.col("forms")
    sizes = (
        rows.select("lexeme", cells=share, filled=share * among("slot", core["slot"]))
        .group_by("lexeme")
        .sum()
        .with_columns(pl.col("cells", "filled").round().cast(pl.Int64))
    )
    return (
        rows.select("row", "line", "lemma", "pos", "word_class")
        .join(sizes, left_on="row", right_on="lexeme", maintain_order="left")
        .rename({"row": "lexeme"})
        .join(core.group_by("word_class").len("core"), on="word_class", how="left")
        .with_columns(pl.col("core").fill_null(0))
    )
