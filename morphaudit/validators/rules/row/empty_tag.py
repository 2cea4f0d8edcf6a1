"""A bundle has a separator with no tag beside it.

The fix is safe.

Wrong:
    walk | walked | V;;PST;

Right:
    walk | walked | V;PST
"""

import polars as pl

from morphaudit.schema.enums import Category
from morphaudit.validators.evidence.mending import TEXT, mend_claims, quoted
from morphaudit.validators.rule import Subject


def find(subject: Subject) -> pl.DataFrame:
    return mend_claims(
        subject,
        "empty",
        lambda rows: rows.with_columns(
            title=pl.lit("Bundles have a separator with no tag beside it."),
            message=pl.format("The bundle {} has an empty tag.", quoted(TEXT)),
        ),
        Category.SCHEMA,
    )
