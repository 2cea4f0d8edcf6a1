"""Two cells share one label, so that one has two forms and the other none.

Two forms in a cell are usually free variants. They are two cells where the lemma lacks a cell that
other lemmas have, and one form is made as that cell is. They are also two cells where the whole
table has a gap beside a doubled cell, and one form has the affixes of the gap's tags.
The fix gives that form the missing cell's bundle, and is never safe.

Wrong:
    nar | narı | N;ACC;SG
    nar | nara | N;ACC;SG

Right:
    nar | narı | N;ACC;SG
    nar | nara | N;DAT;SG
"""

import polars as pl

from morphaudit.schema.enums import Action, Category, Severity
from morphaudit.schema.frames import among
from morphaudit.validators.evidence.merged_pairs import second_forms
from morphaudit.validators.evidence.paradigms import of_slot
from morphaudit.validators.model.wording import claims, faults_under, made_as_home, sentences
from morphaudit.validators.rule import Subject, findings, nothing

_MESSAGE = pl.format("{} is the {} of {}, not a second {}.", "form", "right", "lemma", "features")
_FIX: dict[str, pl.Expr | str] = {
    "category": Category.EXTRACTION,
    "field": "features",
    "action": Action.REPLACE,
    "new_features": pl.col("right"),
}


def find(subject: Subject) -> pl.DataFrame:
    right, pairs = pl.col("right"), pl.len().over("slot")
    rows = second_forms(subject).with_columns(
        cause="cell",
        title=pl.format(
            "{} also holds the {}, in {} of {} lemmas.",
            "features",
            right,
            pairs,
            of_slot(subject, "lexemes"),
        ),
        support=pl.format(
            "These lemmas have no {}, and one form of each pair resembles the cells with its tags.",
            right,
        ),
        against=pl.when("is_shown")
        .then(pl.lit("The lemmas may be defective, with a variant that resembles the lost cell."))
        .otherwise(
            pl.lit("The file has no example of the missing cell, so its bundle is inferred.")
        ),
        evidence=pl.format(
            "The lemma has two forms here and no {}, whose tags this one suits better.", right
        ),
        confidence=0.96,  # all 22 of its patterns in UniMorph are real: (22 + 1) / (22 + 2)
    )
    in_most = findings(rows, severity=Severity.WARNING, message=_MESSAGE, **_FIX)
    return pl.concat([in_most, _in_some(subject, in_most["line"])])


def _in_some(subject: Subject, explained: pl.Series) -> pl.DataFrame:
    """The model's finds, where the other lemmas show what the missing cell is like."""
    if (faults := faults_under(subject, "merged-cells")) is None:
        return nothing()
    faults = faults.with_columns(right="home_bundle").filter(~among("line", explained))
    return claims(
        faults,
        _MESSAGE,
        cause=pl.format("{} > {}", "cell", "right"),
        title=pl.format("{} also holds the {} in some lemmas.", "features", "right"),
        support=pl.format("These lemmas have two forms here, and no {}.", "right"),
        against="The lemmas may be defective, with a variant that resembles the lost cell.",
        recurs=True,
        evidence=sentences(made_as_home(), pl.col("why")),
        **_FIX,
    )
