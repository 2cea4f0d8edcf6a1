"""The table that a suite sees: a data set's rows, with a few columns derived from them."""

import polars as pl

from morphaudit.schema import bundle, tokens
from morphaudit.schema.frames import FIELDS, by_distinct
from morphaudit.text.letters import in_nfc

COLUMNS = (*FIELDS, "word_class", "cell", "tags", "letters")
NO_LETTER = r"[^\p{L}\p{M}]"


def suite_table(rows: pl.DataFrame) -> pl.DataFrame:
    """`line` and the COLUMNS. None is ever null, since most expectations pass over a null."""
    rows = rows.select("line", pl.col(FIELDS).fill_null(""))
    words = pl.concat_str("lemma", "form", separator=" ")
    return rows.with_columns(
        word_class=by_distinct(rows["features"], bundle.word_class).fill_null(""),
        cell=by_distinct(rows["features"], bundle.cell),
        tags=by_distinct(rows["features"], lambda text: ";".join(tags_of(text))),
        letters=letters_of(words),
    )


def tags_of(features: str) -> list[str]:
    """A bundle's tags as they are written, from all its layers."""
    return sorted(set(tokens.tags(features)))


def letters_of(words: pl.Expr) -> pl.Expr:
    return in_lower_case(words).str.replace_all(NO_LETTER, "")


def in_lower_case(words: pl.Expr) -> pl.Expr:
    return in_nfc(words.str.to_lowercase())
