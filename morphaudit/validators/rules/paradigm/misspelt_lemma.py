"""The lemma has a slip that its forms lack.

Most of the lemma's forms differ from it in the same letters of the stem, and it is their spelling
that looks like the language's other words, or that the spell checker has.

Wrong:
    cartogafiar | cartografiamos | V;IND;PRS;1;PL

Right:
    cartografiar | cartografiamos | V;IND;PRS;1;PL
"""

import polars as pl

from morphaudit.schema.enums import Action
from morphaudit.validators.evidence.paradigms import marked
from morphaudit.validators.model.wording import claims, faults_under
from morphaudit.validators.rule import Subject, nothing


def find(subject: Subject) -> pl.DataFrame:
    if (faults := faults_under(subject, "misspelt-lemma")) is None:
        return nothing()
    rest = pl.col("lemma").str.strip_prefix(pl.col("before") + pl.col("was"))
    lemmas = (
        faults.sort("chance", descending=True, maintain_order=True)
        .unique("lexeme", keep="first")
        .select(
            "lexeme",
            "chance",
            "shared_rows",
            "lemma_rows",
            right=pl.col("before") + pl.col("now") + rest,
        )
    )
    return claims(
        marked(subject).join(lemmas, on="lexeme", maintain_order="left"),
        pl.format("The lemma {} is not spelt as its forms are; it is likely {}.", "lemma", "right"),
        cause=pl.lit("stem"),
        title=pl.lit("Lemmas differ from the stem that their forms have."),
        support="The forms agree with each other, and would be regular for the proposed lemma.",
        against="The lemma may be a rare variant with the common one's table, or the forms may be "
        "the misspelt ones.",
        field="lemma",
        evidence=pl.format(
            "{} of its {} rows are built on {}.", "shared_rows", "lemma_rows", "right"
        ),
        action=Action.REPLACE,
        new_lemma=pl.col("right"),
    )
