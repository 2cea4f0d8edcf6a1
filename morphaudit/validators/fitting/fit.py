"""Fits the scorer, and checks it on the languages that each fit left out."""

from dataclasses import replace
from typing import Any

import lightgbm
import numpy as np
import polars as pl

from morphaudit.validators.fitting.examples import IS_WRONG
from morphaudit.validators.fitting.features import FEATURES, SPELLING_FEATURES, TRENDS
from morphaudit.validators.model.scorer import Scorer, as_matrix, scores_alone, with_spelling
from morphaudit.validators.model.stories import Story

_TREES: dict[str, Any] = {
    "learning_rate": 0.1,
    "num_leaves": 48,
    "min_data_in_leaf": 80,
    "feature_fraction": 0.4,
    "lambda_l2": 10,
    "max_bin": 63,
    "deterministic": True,
    "force_col_wise": True,
    "verbose": -1,
}
_ROUNDS, _QUICK_ROUNDS, _SPELLING_ROUNDS, _STORY_ROUNDS = 360, 120, 200, 30
# An unplanted row that scores more is too likely a real error to be learnt from as right. So is one
# that misses a clear sound change, which is so common a fault that a first fit takes it for normal.
_IS_SOUND = IS_WRONG | (pl.col("score") < -0.8) & (pl.col("sure_change_odds").fill_null(0) < 12)


def fit(examples: pl.DataFrame) -> tuple[Scorer, pl.DataFrame]:
    """Returns the scorer, and the examples with the `score` of a fit that lacked their language."""
    # One mistake in a table makes many rows wrong, and is still one example.
    size = pl.len().over("language", "planting", "group")
    weight = pl.when(IS_WRONG).then((4 / size).pow(0.7).clip(0, 1)).otherwise(1) * pl.col("weight")
    examples = examples.with_columns(weight=weight, half=pl.col("language").rank("dense") % 2)
    examined = examples.filter("is_suspect")
    first = _held_out(examined.with_columns(is_sound=True), _QUICK_ROUNDS)
    examined = first.with_columns(is_sound=_IS_SOUND)
    held_out = _held_out(examined, _ROUNDS)
    examined = held_out.filter("is_sound").with_columns(is_sound=_IS_SOUND)
    spelling = _fit_spelling(held_out)
    held_out = held_out.with_columns(
        score=with_spelling(spelling, held_out, held_out["score"].to_numpy())
    )
    scorer = Scorer(_fit_wrong(examined, _ROUNDS), spelling, _fit_story(examined.filter(IS_WRONG)))
    slope, intercept = _calibration(held_out)
    share = (pl.col("weight") * IS_WRONG).sum() / pl.col("weight").sum()
    cleared = examples.filter(~pl.col("is_suspect"))
    rate, missed = (round(rows.select(share).item(), 6) for rows in (examples, cleared))
    scorer = replace(scorer, slope=slope, intercept=intercept, rate=rate, missed=missed)
    return scorer, pl.concat([held_out, cleared], how="diagonal")


def _held_out(examined: pl.DataFrame, rounds: int) -> pl.DataFrame:
    def scored(half: int) -> pl.DataFrame:
        trees = _fit_wrong(examined.filter(pl.col("half") != half), rounds)
        rows = examined.filter(half=half)
        return rows.with_columns(score=scores_alone(trees, rows))

    return pl.concat(scored(half) for half in (0, 1))


def _fit_wrong(examined: pl.DataFrame, rounds: int) -> lightgbm.Booster:
    table = _table(examined.filter("is_sound"), FEATURES, IS_WRONG)
    return lightgbm.train(_TREES | _binary(FEATURES), table, rounds)


def _fit_spelling(scored: pl.DataFrame) -> lightgbm.Booster:
    """Learns what to add to the score that a row has without a spell checker."""
    rows = scored.filter(pl.col("spelt").is_not_null())
    # Most real errors that only a dictionary shows are of a wrong class, far more than are planted.
    rows = rows.with_columns(pl.col("weight") * (1 + 4 * pl.col("story").eq_missing(Story.CLASS)))
    table = _table(rows, SPELLING_FEATURES, IS_WRONG).set_init_score(rows["score"].to_numpy())
    settings = {
        "num_leaves": 24,
        "min_data_in_leaf": 40,
        "feature_fraction": 0.8,
        "max_delta_step": 4,
    }
    return lightgbm.train(_TREES | _binary(SPELLING_FEATURES) | settings, table, _SPELLING_ROUNDS)


def _binary(features: list[str]) -> dict[str, Any]:
    return {"objective": "binary", "monotone_constraints": [TRENDS.get(f, 0) for f in features]}


def _fit_story(wrong: pl.DataFrame) -> lightgbm.Booster:
    settings = {
        "objective": "multiclass",
        "num_class": len(Story),
        "num_leaves": 24,
        "learning_rate": 0.2,
    }
    story = pl.col("story").cast(pl.Enum(Story)).to_physical()
    return lightgbm.train(_TREES | settings, _table(wrong, FEATURES, story), _STORY_ROUNDS)


def _table(rows: pl.DataFrame, features: list[str], label: pl.Expr) -> lightgbm.Dataset:
    labels = rows.select(label.cast(pl.Int8)).to_series().to_numpy()
    weights = rows["weight"].to_numpy()
    return lightgbm.Dataset(
        as_matrix(rows, features), labels, weight=weights, feature_name=features
    )


def _calibration(held_out: pl.DataFrame) -> tuple[float, float]:
    """A logistic regression on the score, in which every unplanted row counts as right."""
    terms = np.c_[held_out["score"].to_numpy(), np.ones(held_out.height)]
    wrong, weights = held_out.select(IS_WRONG.cast(pl.Float64), "weight").to_numpy().T
    line = np.zeros(2)
    for _ in range(20):  # Newton's method
        chance = 1 / (1 + np.exp(-terms @ line))
        curvature = terms.T @ (terms * (weights * chance * (1 - chance))[:, None])
        line += np.linalg.solve(curvature, terms.T @ (weights * (wrong - chance)))
    return round(float(line[0]), 4), round(float(line[1]), 4)
