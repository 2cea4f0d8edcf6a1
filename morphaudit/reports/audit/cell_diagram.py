"""The picture of which cells' forms belong where."""

from typing import Any

import polars as pl

from morphaudit.schema.enums import TARGET_CATEGORIES, Action
from morphaudit.schema.frames import IS_FAULT

MOST_MOVES = 24
_ROW_HEIGHT = 26
_THICKEST = 12


def cell_moves(findings: pl.DataFrame) -> dict[str, Any] | None:
    """The largest moves from a labelled cell to the right one, placed for drawing."""
    moves = (
        findings.lazy()
        .filter(
            pl.col("category").is_in(TARGET_CATEGORIES),
            IS_FAULT,
            pl.col("action") == Action.REPLACE,
            pl.col("new_features").is_not_null(),
        )
        .unique("line", keep="first")
        .group_by("features", "new_features")
        .len()
        .filter(pl.col("len") > 1)
        .sort("len", "features", "new_features", descending=[True, False, False])
        .collect()
    )
    shown = sorted(moves.head(MOST_MOVES).iter_rows())
    if not shown:
        return None
    left = _placed([old for old, _, _ in shown])
    right = _placed([new for _, new, _ in shown])
    largest = max(rows for _, _, rows in shown)
    return {
        "left": left,
        "right": right,
        "height": _ROW_HEIGHT * (max(len(left), len(right)) + 1),
        "omitted": moves.height - len(shown),
        "links": [
            {"old": old, "new": new, "rows": rows, "width": max(_THICKEST * rows / largest, 1.5)}
            for old, new, rows in shown
        ],
    }


def _placed(cells: list[str]) -> dict[str, int]:
    distinct = dict.fromkeys(cells)
    return {cell: _ROW_HEIGHT * (number + 1) + 14 for number, cell in enumerate(distinct)}
