"""Learns which of a source's bundles answer to each cell of a file."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache

import polars as pl

from morphaudit.validators.evidence.crosscheck.tags import Tags, Values, clashes, compatible, vaguer

Series = tuple[str, frozenset[str]]

_CANDIDATES = 12  # series of the source that are tried for one series of the file
# Everyone agrees on what these mean, so a clash there is no matter of naming.
_PLAIN_DIMENSIONS = {"mood", "polarity", "comparison"}


def _series(tags: Tags) -> Series:
    return tags.pos, tags.series


def align_cells(
    cells: Sequence[Tags],
    bundles: Sequence[Tags],
    rows: pl.DataFrame,
    listed: pl.DataFrame,
    found: pl.DataFrame,
) -> pl.DataFrame:
    """The pairs of `cell_id` and `bundle_id` that name the same thing.

    `listed` has the bundles that the source fills for each paradigm, and `found` those in which
    it has each row's form. `vague` says that the bundle leaves open what the cell states.
    """
    series_ids: dict[tuple[Series, Series], int] = {}
    by_series: dict[Series, list[int]] = defaultdict(list)
    for index, tags in enumerate(bundles):
        by_series[_series(tags)].append(index)

    @cache
    def fitting(series: Series, values: Values) -> list[int]:
        return [i for i in by_series.get(series, ()) if compatible(values, bundles[i].values)]

    candidates = _candidates(cells, bundles, found)
    records = [
        (
            cell_id,
            bundle_id,
            series_ids.setdefault((_series(cell), theirs), len(series_ids)),
            vaguer(bundles[bundle_id].values, cell.values),
        )
        for cell_id, cell in enumerate(cells)
        for theirs in dict.fromkeys([_series(cell), *candidates[_series(cell)]])
        for bundle_id in fitting(theirs, cell.values)
    ]
    schema = {"cell_id": pl.UInt32, "bundle_id": pl.UInt32, "pair": pl.UInt32, "vague": pl.Boolean}
    pairs = pl.DataFrame(records, schema=schema, orient="row")

    known = rows.join(found, on="line", how="semi").select("line", "paradigm", "cell_id")
    tried = known.join(pairs, on="cell_id").join(listed, on=["paradigm", "bundle_id"], how="semi")
    hits = found.join(pairs, on=["cell_id", "bundle_id"])
    tries, matches = (
        dict(frame.group_by("pair").agg(pl.col("line").n_unique()).iter_rows())
        for frame in (tried, hits)
    )
    scores: dict[Series, dict[Series, tuple[int, int]]] = defaultdict(dict)
    for (ours, theirs), pair in series_ids.items():
        scores[ours][theirs] = matches.get(pair, 0), tries.get(pair, 0)
    kept = [
        series_ids[ours, theirs]
        for ours, options in scores.items()
        for theirs in _answering(ours, options)
    ]
    return pairs.filter(pl.col("pair").is_in(kept)).drop("pair")


def _candidates(
    cells: Sequence[Tags], bundles: Sequence[Tags], found: pl.DataFrame
) -> dict[Series, list[Series]]:
    counts: dict[Series, dict[Series, int]] = defaultdict(lambda: defaultdict(int))
    tally = found.group_by("cell_id", "bundle_id").len().sort("cell_id", "bundle_id")
    for cell_id, bundle_id, count in tally.iter_rows():
        cell, theirs = cells[cell_id], bundles[bundle_id]
        if compatible(cell.values, theirs.values):
            counts[_series(cell)][_series(theirs)] += count
    best = {ours: sorted(n, key=n.__getitem__, reverse=True) for ours, n in counts.items()}
    return defaultdict(list, {ours: found[:_CANDIDATES] for ours, found in best.items()})


def _answering(ours: Series, options: dict[Series, tuple[int, int]]) -> list[Series]:
    """Of the source's series, each with its matching and its compared rows, those that mean ours."""
    rates = {theirs: matched / max(tried, 1) for theirs, (matched, tried) in options.items()}
    # A few lucky matches must not set the standard for the others.
    best = max(matched / (tried + 1) for matched, tried in options.values())

    def answers(theirs: Series) -> bool:
        clashing = clashes(ours[1], theirs[1])
        if not clashing:
            return rates[theirs] >= max(0.4, 0.8 * best)
        if clashing & _PLAIN_DIMENSIONS and options.get(ours, (0, 0))[1]:
            return False
        return options[theirs][0] >= 3 and rates[theirs] >= max(0.75, 0.95 * best)

    learnt = [theirs for theirs in options if theirs != ours and answers(theirs)]
    same_name_other_sense = learnt and options.get(ours, (0, 0))[1] and rates[ours] < 0.5 * best
    return learnt if ours not in options or same_name_other_sense else [ours, *learnt]
