"""A title or a header row stands above the data.

It is not read as data, and it stays in the corrected file. A header that names the lemma, form and
features sets the order of the columns. Other tools may take such a line for a row. The rule also
notes a row that is commented out, and a file with no header whose forms seem to come first.

Wrong:
    lemma | form | features
    walk | walked | V;PST

Right:
    walk | walked | V;PST
"""

from collections.abc import Mapping

import polars as pl

from morphaudit.schema.dataset import ORDER_NOTES
from morphaudit.schema.enums import Category, Severity
from morphaudit.validators.evidence.conventions import note, together
from morphaudit.validators.evidence.mending import TEXT, quoted
from morphaudit.validators.rule import Subject, findings, nothing


def find(subject: Subject) -> pl.DataFrame:
    dataset = subject.dataset
    claims = [
        _not_data(
            dataset.headings, "A title or header row stands above the data.", "a title or header"
        ),
        _not_data(dataset.commented_out, "Rows are commented out.", "a comment", cause="comment"),
    ]
    if title := ORDER_NOTES.get(dataset.layout.order):
        claims.append(note(dataset.rows["line"][0], "file", dataset.layout.order, title))
    return together(*claims)


def _not_data(lines: Mapping[int, str], title: str, what: str, **claim: str) -> pl.DataFrame:
    if not lines:
        return nothing()
    text = quoted(TEXT.str.strip_chars().str.replace_all(r"\s+", " "))
    return findings(
        pl.DataFrame({"line": list(lines), "text": list(lines.values())}),
        title=title,
        message=pl.format("{} is taken as {}, not as data.", text, pl.lit(what)),
        category=Category.FORMAT,
        field="file",
        severity=Severity.INFO,
        **claim,
    )
