"""The form is only a piece of the expected one.

Text that was split at the wrong place leaves such a stump, or an ending with no stem.

Wrong:
    cartografiar | carto | V;IND;PRS;2;SG

Right:
    cartografiar | cartografias | V;IND;PRS;2;SG
"""

import polars as pl

from morphaudit.validators.model.wording import respellings
from morphaudit.validators.rule import Subject


def find(subject: Subject) -> pl.DataFrame:
    return respellings(
        subject,
        "cut-short",
        pl.format("{} is only a piece of a form of {}", "form", "lemma"),
        "Forms are only a piece of the expected ones.",
        "A very irregular word can have a form that is shorter than its stem.",
    )
