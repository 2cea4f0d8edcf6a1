"""The lemma lacks marks that an outside source gives it.

Wiktionary's page titles leave out macrons and the like, and a lemma taken from the title lacks
them while its forms keep them. Where a title has several lexemes, each row takes the one whose
table has its form. Marks that the file leaves off its forms too, such as Russian stress, are a
convention. The fix is made by default where the lemma's rows agree with the source's marks.

Wrong:
    navis | nāvem | N;ACC;SG

Right:
    nāvis | nāvem | N;ACC;SG
"""

import polars as pl

from morphaudit.schema.enums import Action, Category, Severity
from morphaudit.validators.evidence.crosscheck.comparison import comparisons, sentence
from morphaudit.validators.evidence.crosscheck.lemma_spellings import headwords
from morphaudit.validators.rule import Subject, findings, nothing


def find(subject: Subject) -> pl.DataFrame:
    if not comparisons(subject):
        return nothing()
    rows = headwords(subject)
    unmarked = rows.filter("gains")
    if unmarked.is_empty():
        return nothing()
    lemmas, lacking = rows["lemma"].n_unique(), unmarked["lemma"].n_unique()
    sure, fits = pl.col("sure"), pl.col("fits")
    borne_out = rows.filter(sure).height
    fitting = (borne_out + 1) / (rows.height + 2)
    return findings(
        unmarked,
        cause=pl.when(sure).then(pl.lit("")).otherwise(pl.lit("doubtful")),
        title=pl.when(sure)
        .then(pl.lit("Lemmas lack marks that their forms and their Wiktionary headwords have."))
        .otherwise(
            pl.lit(
                "Lemmas lack marks that a source gives them, though the right ones are in doubt."
            )
        ),
        support=f"Of {lemmas:,} lemmas that the sources have, {lacking:,} have more marks there.",
        against=pl.when(~sure).then(
            pl.lit("The source may mean another lexeme, or its marks may have been edited since.")
        ),
        category=Category.EXTRACTION,
        field="lemma",
        severity=pl.when(sure).then(pl.lit(Severity.ERROR)).otherwise(pl.lit(Severity.WARNING)),
        message=pl.format("The lemma {} lacks the marks of {}.", "lemma", "headword"),
        evidence=sentence(pl.format("{} has the lemma as {}", "source_name", "headword"))
        + pl.when("exact")
        .then(pl.format(", with the form {}.", "form"))
        .when(fits)
        .then(pl.format(", and {} is marked alike.", "form"))
        .when("mute")
        .then(pl.lit("."))
        .otherwise(pl.format(", though {} is marked otherwise.", "form")),
        confidence=pl.when(sure).then((borne_out + 1) / (borne_out + 2)).otherwise(fitting),
        action=Action.REPLACE,
        new_lemma=pl.col("headword"),
        safe=sure,
    )
