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
from morphaudit.validators.evidence.lodgers import in_some
from morphaudit.validators.evidence.merged_pairs import second_forms
from morphaudit.validators.evidence.paradigms import of_slot
from morphaudit.validators.rule import Subject, findings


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
    return pl.concat(_claims(found) for found in (rows, in_some(subject)))


def _claims(rows: pl.DataFrame) -> pl.DataFrame:
    return findings(
        rows,
        category=Category.EXTRACTION,
        field="features",
        severity=Severity.WARNING,
        message=pl.format(
            "{} is the {} of {}, not a second {}.", "form", "right", "lemma", "features"
        ),
        action=Action.REPLACE,
        new_features=pl.col("right"),
    )
