"""Two bundles are run together in one row.

The part of speech stands twice, each time with tags of its own. Where the two bundles are the same,
one of them is suggested. Otherwise a row for each is.

Wrong:
    walk | walked | V;PSTV;PST

Right:
    walk | walked | V;PST
"""

import polars as pl

from morphaudit.schema import bundle
from morphaudit.validators.evidence.bundles import bundles, rows_with
from morphaudit.validators.evidence.conventions import together
from morphaudit.validators.evidence.mending import TEXT, quoted
from morphaudit.validators.rule import Subject, findings, nothing


def find(subject: Subject) -> pl.DataFrame:
    if not (glued := bundles(subject).glued):
        return nothing()
    said = pl.DataFrame(
        [(text, *two, bundle.cell(two[0]) == bundle.cell(two[1])) for text, two in glued.items()],
        ("text", "first", "second", "is_same"),
        orient="row",
    )
    rows = rows_with(subject, said).with_columns(
        title=pl.lit("Two bundles are run together as one."),
        message=pl.format(
            "{} is two bundles run together: {} and {}.", quoted(TEXT), "first", "second"
        ),
        category=pl.lit("format"),
        field=pl.lit("features"),
        severity=pl.lit("error"),
    )
    return together(
        findings(rows, action="replace", new_features=pl.col("first")),
        findings(
            rows.filter(~pl.col("is_same")),
            confidence=0.99,
            action="add",
            new_features=pl.col("second"),
        ),
    )
