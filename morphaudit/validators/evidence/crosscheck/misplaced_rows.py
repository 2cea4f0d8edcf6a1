"""Decides, from all sources together, which rows stand in the wrong cell and where they belong."""

from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from morphaudit.validators.evidence.crosscheck.cell_table import PAIR
from morphaudit.validators.evidence.crosscheck.comparison import Comparison, comparisons
from morphaudit.validators.evidence.crosscheck.like_rows import with_chances, with_shapes
from morphaudit.validators.evidence.crosscheck.shifts import Placings, placings
from morphaudit.validators.rule import Subject, shared

_LIKELY = 0.7
_CERTAIN = 0.99
_DISPUTED_SHARE = 0.1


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
    by_source = [placings(comparison) for comparison in comparisons(subject)]
    if not by_source:
        return None
    shifts = (
        pl.concat((each.shifts.with_columns(_about(each)) for each in by_source), how="diagonal")
        .sort("sure", "hits", "source_name", descending=True, nulls_last=True)
        .unique(PAIR, keep="first", maintain_order=True)
    )
    objections = pl.concat(_objections(each.comparison) for each in by_source)
    objections = objections.unique("line", keep="first")
    shifted = _shifted(by_source, shifts).join(objections, on="line", how="left").sort("line")
    shifts, shifted = _with_disputes(shifts, shifted)
    scattered = (
        pl.concat(map(_scattered, by_source))
        .join(shifted, on="line", how="anti")
        .unique("line", keep="first", maintain_order=True)
        .join(objections, on="line", how="left")
    )
    return Moves(shifts, shifted, scattered)


def _about(placed: Placings) -> list[pl.Expr]:
    comparison = placed.comparison
    return [pl.lit(comparison.name).alias("source_name"), pl.lit(comparison.source).alias("source")]


def _stated(comparison: Comparison) -> pl.Expr:
    """Whether the source has a row as it stands, with all of its cell's values."""
    return pl.col("line").is_in(
        comparison.support.filter("firm", ~pl.col("vague"))["line"].implode()
    )


def _objections(comparison: Comparison) -> pl.DataFrame:
    return comparison.rows.filter(_stated(comparison)).select(
        "line", objector=pl.lit(comparison.name), objecting_page="page"
    )


def _placed(placed: Placings, shifts: pl.DataFrame) -> pl.DataFrame:
    """What one source says of each row and shift: whether the row `moves`, and whether it is an
    `example` of those that move or of those that stay."""
    comparison = placed.comparison
    found = placed.found.join(shifts, on=PAIR, how="semi", maintain_order="left")
    found = found.unique("line", keep="first").select(
        "line", "page", "where", "complete", "their_frame", seen_in="target"
    )
    has_target = placed.forms.select(*PAIR, "paradigm", has_target=True)
    rows = (
        comparison.rows.drop("page")
        .join(shifts.select(*PAIR, "vacant"), on="cell")
        .join(found, on="line", how="left")
        .join(has_target, on=[*PAIR, "paradigm"], how="left")
    )
    seen, stated = pl.col("seen_in").eq_missing(pl.col("target")), _stated(comparison)
    # A source without articles has `case` as a plural, which says nothing against `unei case`.
    telling = pl.col("filled") | (pl.col("frame") == pl.col("their_frame"))
    goes = seen & ~pl.col("confirmed") & telling
    in_table = pl.col("paradigm").is_in(comparison.said.filter("complete")["paradigm"].implode())
    missed = ~seen & pl.col("has_target").fill_null(False)
    elsewhere = pl.col("line").is_in(placed.found["line"].implode())
    stays = stated | (missed & in_table & (pl.col("confirmed") | elsewhere))
    # Beside the cell's own form, one that the source does not accept is the stranger.
    stranger = ~missed & ~pl.col("confirmed") & stated.any().over("paradigm", "cell")
    return rows.select(
        *("line", "target", "page", "where", "complete"),
        *_about(placed),
        moves=pl.when(goes | stays).then(goes),
        example=pl.when(goes | (stays & ~seen) | (missed & ~in_table))
        .then(goes)
        .when("vacant", stranger)
        .then(True),
    ).filter(pl.any_horizontal(pl.col("moves", "example").is_not_null()))


