"""Scores with intervals, and each pair of systems compared, from one paired bootstrap."""

from collections.abc import Mapping
from itertools import combinations
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

LEVEL = 0.95
_FEWEST_LEMMAS = 30
_BATCH_DRAWS = 4_000_000
_PREFIXES = ("", "corrected_")
_MEASURES = ("accuracy", "distance", "corrected_accuracy", "corrected_distance")
_ENDS = ("", "_low", "_high")

Floats = NDArray[np.float64]


class Estimates(NamedTuple):
    scores: pl.DataFrame
    comparisons: pl.DataFrame
    unit: str  # what was resampled


def estimate(scored: Mapping[str, pl.DataFrame], resamples: int, seed: int) -> Estimates:
    """Takes each system's `Answers.scored`."""
    first = next(iter(scored.values()))
    # One lemma's forms are right or wrong together, so it is lemmas that are drawn.
    unit = "lemma" if first["lemma"].n_unique() >= _FEWEST_LEMMAS else "item"
    totals = _resampled_totals(_tallies(list(scored.values()), first[unit]), resamples, seed)
    sizes = np.repeat(totals[:, :2], 2, axis=1)[:, None, :]
    with np.errstate(invalid="ignore"):
        means = totals[:, 2:].reshape(len(totals), len(scored), len(_MEASURES)) / sizes
    names = list(scored)
    scores = pl.DataFrame(
        [
            (name, *(end for values in means[:, number].T for end in _interval(values)))
            for number, name in enumerate(names)
        ],
        schema={"system": pl.String} | {m + end: pl.Float64 for m in _MEASURES for end in _ENDS},
        orient="row",
    ).with_columns(
        pl.col(f"{prefix}accuracy").rank("min", descending=True).alias(f"{prefix}rank")
        for prefix in _PREFIXES
    )
    return Estimates(scores, _comparisons(names, means[:, :, ::2]), unit)


def _tallies(scored: list[pl.DataFrame], units: pl.Series) -> pl.DataFrame:
    """A row a unit: its items, those not left out, and each system's sums of `_MEASURES`."""
    kept = scored[0]["corrected_distance"].is_not_null()
    columns = [pl.repeat(1, len(units), eager=True), kept]
    for rows in scored:
        for distance in (rows[f"{prefix}distance"] for prefix in _PREFIXES):
            columns += [distance == 0, distance]
    frame = pl.DataFrame({str(n): column.cast(pl.Int64) for n, column in enumerate(columns)})
    return frame.with_columns(unit=units).group_by("unit").sum().drop("unit")


def _resampled_totals(tallies: pl.DataFrame, resamples: int, seed: int) -> Floats:
    """The columns' real sums, then their sums in each resample.

    Units with equal tallies are drawn as one, so the work hardly grows with the test set.
    """
    kinds = tallies.group_by(tallies.columns).len().sort(tallies.columns)
    values, counts = kinds.drop("len").to_numpy().astype(np.float64), kinds["len"].to_numpy()
    random, batch = np.random.default_rng(seed), max(_BATCH_DRAWS // kinds.height, 1)
    totals = [counts[None, :] @ values]
    for done in range(0, resamples, batch):
        size = min(batch, resamples - done)
        totals.append(random.multinomial(tallies.height, counts / tallies.height, size) @ values)
    return np.concatenate(totals)


def _interval(values: Floats) -> tuple[float | None, ...]:
    """The real value, which comes first, and the percentile interval of the others."""
    drawn = values[1:][~np.isnan(values[1:])]
    if not len(drawn):
        return None, None, None
    low, high = np.quantile(drawn, [(1 - LEVEL) / 2, (1 + LEVEL) / 2])
    return float(values[0]), float(low), float(high)


def _comparisons(names: list[str], accuracies: Floats) -> pl.DataFrame:
    """For each pair, the lead of the one that is ahead on the gold as given."""
    order = np.argsort(-accuracies[0, :, 0], kind="stable")
    rows = [
        (
            names[ahead],
            names[behind],
            *(
                e
                for lead in (accuracies[:, ahead] - accuracies[:, behind]).T
                for e in _interval(lead)
            ),
        )
        for ahead, behind in combinations(order, 2)
    ]
    leads = {f"{prefix}lead{end}": pl.Float64 for prefix in _PREFIXES for end in _ENDS}
    schema = {"system": pl.String, "other": pl.String} | leads
    return pl.DataFrame(rows, schema=schema, orient="row").with_columns(
        order_changes=(pl.col("lead").sign() != pl.col("corrected_lead").sign()).fill_null(False)
    )
