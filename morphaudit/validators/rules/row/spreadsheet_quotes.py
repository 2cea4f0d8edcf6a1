"""A spreadsheet has wrapped fields in quotation marks.

UniMorph has no quoting, so the marks become part of the value. They are taken for a spreadsheet's
only in a file where a bundle has them too. The fix is safe.

Wrong:
    "walk" | "walked" | "V;PST"

Right:
    walk | walked | V;PST
"""

import polars as pl

from morphaudit.validators.evidence.mending import FIELD_NAME, mend_claims
from morphaudit.validators.rule import Subject


def find(subject: Subject) -> pl.DataFrame:
    return mend_claims(
        subject,
        "quotes",
        lambda rows: rows.with_columns(
            title=pl.lit("Fields are wrapped in quotation marks, as a spreadsheet saves them."),
            message=pl.format("The {} is wrapped in a spreadsheet's quotation marks.", FIELD_NAME),
        ),
    )
