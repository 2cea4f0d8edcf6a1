"""Decides, from all sources together, which rows stand in the wrong cell and where they belong."""

from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from morphaudit.schema.compatibility import compatible
from morphaudit.validators.evidence.crosscheck.bundle_writer import BundleWriter
from morphaudit.validators.evidence.crosscheck.comparison import comparisons
from morphaudit.validators.evidence.crosscheck.like_rows import estimate, with_shapes
from morphaudit.validators.evidence.crosscheck.mislabelled_cells import CellEvidence, cell_evidence
from morphaudit.validators.rule import Subject, shared

_LIKELY = 0.7
_CERTAIN = 0.99
_DISPUTED_SHARE = 0.1
_RELIABLE_CELL = 0.7


@dataclass(frozen=True)
class Moves:
    # A shift a row: `cell`, `target`, and the counts of the source that shows it best.
    shifts: pl.DataFrame
    # The rows that a shift moves: `line`, `target`, `chance`, `sure`, `source_name` (null where the
    # row is inferred from others) and `objector`, a source that has the row as it stands.
    shifted: pl.DataFrame
    # The rows that a source has elsewhere, with no shift to explain them.
    scattered: pl.DataFrame


@shared
def moves(subject: Subject) -> Moves | None:
    by_source = [cell_evidence(comparison) for comparison in comparisons(subject)]
    if not by_source:
        return None
    shifts = _merged_shifts(by_source)
    sightings = pl.concat(_sightings(evidence, shifts) for evidence in by_source)
    confirmations = pl.concat(_confirmations(evidence, shifts, sightings) for evidence in by_source)
    # A table that has a form in neither cell of a shift outweighs the form's shape.
    astray = pl.concat(
        t.other_cells.filter("complete", ~pl.col("confirmed"))["line"] for t in by_source
    )
    astray = astray.filter(~astray.is_in(sightings["line"].implode()))
    misses = pl.concat(_misses(evidence, shifts) for evidence in by_source)
    shifted = _shifted(by_source[0], shifts, sightings, confirmations, misses).filter(
        ~_among(astray)
    )
    shifts, shifted = _with_disputes(shifts, shifted)
    scattered = (
        pl.concat(map(_scattered, by_source))
        .join(shifted, on="line", how="anti")
        .unique("line", keep="first", maintain_order=True)
        .join(confirmations.unique("line", keep="first"), on="line", how="left")
    )
    return Moves(shifts, shifted, scattered)


def _about(evidence: CellEvidence) -> list[pl.Expr]:
    comparison = evidence.comparison
    return [pl.lit(comparison.name).alias("source_name"), pl.lit(comparison.source).alias("source")]


def _with_cell(frame: pl.DataFrame, evidence: CellEvidence) -> pl.DataFrame:
    cells = evidence.comparison.rows.select("cell_id", "cell").unique("cell_id")
    return frame.join(cells, on="cell_id", maintain_order="left")


def _merged_shifts(by_source: Sequence[CellEvidence]) -> pl.DataFrame:
    shifts = pl.concat(_with_cell(t.shifts, t).with_columns(_about(t)) for t in by_source)
    shifts = shifts.filter(~pl.col("borrowed") | pl.col("borrowed").all().over("cell"))
    return shifts.sort("sure", "hits", "source_name", descending=True).unique(
        ["cell", "target"], keep="first", maintain_order=True
    )


def _sightings(evidence: CellEvidence, shifts: pl.DataFrame) -> pl.DataFrame:
    """The rows whose form this source has in the target of a shift."""
    return (
        _with_cell(evidence.other_cells.drop("vacant"), evidence)
        .join(
            shifts.select("cell", "target", "whole", "vacant"),
            on=["cell", "target"],
            maintain_order="left",
        )
        .unique("line", keep="first", maintain_order=True)
        .with_columns(_about(evidence))
    )


def _confirmations(
    evidence: CellEvidence, shifts: pl.DataFrame, sightings: pl.DataFrame
) -> pl.DataFrame:
    """The rows that this source has in their own cell, in a way that tells against a shift."""
    comparison = evidence.comparison
    cells, bundles = comparison.cells, comparison.bundles
    writer = BundleWriter(cells)
    vague = comparison.aligned.filter("vague").join(shifts, on="cell_id")
    neutral = vague.filter(
        pl.Series(
            [
                compatible(writer.read(target).values, bundles[bundle_id].values)
                for bundle_id, target in vague.select("bundle_id", "target").iter_rows()
            ],
            dtype=pl.Boolean,
        )
    )
    return (
        comparison.support.filter(pl.col("firm") | pl.col("complete"))
        .join(neutral, on=["cell_id", "bundle_id"], how="anti")
        .join(sightings.filter(pl.col("source_name") == comparison.name), on="line", how="anti")
        .select(pl.col("line").unique(), objector=pl.lit(comparison.name))
        .join(comparison.rows.select("line", objecting_page="page"), on="line")
    )


