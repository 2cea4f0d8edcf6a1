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
from morphaudit.validators.evidence.merged_pairs import CLEAR_MARGIN, lodgers, unlabelled
from morphaudit.validators.evidence.paradigms import of_slot
from morphaudit.validators.rule import Subject, findings


def find(subject: Subject) -> pl.DataFrame:
    return pl.concat([_in_some(subject), *(_in_all(subject, rows) for rows in unlabelled(subject))])


def _in_some(subject: Subject) -> pl.DataFrame:
    rows = lodgers(subject).with_columns(right=of_slot(subject, "bundle", "home"))
    cases = pl.len().over("slot", "home")
    who = pl.when(cases > 1).then(pl.format("{} lemmas", cases)).otherwise("lemma")
    return _claims(
        rows.with_columns(
            cause=pl.format("{} > {}", "cell", of_slot(subject, "cell", "home")),
            confidence=pl.when(pl.col("cases") >= 10).then(0.95).otherwise(0.75),
        ),
        title=pl.format("{} also holds the {}, in {}.", "features", "right", who),
        support=pl.format(
            "These lemmas have no {}, while {} of {} lemmas with one form here have it.",
            "right",
            pl.col("singles") - pl.col("gaps"),
            "singles",
        ),
        against=pl.lit("The lemmas may be defective, with a variant that resembles the lost cell."),
        evidence=pl.format(
            "The lemma has two forms here and no {}, which {} of {} lemmas make in this way.",
            "right",
            "home_count",
            "home_size",
        ),
    )


def _in_all(subject: Subject, rows: pl.DataFrame) -> pl.DataFrame:
    lexemes = of_slot(subject, "lexemes")
    return _claims(
        rows.with_columns(
            cause=pl.col("cell"),
            confidence=pl.when(pl.col("margin") >= CLEAR_MARGIN).then(0.9).otherwise(0.75),
        ),
        title=pl.format(
            "{} also holds the {}, in {} of {} lemmas.", "features", "right", pl.len(), lexemes
        ),
        support=pl.format(
            "No lemma has {}, and one form of each pair resembles the cells with its tags.", "right"
        ),
        against=pl.lit("The file has no example of the missing cell, so its bundle is inferred."),
        evidence=pl.format(
            "The lemma has two forms here, and this one resembles the cells nearest to {}.", "right"
        ),
    )


def _claims(rows: pl.DataFrame, **wording: pl.Expr) -> pl.DataFrame:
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
        **wording,
    )
