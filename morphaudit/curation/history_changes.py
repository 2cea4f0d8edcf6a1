"""What changed in a data set's errors and warnings between two audits."""

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

import polars as pl

from morphaudit.schema.frames import FIELDS, FINDINGS

KINDS = ("back", "new", "grown", "changed", "shrunk", "fixed")
MOST_EXAMPLES = 5

Patterns = Mapping[str, Mapping[str, Any]]


def read_faults(folder: Path) -> tuple[pl.DataFrame, Patterns]:
    """An audit's errors and warnings, and the patterns that they belong to."""
    found = _read(folder / "findings.jsonl", "line", *FIELDS, "pattern", "field", "severity")
    faults = found.filter(pl.col("severity") != "info")
    patterns = _read(folder / "patterns.jsonl", "pattern", "rule", "title", "severity").join(
        faults.group_by("pattern").len("rows"), on="pattern", maintain_order="left"
    )
    return faults, {pattern.pop("pattern"): pattern for pattern in patterns.to_dicts()}


def _read(path: Path, *columns: str) -> pl.DataFrame:
    with path.open("rb") as stream:
        return pl.read_ndjson(stream, schema={name: FINDINGS[name] for name in columns})


def follow(before: pl.DataFrame, now: pl.DataFrame, run: int) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The faults with `since`, the run from which each has stood, and the faults that are lost.

    A row is known by its content, since one inserted line renumbers all those below it.
    """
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
        pairs = candidates.select(*key, turn, "old", "since").join(
            unmatched.select(*key, turn, "new"), on=[*key, "turn"], nulls_equal=True
        )
        kept.append(pairs.select("new", "since"))
        lost = lost.join(pairs, on="old", how="anti", maintain_order="left")
        unmatched = unmatched.join(pairs, on="new", how="anti", maintain_order="left")
    dated = now.with_row_index("new").join(
        pl.concat(kept), on="new", how="left", maintain_order="left"
    )
    return dated.drop("new").with_columns(pl.col("since").fill_null(run)), lost


def compare(
    gains: pl.DataFrame, losses: pl.DataFrame, old: Patterns, new: Patterns, ever: Collection[str]
) -> list[dict[str, Any]]:
    """A change for each pattern that gained or lost a row, the gravest first."""
    gained, lost = _by_pattern(gains), _by_pattern(losses)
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


def _by_pattern(faults: pl.DataFrame) -> dict[str, dict[str, Any]]:
    example = pl.struct("line", pl.col(FIELDS).str.head(200))
    groups = faults.group_by("pattern").agg(count=pl.len(), examples=example.head(MOST_EXAMPLES))
    return {group.pop("pattern"): group for group in groups.to_dicts()}
