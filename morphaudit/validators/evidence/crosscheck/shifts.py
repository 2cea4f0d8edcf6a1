"""Finds the cells of a file that hold another cell's forms in many lemmas."""

from dataclasses import dataclass

import polars as pl

from morphaudit.schema.compatibility import ComparedBundle, Values
from morphaudit.validators.evidence.crosscheck.bundle_writer import BundleWriter
from morphaudit.validators.evidence.crosscheck.cell_table import (
    FEW,
    PAIR,
    SEVERAL,
    cell_counts,
    cell_table,
    is_full,
)
from morphaudit.validators.evidence.crosscheck.comparison import Comparison
from morphaudit.validators.evidence.crosscheck.like_rows import with_oddness
from morphaudit.validators.evidence.crosscheck.other_cells import other_cells, target_forms

_MANY = 5  # lemmas that are enough for a default fix, or twice as many without a table
_MOST = 0.6
_IS_WHOLE = pl.col("accepted") <= 0.1 * pl.col("hits")  # next to no row of the cell is at home


@dataclass(frozen=True)
class Placings:
    """Where one source puts the file's forms."""

    comparison: Comparison
    found: pl.DataFrame  # each row's other cells, the likeliest first
    forms: pl.DataFrame  # as `target_forms` gives them
    shifts: pl.DataFrame  # a row for each `cell` and `target`, with its counts


def placings(comparison: Comparison) -> Placings:
    found = other_cells(comparison)
    doubted = found.filter(~pl.col("confirmed"))
    recurring = found.join(doubted.filter(pl.len().over(PAIR) > 1), on=PAIR, how="semi")
    forms = target_forms(comparison, recurring)
    odd = with_oddness(doubted.filter("filled").select("line").unique(), comparison)
    found = found.join(odd, on="line", how="left")
    table = cell_table(comparison, found, forms).with_columns(shifted=_is_shift())
    found = found.join(table.select(*PAIR, "shifted", "vacant", "hits"), on=PAIR, how="left")
    found = found.fill_null(False).sort(
        *("line", "shifted", "distance", "vacant", "hits", "target"),
        descending=[False, True, False, True, True, False],
        nulls_last=True,
    )
    # Where a form fits two targets, the better one takes it, and the other may have no rows left.
    chosen = found.filter("shifted", ~pl.col("confirmed")).unique("line", keep="first")
    shifts = table.join(chosen.filter(pl.len().over(PAIR) > 1), on=PAIR, how="semi").sort(PAIR)
    shifts = _with_siblings(_with_certainty(shifts, comparison), comparison)
    return Placings(comparison, found, forms, shifts)


def _is_shift() -> pl.Expr:
    hits, vacant, rejected = pl.col("hits"), pl.col("vacant"), pl.col("rejected")
    displaced = pl.col("unlike") >= (0.05 * (pl.col("accepted") + rejected)).clip(SEVERAL, 20)
    # Failing that, the cell must hold just the forms that the file lacks, and not by syncretism.
    lacking = (
        (pl.col("agreeing") >= _MOST * (pl.col("chances") + 1))
        & (hits >= 3 * pl.col("in_both"))
        & pl.all_horizontal("in_gaps", "same_series")
    )
    # A case that the source never shows is more often rare or syncretic than misnamed.
    unknown = _IS_WHOLE & ~pl.col("recased")
    in_text = vacant & (hits >= _MANY) & ~pl.col("loose")
    shown = pl.when("tabled").then(hits >= SEVERAL).otherwise(in_text)
    return displaced | (lacking & ((vacant & (rejected >= SEVERAL)) | (unknown & shown)))


def _with_certainty(shifts: pl.DataFrame, comparison: Comparison) -> pl.DataFrame:
    """A shift is `sure` if it can't be a newer analysis, another naming or the source's fault."""
    refuted = pl.col("rejected") >= _MANY
    clear = (
        pl.lit(comparison.source != "reference")
        & pl.col("vacant")
        & (pl.col("hits") >= pl.when(pl.col("tabled") | refuted).then(_MANY).otherwise(2 * _MANY))
        & (pl.col("same_series") | (pl.col("tabled") & refuted))
        & ~(pl.col("recased") & _IS_WHOLE)
    )
    # Cells that have changed places look the same whichever side misread the table, so a ring of
    # shifts stays in doubt. A chain that ends in a gap does not.
    in_the_way = 2 * (pl.col("held") - pl.col("taken")) >= pl.col("hits")
    return _down_chains(shifts, "sure", clear, ~(in_the_way & comparison.is_wiktionary))


