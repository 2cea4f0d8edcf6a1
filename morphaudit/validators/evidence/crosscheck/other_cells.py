"""The other cells in which a source has a row's form, in the file's own terms."""

from collections import defaultdict
from functools import cache

import polars as pl

from morphaudit.schema.compatibility import ComparedBundle, compatible, vaguer
from morphaudit.validators.evidence.crosscheck.bundle_writer import BundleWriter
from morphaudit.validators.evidence.crosscheck.cell_alignment import Series
from morphaudit.validators.evidence.crosscheck.comparison import Comparison

_CELLS_A_BUNDLE = 16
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


def other_cells(comparison: Comparison) -> pl.DataFrame:
    """Each row with each `target`, a bundle as the file would write it, where its form is found."""
    away = comparison.found.join(comparison.aligned, on=["cell_id", "bundle_id"], how="anti")
    standing = comparison.rows.select("line", "cell", "frame", "confirmed", "filled", "listed")
    away = away.join(standing, on="line").filter(pl.col("complete") | ~pl.col("listed"))
    pairs = away.filter(~pl.col("confirmed")).select("cell_id", "bundle_id").unique()
    away = away.join(_targets(comparison, pairs), on=["cell_id", "bundle_id"])
    theirs = comparison.said.select("page", "where", "origin", their_frame="frame")[away["entry"]]
    return (
        away.hstack(theirs)
        .filter(pl.col("same_series") | (pl.col("their_frame") == pl.col("frame")))
        .sort("line", ~pl.col("complete"), "entry")
        .unique(["line", "target"], keep="first", maintain_order=True)
    )


def target_forms(comparison: Comparison, found: pl.DataFrame) -> pl.DataFrame:
    """For each `cell` and `target` of `found`, each `paradigm` for which the source has a form in
    the target. It is `held` if the file has any form there, and `taken` if it has that one."""
    cells, aligned = comparison.cells, comparison.aligned.select("cell_id", "bundle_id")
    texts = pl.Series([cell.text for cell in cells], dtype=pl.String)
    named = aligned.select("bundle_id", target=texts.gather(aligned["cell_id"]))
    pairs = found.select("cell", "cell_id", "target", "bundle_id").unique()
    pairs = pl.concat([pairs, pairs.drop("bundle_id").join(named, on="target")]).unique()
    pairs = pairs.join(aligned, on=["cell_id", "bundle_id"], how="anti").drop("cell_id")

    # A bundle that leaves the case open answers to cells of every case, and only one is meant.
    read = BundleWriter(cells).read
    holders = pairs.select("target", "bundle_id").unique().join(aligned, on="bundle_id")
    meant = [compatible(read(text).values, cells[at].values) for text, _, at in holders.rows()]
    holders = holders.filter(pl.Series(meant, dtype=pl.Boolean))
    held = holders.join(comparison.rows.select("paradigm", "cell_id", held=True), on="cell_id")
    taken = holders.join(comparison.support.with_columns(taken=True), on=["cell_id", "bundle_id"])
    forms = pairs.join(comparison.said.select("paradigm", "bundle_id").unique(), on="bundle_id")
    forms = forms.drop("bundle_id").unique()
    for name, frame in {"held": held, "taken": taken}.items():
        place = ["target", "paradigm"]
        forms = forms.join(frame.select(*place, name).unique(), on=place, how="left")
    return forms.fill_null(False)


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
