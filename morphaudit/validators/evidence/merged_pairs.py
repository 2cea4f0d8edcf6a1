"""Cells that hold two forms because a second cell was given the same label.

Two forms are free variants unless a cell is missing that one of them would fill.
"""

from collections import Counter
from itertools import islice

import numpy as np
import polars as pl
from numpy.typing import NDArray

from morphaudit.text.edits import align
from morphaudit.validators.evidence.cell_fit import lean, likeness
from morphaudit.validators.evidence.gaps import Gap, Table
from morphaudit.validators.evidence.markers import homes, judged
from morphaudit.validators.evidence.paradigms import are_variants, nearness, pair, slots
from morphaudit.validators.evidence.table_labels import labels
from morphaudit.validators.rule import Subject, shared

_LEAST_LEMMAS = 5
_MOST_CROWDED_SLOTS = 40
_MOST_GAPS = 3
_SAMPLE = 600
# A margin of 1 is a pair of letters that all the cells with one tag have, and none with the other.
CLEAR_MARGIN, _LEAST_MARGIN = 0.7, 0.25
_LETTER_WEIGHT = 0.3


@shared
def doubled(subject: Subject) -> pl.DataFrame:
    """The judged rows of the places with two forms."""
    is_labelled = pl.col("place").is_in(labels(subject)["place"].implode())
    return judged(subject).filter(pl.col("forms") == 2, "is_first", ~is_labelled)


@shared
def lodgers(subject: Subject) -> pl.DataFrame:
    """Second forms with the marker of a `home` slot that their lexeme lacks, and others have.

    `cases` lexemes show the same; of the `singles` with one form in the slot, `gaps` lack the home.
    """
    rows = judged(subject)
    pairs = doubled(subject).filter(pl.col("is_home").any().over("place"))
    is_lacking = ~pair("lexeme", "home").is_in(rows["place"].implode())
    link = ("slot", "home")
    found = (
        pairs.join(homes(subject), on="marker")
        .filter(pl.col("home") != pl.col("slot"), ~are_variants(subject))
        # The other form must be the one that belongs here, and not there.
        .filter(pl.len().over("place", "home") == 1)
        .with_columns(is_lacking=is_lacking)
        .filter(pl.col("is_lacking").mean().over(link) >= 0.8)
        .filter("is_lacking")
    )
    settled = pairs.group_by("place").agg(settled=pl.col("is_home").sum())
    found = found.join(settled, on="place").filter(pl.col("settled") > pl.col("is_home"))
    links = (
        found.group_by(link).agg(cases=pl.len()).top_k(_MOST_CROWDED_SLOTS * 5, by=["cases", *link])
    )
    usual_gaps = pl.col("singles") * pl.when(pl.col("cases") >= 20).then(0.35).otherwise(0.1)
    singles = (
        rows.filter(pl.col("forms") == 1, pl.col("slot").is_in(links["slot"].implode()))
        .filter(pl.int_range(pl.len()).over("slot") < _SAMPLE)
        .join(links, on="slot")
        .with_columns(is_lacking=is_lacking)
        .group_by(link)
        .agg(pl.col("cases").first(), singles=pl.len(), gaps=pl.col("is_lacking").sum())
        .filter(pl.col("singles") >= _LEAST_LEMMAS, pl.col("gaps") <= usual_gaps)
    )
    return (
        found.join(singles, on=link)
        .filter(
            (pl.col("cases") >= 3)
            | (pl.col("is_exact") & (5 * pl.col("count") < pl.col("home_count")))
        )
        .filter(pl.col("count") == pl.col("count").min().over("lexeme", "home"))
        .sort("place", "cases", nearness(subject), "home_count", "home", "row", descending=True)
        .filter(pl.col("place").is_first_distinct())
    )


@shared
def crowded(subject: Subject) -> pl.DataFrame:
    """The slots in which most lexemes have two forms."""
    counts = doubled(subject).group_by("slot").agg(pairs=pl.len() // 2)
    return (
        slots(subject)
        .join(counts, on="slot")
        .filter(pl.col("pairs") >= 2 * _LEAST_LEMMAS, 2 * pl.col("pairs") >= pl.col("lexemes"))
        .sort("pairs", "slot", descending=[True, False])
    )


@shared
def unlabelled(subject: Subject) -> list[pl.DataFrame]:
    """For each crowded slot beside a gap, the rows that suit the gap's bundle, `right`.

    `margin` says how much better a row suits it than its partner does.
    """
    tables: dict[int, Table] = {}
    choices = []
    most = crowded(subject).head(_MOST_CROWDED_SLOTS)
    for slot, word_class, own in most.select("slot", "word_class", "bundle").iter_rows():
        if word_class not in tables:
            tables[word_class] = Table(slots(subject).filter(word_class=word_class))
        rows = doubled(subject).filter(slot=slot).sort("place", "row")
        contrasts = [
            (np.median(abs(_margins(subject, rows.head(_SAMPLE), own, gap))), gap)
            for gap in islice(tables[word_class].gaps(own), _MOST_GAPS)
        ]
        if contrasts:
            choices.append((*max(contrasts), own, rows))
    # Where one pair of tags is clearly merged, its sister cells need less evidence.
    proven = {gap.contrast for margin, gap, _, _ in choices if margin >= CLEAR_MARGIN}
    # One gap can't take the second forms of several cells: those are variants.
    claims = Counter(gap.bundle for _, gap, _, _ in choices)
    return [
        _second_series(subject, rows, own, gap)
        for margin, gap, own, rows in choices
        if gap.contrast in proven and margin >= _LEAST_MARGIN and claims[gap.bundle] == 1
    ]


def _second_series(subject: Subject, pairs: pl.DataFrame, own: str, gap: Gap) -> pl.DataFrame:
    """The forms that suit the gap, and that resemble the others that do."""
    margins = _margins(subject, pairs, own, gap)
    is_alike = _over_partner(likeness(pairs, np.sign(margins))) > 0
    found = pairs.with_columns(right=pl.lit(gap.bundle), margin=margins)
    return found.filter(is_alike & (margins >= _LEAST_MARGIN))


def _margins(subject: Subject, pairs: pl.DataFrame, own: str, gap: Gap) -> NDArray[np.float64]:
    """A form suits the gap by its affixes, and by the stem that it shares with a sister cell."""

    def overlap(slot: int) -> pl.Series:
        sisters = judged(subject).filter(slot=slot, forms=1, is_first=True).select("lexeme", "form")
        found = pairs.select("lexeme").join(sisters, on="lexeme", how="left", maintain_order="left")
        stems = align(pairs["form"], found["form"].fill_null(""))["stem"]
        return stems.str.len_chars().cast(pl.Int64).set(found["form"].is_null(), None)

    stems = (overlap(gap.like_gap) - overlap(gap.like_own)).fill_null(0).to_numpy()
    return _over_partner(lean(subject, pairs, own, gap.bundle) + _LETTER_WEIGHT * stems)


def _over_partner(scores: NDArray[np.float64]) -> NDArray[np.float64]:
    """Each score less that of the other row of its pair."""
    pairs = scores.reshape(-1, 2)
    return np.ravel(pairs - pairs[:, ::-1]).astype(np.float64)