def _down_chains(shifts: pl.DataFrame, name: str, able: pl.Expr, free: pl.Expr) -> pl.DataFrame:
    """Sets `name` for the `able` shifts whose target is `free`, or is left by another of them."""
    emptied = pl.col("target").is_in(pl.col("features").filter(name).implode())
    shifts, count = shifts.with_columns((able & free).alias(name)), -1
    while count != (count := shifts.filter(name).height):
        shifts = shifts.with_columns((able & (free | emptied)).alias(name))
    return shifts


def _with_siblings(shifts: pl.DataFrame, comparison: Comparison) -> pl.DataFrame:
    """Shifts with one change of tags, such as FEM;SG to MASC;PL, are a `family`. The change extends
    to the cells that the source is too thin to judge, and their shifts are `borrowed`."""
    cells, writer = comparison.cells, BundleWriter(comparison.cells)
    changes = [_change(cells[at], writer.read(to)) for at, to in shifts["cell_id", "target"].rows()]
    families = pl.Series(map(changes.index, changes), dtype=pl.UInt32)
    shifts = shifts.with_columns(family=families, borrowed=False)
    models = shifts.filter("vacant", "same_series").group_by("family").len("members")
    if models.is_empty():
        return shifts
    # One match in a thinly attested cell may be a syncretic form or a tagging error.
    thin = cell_counts(comparison).filter(pl.col("accepted") <= 1 + pl.col("rejected"))
    tried = thin.join(shifts, on="cell", how="anti").join(models, how="cross")
    tried = tried.filter((pl.col("members") > 1) | (pl.col("doubted") > 1))

    def target_of(cell_id: int, family: int) -> str | None:
        target = writer.changed(cells[cell_id], changes[family][-1])
        is_alike = target and _change(cells[cell_id], target) == changes[family]
        return target.text if target and is_alike else None

    targets = [target_of(*row) for row in tried["cell_id", "family"].rows()]
    tried = tried.with_columns(target=pl.Series(targets, dtype=pl.String)).drop_nulls("target")
    free = pl.col("in_gaps") | pl.col("target").is_in(shifts["features"].implode())
    tried = _down_chains(_with_gaps(tried, comparison.rows), "vacant", pl.lit(True), free)
    borrowed = tried.filter("vacant").select(*PAIR, "family", "vacant", sure=False, borrowed=True)
    backed = pl.col("vacant") & (pl.col("sure").sum().over("family") > 1)
    return pl.concat([shifts, borrowed], how="diagonal").with_columns(sure=pl.col("sure") | backed)


def _with_gaps(shifts: pl.DataFrame, rows: pl.DataFrame) -> pl.DataFrame:
    """Adds `in_gaps`: the file lacks the target, or the full paradigms that have the cell do."""
    places = rows.filter(is_full(rows)).select("paradigm", "cell", target="features", held=True)
    gaps = (
        shifts.join(places["paradigm", "cell"], on="cell")
        .join(places.drop("cell").unique(), on=["paradigm", "target"], how="left")
        .group_by(PAIR)
        .agg(in_gaps=pl.col("held").is_not_null().mean() <= FEW)
    )
    is_new = ~pl.col("target").is_in(rows["features"].unique().implode())
    return shifts.join(gaps, on=PAIR, how="left").with_columns(
        pl.col("in_gaps").fill_null(False) | is_new
    )


def _change(cell: ComparedBundle, target: ComparedBundle) -> tuple[str, Values, Values]:
    """The word class, the values that go and those that come."""

    def only(own: Values, other: Values) -> Values:
        return tuple(a if a != b else frozenset() for a, b in zip(own, other, strict=True))

    return cell.pos, only(cell.values, target.values), only(target.values, cell.values)
