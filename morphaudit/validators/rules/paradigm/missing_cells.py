"""A paradigm lacks cells that nearly all others of its word class have.

A cell, or all but a fragment of the table, may have been lost in extraction. But many words are
defective, so this is only a note. A lemma that lacks just a whole number, person or gender, as a
plurale tantum or an impersonal verb does, is not reported. Nor is a sample. Where a source has the
missing forms, the fix adds them, and is never safe.

Wrong:
    alma | almát | N;ACC;SG

Right:
    alma | almát | N;ACC;SG
    alma | almákat | N;ACC;PL
"""

from collections.abc import Iterator

import polars as pl

from morphaudit.inflection.paradigms import pair
from morphaudit.schema.bundle import meant_tags
from morphaudit.schema.cells import split_bundles
from morphaudit.schema.enums import Action, Category, Severity
from morphaudit.schema.frames import among
from morphaudit.schema.inventory import dimension
from morphaudit.validators.evidence.paradigm_sizes import LEAST_LEMMAS, core_slots, paradigm_sizes
from morphaudit.validators.evidence.paradigms import marked
from morphaudit.validators.rule import Subject, findings

_SHOWN_CELLS = 4
_AGREEMENT = ("number", "person", "gender")


def find(subject: Subject) -> pl.DataFrame:
    gaps = _gaps(subject)
    return pl.concat([_notes(gaps), *(_attested(subject, gaps) if subject.sources else ())])


def _gaps(subject: Subject) -> pl.DataFrame:
    """Each lexeme beside each core slot that it lacks."""
    filled, core = pl.col("filled"), pl.col("core")
    # A full table with few of the usual cells is only tagged in another way.
    is_usual = (3 * filled >= 2 * core) | (pl.col("cells") < core)
    lexemes = paradigm_sizes(subject).filter(filled < core, is_usual)
    rows = marked(subject).filter(among("lexeme", lexemes["lexeme"]))
    own = rows.select("lexeme", own=_agreement(rows["cell"]))
    gaps = (
        lexemes.join(core_slots(subject).drop("pos"), on="word_class")
        .filter(~among(pair("lexeme", "slot"), rows["place"]))
        .join(own.group_by("lexeme").agg(pl.col("own").explode().unique()), on="lexeme")
    )
    unused = pl.lit(_agreement(gaps["cell"])).list.set_difference("own")
    gaps = gaps.with_columns(is_defect=unused.list.len() > 0)
    return gaps.filter(~pl.col("is_defect").all().over("lexeme")).sort("lexeme", "cell")


def _agreement(cells: pl.Series) -> pl.Series:
    return split_bundles(
        cells, lambda cell: [t for t in meant_tags(cell) if dimension(t) in _AGREEMENT]
    )


def _notes(gaps: pl.DataFrame) -> pl.DataFrame:
    found = gaps.group_by("lexeme", maintain_order=True).agg(
        pl.col("line", "lemma", "total").first(),
        pl.col("pos").first().fill_null("untagged"),
        pl.col("lexemes").min(),
        cells=pl.col("cell").str.join(" "),
        shown=pl.col("bundle").head(_SHOWN_CELLS).str.join(", "),
        more=pl.len().cast(pl.Int64) - _SHOWN_CELLS,
    )
    listed = (
        pl.when(pl.col("more") > 0)
        .then(pl.format("{} and {} more", "shown", "more"))
        .otherwise("shown")
    )
    recurs = pl.len().over("cells") >= LEAST_LEMMAS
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


def _attested(subject: Subject, gaps: pl.DataFrame) -> Iterator[pl.DataFrame]:
    from morphaudit.validators.evidence.crosscheck.comparison import comparisons

    for comparison in comparisons(subject):
        rows = comparison.rows
        wanted = gaps.join(rows.select("line", "paradigm"), on="line").join(
            rows.select("cell", "cell_id").unique(), on="cell"
        )
        yield findings(
            comparison.offered(wanted).filter("complete", ~pl.col("vague")),
            cause="attested",
            title="Some paradigms lack cells that a source's tables have.",
            support="At least nine in ten lemmas of the word class have each of these cells.",
            against="The forms may be out of use, and left out on purpose.",
            category=Category.EXTRACTION,
            field="row",
            severity=Severity.INFO,
            message=pl.format("The paradigm of {} lacks its {}, {}.", "lemma", "bundle", "form"),
            evidence=f"The form is in {comparison.name}.",
            page=pl.col("page"),
            confidence=0.97,  # 785 of 810 rows proposed for emptied Catalan and Danish cells
            action=Action.ADD,
            new_form=comparison.spelling.as_written(pl.col("form")),
            new_features=pl.col("bundle"),
        )
