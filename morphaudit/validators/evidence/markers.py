"""What marks each cell, and the rows that bear another cell's marker.

A row's marker is the edit that makes its form from its lemma. Where that edit is too rare to learn
from, it is the letters gained and lost wherever they stand, which suits ablaut and templates, and
failing that the outermost letters of what is added.
"""

import polars as pl

from morphaudit.inflection.paradigms import pair
from morphaudit.text.code_points import letter_bags
from morphaudit.validators.evidence.paradigms import are_variants, marked, of_slot, sampled
from morphaudit.validators.evidence.table_labels import labels
from morphaudit.validators.rule import Subject, shared

_EDGES = (4, 3, 2, 1)
# A marker is learnt from this many lemmas.
_LEAST_LEMMAS = 3
# A marker is foreign where it is this many times rarer than at home.
_EDIT_RARER, _ROUGH_RARER = 2, 4
# A marker at home in more cells than this, as with indeclinables, points to none of them.
_MOST_HOMES = 8
_ROUGH_SAMPLE = 400
_PLACEMENT = ("marker", "count", "is_home", "is_foreign")


@shared
def judged(subject: Subject) -> pl.DataFrame:
    """`marked`, with each row's `marker`, and whether that `is_home` or `is_foreign` in its slot.

    `is_exact` says that the marker is the edit. `count` of `size` lexemes have it in the slot.
    """
    return _judgement(subject)[0]


def uses(subject: Subject) -> pl.DataFrame:
    """Each `marker` in each slot, `home`, where `home_count` of `home_size` lexemes have it.

    `is_usual` says that it is at home there.
    """
    return _judgement(subject)[1]


@shared
def homes(subject: Subject) -> pl.DataFrame:
    """The `uses` in which a marker is at home, for markers that point to a few slots."""
    return uses(subject).filter("is_usual", pl.col("homes") <= _MOST_HOMES)


@shared
def strays(subject: Subject) -> pl.DataFrame:
    """Each row with a foreign marker, once for each of that marker's `homes`."""
    return (
        judged(subject)
        .lazy()
        .filter("is_foreign")
        .join(homes(subject).lazy(), on="marker")
        .filter(~are_variants(subject).any().over("row"))
        .sort("row", "home")
        .collect()
    )


@shared
def _judgement(subject: Subject) -> tuple[pl.DataFrame, pl.DataFrame]:
    rows = marked(subject)
    size = of_slot(subject, "lexemes")
    # A label is no form: it teaches nothing, and is neither at home nor foreign.
    is_form = ~rows["row"].is_in(labels(subject)["row"].implode())
    edits = rows.select("row", "slot", marker="edit")
    exact = _usage(edits.filter(rows["is_first"] & is_form), size, _EDIT_RARER)
    state = _look_up(edits, exact).with_columns(pl.col("is_home", "is_foreign") & is_form)
    is_exact = ((state["homes"] > 0).fill_null(False) & is_form).alias("is_exact")

    unlearnt = _rough_markers(rows.filter(~is_exact & is_form))
    sample = _rough_markers(rows.filter("is_first", is_form, sampled(_ROUGH_SAMPLE / size)))
    rough = _usage(sample, size.clip(upper_bound=_ROUGH_SAMPLE), _ROUGH_RARER)
    learnt = unlearnt.filter(pl.col("marker").is_in(rough.filter("is_home")["marker"].implode()))
    finest = _look_up(learnt.filter(pl.col("row").is_first_distinct()), rough).sort("row")
    columns = [state[name].scatter(finest["row"], finest[name]) for name in _PLACEMENT]
    recurring = pl.concat([exact, rough]).filter(pl.col("count") > 1, pl.col("homes") > 0)
    counted = pl.when("is_exact").then(size).otherwise(size.clip(upper_bound=_ROUGH_SAMPLE))
    return rows.hstack([*columns, is_exact]).with_columns(size=counted), recurring.select(
        "marker", "homes", home="slot", home_count="count", home_size="size", is_usual="is_home"
    )


def _rough_markers(rows: pl.DataFrame) -> pl.DataFrame:
    """Each row's rougher markers, the finest first."""
    gained = pl.lit(letter_bags(rows["form"])["letters"] - letter_bags(rows["lemma"])["letters"])
    edges = (
        pl.col("add_start").str.head(size).hash(size)
        ^ pl.col("add_end").str.tail(size).hash(size << 8)
        for size in _EDGES
    )
    views = (
        rows.lazy().select("row", "slot", marker=view ^ pair("word_class", pl.lit(0)))
        for view in (gained, *edges)
    )
    return pl.concat(views).collect()


def _usage(rows: pl.DataFrame, size: pl.Expr, rarer: int) -> pl.DataFrame:
    """A row for each marker in each slot that has it."""
    count, top_rate = pl.col("count"), pl.col("top_rate")
    # The rate is discounted, so that a slot with few rows does not outrank a well-known one.
    rate = count / (pl.col("size") + _LEAST_LEMMAS)
    return (
        rows.lazy()
        .group_by(key=pl.col("marker") ^ pl.col("slot"))
        .agg(pl.col("marker", "slot").first(), count=pl.len().cast(pl.Int64))
        .with_columns(size=size)
        .with_columns(top_rate=(rate * (count >= _LEAST_LEMMAS)).max().over("marker"))
        .with_columns(is_home=(count >= _LEAST_LEMMAS) & (rate * 2 > top_rate))
        .with_columns(homes=pl.col("is_home").sum().over("marker"))
        .with_columns(
            is_foreign=~pl.col("is_home") & ((count - 1) * rarer < top_rate * (pl.col("size") - 1))
        )
        .collect()
    )


def _look_up(rows: pl.DataFrame, usage: pl.DataFrame) -> pl.DataFrame:
    """A marker that the sample never shows in a slot is foreign there."""
    known = usage.select("key", "count", "homes", "is_home", "is_foreign")
    return (
        rows.with_columns(key=pl.col("marker") ^ pl.col("slot"))
        .join(known, on="key", how="left", maintain_order="left")
        .with_columns(
            pl.col("count").fill_null(0),
            pl.col("is_home").fill_null(False),
            pl.col("is_foreign").fill_null(True),
        )
        .drop("key")
    )
