"""Some rows have their fields wrapped in quotation marks, as a spreadsheet saves them.

A file that is quoted throughout is read without its quotes. Where only some rows are, the marks
become part of the value. They are taken for a spreadsheet's only in a file where a bundle has them
too. The fix is safe.

Wrong:
    "walk" | "walked" | "V;PST"
    walk | walks | V;PRS;3;SG

Right:
    walk | walked | V;PST
    walk | walks | V;PRS;3;SG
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
