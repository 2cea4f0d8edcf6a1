"""The fitted scorer, which turns the evidence on a row into a probability and a story."""

import gzip
import json
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import polars as pl
from numpy.typing import NDArray

from morphaudit.validators.model.stories import Story

if TYPE_CHECKING:
    from lightgbm import Booster

WEIGHTS = Path(str(files(__package__) / "scorer.json.gz"))
_TREES = ("wrong", "spelling", "story")
_PRIOR_ROWS = 300  # a small data set's error rate is drawn to the usual one, as by so many rows
# Real errors hide better than planted ones, so a data set is never taken for cleaner than this.
_LEAST_RATE = 0.005
_UNSEEN_RATE = 0.0005  # of rows that are wrong though they look right, which no planter can make

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Scorer:
    """`wrong` gives a score, to which `spelling` adds where there is a spell checker. `story` gives
    the likeliest story of a row that is wrong.

    `slope * score + intercept` are the log odds that a row is wrong, where `rate` of all rows are.
    There, `missed` of the rows that are not examined are wrong.
    """

    wrong: "Booster"
    spelling: "Booster"
    story: "Booster"
    slope: float = 1.0
    intercept: float = 0.0
    rate: float = 0.01
    missed: float = 0.0

    def scores(self, evidence: pl.DataFrame) -> Floats:
        """A form that a dictionary with next to no gaps rejects is suspect, however regular."""
        scores = with_spelling(self.spelling, evidence, scores_alone(self.wrong, evidence))
        gaps = pl.when(pl.col("lemma_spelt"), ~pl.col("spelt")).then(
            pl.col("cell_gaps") + pl.col("class_gaps")
        )
        odds = _UNSEEN_RATE / evidence.select(gaps.cast(pl.Float64)).to_series().to_numpy()
        return np.asarray(np.fmax(scores, (np.log(odds) - self.intercept) / self.slope))

    def stories(self, evidence: pl.DataFrame) -> pl.Series:
        """The forms of a lemma that depart in one way have one story."""
        scores = pl.DataFrame(_predict(self.story, evidence).reshape(-1, len(Story)), orient="row")
        likeliest = scores.select(pl.all().sum().over(evidence["block"])).to_numpy().argmax(axis=1)
        return pl.Series("story", list(Story), pl.String).gather(likeliest)

    def chances(self, scores: Floats, rows: int) -> tuple[Floats, float]:
        """The chance that each examined row is wrong, and that any other of the `rows` is.

        The data set's own error rate is the prior. It is found by expectation-maximisation, as the
        rate that the chances add up to.
        """
        odds = np.r_[np.exp(self.slope * scores + self.intercept), self.missed / (1 - self.missed)]
        counts = np.r_[np.ones(len(scores)), rows - len(scores)]
        rate = self.rate
        for _ in range(30):
            adjusted = odds * rate / (1 - rate) * (1 - self.rate) / self.rate
            chances = adjusted / (1 + adjusted)
            rate = (np.sum(chances * counts) + _PRIOR_ROWS * self.rate) / (rows + _PRIOR_ROWS)
            rate = max(rate, _LEAST_RATE)
        return chances[:-1].round(4), round(float(chances[-1]), 6)

    def to_bytes(self) -> bytes:
        trees = {name: getattr(self, name).model_to_string() for name in _TREES}
        return gzip.compress(json.dumps(vars(self) | trees).encode(), mtime=0)


@cache
def shipped_scorer() -> Scorer:
    from lightgbm import Booster  # slow to import, and only an audit needs it

    stored = json.loads(gzip.decompress(WEIGHTS.read_bytes()))
    trees = {name: Booster(model_str=stored[name]) for name in _TREES}
    return Scorer(**stored | trees)


def scores_alone(trees: "Booster", evidence: pl.DataFrame) -> Floats:
    """The forms of a lemma that depart in one way stand or fall together."""
    scored = evidence.select("block", score=_predict(trees, evidence))
    return scored.select(pl.col("score").mean().over("block").round(4)).to_series().to_numpy()


def with_spelling(trees: "Booster", evidence: pl.DataFrame, scores: Floats) -> Floats:
    is_checked, added = evidence["spelt"].is_not_null(), np.zeros(len(scores))
    added[is_checked.to_numpy()] = _predict(
        trees, evidence.with_columns(score=scores).filter(is_checked)
    )
    return scores + added


def as_matrix(evidence: pl.DataFrame, names: list[str]) -> NDArray[np.float32]:
    return evidence.select(pl.col(names).cast(pl.Float32)).to_numpy(order="c")


def _predict(trees: "Booster", evidence: pl.DataFrame) -> Floats:
    if evidence.is_empty():
        return np.zeros(0)
    matrix = as_matrix(evidence, trees.feature_name())
    return np.asarray(trees.predict(matrix, raw_score=True, num_threads=pl.thread_pool_size()))