def _misses(evidence: CellEvidence, shifts: pl.DataFrame) -> pl.Series:
    """The rows for which a partial source has another form in the shift's target. Unless a source
    places them, they show what the rows that stay look like."""
    comparison = evidence.comparison
    tabled = comparison.said.filter("complete").select(pl.col("paradigm").unique())
    reached = evidence.reached.join(shifts, on=["cell_id", "target"], how="semi")
    reached = reached.join(tabled, on="paradigm", how="anti")
    rows = comparison.rows.join(reached, on=["paradigm", "cell_id"], how="semi")
    return rows["line"]


def _shifted(
    evidence: CellEvidence,
    shifts: pl.DataFrame,
    sightings: pl.DataFrame,
    confirmations: pl.DataFrame,
    misses: pl.Series,
) -> pl.DataFrame:
    comparison = evidence.comparison
    rows = comparison.rows.filter(pl.col("cell").is_in(shifts["cell"].implode()))
    rows = with_shapes(rows, comparison)
    objections = confirmations.unique("line", keep="first")
    # A form that fits both cells goes along only where its whole column does.
    settled = pl.concat(
        [sightings.filter("firm", ~pl.col("whole"))["line"], _innocent(rows, sightings)["line"]]
    )
    seen = (
        sightings.filter(~pl.col("confirmed") | pl.col("whole"), ~_among(settled))
        .filter(~pl.col("regular") | pl.col("vacant"))
        .sort("line", ~pl.col("complete"), maintain_order=True)
        .unique("line", keep="first")
    )
    staying = pl.concat([objections["line"], settled]).unique()
    misses = misses.filter(~misses.is_in(sightings["line"].implode()))
    examples = _examples(seen, pl.concat([staying, misses]).unique())
    moved = _decide(estimate(rows, examples, shifts.filter(~pl.col("borrowed"))), seen, staying)

    columns = shifts.filter("whole")
    if columns.height > 1:
        inferred = _by_siblings(rows, moved, columns.filter(~pl.col("borrowed")), columns)
        # A lemma that keeps out of the shift in the sibling cells is of another kind.
        aloof = inferred.filter(pl.col("outcome").is_null(), ~_among(seen.filter("listed")["line"]))
        seen = seen.filter(~_among(aloof["line"]))
        staying = pl.concat([staying, aloof["line"]]).unique()
        examples = pl.concat([_examples(seen, staying), inferred, examples])
        examples = examples.unique("line", keep="first")
        moved = _decide(estimate(rows, examples, shifts), seen, staying)
    moved = _with_cellmates(moved, rows, columns)
    return moved.join(objections, on="line", how="left").sort("line")


def _with_cellmates(moved: pl.DataFrame, rows: pl.DataFrame, columns: pl.DataFrame) -> pl.DataFrame:
    """In a cell that is partly right, an irregular form may only look like the misplaced ones.

    So a form of a new shape is certain only where its lemma keeps another in the cell, and where
    all of a lemma's forms would leave, the doubtful ones stay.
    """
    place = ["paradigm", "cell"]
    kept = rows.filter(~_among(moved["line"])).select(*place, keeps_one=True).unique()
    keeps_one = pl.col("keeps_one").is_not_null()
    in_column = pl.col("cell").is_in(columns["cell"].implode())
    outdone = pl.col("chance") < pl.col("chance").max().over(place)
    clear = in_column | keeps_one | pl.col("precedent") | (pl.col("frame") != "")
    return (
        moved.join(kept, on=place, how="left")
        .filter(
            in_column | keeps_one | ~outdone | pl.col("sure") | pl.col("source_name").is_not_null()
        )
        .with_columns(sure=pl.col("sure") & clear)
    )


def _among(lines: pl.Series) -> pl.Expr:
    return pl.col("line").is_in(lines.implode())


def _examples(seen: pl.DataFrame, staying: pl.Series) -> pl.DataFrame:
    stays = staying.to_frame().filter(~_among(seen["line"]))
    return pl.concat([seen.select("line", outcome="target"), stays], how="diagonal")


