"""What a spell checker says of forms, and which words near a rejected form it accepts."""

from collections.abc import Iterator

import polars as pl

from morphaudit.text.edits import EDIT, align
from morphaudit.validators.evidence.analogy import rhyming
from morphaudit.validators.rule import Subject, shared

_MOST_FORMS = 2000
_MOST_CHANGES = 40
_STEM_END = 4


def accepted(subject: Subject, words: pl.Series) -> pl.Series:
    """Whether the spell checker has each word, less the marks that plain writing leaves out."""
    assert subject.spell_checker
    plain = words.to_frame("word").select(subject.profile.title(pl.col("word"))).to_series()
    return subject.spell_checker.accepts(plain)


def respellings(subject: Subject, rejected: pl.DataFrame, changes: pl.DataFrame) -> pl.DataFrame:
    """For the first rows of `rejected`, the one accepted word that a stem change makes of each.

    `changes` has the `was` and `now` to try near the stem's end. Returns `place` and `expected`.
    A word does not count if it belongs to a neighbouring lemma, or to another cell of this one.
    """
    pairs = changes.select("was", "now").head(_MOST_CHANGES).rows()
    asked = rejected.head(_MOST_FORMS).select("place", "stem", *EDIT)
    tried = pl.DataFrame(
        [
            (place, cut_start + near + cut_end, add_start + near + add_end)
            for place, stem, cut_start, add_start, cut_end, add_end in asked.iter_rows()
            for near in set(_changed(stem, pairs)) - {stem}
        ],
        schema={"place": pl.UInt32, "neighbour": pl.String, "expected": pl.String},
        orient="row",
    )
    words = tried.filter(accepted(subject, tried["expected"]))
    words = words.with_columns(anothers=accepted(subject, words["neighbour"]))
    words = (
        words.filter(~pl.col("anothers").any().over("place", "expected"))
        .unique(["place", "expected"])
        .join(rejected.select("place", "lemma", "form", "pos", "slot"), on="place")
        .filter(pl.col("expected").str.tail(1) == pl.col("form").str.tail(1))
    )
    return (
        cells_of(subject, words, "expected")
        .filter((pl.col("used_in") == pl.col("slot")).fill_null(True))
        .select("place", "expected")
        .filter(pl.len().over("place") == 1)
    )


def cells_of(subject: Subject, words: pl.DataFrame, column: str) -> pl.DataFrame:
    """Each of `words` with each slot, `used_in`, where other lemmas make a form in that way."""
    edits = align(words["lemma"], words[column]).select(EDIT)
    words = words.select("place", "pos", "slot", column).hstack(edits)
    return words.join(_uses(subject), on=["pos", *EDIT], how="left")


@shared
def _uses(subject: Subject) -> pl.DataFrame:
    regular = rhyming(subject).filter(pl.col("peers") > 0)
    return regular.unique("edit").select("pos", *EDIT, used_in="slot")


def _changed(stem: str, changes: list[tuple[str, str]]) -> Iterator[str]:
    for at in range(max(len(stem) - _STEM_END, 1), len(stem) + 1):
        for was, now in changes:
            if stem.startswith(was, at):
                yield stem[:at] + now + stem[at + len(was) :]
