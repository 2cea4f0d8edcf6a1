"""Finds the cells of a file that hold another cell's forms in many lemmas."""

from dataclasses import astuple, dataclass
from typing import get_type_hints

import polars as pl

from morphaudit.validators.evidence.crosscheck.comparison import Comparison
from morphaudit.validators.evidence.crosscheck.other_cells import other_cells
from morphaudit.validators.evidence.crosscheck.related_cells import Shift, with_siblings

_MIN_LEMMAS = 3
_SURE_LEMMAS = 5
_USUAL_SHARE = 0.6
_CROWDED = 1.3  # rows a lemma, above which a cell may hold its own forms beside the misplaced ones
_STRAY_SHARE = 0.1  # of a cell's rows that may stay, if the whole column is to have moved

_SHIFTS = pl.Schema(get_type_hints(Shift) | {"cell_id": pl.UInt32})


@dataclass(frozen=True)
class CellEvidence:
    comparison: Comparison
    other_cells: (
        pl.DataFrame
    )  # each row's other cells, the likeliest first; `shifted` if in `shifts`
    shifts: pl.DataFrame  # a row for each `Shift`
    reached: pl.DataFrame  # the paradigms for which the source has a form in each cell's targets


def cell_evidence(comparison: Comparison) -> CellEvidence:
    found, reached = other_cells(comparison)
    counts = _counts(comparison, found)
    shifts = counts.filter(_established(comparison)).with_columns(
        sure=_is_clear(comparison) & ~_is_exchange(comparison),
        waiting=_is_clear(comparison) & _is_exchange(comparison),
        borrowed=False,
    )
    marked = shifts.select("cell_id", "target", shifted=True)
    # Where a form fits two targets, the better one takes it, and the other may have no rows left.
    chosen = _ranked(found, counts, marked).filter("shifted", ~pl.col("confirmed"))
    chosen = chosen.unique("line", keep="first").group_by("cell_id", "target").len()
    shifts = shifts.join(chosen.filter(pl.col("len") >= _MIN_LEMMAS), on=["cell_id", "target"])
    own = [Shift(*row) for row in shifts.select(_SHIFTS.names()).sort("cell_id", "target").rows()]
    shifts = pl.DataFrame(list(map(astuple, with_siblings(comparison, own))), _SHIFTS, orient="row")
    marked = shifts.select("cell_id", "target", shifted=True)
    return CellEvidence(comparison, _ranked(found, counts, marked), shifts, reached)


def _ranked(found: pl.DataFrame, counts: pl.DataFrame, marked: pl.DataFrame) -> pl.DataFrame:
    keys = ["cell_id", "target"]
    return (
        found.join(marked, on=keys, how="left")
        .with_columns(pl.col("shifted").fill_null(False))
        .join(counts.select(*keys, "hits"), on=keys)
        .sort(
            *("line", "shifted", "distance", "vacant", "hits", "target"),
            descending=[False, True, False, True, True, False],
        )
    )


def _counts(comparison: Comparison, found: pl.DataFrame) -> pl.DataFrame:
    def lemmas(condition: pl.Expr) -> pl.Expr:
        return pl.col("paradigm").filter(condition).n_unique()

    confirmed = pl.col("confirmed")
    cells = comparison.rows.group_by("cell_id").agg(
        size=pl.len(), at_home=confirmed.sum(), compared=(pl.col("filled") | confirmed).sum()
    )
    crowding = comparison.rows.group_by("paradigm", "cell_id").agg(rows_each=pl.len())
    at_home, compared, in_both, hits = map(pl.col, ("at_home", "compared", "in_both", "hits"))
    return (
        found.join(crowding, on=["paradigm", "cell_id"])
        .group_by("cell_id", "target")
        .agg(
            pl.col("chances", "same_series", "recased", "new").first(),
            pl.col("rows_each", "loose").mean(),
            hits=lemmas(~confirmed),
            agreeing=pl.col("paradigm").n_unique(),
            contradicted=lemmas(~confirmed & pl.col("filled")),
            irregular=lemmas(~confirmed & pl.col("filled") & ~pl.col("regular")),
            in_both=confirmed.sum(),
            vacant=pl.col("vacant").mean() > 0.5,
            tabled=pl.col("complete").mean() > 0.5,
            in_text=(pl.col("origin") == "token").any(),
        )
        .join(cells, on="cell_id")
        .with_columns(refuted=(compared >= _SURE_LEMMAS) & (at_home <= 0.15 * compared))
        .with_columns(
            whole=pl.col("refuted")
            | (
                (at_home - in_both <= _STRAY_SHARE * hits + 0.5)
                & (in_both < hits)
                & (pl.col("tabled") | (pl.col("rows_each") < _CROWDED))
            )
        )
    )


def _established(comparison: Comparison) -> pl.Expr:
    hits, contradicted, vacant = pl.col("hits"), pl.col("contradicted"), pl.col("vacant")
    usual = pl.col("agreeing") >= _USUAL_SHARE * pl.col("chances")
    # A source that lists only some cells can't deny that a form fills two of them.
    distinct = pl.col("tabled") | (contradicted >= 4 * pl.col("in_both"))
    recurs = pl.col("irregular") >= (0.05 * pl.col("compared")).clip(_MIN_LEMMAS, 20)
    # In running text, a few tagging errors would pass for that.
    displaced = recurs & distinct & ~pl.col("in_text")

    # Failing that, the cell must hold just the forms that the file lacks, and not by syncretism.
    is_sparse = comparison.rows.height < _SURE_LEMMAS * comparison.rows["paradigm"].n_unique()
    # A case that the source never shows is more often rare or syncretic than misnamed.
    unknown_cell = (
        pl.col("whole") & ~pl.col("recased") & (pl.col("tabled") | (pl.col("loose") < 0.5))
    )
    misnamed = (
        (vacant & usual & pl.col("same_series"))
        & (pl.col("refuted") | (contradicted >= _MIN_LEMMAS) | unknown_cell)
        & (pl.col("whole") | (hits >= 3 * pl.col("in_both")))
        & (hits >= _needed(_MIN_LEMMAS, _SURE_LEMMAS))
        & (pl.col("size") >= (_SURE_LEMMAS if is_sparse else 0))
    )
    return displaced | misnamed


def _needed(with_proof: int, without: int) -> pl.Expr:
    """Fewer lemmas suffice where the source also shows that the cell's forms are not its own."""
    return pl.when(pl.col("tabled") | pl.col("refuted")).then(with_proof).otherwise(without)


def _is_clear(comparison: Comparison) -> pl.Expr:
    """Whether the shift can't be a newer analysis, another naming or another release's fault."""
    return (
        pl.lit(comparison.source != "reference")
        & pl.col("vacant")
        & (pl.col("hits") >= _needed(_SURE_LEMMAS, 2 * _SURE_LEMMAS))
        & (pl.col("same_series") | (pl.col("tabled") & pl.col("refuted")))
        & ~(pl.col("recased") & pl.col("whole"))
    )


def _is_exchange(comparison: Comparison) -> pl.Expr:
    """Both sides have the target and differ on it, and both were read from the same tables."""
    return ~pl.col("new") & pl.lit(comparison.is_wiktionary)
