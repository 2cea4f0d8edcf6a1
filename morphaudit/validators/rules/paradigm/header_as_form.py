"""A table's header or label stands in place of a form.

The form has nothing of its lemma, and either is made of grammatical terms or recurs under many
unrelated lemmas, as a pronoun that heads a row does, or an auxiliary whose main word was lost. The
fix drops the row. It is safe only for terms that recur, or of which the lemma has several.

Wrong:
    alma | plural | N;NOM;PL

Right:
    alma | almák | N;NOM;PL
"""

import polars as pl

from morphaudit.schema.enums import Action, Category, Severity
from morphaudit.validators.evidence.table_labels import labels
from morphaudit.validators.rule import Subject, findings


def find(subject: Subject) -> pl.DataFrame:
    is_term, lemmas = pl.col("is_term"), pl.col("lemmas")
    terms = pl.col("form").filter(is_term).n_unique().over("lexeme")
    is_certain = is_term & ((lemmas >= 3) | (terms > 1))
    recurs = pl.format("It stands under {} lemmas that it does not resemble.", lemmas)
    return findings(
        labels(subject),
        cause=pl.when(is_term).then(pl.lit("terms")).otherwise("form"),
        title=pl.when(is_term)
        .then(pl.lit("Grammatical terms from the tables' headers were taken as forms."))
        .otherwise(pl.format("“{}” is given as a form of many unrelated lemmas.", "form")),
        support=pl.when(is_term)
        .then(pl.lit("These are English terms of grammar, and do not resemble their lemmas."))
        .otherwise(recurs),
        against=pl.when(~is_term).then(
            pl.lit("If it is an auxiliary, the row needs its main word back, and should stay.")
        ),
        category=Category.EXTRACTION,
        field="form",
        severity=pl.when(is_certain)
        .then(pl.lit(Severity.ERROR))
        .otherwise(pl.lit(Severity.WARNING)),
        message=pl.format(
            "“{}” is {}, not a form of {}.",
            "form",
            pl.when(is_term)
            .then(pl.lit("a word from around the table's cells"))
            .otherwise(pl.lit("a row's heading or a lone auxiliary")),
            "lemma",
        ),
        evidence=pl.when(lemmas > 1)
        .then(recurs)
        .otherwise(pl.lit("It is an English term of grammar, and does not resemble the lemma.")),
        # All 15 uncertain forms in UniMorph are labels: (15 + 1) / (15 + 2).
        confidence=pl.when(is_certain).then(0.999).otherwise(0.94),
        action=Action.DROP,
        safe=is_certain,
    )
