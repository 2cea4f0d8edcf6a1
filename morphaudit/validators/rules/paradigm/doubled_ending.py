"""The form has two endings where one belongs.

Either the lemma's own ending was left on when the new one was added, or some of the new one was
added twice.

Wrong:
    cartografiar | cartografiamosmos | V;IND;PRS;1;PL

Right:
    cartografiar | cartografiamos | V;IND;PRS;1;PL
"""

import polars as pl

from morphaudit.validators.model.wording import quoted, respellings
from morphaudit.validators.rule import Subject


def find(subject: Subject) -> pl.DataFrame:
    return respellings(
        subject,
        "doubled-ending",
        pl.when(pl.col("before").str.ends_with(pl.col("now")))
        .then(pl.format("{} has {} once too often", "form", quoted("now")))
        .otherwise(pl.format("{} keeps the {} that similar words drop", "form", quoted("now"))),
        "Forms repeat part of their ending, or keep letters of the lemma that should go.",
        "A loanword or a name can keep its ending under the new one.",
    )
