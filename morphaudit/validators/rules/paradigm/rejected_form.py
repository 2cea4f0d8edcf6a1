"""The spell checker has the lemma but not this form, and no likelier form is known.

Runs only with `--hunspell`. Dictionaries lack many right forms, so a rejection counts only as far
as the dictionary has this cell's form for other lemmas. Where the language's paradigms suggest
another form, the row is reported under the rule that explains the difference.

Wrong:
    soñar | soño | V;IND;PRS;1;SG

Right:
    soñar | sueño | V;IND;PRS;1;SG
"""

import polars as pl

from morphaudit.schema.enums import Category, Severity
from morphaudit.validators.model.faults import accepted
from morphaudit.validators.model.wording import respellings
from morphaudit.validators.rule import Subject, findings, nothing

_LEAST_KNOWN = 0.2


def find(subject: Subject) -> pl.DataFrame:
    if not subject.spell_checker or subject.dataset.layout.kind != "paradigms":
        return nothing()
    lemmas = accepted(subject, subject.rows["lemma"].unique())
    if lemmas.sum() < _LEAST_KNOWN * len(lemmas):
        return _unsuited(subject.spell_checker.name, int(lemmas.sum()), len(lemmas))
    return respellings(
        subject,
        "rejected-form",
        pl.format("{} is not in the dictionary", "form"),
        "The spell checker rejects these forms, though it seldom lacks such a form.",
        "Dictionaries leave out rare forms, and no likelier form was found.",
    )


def _unsuited(name: str, known: int, lemmas: int) -> pl.DataFrame:
    return findings(
        pl.DataFrame({"line": [None]}),
        cause="unsuited dictionary",
        category=Category.UNATTRIBUTED,
        field="file",
        severity=Severity.INFO,
        title="The spell checker knows too few of the lemmas to judge their forms.",
        message=f"The {name} dictionary has {known:,} of {lemmas:,} lemmas, so it may be of "
        "another language or spelling.",
    )
