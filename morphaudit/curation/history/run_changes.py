"""What changed in a data set's errors and warnings between two audits."""

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

import polars as pl

from morphaudit.curation.audit.counts import distinct_rows
from morphaudit.curation.audit.parts import FINDINGS_LIST, PATTERNS_LIST
from morphaudit.curation.audit.recount import read_columns
from morphaudit.curation.history.ended_faults import FATES
from morphaudit.schema.enums import Severity
from morphaudit.schema.frames import FIELDS, IS_FAULT

KINDS = ("back", "new", "reflagged", "grown", "changed", "shrunk", "unflagged", "rejected", "fixed")
MOST_EXAMPLES = 5

Patterns = Mapping[str, Mapping[str, Any]]


def read_faults(folder: Path) -> tuple[pl.DataFrame, Patterns]:
    """An audit's errors and warnings, and the patterns that they belong to."""
    found = read_columns(folder / FINDINGS_LIST, "line", *FIELDS, "pattern", "field", "severity")
    faults = found.filter(IS_FAULT)
    patterns = read_columns(folder / PATTERNS_LIST, "pattern", "rule", "title", "severity").join(
        faults.group_by("pattern").agg(rows=distinct_rows()), on="pattern", maintain_order="left"
    )
    return faults, {pattern.pop("pattern"): pattern for pattern in patterns.to_dicts()}


def follow(before: pl.DataFrame, now: pl.DataFrame, run: int) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The faults with `since`, the run that brought each error, and the faults that are lost.

    A row is known by its content, since one inserted line renumbers all those below it. A fault
    that was not `flagged` last time though its row was there, or that was in another pattern, is
    `gained` but keeps its date. One that appears where there is no `new_row` is dated 0, like those
    of the first audit, and so is a warning that becomes an error.
    """
    was_error = pl.col("severity") == Severity.ERROR
    before = before.with_columns(since=pl.when(was_error).then("since").otherwise(0))
    lost, unmatched = before.with_row_index("old"), now.with_row_index("new")
    kept = []
    for mended in (None, *FIELDS):
        candidates = lost
        if mended:  # mending one field of a row doesn't make its other faults new
            field, line = pl.col("field"), pl.col("line")
            candidates = lost.filter(
                field != mended, line.is_in(line.filter(field == mended).implode())
            )
        key = ["pattern", *(name for name in FIELDS if name != mended)]
        turn = pl.int_range(pl.len()).over(key).alias("turn")
        pairs = candidates.select(*key, turn, "old", "since", "flagged").join(
            unmatched.select(*key, turn, "new"), on=[*key, "turn"], nulls_equal=True
        )
        kept.append(pairs.select("new", "since", gained=~pl.col("flagged")))
        lost = lost.join(pairs, on="old", how="anti", maintain_order="left")
        unmatched = unmatched.join(pairs, on="new", how="anti", maintain_order="left")
    dates = lost.filter("flagged").group_by(FIELDS).agg(pl.col("since").max())
    regrouped = unmatched.filter(~pl.col("new_row")).join(dates, on=FIELDS, nulls_equal=True)
    kept.append(regrouped.select("new", "since", gained=True))
    dated = now.with_row_index("new").join(
        pl.concat(kept), on="new", how="left", maintain_order="left"
    )
    first_seen = pl.col("new_row").cast(pl.UInt32) * run
    dated = dated.with_columns(
        pl.col("since").fill_null(first_seen), pl.col("gained").fill_null(True)
    )
    return dated.drop("new"), lost.drop("old")


def compare(
    before: pl.DataFrame,
    now: pl.DataFrame,
    losses: pl.DataFrame,
    old: Patterns,
    new: Patterns,
    returns: Mapping[str, str],
) -> list[dict[str, Any]]:
    """A change for each pattern that gained or lost a fault, the gravest first.

    `losses` have their `fate`. `returns` has the kind for each pattern that was seen before.
    """
    gains = now.filter("gained").sort("new_row", descending=True, maintain_order=True)
    gained = _by_pattern(gains, now)
    lost = _by_pattern(losses.filter("flagged"), before.filter("flagged"))
    unchanged = _unchanged(losses)
    changes = []
    for pattern in gained.keys() | lost.keys():
        gain, loss = (side.get(pattern, _none()) for side in (gained, lost))
        if pattern not in old:
            kind = returns.get(pattern, "new")
        elif pattern not in new:
            kind = _ending(unchanged.get(pattern, ()))
        elif pattern in gained:
            kind = "grown" if gain["count"] > loss["count"] else "changed"
        else:
            kind = "shrunk" if loss["count"] else "changed"
        changes.append(
            {
                "kind": kind,
                "pattern": pattern,
                **(new.get(pattern) or old[pattern]),
                "rows": new.get(pattern, {}).get("rows", 0),
                "gained": {"unchanged": 0} | gain,
                "lost": dict.fromkeys(FATES, 0) | loss,
            }
        )
    return sorted(changes, key=gravity)


def _none() -> dict[str, Any]:
    return {"count": 0, "findings": 0, "examples": []}


def _unchanged(losses: pl.DataFrame) -> dict[str, list[str]]:
    """For each pattern, the fates of the rows that left it as they were, now or earlier."""
    standing = losses.filter(pl.col("fate") != "changed")
    return dict(standing.group_by("pattern").agg(pl.col("fate").unique()).iter_rows())


def _ending(fates: Collection[str]) -> str:
    return "fixed" if not fates else "rejected" if set(fates) == {"rejected"} else "unflagged"


def gravity(change: Mapping[str, Any]) -> tuple[int, int, str]:
    size = change["gained"]["count"] + change["lost"]["count"]
    return KINDS.index(change["kind"]), -size, change["pattern"]


def _by_pattern(moved: pl.DataFrame, among: pl.DataFrame) -> dict[str, dict[str, Any]]:
    """The findings that came or went, and the `count` of rows all of whose findings did."""
    row = ["pattern", "line"]
    moved = moved.join(
        among.group_by(row).len("held"), on=row, nulls_equal=True, maintain_order="left"
    )
    is_whole = pl.len().over(row) == pl.col("held")
    moved = moved.with_columns(whole=is_whole & pl.struct(row).is_first_distinct())
    whole = pl.col("whole")
    parts = {"unchanged": ~pl.col("new_row")}
    if "fate" in moved.columns:
        parts = {fate: pl.col("fate") == fate for fate in FATES}
    example = pl.struct("line", pl.col(FIELDS).str.head(200))
    groups = moved.group_by("pattern").agg(
        count=distinct_rows(whole),
        findings=pl.len(),
        **{name: distinct_rows(whole, part) for name, part in parts.items()},
        examples=example.filter(whole).head(MOST_EXAMPLES),
    )
    return {group.pop("pattern"): group for group in groups.to_dicts()}
