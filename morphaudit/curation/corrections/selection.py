"""Chooses which of the proposed fixes to make."""

from typing import Literal

import polars as pl

from morphaudit.schema.enums import TARGET_CATEGORIES, Action, Status
from morphaudit.schema.frames import IS_DOUBT, IS_FAULT, NEW_FIELDS

Apply = Literal["none", "safe", "all"]
_VALUES = (*NEW_FIELDS, "new_text")
_CONSIDERED = (
    "line",
    "action",
    "status",
    "safe",
    "severity",
    "confidence",
    "category",
    "field",
    *_VALUES,
)


def choose(findings: pl.DataFrame, apply: Apply) -> pl.DataFrame:
    """Sets `applied`, so that the fixes made to any one row agree with each other."""
    action, accepted = pl.col("action"), pl.col("status") == Status.ACCEPTED
    unasked = pl.col("safe")
    if apply == "all":  # but for doubts, whose fix is likelier to harm a row than to mend it
        unasked |= (IS_FAULT & ~IS_DOUBT) | (action == Action.ADD)
    wanted = accepted | ((pl.col("status") == Status.OPEN) & unasked)
    is_target = pl.col("category").is_in(TARGET_CATEGORIES)
    # A paradigm or source rule saw the row already mended, so its value includes the mending.
    ranked = (
        findings.select(_CONSIDERED)
        .with_row_index("index")
        .filter(wanted, action.is_not_null(), pl.col("line").is_not_null(), pl.lit(apply != "none"))
        .sort("line", ~accepted, ~pl.col("safe"), ~is_target, "index")
    )
    adds, edits = ranked.filter(action == Action.ADD), ranked.filter(action != Action.ADD)

    # Two explanations of one form exclude each other, while the lemma is a question of its own.
    explains_form = is_target & (pl.col("field") != "lemma")
    edits = edits.filter(~explains_form | pl.struct("line", explains_form).is_first_distinct())
    is_sure = accepted | pl.col("safe")
    is_drop = action == Action.DROP
    dropped = is_drop.first() | (~accepted.first() & (is_drop & is_sure).any())
    if edits.select(is_drop.any()).item():
        edits = edits.filter(is_drop == dropped.over("line"))
    # Of the values proposed for a field, the first stands.
    rivals = [
        edits.select("index", "line", name)
        .drop_nulls(name)
        .filter(pl.col("line").is_duplicated())
        .filter(pl.col(name) != pl.col(name).first().over("line"))["index"]
        for name in _VALUES
    ]
    edits = edits.filter(~pl.col("index").is_in(pl.concat(rivals).implode()))
    made = pl.concat([adds["index"], edits["index"]]).implode()
    return findings.with_columns(applied=pl.int_range(pl.len(), dtype=pl.UInt32).is_in(made))
