"""Reads version 1 of a history, which counted findings as rows and called every ending a fix."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import polars as pl

from morphaudit.curation.history.ended_faults import FATES
from morphaudit.schema.frames import FIELDS

Record = dict[str, Any]


def upgraded_run(run: Record, returns: Callable[[str, Sequence[str]], Mapping[str, str]]) -> Record:
    """Puts right what the run itself shows to be wrong: the same data can have fixed nothing.

    Its counts can't be made anew, so each change says that they are of findings.
    """
    for name, entry in run["datasets"].items():
        because = entry.get("because", [])
        kinds = returns(name, because) if entry.get("changes") else {}
        for change in entry.get("changes", ()):
            change["unit"] = "finding"
            gained, lost = change["gained"], change["lost"]
            gained["findings"], lost["findings"] = gained["count"], lost["count"]
            lost |= dict.fromkeys(FATES, 0)
            if "data" not in because:
                fate = "rejected" if because == ["decisions"] else "unflagged"
                lost[fate] = lost["count"]
                if change["kind"] == "fixed":
                    change["kind"] = fate
            if change["kind"] == "back":
                change["kind"] = kinds.get(change["pattern"], "back")
    return run


def upgraded_faults(faults: pl.DataFrame) -> pl.DataFrame:
    """Version 1 did not count a row's copies. Each flagged line is one, as is a repeat's twin."""
    if "copies" in faults.columns:
        return faults
    has_twin = pl.col("pattern").str.starts_with("duplicate-row").any()
    copies = (pl.col("line").drop_nulls().n_unique() + has_twin).over(FIELDS)
    is_row = pl.any_horizontal(pl.col(FIELDS).is_not_null())
    return faults.with_columns(copies=(copies * is_row).cast(pl.UInt32), flagged=True)
