"""A paradigm lacks a few cells that nearly all others of its word class have.

A cell may have been lost in extraction. But many words are defective, so this is only a note, and
a lemma that lacks much of its paradigm, such as its plural, is not reported. Nor is a sample.

Wrong:
    alma | almát | N;ACC;SG

Right:
    alma | almát | N;ACC;SG
    alma | almákat | N;ACC;PL
"""

import polars as pl

from morphaudit.schema.enums import Category, Severity
from morphaudit.validators.evidence.paradigms import marked, pair, slots
from morphaudit.validators.rule import Subject, findings

_LEAST_LEMMAS = 10
_SHOWN_CELLS = 4


def find(subject: Subject) -> pl.DataFrame:
    rows = marked(subject)
    lexemes = rows.filter(pl.col("row") == pl.col("lexeme")).select(
        "line", "lemma", "pos", "lexeme", "word_class", total=pl.len().over("word_class")
    )
    core = (
        slots(subject)
        .join(lexemes.select("word_class", "total").unique(), on="word_class")
        .filter(pl.col("total") >= _LEAST_LEMMAS, pl.col("lexemes") >= 0.9 * pl.col("total"))
        .select("word_class", "slot", "cell", "bundle", "lexemes", core=pl.len().over("word_class"))
    )
    filled = (
        rows.filter("is_first", pl.col("slot").is_in(core["slot"].implode()))
        .group_by("lexeme")
        .agg(filled=(1 / pl.col("forms")).sum().round())
    )
    gaps = (
        lexemes.join(filled, on="lexeme")
        .join(core.select("word_class", "core").unique(), on="word_class")
        .filter(pl.col("filled") < pl.col("core"), 3 * pl.col("filled") >= 2 * pl.col("core"))
        .join(core.drop("core"), on="word_class")
    )
    theirs = rows.filter(pl.col("lexeme").is_in(gaps["lexeme"].implode()))["place"]
    found = (
        gaps.filter(~pair("lexeme", "slot").is_in(theirs.implode()))
        .sort("lexeme", "cell")
        .group_by("lexeme", maintain_order=True)
        .agg(
            pl.col("line", "lemma", "total").first(),
            pl.col("pos").first().fill_null("untagged"),
            pl.col("lexemes").min(),
            cells=pl.col("cell").str.join(" "),
            shown=pl.col("bundle").head(_SHOWN_CELLS).str.join(", "),
            more=pl.len().cast(pl.Int64) - _SHOWN_CELLS,
        )
    )
    listed = (
        pl.when(pl.col("more") > 0)
        .then(pl.format("{} and {} more", "shown", "more"))
        .otherwise("shown")
    )
    recurs = pl.len().over("cells") >= _LEAST_LEMMAS
    return findings(
        found,
        cause=pl.when(recurs).then("cells").otherwise("pos"),
        title=pl.when(recurs)
        .then(pl.format("{} lemmas lack {}.", pl.len().over("cells"), listed))
        .otherwise(pl.format("Some {} paradigms lack cells that nearly all others have.", "pos")),
        support="At least nine in ten lemmas of the word class have each of these cells.",
        against="A paradigm may be defective, which is a fact of the language.",
        category=Category.EXTRACTION,
        field="row",
        severity=Severity.INFO,
        message=pl.format("The paradigm of {} lacks {}.", "lemma", listed),
        evidence=pl.format("{} of {} {} lemmas have what it lacks.", "lexemes", "total", "pos"),
        confidence=0.3,
    )
