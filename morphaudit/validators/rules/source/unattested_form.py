"""A source's table has another form in this cell, and this form nowhere.

Only a table that the file otherwise agrees with counts. A source may be newer than the data, so a
difference in vowel lengths is not reported, and one that recurs from lemma to lemma, runs through
a whole paradigm or looks like another accepted ending is only a note.

Wrong:
    cantar | cantaba | V;IND;PST;3;SG;IPFV
    cantar | cantavan | V;IND;PST;3;PL;IPFV

Right:
    cantar | cantaba | V;IND;PST;3;SG;IPFV
    cantar | cantaban | V;IND;PST;3;PL;IPFV
"""

import polars as pl

from morphaudit.schema.enums import Action, Category, Severity
from morphaudit.text.edits import differences, distances
from morphaudit.validators.evidence.crosscheck.comparison import (
    Comparison,
    citation,
    comparisons,
    sentence,
)
from morphaudit.validators.evidence.crosscheck.like_rows import with_oddness
from morphaudit.validators.rule import Subject, findings, nothing

_RELIABLE = 0.8
_RECURRING_LEMMAS = 3


def find(subject: Subject) -> pl.DataFrame:
    found = pl.concat([nothing(), *map(_find, comparisons(subject))])
    return found.sort("confidence", descending=True, maintain_order=True).unique(
        "line", keep="first", maintain_order=True
    )


def _find(comparison: Comparison) -> pl.DataFrame:
    listed = comparison.rows.filter("listed")
    known = pl.col("known")
    absent = listed.with_columns(
        agreeing=known.sum().over("paradigm"), compared=pl.len().over("paradigm")
    ).filter(~known, (known.sum() + 1).over("cell_id") >= _RELIABLE * pl.len().over("cell_id"))
    if absent.is_empty():
        return nothing()
    rows = with_oddness(_with_nearest(comparison, absent), comparison)
    recurs = pl.col("paradigm").n_unique().over("ours", "instead") >= _RECURRING_LEMMAS
    others = pl.col("compared") - 1
    lone = pl.col("agreeing") >= _RELIABLE * others
    irregular = pl.col("odd") > 0.5
    is_slip = irregular | ((pl.col("distance") == 1) & (pl.col("agreeing") >= 2))
    weighty = lone & is_slip & ~recurs & pl.lit(comparison.is_wiktionary)
    overall = listed.filter(known).height / listed.height
    name, tally = comparison.name, f"{listed['known'].sum():,} of the {listed.height:,}"
    return findings(
        rows.with_columns(weighty=weighty),
        cause=pl.format("{} {}", pl.lit(comparison.source), "weighty"),
        title=pl.when("weighty")
        .then(pl.lit(f"Single forms differ from a table of {name} that their paradigm follows."))
        .otherwise(pl.lit(f"Forms are spelt or built otherwise in {name}.")),
        support=sentence(pl.lit(f"{name} has {tally} forms whose cell it fills.")),
        against="The source may have been edited since, or may leave out an accepted variant.",
        category=Category.UNATTRIBUTED,
        field="form",
        severity=pl.when("weighty").then(pl.lit(Severity.WARNING)).otherwise(pl.lit(Severity.INFO)),
        message=sentence(pl.format("{} has {} here, not {}.", pl.lit(name), "expected", "form")),
        evidence=pl.format("No cell has {}, {}.", "form", citation(pl.col("where"), pl.col("page")))
        + pl.when(others > 0)
        .then(pl.format(" Of the lemma's {} other rows, it has {}.", others, "agreeing"))
        .otherwise(pl.lit("")),
        # The share of the paradigm that agrees; a note may as well be the source's fault.
        confidence=(pl.col("agreeing") + overall) / (others + 1) / (2 - pl.col("weighty")),
        action=pl.when(pl.col("frame") == pl.col("frame_theirs")).then(pl.lit(Action.REPLACE)),
        new_form=pl.when(pl.col("frame") == pl.col("frame_theirs")).then("expected"),
    )


def _with_nearest(comparison: Comparison, absent: pl.DataFrame) -> pl.DataFrame:
    """Adds the source's closest form as `expected`, and the letters in which the two differ."""
    pairs = comparison.offered(absent).filter("complete")
    rows = (
        pairs.with_columns(distance=distances(pairs["core"], pairs["core_theirs"]))
        .sort("line", "distance", "entry")
        .unique("line", keep="first", maintain_order=True)
    )
    _, ours, instead, _ = differences(rows["core"], rows["core_theirs"])
    return rows.with_columns(
        expected=comparison.spelling.as_written(pl.col("form_theirs")),
        ours=ours,
        instead=instead,
    )