def _shifted(by_source: Sequence[Placings], shifts: pl.DataFrame) -> pl.DataFrame:
    comparison = by_source[0].comparison
    placed = pl.concat(_placed(each, shifts) for each in by_source)
    placed = placed.sort("moves", "complete", descending=True, nulls_last=True, maintain_order=True)
    rows = (
        with_shapes(comparison.rows.join(shifts, on="cell", how="semi"), comparison)
        .join(shifts.select(*PAIR, "family", "vacant"), on="cell")
        .join(placed.unique(["line", "target"], keep="first"), on=["line", "target"], how="left")
        .with_columns(pl.when("moves").then(pl.col("source_name", "page", "complete")))
    )
    rows = with_chances(_with_sibling_examples(with_chances(rows), comparison))
    # A table settles its own lemma; a token of running text may be mistagged.
    tabled = pl.col("complete").fill_null(False)
    count = tabled.sum().over(PAIR)
    chance = pl.max_horizontal("chance", tabled * count / (count + 1))
    likeliest = pl.col("chance") == pl.col("chance").max().over("paradigm", *PAIR)
    return (
        rows.with_columns(chance=chance, sure=tabled | (chance >= _CERTAIN))
        .filter(pl.col("chance") >= _LIKELY, pl.col("moves").fill_null(True))
        .sort("line", "chance", "target", descending=[False, True, False])
        .unique("line", keep="first", maintain_order=True)
        # A lemma has one form for the target, unless the source or the examples are clear.
        .filter(pl.col("moves") | pl.col("sure") | likeliest)
    )


def _with_sibling_examples(rows: pl.DataFrame, comparison: Comparison) -> pl.DataFrame:
    """A lemma's one row in a cell goes the way that the lemma goes in the family's other cells."""
    settled = comparison.rows.join(rows, on="cell", how="anti")
    settled = settled.select("paradigm", target="features", has_target=True).unique()
    rows = rows.join(settled, on=["paradigm", "target"], how="left")
    place = ["paradigm", *PAIR]
    mended = pl.col("has_target").is_not_null() & pl.col("vacant")
    stays = 4 * pl.col("alike_moved") < pl.col("alike")
    went = (pl.col("chance") >= _LIKELY).any().over(place)
    vote = pl.when(went).then(1).when(stays & ~mended).then(-1).otherwise(0)
    votes = pl.col("vote").sum().over("paradigm", "family") - pl.col("vote").sum().over(place)
    told = pl.when(pl.len().over(place) == 1, ~mended, ~stays, votes != 0).then(votes > 0)
    return rows.with_columns(vote=vote).with_columns(example=pl.coalesce("example", told))


def _with_disputes(
    shifts: pl.DataFrame, shifted: pl.DataFrame
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Where sources disagree on a row, or on many of a shift's, nothing is certain."""
    objected = pl.col("objector").is_not_null()
    disputes = shifted.group_by(PAIR).agg(
        disputed=objected.sum(),
        disputer=pl.col("objector").drop_nulls().min(),
        contested=objected.sum() > _DISPUTED_SHARE * pl.col("source_name").count(),
    )
    shifts = shifts.join(disputes, on=PAIR).with_columns(sure=pl.col("sure") & ~pl.col("contested"))
    shifted = shifted.join(shifts.select(*PAIR, sure_shift="sure"), on=PAIR, maintain_order="left")
    return shifts, shifted.with_columns(sure=pl.col("sure") & pl.col("sure_shift") & ~objected)


def _scattered(placed: Placings) -> pl.DataFrame:
    """A single row is worth a word where the source also has another form in its cell, and the
    two sides otherwise mean the same by that cell. A token of running text is not enough."""
    rows = placed.comparison.rows.filter("filled").group_by("cell")
    agreement = rows.agg(agreement=(pl.col("confirmed").sum() + 2) / (pl.len() + 2))
    return (
        placed.found.join(agreement, on="cell", maintain_order="left")
        .filter(~pl.col("confirmed"), "filled", pl.col("origin") != "token")
        .filter(pl.col("agreement") >= _LIKELY)
        .select("line", "target", "page", "where", "odd", "agreement", *_about(placed))
    )
