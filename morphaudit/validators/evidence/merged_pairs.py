"""Cells that hold two forms because a second cell was given the same label.

Two forms are free variants unless their lemmas lack a cell that one of them would fill. Lemmas that
keep the two cells apart count for a merger, never against it, so mending some hides no others.
"""

from collections.abc import Iterator
from functools import cache
from itertools import islice

import numpy as np
import polars as pl

from morphaudit.inflection.paradigms import pair
from morphaudit.schema.frames import among
from morphaudit.text.edits import EDIT, align
from morphaudit.validators.evidence.cell_fit import Scores, lean, likeness
from morphaudit.validators.evidence.gaps import Gap, Table
from morphaudit.validators.evidence.paradigm_sizes import LEAST_LEMMAS, core_slots
from morphaudit.validators.evidence.paradigms import are_variants, marked, nearness, slots
from morphaudit.validators.evidence.table_labels import labels
from morphaudit.validators.rule import Subject, shared

_CLEAR_MARGIN = 0.5
_LETTER_WEIGHT = 0.3
# These only bound the work.
_MOST_SLOTS, _MOST_GAPS, _SAMPLE = 40, 3, 300


@shared
def doubled(subject: Subject) -> pl.DataFrame:
    """The marked rows of the places with two forms, each beside its partner."""
    rows = marked(subject).filter("is_first", forms=2)
    return rows.filter(~among("place", labels(subject)["place"])).sort("place", "row")


@shared
def second_forms(subject: Subject) -> pl.DataFrame:
    """The doubled rows that belong in the bundle `right`, which other lemmas have if `is_shown`."""
    none = doubled(subject).clear().with_columns(right=pl.lit(""), is_shown=False)
    found = pl.concat([none, *_by_examples(subject), *_by_gaps(subject)])
    return found.filter(pl.col("place").is_first_distinct())


def _is_most(lexemes: pl.Expr) -> pl.Expr:
    return (lexemes >= LEAST_LEMMAS) & (2 * lexemes >= pl.col("lexemes"))


