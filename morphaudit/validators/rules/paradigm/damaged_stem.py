"""A letter of the stem is lost, added, changed or swapped.

The form is a slip of the pen away from the one that the lemma's other forms and the language's
other paradigms lead one to expect. Several forms of one lemma may share the slip.

Wrong:
    cartografiar | cartogafiamos | V;IND;PRS;1;PL

Right:
    cartografiar | cartografiamos | V;IND;PRS;1;PL
"""

import polars as pl

from morphaudit.validators.model.wording import changed_in, respellings
from morphaudit.validators.rule import Subject


def find(subject: Subject) -> pl.DataFrame:
    return respellings(
        subject,
        "damaged-stem",
        changed_in("in its stem"),
        "Forms have a slip in their stem.",
        "The word may be irregular, or have two spellings.",
    )
