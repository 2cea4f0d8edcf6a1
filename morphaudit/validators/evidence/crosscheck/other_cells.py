"""The other cells in which a source has a row's form, in the file's own terms."""

from collections import defaultdict
from functools import cache

import polars as pl

from morphaudit.schema.compatibility import ComparedBundle, compatible, vaguer
from morphaudit.validators.evidence.crosscheck.bundle_writer import BundleWriter
from morphaudit.validators.evidence.crosscheck.cell_alignment import Series
from morphaudit.validators.evidence.crosscheck.comparison import Comparison
from morphaudit.validators.evidence.crosscheck.like_rows import regular_rows

_CELLS_A_BUNDLE = 16
_VACANT_SHARE = 0.35
_TARGETS = {
    "cell_id": pl.UInt32,
    "bundle_id": pl.UInt32,
    "target": pl.String,
    "distance": pl.UInt32,
    "same_series": pl.Boolean,
    "recased": pl.Boolean,
    "new": pl.Boolean,
    "loose": pl.Boolean,  # the source says less than the target does
}


def other_cells(comparison: Comparison) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Each row with each `target`, a bundle as the file would write it, where its form is found.

    `vacant` says that the file has nothing which the source accepts for that target: it lacks the
    cell (`new`), or fills it wrongly. `chances` counts the cell's paradigms for which the source
    has any form there. A `regular` row is made as confirmed rows of its own cell are, so that it
    may well be a variant that the source lacks.

    The second frame has each `paradigm` for which the source has a form in a cell's `target`.
    """
    rows, said = comparison.rows, comparison.said
    away = comparison.found.join(comparison.aligned, on=["cell_id", "bundle_id"], how="anti")
    standing = rows.select("line", "frame", "confirmed", "firm", "filled", "listed")
    away = away.join(standing, on="line").filter(pl.col("complete") | ~pl.col("listed"))
    doubted = away.filter(~pl.col("confirmed"))
    open_pairs = doubted.select("cell_id", "bundle_id").unique()
    targets = _targets(comparison, open_pairs)
    away = away.join(targets, on=["cell_id", "bundle_id"])
    theirs = said.select(pl.col("frame", "page", "where", "origin").gather(away["entry"]))
    their_frame = pl.col("their_frame")
    away = away.hstack(theirs.rename({"frame": "their_frame"})).filter(
        pl.col("same_series") | (their_frame == pl.col("frame"))
    )
    listed = said.select("paradigm", "bundle_id").unique()
    held = rows.select("paradigm", "cell_id").unique()
    reached = (
        held.join(_bundles_of(comparison, targets), on="cell_id")
        .join(listed, on=["paradigm", "bundle_id"], how="semi")
        .select("paradigm", "cell_id", "target")
        .unique()
    )
    chances = reached.group_by("cell_id", "target").agg(chances=pl.len())
    tried, taken = pl.col("tried").fill_null(0), pl.col("taken").fill_null(0)
    vacant = (taken <= _VACANT_SHARE * tried) & (pl.col("new") | (tried >= 3))
    found = (
        away.join(_occupancy(comparison, held, listed, targets), on="bundle_id", how="left")
        .with_columns(
            vacant=vacant, regular=pl.col("line").is_in(regular_rows(comparison, doubted).implode())
        )
        .sort("line", ~pl.col("complete"), "entry")
        .unique(["line", "target"], keep="first", maintain_order=True)
        .join(chances, on=["cell_id", "target"], maintain_order="left")
    )
    return found, reached


def _bundles_of(comparison: Comparison, targets: pl.DataFrame) -> pl.DataFrame:
    """All bundles that answer to each cell's targets, and not only those that a row led to."""
    names = pl.Series([cell.text for cell in comparison.cells], dtype=pl.String)
    answering = comparison.aligned.select(
        "bundle_id", target=names.gather(comparison.aligned["cell_id"])
    )
    pairs = targets.select("cell_id", "target", "bundle_id")
    more = pairs.drop("bundle_id").unique().join(answering, on="target")
    others = more.join(comparison.aligned, on=["cell_id", "bundle_id"], how="anti")
    return pl.concat([pairs, others]).unique()


def _occupancy(
    comparison: Comparison, held: pl.DataFrame, listed: pl.DataFrame, targets: pl.DataFrame
) -> pl.DataFrame:
    """For each bundle, in how many paradigms the file has it, and has it right."""
    aligned = comparison.aligned.join(targets, on="bundle_id", how="semi")
    tried = held.join(aligned, on="cell_id").join(listed, on=["paradigm", "bundle_id"], how="semi")
    paradigms = pl.col("paradigm").n_unique()
    taken = comparison.support.group_by("bundle_id").agg(taken=paradigms)
    return tried.group_by("bundle_id").agg(tried=paradigms).join(taken, on="bundle_id", how="left")


def _only_as_told(cell: ComparedBundle, option: ComparedBundle, theirs: ComparedBundle) -> bool:
    """A source that says only `plural` gives no reason to change the case as well."""
    untold = tuple(
        a if not b else frozenset() for a, b in zip(cell.values, theirs.values, strict=True)
    )
    return compatible(untold, option.values)


def _targets(comparison: Comparison, pairs: pl.DataFrame) -> pl.DataFrame:
    cells, bundles = comparison.cells, comparison.bundles
    if pairs.is_empty():
        return pl.DataFrame(schema=_TARGETS)
    writer, existing = BundleWriter(cells), {cell.text for cell in cells}
    answering: dict[int, list[ComparedBundle]] = defaultdict(list)
    for cell_id, bundle_id in comparison.aligned.select("cell_id", "bundle_id").iter_rows():
        answering[bundle_id].append(cells[cell_id])
    in_series: dict[Series, list[ComparedBundle]] = defaultdict(list)
    for cell in cells:
        in_series[cell.pos, cell.series].append(cell)
    models: dict[Series, list[ComparedBundle]] = defaultdict(list)
    for ours, their_series in comparison.kin:
        models[their_series] += in_series[ours][:_CELLS_A_BUNDLE]

    @cache
    def made(bundle_id: int) -> list[ComparedBundle]:
        """A cell that the file lacks, written after the others of its series."""
        theirs = bundles[bundle_id]
        alike = (
            m for m in models[theirs.pos, theirs.series] if not vaguer(m.values, theirs.values)
        )
        return list(filter(None, (writer.changed(model, theirs.values) for model in alike)))

    records = []
    for cell_id, bundle_id in pairs.iter_rows():
        cell, theirs = cells[cell_id], bundles[bundle_id]
        stated = tuple(a and b for a, b in zip(cell.values, theirs.values, strict=True))
        options = [
            option
            for option in answering[bundle_id][:_CELLS_A_BUNDLE]
            if not vaguer(option.values, stated)
        ]
        if ((cell.pos, cell.series), (theirs.pos, theirs.series)) not in comparison.kin:
            options = options or made(bundle_id)
        elif changed := writer.changed(cell, theirs.values):
            options = [option for option in options if _only_as_told(cell, option, theirs)]
            options = [changed] if changed.text in existing or not options else options
        options = [option for option in options if option.text != cell.text]
        if options:
            target = min(options, key=lambda option: (cell.distance(option), option.text))
            records.append(
                (
                    *(cell_id, bundle_id, target.text, cell.distance(target)),
                    target.series == cell.series,
                    "case" in cell.differences(target),
                    target.text not in existing,
                    vaguer(theirs.values, target.values),
                )
            )
    return pl.DataFrame(records, schema=_TARGETS, orient="row")
