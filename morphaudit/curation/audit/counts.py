"""What each count of an audit means. Every figure here follows from `findings.jsonl`.

A row can have several findings, even in one pattern, and a finding about the whole file has no row.
"""

from collections.abc import Iterable
from typing import Any

import polars as pl

from morphaudit.curation.decisions.keys import QUESTION
from morphaudit.schema.enums import TARGET_CATEGORIES, Action, Category, Severity, Status
from morphaudit.schema.frames import FIELDS, IS_FAULT

_HAS_FIX = pl.col("action").is_not_null()
_AWAITS_REVIEW = ~pl.col("applied") & ~pl.col("settled") & (pl.col("status") != Status.ACCEPTED)


def distinct_rows(*conditions: pl.Expr) -> pl.Expr:
    """How many rows have a finding that meets the conditions."""
    line = pl.col("line")
    return line.filter(line.is_not_null(), *conditions).n_unique()


def with_settled(findings: pl.DataFrame, dropped: pl.Series) -> pl.DataFrame:
    """Sets `settled`: the finding is not applied, but other fixes have left nothing to decide.

    Either its line is among the `dropped`, or a fix that says what the word should be has replaced
    the faulty field. Tidying a field, as by trimming a space, answers no other doubt about it.
    """
    line, field = pl.col("line"), pl.col("field")
    is_target = pl.col("category").is_in(TARGET_CATEGORIES)
    corrects = pl.col("applied") & is_target & (pl.col("action") == Action.REPLACE)
    replaced = pl.any_horizontal(
        (field == name)
        & line.is_in(line.filter(corrects, pl.col(f"new_{name}").is_not_null()).implode())
        for name in FIELDS
    )
    # A form is wrong in its cell or in the wrong cell. Accepting one fix rules out the other.
    of_form = QUESTION == "form"
    chosen = line.filter(corrects, of_form, pl.col("status") == Status.ACCEPTED)
    replaced |= (of_form & line.is_in(chosen.implode())).fill_null(False)
    # A new bundle may keep a tag that a row rule objects to and has no fix for.
    answered = replaced & (_HAS_FIX | is_target) & pl.col("action").ne_missing(Action.ADD)
    settled = ~pl.col("applied") & (line.is_in(dropped.implode()) | answered)
    return findings.with_columns(settled=settled.fill_null(False))


def pattern_counts() -> dict[str, pl.Expr]:
    """All but `findings` and `lemmas` count rows."""
    return {
        "rows": distinct_rows(),
        "findings": pl.len(),
        "lemmas": pl.col("lemma").drop_nulls().n_unique(),
        "fixable": distinct_rows(_HAS_FIX),
        "applied": distinct_rows(pl.col("applied")),
        "open": distinct_rows(_AWAITS_REVIEW),
    }


def totals(findings: pl.DataFrame) -> dict[str, Any]:
    """`flagged_rows` and `categories` count rows, and the others findings."""
    counts = findings.select(
        flagged_rows=distinct_rows(IS_FAULT),
        findings=pl.len(),
        patterns=pl.col("pattern").n_unique(),
        applied=pl.col("applied").sum(),
        suggested=(IS_FAULT & _HAS_FIX & _AWAITS_REVIEW).sum(),
    ).row(0, named=True)
    counted = findings.select("line", "category", "severity").filter(
        IS_FAULT | (pl.col("category") == Category.FREE_VARIATION)
    )
    categories = counted.group_by("category").agg(distinct_rows())
    return counts | {
        "severities": tally(findings["severity"], Severity),
        "categories": dict.fromkeys(map(str, Category), 0) | dict(categories.iter_rows()),
    }


def tally(values: pl.Series, names: Iterable[str]) -> dict[str, int]:
    return dict.fromkeys(map(str, names), 0) | dict(values.value_counts().iter_rows())
