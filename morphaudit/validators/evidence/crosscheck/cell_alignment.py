"""Learns which of a source's bundles answer to each cell of a file."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import cache

import polars as pl

from morphaudit.schema.compatibility import ComparedBundle, Values, compatible, vaguer
from morphaudit.schema.inventory import dimension

Series = tuple[str, frozenset[str]]

# ComparedBundle that go without saying, so that many sources leave them out.
UNMARKED = frozenset({"POS", "IND", "ACT", "INFM", "PRS"})
_CANDIDATES = 12  # series of the source that are tried for one series of the file
# Everyone agrees on what these mean, so a clash there is no matter of naming.
_PLAIN_DIMENSIONS = {"mood", "polarity", "comparison"}


def _series(tags: ComparedBundle) -> Series:
    return tags.pos, tags.series


def _clashes(left: frozenset[str], right: frozenset[str]) -> set[str]:
    """The dimensions in which each of two series has a tag that the other lacks."""
    found = {dimension(tag) for tag in left - right} & {dimension(tag) for tag in right - left}
    return {name for name in found if name}


def _finder(bundles: Sequence[ComparedBundle]) -> Callable[[Series, Values], list[int]]:
    """Finds the bundles of a series that are compatible with a cell's values."""
    in_series = defaultdict(list)
    for index, tags in enumerate(bundles):
        in_series[_series(tags)].append(index)
    is_compatible = cache(compatible)  # the same few values recur in every series
    return lambda series, values: [
        index for index in in_series[series] if is_compatible(values, bundles[index].values)
    ]


def align_cells(
    cells: Sequence[ComparedBundle],
    bundles: Sequence[ComparedBundle],
    rows: pl.DataFrame,
    listed: pl.DataFrame,
    found: pl.DataFrame,
) -> tuple[pl.DataFrame, set[tuple[Series, Series]]]:
    """The pairs of `cell_id` and `bundle_id` that name the same thing, and the pairs of series.

    `listed` has the bundles that the source fills for each paradigm, and `found` those in which
    it has each row's form. `vague` says that the bundle leaves open what the cell states.
    """
    series_ids: dict[tuple[Series, Series], int] = {}
    fitting = _finder(bundles)
    known = rows.join(found, on="line", how="semi").select("line", "paradigm", "cell_id")
    candidates, namesakes = _candidates(cells, bundles, found, known)
    records = [
        (
            cell_id,
            bundle_id,
            series_ids.setdefault((_series(cell), theirs), len(series_ids)),
            vaguer(bundles[bundle_id].values, cell.values),
        )
        for cell_id, cell in enumerate(cells)
        for theirs in dict.fromkeys(candidates[_series(cell)])
        for bundle_id in fitting(theirs, cell.values)
    ]
    schema = {"cell_id": pl.UInt32, "bundle_id": pl.UInt32, "pair": pl.UInt32, "vague": pl.Boolean}
    pairs = pl.DataFrame(records, schema=schema, orient="row")

    tried = known.join(pairs, on="cell_id").join(listed, on=["paradigm", "bundle_id"], how="semi")
    hits = found.join(pairs, on=["cell_id", "bundle_id"])
    tries, matches = (
        dict(frame.group_by("pair").agg(pl.col("line").n_unique()).iter_rows())
        for frame in (tried, hits)
    )
    scores: dict[Series, dict[Series, tuple[int, int]]] = defaultdict(dict)
    for (ours, theirs), pair in series_ids.items():
        scores[ours][theirs] = matches.get(pair, 0), tries.get(pair, 0)
    kin = set()
    for ours in candidates:
        answering = _answering(ours, scores[ours]) if ours in scores else []
        kin |= {(ours, theirs) for theirs in answering or namesakes[ours] or [ours]}
    kept = [pair for both, pair in series_ids.items() if both in kin]
    return pairs.filter(pl.col("pair").is_in(kept)).drop("pair"), kin


def _candidates(
    cells: Sequence[ComparedBundle],
    bundles: Sequence[ComparedBundle],
    found: pl.DataFrame,
    known: pl.DataFrame,
) -> tuple[dict[Series, list[Series]], dict[Series, list[Series]]]:
    """For each series of the file, the source's series to try; and a namesake to fall back on,
    which has its forms though under other persons or numbers."""
    fitting: dict[Series, Counter[Series]] = {_series(cell): Counter() for cell in cells}
    named: dict[Series, Counter[Series]] = defaultdict(Counter)
    sizes: Counter[Series] = Counter()
    for cell_id, count in known["cell_id"].value_counts().iter_rows():
        sizes[_series(cells[cell_id])] += count
    tally = found.group_by("cell_id", "bundle_id").len().sort("cell_id", "bundle_id")
    for cell_id, bundle_id, count in tally.iter_rows():
        cell, theirs = cells[cell_id], bundles[bundle_id]
        if compatible(cell.values, theirs.values):
            fitting[_series(cell)][_series(theirs)] += count
        if cell.series - UNMARKED <= theirs.series:
            named[_series(cell)][_series(theirs)] += count
    namesakes = {
        ours: [theirs for theirs, n in named[ours].most_common(1) if n >= 0.7 * sizes[ours]]
        for ours in fitting
    }
    return {
        ours: [ours, *namesakes[ours], *(theirs for theirs, _ in counts.most_common(_CANDIDATES))]
        for ours, counts in fitting.items()
    }, namesakes


def _answering(ours: Series, options: dict[Series, tuple[int, int]]) -> list[Series]:
    """Of the source's series, each with its matching and compared rows, those that mean ours."""
    rates = {theirs: matched / max(tried, 1) for theirs, (matched, tried) in options.items()}
    # A few lucky matches must not set the standard for the others.
    best = max(matched / (tried + 1) for matched, tried in options.values())

    def answers(theirs: Series) -> bool:
        clashing = _clashes(ours[1], theirs[1])
        if not clashing:
            return rates[theirs] >= max(0.4, 0.8 * best)
        if clashing & _PLAIN_DIMENSIONS and options.get(ours, (0, 0))[1]:
            return False
        return options[theirs][0] >= 3 and rates[theirs] >= max(0.75, 0.95 * best)

    learnt = [theirs for theirs in options if theirs != ours and answers(theirs)]
    same_name_other_sense = learnt and options.get(ours, (0, 0))[1] and rates[ours] < 0.5 * best
    answering = learnt if ours not in options or same_name_other_sense else [ours, *learnt]
    # A form that fills two series by syncretism belongs to the one that is named like ours.
    lacking = min((len(ours[1] - theirs[1]) for theirs in answering), default=0)
    return [t for t in answering if len(ours[1] - t[1]) == lacking or t[1] < ours[1]]
