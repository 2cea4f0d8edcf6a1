"""What changed in a data set's errors and warnings between two audits."""

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

import polars as pl

from morphaudit.schema.frames import FIELDS, FINDINGS

KINDS = ("back", "new", "grown", "changed", "shrunk", "fixed")
MOST_EXAMPLES = 5
# A row is known by its content, since one inserted line renumbers all those below it.
_IDENTITY = ["pattern", *FIELDS, "occurrence"]

Patterns = Mapping[str, Mapping[str, Any]]


def read_faults(folder: Path) -> tuple[pl.DataFrame, Patterns]:
    """An audit's errors and warnings, and the patterns that they belong to."""
    faults = _read(folder / "findings.jsonl", "line", *FIELDS, "pattern", "severity")
    faults = faults.filter(pl.col("severity") != "info").with_columns(
        occurrence=pl.int_range(pl.len(), dtype=pl.UInt32).over("pattern", *FIELDS)
    )
    patterns = _read(folder / "patterns.jsonl", "pattern", "rule", "title", "severity").join(
        faults.group_by("pattern").len("rows"), on="pattern", maintain_order="left"
    )
    return faults, {pattern.pop("pattern"): pattern for pattern in patterns.to_dicts()}


def _read(path: Path, *columns: str) -> pl.DataFrame:
    with path.open("rb") as stream:
        return pl.read_ndjson(stream, schema={name: FINDINGS[name] for name in columns})


def dated(faults: pl.DataFrame, before: pl.DataFrame, run: int) -> pl.DataFrame:
    """Adds `since`, the run from which each fault has stood without a break."""
    known = before.select(*_IDENTITY, "since")
    joined = faults.join(known, on=_IDENTITY, how="left", nulls_equal=True, maintain_order="left")
    return joined.with_columns(pl.col("since").fill_null(run))


def compare(
    before: pl.DataFrame, now: pl.DataFrame, old: Patterns, new: Patterns, ever: Collection[str]
) -> list[dict[str, Any]]:
    """A change for each pattern that gained or lost a row, the gravest first."""
    gained, lost = _only_in(now, before), _only_in(before, now)
    changes = []
    for pattern in gained.keys() | lost.keys():
        rows, rows_before = (side.get(pattern, {}).get("rows", 0) for side in (new, old))
        if not rows_before:
            kind = "back" if pattern in ever else "new"
        elif pattern in gained:
            kind = "grown" if rows > rows_before else "changed"
        else:
            kind = "shrunk" if rows else "fixed"
        none = {"count": 0, "examples": []}
        changes.append(
            {
                "kind": kind,
                "pattern": pattern,
                **(new.get(pattern) or old[pattern]),
                "rows": rows,
                "gained": gained.get(pattern, none),
                "lost": lost.get(pattern, none),
            }
        )
    return sorted(changes, key=gravity)


def gravity(change: Mapping[str, Any]) -> tuple[int, int, str]:
    size = change["gained"]["count"] + change["lost"]["count"]
    return KINDS.index(change["kind"]), -size, change["pattern"]


def _only_in(faults: pl.DataFrame, others: pl.DataFrame) -> dict[str, dict[str, Any]]:
    alone = faults.join(others, on=_IDENTITY, how="anti", nulls_equal=True, maintain_order="left")
    example = pl.struct("line", pl.col(FIELDS).str.head(200))
    groups = alone.group_by("pattern").agg(count=pl.len(), examples=example.head(MOST_EXAMPLES))
    return {group.pop("pattern"): group for group in groups.to_dicts()}
