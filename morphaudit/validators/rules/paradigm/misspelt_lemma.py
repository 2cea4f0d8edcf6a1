"""The lemma has a slip that its forms lack.

Runs only with `--hunspell`. All of the lemma's forms differ from it in the same letters of the
stem. The dictionary has those forms, and the lemma spelt as they are, but not the lemma as given.

Wrong:
    cartogafiar | cartografiamos | V;IND;PRS;1;PL

Right:
    cartografiar | cartografiamos | V;IND;PRS;1;PL
"""

import polars as pl

from morphaudit.schema.enums import Action, Category, Severity
from morphaudit.validators.evidence.analogy import rhyming
from morphaudit.validators.evidence.departures import departures
from morphaudit.validators.evidence.spell_checker import accepted
from morphaudit.validators.rule import Subject, findings, nothing


def find(subject: Subject) -> pl.DataFrame:
    if subject.spell_checker is None:
        return nothing()
    lemma, at, was = pl.col("lemma"), pl.col("at") - pl.col("stem_start"), pl.col("was")
    found = (
        departures(subject)
        .filter(pl.col("distance") == 1, pl.col("depth") >= 1, at >= 1)
        .filter(lemma.str.len_chars() >= 6, lemma.str.slice(at).str.starts_with(was))
        .with_columns(
            right=lemma.str.head(at) + pl.col("now") + lemma.str.slice(at + was.str.len_chars())
        )
    )
    found = found.filter(
        accepted(subject, found["form"]) & accepted(subject, found["right"]),
        ~accepted(subject, found["lemma"]) & ~accepted(subject, found["expected"]),
    )
    lemmas = found.group_by("lexeme", "pos", "right").agg(agreeing=pl.len())
    rows = rhyming(subject).join(lemmas, on=["lexeme", "pos"])
    inflected = (pl.col("form") != lemma).sum().over("lexeme", "pos", "right")
    return findings(
        rows.filter(pl.col("agreeing") >= 0.75 * inflected).sort("line"),
        cause="stem",
        title="Lemmas differ by one letter from the stem that their forms have.",
        support=f"The {subject.spell_checker.name} dictionary has these forms and the suggested "
        "lemmas, but not the lemmas as given.",
        against="The lemma may be a rare variant, which was given the common one's table.",
        category=Category.UNATTRIBUTED,
        field="lemma",
        severity=Severity.WARNING,
        message=pl.format(
            "The lemma {} is not spelt as its forms are; it is likely {}.", lemma, "right"
        ),
        evidence=pl.format("The dictionary has {}, and {} of its forms here.", "right", "agreeing"),
        confidence=pl.when(pl.col("agreeing") > 1).then(0.8).otherwise(0.6),
        action=Action.REPLACE,
        new_lemma=pl.col("right"),
    )
