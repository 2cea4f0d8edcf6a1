"""A letter of the ending is lost, added, changed or swapped.

The ending is not one that the language's other paradigms have here. A slip in a template gives the
same wrong ending to several lemmas, which are otherwise regular.

Wrong:
    cartografiar | cartografiamso | V;IND;PRS;1;PL

Right:
    cartografiar | cartografiamos | V;IND;PRS;1;PL
"""

import polars as pl

from morphaudit.validators.model.wording import changed_in, respellings
from morphaudit.validators.rule import Subject


def find(subject: Subject) -> pl.DataFrame:
    return respellings(
        subject,
        "damaged-ending",
        changed_in("in its ending"),
        "Forms have a slip in their ending.",
        "A few words may keep an old or a borrowed ending.",
    )
