"""A subject's rows as paradigms, and what is known of each slot."""

import polars as pl

from morphaudit.inflection.paradigms import as_paradigms
from morphaudit.schema.cells import split_bundles
from morphaudit.schema.tokens import slot_texts
from morphaudit.validators.rule import Subject, shared


def sampled(share: pl.Expr) -> pl.Expr:
    """Picks a share of the rows, evenly spread and the same in every run."""
    return (pl.col("row") * 0.6180339887498949) % 1 < share


@shared
def marked(subject: Subject) -> pl.DataFrame:
    """The rows `as_paradigms`. Running text makes none, so such a file has no rows here."""
    rows = subject.rows
    return as_paradigms(rows.clear() if subject.dataset.layout.kind == "sentences" else rows)


@shared
def slots(subject: Subject) -> pl.DataFrame:
    """A row a slot: its `bundle` as the file mostly spells it, and how many `lexemes` fill it."""
    return (
        marked(subject)
        .lazy()
        .group_by("features")
        .agg(
            pl.col("slot", "word_class", "pos", "cell").first(),
            lexemes=(pl.col("is_first") / pl.col("forms")).sum(),
        )
        .sort("slot", "lexemes", "features", descending=[False, True, False])
        .group_by("slot", maintain_order=True)
        .agg(
            pl.col("word_class", "pos", "cell").first(),
            pl.col("lexemes").sum().round().cast(pl.Int64),
            bundle=pl.col("features").first(),
        )
        .with_columns(meaning=(pl.col("cell") + ";").str.replace_all(r"LGSPEC\d*;", "").hash())
        .collect()
    )


def of_slot(subject: Subject, column: str, slot: str = "slot") -> pl.Expr:
    """A column of `slots`, looked up for each row."""
    known = slots(subject)
    return pl.col(slot).replace_strict(
        known["slot"], known[column], default=None, return_dtype=known[column].dtype
    )


def tags_of(subject: Subject, slot: str = "slot") -> pl.Expr:
    """The tags of each row's slot as a list, whatever their layer."""
    known = slots(subject)
    lists = split_bundles(known["cell"], slot_texts)
    return pl.col(slot).replace_strict(known["slot"], lists, default=None, return_dtype=lists.dtype)


def nearness(subject: Subject) -> pl.Expr:
    """How many tags `slot` and `home` have in common."""
    own, other = (tags_of(subject, name) for name in ("slot", "home"))
    return own.list.set_intersection(other).list.len()


def are_variants(subject: Subject) -> pl.Expr:
    """Whether `slot` and `home` differ only in LGSPEC tags, which often just number variants."""
    return of_slot(subject, "meaning") == of_slot(subject, "meaning", "home")
