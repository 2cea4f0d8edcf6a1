"""The form is made as another inflection class makes it.

The ending exists in the language, but the lemma and its other forms belong to a class that does not
take it. This happens where a page uses the wrong template.

Wrong:
    dominus | dominibus | N;DAT;PL

Right:
    dominus | dominīs | N;DAT;PL
"""

import polars as pl

from morphaudit.validators.model.wording import respellings
from morphaudit.validators.rule import Subject


def find(subject: Subject) -> pl.DataFrame:
    return respellings(
        subject,
        "wrong-class",
        pl.format("{} does not fit the class of its lemma", "form"),
        "Forms follow another class than their lemma's.",
        "A word may mix two classes, or be the only one of its class in the file.",
    )
