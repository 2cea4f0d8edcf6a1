"""A field has a space at its edge, a double space or an unusual kind of space.

A single space between words is normal, and so is another kind of space that the file spells with,
such as the narrow one before a Mongolian suffix. The fix is safe. Where only a few words
of a large file seem to be spelt with such a space, a plain one is merely suggested.

Wrong:
    give up | gave  up | V; PST

Right:
    give up | gave up | V;PST
"""

import polars as pl

from morphaudit.schema.frames import by_distinct
from morphaudit.text.letters import describe
from morphaudit.validators.evidence.conventions import together
from morphaudit.validators.evidence.mending import (
    FIELD,
    FIELD_NAME,
    TEXT,
    doubtful_claims,
    mend_claims,
    quoted,
)
from morphaudit.validators.rule import Subject


def find(subject: Subject) -> pl.DataFrame:
    return together(
        mend_claims(subject, "spaces", _with_wording), doubtful_claims(subject, r"\s", " ")
    )


def _with_wording(rows: pl.DataFrame) -> pl.DataFrame:
    odd = rows["text"].str.extract(r"([\s--[ \u202f]])")
    fault = (
        pl.when(pl.col("odd").is_not_null())
        .then("odd")
        .when(TEXT.str.contains(r'^[\p{Cf}"]*\s|\s[\p{Cf}"]*$'))
        .then(pl.lit("a space at its start or end"))
        .when(FIELD == "features")
        .then(pl.lit("a space beside a separator"))
        .otherwise(pl.lit("a double space"))
    )
    rows = rows.with_columns(odd=by_distinct(odd, describe))
    return rows.with_columns(fault=fault, name=FIELD_NAME).with_columns(
        cause=pl.format("{}: {}", FIELD, "fault"),
        title=pl.format("The {} has {}.", "name", "fault"),
        message=pl.format("The {} {} has {}.", "name", quoted(TEXT), "fault"),
    )
