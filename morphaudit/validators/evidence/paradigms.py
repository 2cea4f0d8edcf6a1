"""Rows as paradigms: numbered lexemes and slots, which group and join faster than text."""

import polars as pl

from morphaudit.schema.cells import split_bundles
from morphaudit.schema.tokens import slot_texts
from morphaudit.text.edits import EDIT
from morphaudit.validators.evidence.stems import aligned
from morphaudit.validators.rule import Subject, shared


def numbered(key: str | pl.Expr) -> pl.Expr:
    """A number for each value of a key: the first `row` that has it."""
    return pl.col("row").first().over(key)


def pair(high: str | pl.Expr, low: str | pl.Expr) -> pl.Expr:
    """Two numbers as one key, which groups and joins faster."""
    first, second = (pl.col(part) if isinstance(part, str) else part for part in (high, low))
    return first.cast(pl.UInt64) * (1 << 32) + second


def sampled(share: pl.Expr) -> pl.Expr:
    """Picks a share of the rows, evenly spread and the same in every run."""
    return (pl.col("row") * 0.6180339887498949) % 1 < share


@shared
def marked(subject: Subject) -> pl.DataFrame:
    """The aligned rows, with numbers for `row`, `word_class`, `lexeme`, `slot`, `place` and `edit`.

    A lexeme is a lemma in one word class, a slot is a cell, and a place is one lexeme's slot, which
    holds `forms` different forms. `is_first` is false for a repeated row. Tokens of running text
    make no paradigms, so such a file has no rows here.
    """
    rows = aligned(subject)
    word_class = pl.col("word_class")
    return (
        (rows.clear() if subject.dataset.layout.kind == "sentences" else rows)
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