@shared
def _doubled_slots(subject: Subject) -> pl.DataFrame:
    counts = doubled(subject).group_by("slot").agg(pairs=pl.len() // 2)
    # In a sample, any lemma may lack any cell.
    tables = core_slots(subject).filter(pl.col("word_class").is_duplicated())["word_class"]
    known = slots(subject).filter(among("word_class", tables))
    return known.join(counts, on="slot").sort("pairs", "slot", descending=True)


def _by_examples(subject: Subject) -> Iterator[pl.DataFrame]:
    """Where the two forms differ as, in other lemmas, this cell and one that these lack do."""
    links, link = _links(subject), ("slot", "home")
    rows = marked(subject).select("row", "lexeme", "slot", "place", "form", "forms")
    there = rows.filter(among("slot", links["home"]))
    examples = (
        rows.filter(among("slot", links["slot"]), forms=1)
        .join(links, on="slot", maintain_order="left")
        .join(there.rename({"slot": "home"}), on=["lexeme", "home"], maintain_order="left")
        .filter(_is_most(pl.col("pairs") + pl.len().over(link)))
        .filter(pl.int_range(pl.len()).over(link) < _SAMPLE)
    )
    for (slot, home), known in examples.sort("rank").group_by(link, maintain_order=True):
        is_lacking = ~among(pair("lexeme", pl.lit(home)), there["place"])
        pairs = doubled(subject).filter(is_lacking, slot=slot)
        steps = _steps(known["form"], known["form_right"])
        partners = pairs["form"].gather(np.arange(pairs.height) ^ 1)
        matches = _steps(partners, pairs["form"]).is_in(steps.implode()).sum()
        # The examples show how often a true pair can be expected to match another.
        if 4 * matches / pairs.height > steps.is_duplicated().sum() / known.height:
            both = marked(subject)[pl.concat([known["row"], known["row_right"]])]
            margins = likeness(pairs, both, np.repeat([-1.0, 1.0], known.height))
            found = _second_series(pairs, _over_partner(margins), known["right"][0])
            yield found.with_columns(is_shown=True)


def _steps(first: pl.Series, second: pl.Series) -> pl.Series:
    return align(first, second).select(pl.struct(EDIT).hash()).to_series()


def _links(subject: Subject) -> pl.DataFrame:
    """Each doubled `slot` with the nearest `home` slots that most of its doubled lexemes lack."""
    few = doubled(subject).select("lexeme", "slot").gather_every(2)
    few = few.filter(pl.int_range(pl.len()).over("slot") < LEAST_LEMMAS)
    theirs = marked(subject).select("lexeme", home="slot").filter(among("lexeme", few["lexeme"]))
    filled = (
        few.join(theirs.unique(), on="lexeme")
        .group_by("slot", "home")
        .len()
        .filter(2 * pl.col("len") > pl.col("len").max().over("slot"))
    )
    homes = slots(subject).select("word_class", home="slot", right="bundle", apart="lexemes")
    return (
        _doubled_slots(subject)
        .join(homes, on="word_class")
        .filter(_is_most(pl.col("pairs") + pl.col("apart")), ~are_variants(subject))
        .join(filled, on=["slot", "home"], how="anti")
        .sort("pairs", nearness(subject), "apart", "slot", "home", descending=True)
        .filter(pl.int_range(pl.len()).over("slot") < _MOST_GAPS)
        .head(_MOST_SLOTS * _MOST_GAPS)
        .with_row_index("rank")
    )


def _by_gaps(subject: Subject) -> Iterator[pl.DataFrame]:
    """Where most lemmas have two forms beside a gap in their own table, which one form suits."""

    @cache
    def table(*filled: int) -> Table:
        return Table(slots(subject).filter(pl.col("slot").is_in(filled)))

    crowded = _doubled_slots(subject).filter(_is_most(pl.col("pairs"))).head(_MOST_SLOTS)
    choices = []
    for slot, own in crowded.select("slot", "bundle").iter_rows():
        pairs = doubled(subject).filter(slot=slot)
        few = pairs.head(2 * _SAMPLE)
        theirs = marked(subject).select("lexeme", "slot").filter(among("lexeme", few["lexeme"]))
        gaps = islice(table(*theirs["slot"].unique().sort()).gaps(own), _MOST_GAPS)
        if margins := [(np.median(abs(_margins(subject, few, own, gap))), gap) for gap in gaps]:
            choices.append((*max(margins), own, pairs))
    bundles = [gap.bundle for _, gap, _, _ in choices]
    # Where one pair of tags is clearly merged, its sister cells need no proof of their own.
    proven = {gap.contrast for margin, gap, _, _ in choices if margin >= _CLEAR_MARGIN}
    for _, gap, own, pairs in choices:
        # One gap can't take the second forms of several cells: those are variants.
        if gap.contrast in proven and bundles.count(gap.bundle) == 1:
            found = _second_series(pairs, _margins(subject, pairs, own, gap), gap.bundle)
            yield found.with_columns(is_shown=False)


def _second_series(pairs: pl.DataFrame, margins: Scores, bundle: str) -> pl.DataFrame:
    """Of each pair, the form that is more like the others that suit the bundle."""
    is_alike = _over_partner(likeness(pairs, pairs, np.sign(margins))) > 0
    return pairs.filter(is_alike).with_columns(right=pl.lit(bundle))


def _margins(subject: Subject, pairs: pl.DataFrame, own: str, gap: Gap) -> Scores:
    """A form suits the gap by its affixes, and by the stem that it shares with a sister cell."""

    def overlap(slot: int) -> pl.Series:
        rows = marked(subject).lazy().filter("is_first", slot=slot, forms=1)
        sisters = rows.select("lexeme", "form").collect()
        found = pairs.select("lexeme").join(sisters, on="lexeme", how="left", maintain_order="left")
        stems = align(pairs["form"], found["form"].fill_null(""))["stem"]
        return stems.str.len_chars().cast(pl.Int64).set(found["form"].is_null(), None)

    stems = (overlap(gap.like_gap) - overlap(gap.like_own)).fill_null(0).to_numpy()
    return _over_partner(lean(subject, pairs, own, gap.bundle) + _LETTER_WEIGHT * stems)


def _over_partner(scores: Scores) -> Scores:
    """Each score less that of the other row of its pair."""
    pairs = scores.reshape(-1, 2)
    return np.ravel(pairs - pairs[:, ::-1]).astype(np.float64)
