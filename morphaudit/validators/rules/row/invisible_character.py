"""A field holds a character that can't be seen.

Byte order marks, soft hyphens, direction marks and zero-width spaces make equal words differ, and
are safely removed. Joiners are left in the scripts that spell with them, such as Persian and
Devanagari, and in any file that has them in a lemma and its forms, or in several lemmas. If those
are few among many, removing the joiner is suggested. A control character is reported, but not
removed.

Wrong:
    walk | walk<U+200B>ed | V;PST

Right:
    walk | walked | V;PST
"""

import polars as pl

from morphaudit.schema.enums import Category, Severity
from morphaudit.schema.frames import by_distinct
from morphaudit.text.letters import describe
from morphaudit.validators.evidence.cleaning import INVISIBLE
from morphaudit.validators.evidence.conventions import together
from morphaudit.validators.evidence.mending import (
    FIELD_NAME,
    TEXT,
    doubtful_claims,
    mend_claims,
    words_with,
)
from morphaudit.validators.rule import Subject, findings

_CONTROL = r"[\p{Cc}\u2028\u2029]"


def find(subject: Subject) -> pl.DataFrame:
    removable = together(
        mend_claims(subject, "invisible", lambda rows: _with_wording(rows, INVISIBLE)),
        doubtful_claims(subject, INVISIBLE, ""),
    )
    controls = words_with(subject, _CONTROL)
    if not controls.height:
        return removable
    return together(
        removable,
        findings(
            _with_wording(controls, _CONTROL), category=Category.FORMAT, severity=Severity.ERROR
        ),
    )


def _with_wording(rows: pl.DataFrame, characters: str) -> pl.DataFrame:
    # A joiner beside another invisible character may be meant, so it is named last.
    found = pl.coalesce(
        TEXT.str.extract(f"([{characters}--[\u200c\u200d]])"), TEXT.str.extract(f"({characters})")
    )
    name = by_distinct(rows.select(found).to_series(), describe)
    return rows.with_columns(cause=name).with_columns(
        title=pl.format("Fields hold an invisible {}.", "cause"),
        message=pl.format("The {} holds an invisible {}.", FIELD_NAME, "cause"),
    )
