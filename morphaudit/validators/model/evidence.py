"""All that the scorer is told about each suspect row."""

from collections.abc import Callable
from typing import NamedTuple

import polars as pl

from morphaudit.inflection.paradigms import by_construction
from morphaudit.inflection.prediction import Predictor
from morphaudit.inflection.regularity import with_regularity
from morphaudit.inflection.related_cells import related_cells
from morphaudit.text.edits import align, differences, distances
from morphaudit.validators.model.departures import (
    with_departures,
    with_letter_runs,
    with_siblings,
)
from morphaudit.validators.model.moves import with_homes
from morphaudit.validators.model.neighbours import with_neighbours
from morphaudit.validators.model.suspects import empty_cells, suspects, with_context

Accepts = Callable[[pl.Series], pl.Series]  # whether a spell checker has each word

_CHANCES = ("overall", "from_lemma", "from_near", "from_far", "best_near", "best_far")
_IS_REJECTED = (pl.col("lemma_spelt") & ~pl.col("spelt")).fill_null(False)
# Half of the suspects turn out to be the form that their other cells predict.
_STAYS_SUSPECT = pl.any_horizontal(
    pl.col("odds") > 0.5,
    pl.col("lemma_odds") > 3,
    pl.col("own") < 0.2,
    pl.col("forms") > 1,
    _IS_REJECTED,
)


class Examination(NamedTuple):
    rows: pl.DataFrame  # all of them, with their regularity
    suspects: pl.DataFrame  # with their evidence
    predictor: Predictor


def examine(rows: pl.DataFrame, accepts: Accepts | None) -> Examination | None:
    """Takes the distinct rows of `as_paradigms`. Returns None where none is a suspect."""
    if rows.is_empty():
        return None
    rows = by_construction(rows)
    related = related_cells(rows)
    rows = _with_spelling(with_context(with_regularity(rows, related)), accepts)
    asked = suspects(rows, _IS_REJECTED)
    if asked.is_empty():
        return None
    queries = pl.concat([asked, empty_cells(rows, asked)], how="diagonal")
    predictor = Predictor(rows, related, queries)
    expected = predictor.forms().join(queries.select("row", "lexeme", "slot", "form"), on="row")
    asked = _with_rivals(asked, expected, accepts).filter(_STAYS_SUSPECT)
    if asked.is_empty():
        return None
    likely = expected.filter(pl.col("chance") >= 0.2).drop("form").rename({"expected": "form"})
    asked = with_homes(with_neighbours(asked, rows), rows, likely, predictor)
    asked = with_letter_runs(with_siblings(with_departures(asked), rows), rows)
    return Examination(rows, asked, predictor)


def _with_spelling(rows: pl.DataFrame, accepts: Accepts | None) -> pl.DataFrame:
    """A dictionary's silence means little where it also lacks the cell, or the rest of the word."""
    spelt, known = pl.col("spelt"), pl.col("lemma_spelt")
    if accepts is None:
        unknown = pl.lit(None, pl.Boolean)
        gaps = dict.fromkeys(("cell_gaps", "cell_odd_gaps", "lemma_gaps", "class_gaps"), unknown)
        return rows.with_columns(spelt=unknown, lemma_spelt=unknown, **gaps)

    is_regular = pl.col("regularity") > 0.4  # so that errors are not taken for gaps

    def others(group: str | pl.Expr, counted: pl.Expr) -> pl.Expr:
        lacks = counted & ~spelt
        return (lacks.sum().over(group) - lacks + 0.3) / (counted.sum().over(group) - counted + 1)

    return rows.with_columns(
        spelt=accepts(rows["form"]), lemma_spelt=accepts(rows["lemma"])
    ).with_columns(
        cell_gaps=others("slot", known & is_regular),
        cell_odd_gaps=others("slot", known & ~is_regular),
        lemma_gaps=others("lexeme", pl.col("form") != pl.col("lemma")),
        class_gaps=others("word_class", known & is_regular),
    )


def _with_own_ending(rivals: pl.DataFrame, accepts: Accepts | None) -> pl.DataFrame:
    """Where a form has a slip in its stem and an unforeseen ending, only the slip is mended."""
    apart = differences(rivals["predicted"], rivals["form"])
    apart = apart.hstack(align(apart["old"], apart["new"]))
    is_slip = distances(apart["cut_start"], apart["add_start"], swaps=True) == 1
    keeps_ending = is_slip & (apart["stem"].str.len_chars() >= 3) & (apart["before"] != "")
    mended = apart.select(pl.concat_str("before", "cut_start", "stem", "add_end", "after"))
    rival = mended.to_series().zip_with(keeps_ending, rivals["predicted"])
    return rivals.with_columns(
        rival=rival,
        keeps_ending=rival != rivals["predicted"],
        distance=distances(rival, rivals["form"], swaps=True),
        rival_spelt=accepts(rival) if accepts else pl.lit(None, pl.Boolean),
    )


def _with_rivals(
    asked: pl.DataFrame, expected: pl.DataFrame, accepts: Accepts | None
) -> pl.DataFrame:
    """Adds the chances of the row's own form, and those of the `rival` that best explains it."""
    is_own, chance = pl.col("expected") == pl.col("form"), pl.col("chance")
    own = expected.filter(is_own).select(
        "row", pl.col(*_CHANCES, "count", "total").name.prefix("own_"), own=chance
    )
    rivals = expected.filter(~is_own).drop_nulls("form")
    rivals = rivals.with_columns(
        distance=distances(rivals["form"], rivals["expected"], swaps=True),
        spelt=accepts(rivals["expected"]) if accepts else pl.lit(None, pl.Boolean),
        top=chance.max().over("row"),
    )
    # A slip is likelier to be small, and to be from a word that exists.
    merit = chance * (1 + 8 / pl.col("distance") ** 2) * (1 + 9 * pl.col("spelt").fill_null(False))
    best = (
        rivals.sort(merit, "expected", descending=True)
        .unique("row", keep="first")
        .select(
            "row",
            "distance",
            pl.col(
                *_CHANCES, "chance", "top", "spelt", "count", "total", "ending", "link", "way"
            ).name.prefix("rival_"),
            "form",
            predicted="expected",
        )
    )
    best = _with_own_ending(best, accepts).drop("form")
    asked = asked.join(own, on="row", maintain_order="left")
    return asked.join(best, on="row", how="left", maintain_order="left").with_columns(
        odds=(pl.col("rival_chance") + 0.005) / (pl.col("own") + 0.005),
        lemma_odds=(pl.col("rival_from_lemma") + 0.005) / (pl.col("own_from_lemma") + 0.005),
    )
