"""Which of two cells a form suits, going by the other cells that share their tags.

It needs no example of either cell, so it can speak for a cell that the file lacks, and against a
cell that is mislabelled throughout.
"""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from morphaudit.schema import bundle
from morphaudit.schema.bundle import meant_tags
from morphaudit.validators.evidence.markers import judged
from morphaudit.validators.evidence.paradigms import of_slot, sampled, slots
from morphaudit.validators.rule import Subject, shared

_MOST_SLOTS = 1000
_SLOT_SAMPLE = 240


@dataclass(frozen=True)
class _Profiles:
    slots: pl.DataFrame
    tags: list[frozenset[str]]
    # Each `gram` of a slot's affixes, with its `share` of the rows; `index` is into `slots`.
    grams: pl.DataFrame


def lean(subject: Subject, rows: pl.DataFrame, own: str, other: str) -> NDArray[np.float64]:
    """For rows of one word class: above 0 where the affixes suit `other` better than `own`."""
    profiles = _profiles(subject)
    ours, theirs = meant_tags(own) - meant_tags(other), meant_tags(other) - meant_tags(own)
    sides = np.array(
        [
            len(found & theirs) / max(len(theirs), 1) - len(found & ours) / max(len(ours), 1)
            for found in profiles.tags
        ]
    )
    is_related = (pl.col("word_class") == rows["word_class"][0]) & ~pl.col("cell").is_in(
        [bundle.cell(own), bundle.cell(other)]
    )
    sides *= profiles.slots.select(is_related).to_series().to_numpy()
    pro, contra = sides.clip(min=0), (-sides).clip(min=0)
    if not (pro.any() and contra.any()):
        return np.zeros(rows.height)
    weight = (pro / pro.sum() - contra / contra.sum())[profiles.grams["index"].to_numpy()]
    weighted = profiles.grams.with_columns(pl.col("share") * weight)
    return _scores(_grams(rows.with_row_index("index")), weighted, rows.height)


def likeness(rows: pl.DataFrame, sides: NDArray[np.float64]) -> NDArray[np.float64]:
    """Above 0 where a row's affixes are more like those of the rows on side 1 than on side -1."""
    grams = _grams(rows.with_row_index("index"))
    shares = sides[grams["index"].to_numpy()] / rows.height
    return _scores(grams, grams.with_columns(share=shares), rows.height)


def _scores(grams: pl.DataFrame, weighted: pl.DataFrame, size: int) -> NDArray[np.float64]:
    weights = weighted.group_by("gram").agg(pl.col("share").sum())
    found = grams.join(weights, on="gram", maintain_order="left")
    return np.bincount(found["index"], found["share"], size).round(9).astype(np.float64)


@shared
def _profiles(subject: Subject) -> _Profiles:
    known = slots(subject).top_k(_MOST_SLOTS, by=["lexemes", "slot"]).sort("slot")
    rows = (
        judged(subject)
        .filter(
            ~pl.col("is_foreign"),
            pl.col("forms") == 1,
            sampled(_SLOT_SAMPLE / of_slot(subject, "lexemes")),
        )
        .join(known.select("slot").with_row_index("index"), on="slot")
        .with_columns(size=pl.len().over("index"))
    )
    grams = _grams(rows, "size").group_by("index", "gram")
    return _Profiles(
        known,
        [meant_tags(text) for text in known["bundle"]],
        grams.agg(share=pl.len() / pl.col("size").first()),
    )


def _grams(rows: pl.DataFrame, *kept: str) -> pl.DataFrame:
    """The pairs of letters in each row's affixes, with the word's edges and its stem as letters."""
    text = pl.format("\t{}\n{}\t", pl.col("add_start").str.head(12), pl.col("add_end").str.tail(12))
    pairs = (text.str.slice(offset).str.extract_all("(?s)..") for offset in (0, 1))
    return rows.select("index", *kept, gram=pl.concat_list(pairs)).explode("gram")
