"""A tag is not in capitals.

The fix is safe. Tags that a file always writes in lower case get one note, and are read as if they
were in capitals.

Wrong:
    walk | walked | V;pst

Right:
    walk | walked | V;PST
"""

import polars as pl

from morphaudit.schema.enums import Category
from morphaudit.schema.inventory import dimension
from morphaudit.validators.evidence.bundles import bundles, tag_note
from morphaudit.validators.evidence.conventions import together
from morphaudit.validators.evidence.mending import TEXT, mend_claims, quoted
from morphaudit.validators.rule import Subject


def find(subject: Subject) -> pl.DataFrame:
    mended = mend_claims(
        subject,
        "case",
        lambda rows: rows.with_columns(
            title=pl.lit("Tags are not in capitals."),
            message=pl.format("The bundle {} has a tag that is not in capitals.", quoted(TEXT)),
        ),
        Category.SCHEMA,
    )
    usual = {tag: tag for tag in bundles(subject).uses if tag != tag.upper() and dimension(tag)}
    return together(mended, tag_note(subject, usual, "lower case", "Tags are not in capitals"))
