"""A title or a header row stands above the data.

It is not read as data, and it stays in the corrected file. A header that names the lemma, form and
features sets the order of the columns. Other tools may take such a line for a row.

Wrong:
    lemma | form | features
    walk | walked | V;PST

Right:
    walk | walked | V;PST
"""

import polars as pl

from morphaudit.validators.evidence.mending import TEXT, quoted
from morphaudit.validators.rule import Subject, findings, nothing


def find(subject: Subject) -> pl.DataFrame:
    if not (headings := subject.dataset.headings):
        return nothing()
    return findings(
        pl.DataFrame({"line": list(headings), "text": list(headings.values())}),
        title="A title or header row stands above the data.",
        message=pl.format(
            "{} is taken as a title or header, not as data.",
            quoted(TEXT.str.replace_all(r"\s+", " ")),
        ),
        category="format",
        field="file",
        severity="info",
    )