def _innocent(rows: pl.DataFrame, sightings: pl.DataFrame) -> pl.DataFrame:
    """The rows whose particles are never shown to be wrong.

    A source without articles has `case` as both singular and plural, which says nothing against
    `unei case`.
    """
    wrong = (pl.col("filled") | pl.col("whole")) & ~pl.col("confirmed")
    shown = (
        sightings.join(rows.select("line", "frame"), on="line")
        .group_by("cell", "frame")
        .agg(wrong=wrong.sum(), right=pl.col("confirmed").sum())
    )
    cleared = shown.filter(pl.col("frame") != "", pl.col("wrong") < 1 + 0.2 * pl.col("right"))
    return rows.join(cleared, on=["cell", "frame"], how="semi")


def _decide(estimated: pl.DataFrame, seen: pl.DataFrame, staying: pl.Series) -> pl.DataFrame:
    sighted = seen.select("line", "target", "source_name", "source", "page", "where", "listed")
    chance, is_seen = pl.col("chance"), pl.col("source_name").is_not_null()
    return (
        estimated.join(sighted, on=["line", "target"], how="left")
        .filter(is_seen | ~_among(pl.concat([seen["line"], staying])))
        # A table settles its own lemma; a token of running text may be mistagged.
        .with_columns(
            chance=pl.when("listed").then(pl.max_horizontal(chance, 0.995)).otherwise(chance)
        )
        .filter(chance >= _LIKELY)
        .sort("line", "chance", "target", descending=[False, True, False])
        .unique("line", keep="first", maintain_order=True)
        .with_columns(sure=(chance >= _CERTAIN) & (is_seen | (pl.col("alike") >= 3)))
    )


def _by_siblings(
    rows: pl.DataFrame, moved: pl.DataFrame, known: pl.DataFrame, asked: pl.DataFrame
) -> pl.DataFrame:
    """For each row of the `asked` shifts, the way its lemma goes in the other `known` ones."""
    fates = (
        rows.join(known.select("cell", "target"), on="cell")
        .join(moved.select("line", "target", went=True), on=["line", "target"], how="left")
        .group_by("line", "paradigm")
        .agg(pl.col("went").any())
    )
    lemmas = fates.group_by("paradigm").agg(gone=pl.col("went").sum(), others=pl.len())
    gone = pl.col("gone") - pl.col("went").fill_null(False)
    others = pl.col("others") - pl.col("went").is_not_null()
    return (
        rows.join(asked.select("cell", "target").unique("cell", keep="first"), on="cell")
        .join(lemmas, on="paradigm")
        .join(fates.select("line", "went"), on="line", how="left")
        .filter((2 * gone > others) | ((gone == 0) & (others > 1)) | (4 * gone < others))
        .select("line", outcome=pl.when(2 * gone > others).then("target"))
    )


def _with_disputes(
    shifts: pl.DataFrame, shifted: pl.DataFrame
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Where sources disagree on a row, or on many of a shift's, nothing is certain."""
    objected = pl.col("objector").is_not_null()
    disputes = shifted.group_by("cell", "target").agg(
        disputed=objected.sum(),
        disputer=pl.col("objector").drop_nulls().min(),
        attested=pl.col("source_name").is_not_null().sum(),
    )
    contested = pl.col("disputed") > _DISPUTED_SHARE * pl.col("attested")
    shifts = shifts.join(disputes, on=["cell", "target"]).with_columns(
        contested=contested, sure=pl.col("sure") & ~contested
    )
    sureness = shifts.select("cell", "target", sure_shift="sure")
    shifted = shifted.join(sureness, on=["cell", "target"], maintain_order="left")
    return shifts, shifted.with_columns(sure=pl.col("sure") & pl.col("sure_shift") & ~objected)


def _scattered(evidence: CellEvidence) -> pl.DataFrame:
    """A single row is worth a word where the source also has another form in its cell, and the
    two sides otherwise mean the same by that cell. A token of running text is not enough."""
    rows = evidence.comparison.rows
    reliable = (
        rows.filter("filled")
        .group_by("cell_id")
        .agg(ok=(pl.col("confirmed").sum() + 2) >= _RELIABLE_CELL * (pl.len() + 1))
    )
    is_shifted = pl.col("cell_id").is_in(evidence.shifts["cell_id"].implode())
    is_reliable = pl.col("cell_id").is_in(reliable.filter("ok")["cell_id"].implode())
    return evidence.other_cells.filter(
        ~pl.col("confirmed"),
        pl.col("origin") != "token",
        (pl.col("filled") & is_reliable) | (pl.col("complete") & is_shifted),
    ).select("line", "target", "page", "where", "listed", "regular", *_about(evidence))
