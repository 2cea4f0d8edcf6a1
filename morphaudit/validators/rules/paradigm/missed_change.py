"""The ending is attached without the change that the stem calls for.

Other lemmas whose stem ends in this way change it, or put a letter in, before such an ending.

Wrong:
    dislocar | dislocemos | V;SBJV;PRS;1;PL

Right:
    dislocar | disloquemos | V;SBJV;PRS;1;PL
"""

import polars as pl

from morphaudit.validators.model.wording import changed_in, respellings
from morphaudit.validators.rule import Subject


def find(subject: Subject) -> pl.DataFrame:
    return respellings(
        subject,
        "missed-change",
        changed_in("where the ending joins the stem"),
        "Stems miss the change that they make before an ending.",
        "A loanword or a name can be exempt from a change that other words make.",
    )
