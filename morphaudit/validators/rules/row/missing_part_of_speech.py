"""A bundle has no part of speech.

Where the lemma's other rows all have the same one, it is suggested. Clauses and tokens in running
text need none, and a file that leaves it out throughout gets one note.

Wrong:
    walk | walks | V;PRS;3;SG
    walk | walked | PST

Right:
    walk | walks | V;PRS;3;SG
    walk | walked | V;PST
"""

import polars as pl

from morphaudit.schema import bundle
from morphaudit.schema.enums import Action, Category, Severity
from morphaudit.schema.inventory import dimension
from morphaudit.validators.evidence.bundles import bundles, rows_with, tags
from morphaudit.validators.evidence.conventions import is_convention, note
from morphaudit.validators.evidence.mending import MENDED, quoted
from morphaudit.validators.evidence.tag_spelling import parted, unknown_tags
from morphaudit.validators.rule import Subject, findings, nothing


def find(subject: Subject) -> pl.DataFrame:
    if subject.dataset.layout.kind != "paradigms":
        return nothing()
    readable, unknown = bundles(subject).readable, unknown_tags(subject)
    classes = {written.text: bundle.word_class(written.mended) for written in readable}
    lacking = [b for b in readable if not classes[b.text] and _lacks_one(tags(b.mended), unknown)]
    if not lacking:
        return nothing()
    count = sum(written.rows for written in lacking)
    if is_convention(subject, count, 0.9):
        return note(
            lacking[0].line,
            "features",
            "no part of speech",
            "Bundles have no part of speech.",
            count,
        )
    texts = pl.DataFrame({"text": [b.text for b in lacking], "mended": [b.mended for b in lacking]})
    rows = rows_with(subject, texts).join(
        _lemmas_class(subject, classes, texts["text"]), on="line", how="left", maintain_order="left"
    )
    likely = pl.col("likely")
    return findings(
        rows,
        cause=likely,
        title=pl.format("Bundles lack their part of speech, probably {}.", likely).fill_null(
            "Bundles have no part of speech."
        ),
        message=pl.format("The bundle {} has no part of speech.", quoted(MENDED)),
        evidence=pl.format("The lemma's other rows are all {}.", likely),
        category=Category.SCHEMA,
        field="features",
        severity=Severity.ERROR,
        action=pl.when(likely.is_not_null()).then(pl.lit(Action.REPLACE)),
        new_features=pl.format("{};{}", likely, MENDED),
    )


def _lacks_one(written: list[str], unknown: dict[str, str | None]) -> bool:
    """False where it is only misspelt or wrongly joined, or where nothing is a tag at all."""
    meant = (tag if dimension(tag) else unknown.get(tag) or parted(tag) for tag in written)
    return any(map(dimension, written)) and not any(
        text and bundle.word_class(text) for text in meant
    )


def _lemmas_class(
    subject: Subject, classes: dict[str, str | None], lacking: pl.Series
) -> pl.DataFrame:
    """By line, the one part of speech that the lemma has in other rows."""
    rows = subject.rows.lazy().select("line", "lemma", "features")
    wanted = rows.filter(pl.col("features").is_in(lacking.implode()))
    word_class = pl.col("features").replace_strict(classes, default=None, return_dtype=pl.String)
    known = (
        rows.join(wanted, on="lemma", how="semi")
        .select("lemma", likely=word_class)
        .drop_nulls()
        .unique()
        .filter(pl.col("lemma").is_unique())
    )
    return wanted.join(known, on="lemma").select("line", "likely").collect()
