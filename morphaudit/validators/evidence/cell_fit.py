"""Which of two cells a form suits, going by the pairs of letters in its affixes.

A score of 1 is a pair of letters that all the forms on one side have, and none on the other.
"""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from morphaudit.inflection.paradigms import looked_up
from morphaudit.schema import bundle
from morphaudit.schema.bundle import meant_tags
from morphaudit.validators.evidence.paradigms import marked, of_slot, sampled, slots
from morphaudit.validators.rule import Subject, shared

Scores = NDArray[np.float64]

_AFFIXES = ("add_start", "add_end")
_SLOT_SAMPLE = 240


def lean(subject: Subject, rows: pl.DataFrame, own: str, other: str) -> Scores:
    """For rows of one word class: above 0 where the affixes suit `other` better than `own`.

    It goes by the other cells that share their tags, so it can speak for a cell that the file
    lacks, and against a cell that is mislabelled throughout.
    """
    known = slots(subject).filter(
        ~pl.col("cell").is_in([bundle.cell(own), bundle.cell(other)]),
        word_class=rows["word_class"][0],
    )
    ours, theirs = meant_tags(own) - meant_tags(other), meant_tags(other) - meant_tags(own)
    sides = np.array(
        [
            len(found & theirs) / max(len(theirs), 1) - len(found & ours) / max(len(ours), 1)
            for found in map(meant_tags, known["bundle"])
        ]
    )
    weights = known.select("slot", weight=_balanced(sides))
    return _scores(rows, _profiles(subject).join(weights, on="slot"))


def likeness(rows: pl.DataFrame, examples: pl.DataFrame, sides: Scores) -> Scores:
    """Above 0 where a row is more like the examples on side 1 than those on side -1."""
    edits = examples.with_columns(weight=_balanced(sides)).group_by(_AFFIXES, maintain_order=True)
    return _scores(rows, _grams(edits.agg(pl.col("weight").sum(), share=1)))


def _balanced(sides: Scores) -> pl.Series:
    """Weights that come to 1 on one side and -1 on the other, or else are all 0."""
    pro, contra = sides.clip(min=0), (-sides).clip(min=0)
    both = pro.any() and contra.any()
    return pl.Series(pro / pro.sum() - contra / contra.sum() if both else 0.0 * sides)


def _scores(rows: pl.DataFrame, weighted: pl.DataFrame) -> Scores:
    weights = weighted.group_by("gram").agg((pl.col("weight") * pl.col("share")).sum())
    affixes = rows.select(_AFFIXES).unique().with_row_index()
    found = _grams(affixes).join(weights, on="gram", maintain_order="left")
    scores = np.bincount(found["index"], found["weight"], affixes.height).round(9)
    return np.asarray(scores[looked_up(rows, affixes, *_AFFIXES)["index"]], np.float64)


@shared
def _profiles(subject: Subject) -> pl.DataFrame:
    """Each `gram` of each slot, with its `share` of the forms that stand alone there."""
    rows = marked(subject).filter(sampled(_SLOT_SAMPLE / of_slot(subject, "lexemes")), forms=1)
    grams = _grams(rows.with_columns(size=pl.len().over("slot")))
    return grams.group_by("slot", "gram").agg(share=pl.len() / pl.col("size").first())


def _grams(rows: pl.DataFrame) -> pl.DataFrame:
    """The pairs of letters in each row's affixes, with the word's edges and its stem as letters."""
    text = pl.format("\t{}\n{}\t", pl.col("add_start").str.head(12), pl.col("add_end").str.tail(12))
    pairs = (text.str.slice(offset).str.extract_all("(?s)..") for offset in (0, 1))
    return rows.select(pl.selectors.numeric(), gram=pl.concat_list(pairs)).explode("gram")
