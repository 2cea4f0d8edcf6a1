"""The lemma, the form or the bundle is empty.

The words `null` and `nan` are often lost in this way, by tools that read them as missing values.
A row without a form says nothing, so dropping it is suggested.

Wrong:
    | nulls | N;PL

Right:
    null | nulls | N;PL
"""

import polars as pl

from morphaudit.schema.enums import Action, Category, Severity
from morphaudit.validators.evidence.bundles import bundles, rows_with
from morphaudit.validators.evidence.mending import FIELD, FIELD_NAME, MENDED, mended_words
from morphaudit.validators.evidence.suspect_rows import is_blank
from morphaudit.validators.rule import Subject, findings, nothing


def find(subject: Subject) -> pl.DataFrame:
    rows = mended_words(subject).filter(is_blank(MENDED)).select("line", "field")
    empty = bundles(subject).frame.filter(is_blank(MENDED)).select("text")
    if empty.height:
        lines = rows_with(subject, empty).select("line", field=pl.lit("features"))
        rows = pl.concat([rows, lines])
    if not rows.height:
        return nothing()
    return findings(
        rows,
        cause=FIELD,
        message=pl.format("The {} is empty.", FIELD_NAME),
        category=Category.FORMAT,
        severity=Severity.ERROR,
        action=pl.when(FIELD == "form").then(pl.lit(Action.DROP)),
    )
