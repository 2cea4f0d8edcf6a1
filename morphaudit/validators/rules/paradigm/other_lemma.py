"""The form is not built on its lemma.

A page showed a table that was copied from another entry, or the table of only a part of its word.
Suppletion looks the same, but is less likely in a long word whose other forms are regular.

Wrong:
    cartografiar | contamos | V;IND;PRS;1;PL

Right:
    cartografiar | cartografiamos | V;IND;PRS;1;PL
"""

import polars as pl

from morphaudit.validators.model.wording import respellings
from morphaudit.validators.rule import Subject


def find(subject: Subject) -> pl.DataFrame:
    return respellings(
        subject,
        "other-lemma",
        pl.format("{} does not look like a form of {}", "form", "lemma"),
        "Forms do not look like their lemma's.",
        "The word may be suppletive. Where all its forms agree, the lemma may be the wrong one.",
        pl.when(pl.col("owner") != pl.col("lemma")).then(
            pl.format("The file also gives it to {} in this cell.", "owner")
        ),
    )
