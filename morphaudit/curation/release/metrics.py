"""The figures that the gate judges. They are measured on the released bytes, read back."""

from collections.abc import Mapping
from typing import Any

import polars as pl

from morphaudit.curation.audit.result import Audit
from morphaudit.curation.release.log import with_released_lines
from morphaudit.schema import bundle
from morphaudit.schema.dataset import Dataset
from morphaudit.schema.enums import WRITING_CATEGORIES, Change, Severity, Status
from morphaudit.schema.frames import FIELDS, IS_FAULT, NEW_FIELDS, by_distinct
from morphaudit.validators.run import check

Metrics = dict[str, Any]
IS_WRITING_ERROR = pl.col("category").is_in(WRITING_CATEGORIES) & (
    pl.col("severity") == Severity.ERROR
)


def open_errors(audit: Audit, released: Dataset, log: pl.DataFrame) -> pl.DataFrame:
    """The format and schema errors in the released data, less those rejected in review."""
    errors = check(released).filter(IS_WRITING_ERROR)
    rejected = with_released_lines(audit.decided.filter(status=Status.REJECTED), log)
    waived = rejected.select("rule", line="released_line")
    return errors.join(
        waived, on=["rule", "line"], how="anti", nulls_equal=True, maintain_order="left"
    )


def measure(
    given: pl.DataFrame, released: pl.DataFrame, log: pl.DataFrame, still_open: pl.DataFrame
) -> Metrics:
    """Counts for the input's rows, the released rows, and the log that claims to link them."""
    change = pl.col("change")
    gone = log.filter(change.is_in([Change.DROP, Change.MERGE]))["line"].implode()
    counts = dict(log["change"].value_counts().iter_rows())
    before, after = _keys(given), _keys(released)
    survivors = before.filter(~pl.col("line").is_in(gone))
    # A row that was merged into another says nothing that the release doesn't.
    spoken_for = before.filter(
        ~pl.col("line").is_in(log.filter(change=Change.DROP)["line"].implode())
    )
    flagged = still_open.filter(IS_FAULT)["line"].drop_nulls().n_unique()
    bases = pl.concat_list("basis", pl.col("other_fixes").list.eval(pl.element().struct["basis"]))
    return {
        "input_rows": given.height,
        "kept": _kept(given, log).height,
        "changed": counts.get(Change.REPLACE, 0),
        "dropped": counts.get(Change.DROP, 0),
        "merged": counts.get(Change.MERGE, 0),
        "added": counts.get(Change.ADD, 0),
        "rows": released.height,
        "unaccounted_rows": unaccounted(given, log, released),
        "input_lemmas": before["lemma"].n_unique(),
        "lemmas": after["lemma"].n_unique(),
        "lost_lemmas": _lost("lemma", before, spoken_for, after),
        "input_cells": before["cell"].n_unique(),
        "cells": after["cell"].n_unique(),
        "lost_cells": _lost("cell", before, survivors, after),
        "flagged_rows": flagged,
        # A row with several fixes can count under both.
        "reviewed_changes": log.filter(bases.list.contains("review")).height,
        "unreviewed_suggestions": log.filter(bases.list.contains("apply-all")).height,
    }


def _keys(rows: pl.DataFrame) -> pl.DataFrame:
    """Each row's lemma and its cell in that lemma's paradigm, as hashes."""
    rows = rows.with_columns(cell=by_distinct(rows["features"], bundle.cell))
    return rows.select("line", pl.col("lemma").hash(), cell=pl.struct("lemma", "cell").hash())


def _lost(key: str, before: pl.DataFrame, survivors: pl.DataFrame, after: pl.DataFrame) -> int:
    """A lemma or cell whose rows live on under another name is not lost."""
    present = pl.concat([survivors[key], after[key]]).implode()
    return before.filter(~pl.col(key).is_in(present))[key].n_unique()


def _kept(given: pl.DataFrame, changes: pl.DataFrame) -> pl.DataFrame:
    edited = changes.filter(pl.col("change") != Change.ADD)["line"]
    return given.filter(~pl.col("line").is_in(edited.implode())).select(FIELDS)


def unaccounted(given: pl.DataFrame, changes: pl.DataFrame, actual: pl.DataFrame) -> int:
    """How many rows `actual` lacks or has too many, if it is `given` with `changes` made."""
    written = changes.filter(pl.col("change").is_in([Change.REPLACE, Change.ADD])).select(
        pl.col(new).alias(name) for name, new in zip(FIELDS, NEW_FIELDS, strict=True)
    )
    expected = pl.concat([_kept(given, changes), written])
    row = pl.struct(pl.col(FIELDS).fill_null("")).hash().alias("row")
    sides = (expected.select(row, sign=1), actual.select(row, sign=-1))
    balance = pl.concat(sides).group_by("row").agg(pl.col("sign").sum())["sign"]
    return int(max(balance.clip(lower_bound=0).sum(), -balance.clip(upper_bound=0).sum()))


def _share(part: float, whole: float) -> float:
    return part / whole if whole else float("nan")


def gate_figures(now: Mapping[str, int], previous: Mapping[str, int] | None) -> dict[str, float]:
    """A data set's figures, of which lower is better. With no input, its shares are NaN.

    `previous` has the previous release's counts, as they would be with today's audit.
    """
    removed = now["dropped"] + now["merged"]
    figures = {
        "is_empty": float(now["rows"] == 0),
        "unaccounted_rows": now["unaccounted_rows"],
        "hand_edits": now["hand_edits"],
        "open_errors": now["open_errors"] - now.get("newly_found_errors", 0),
        "rows_lost": _share(removed, now["input_rows"]),
        "lemmas_lost": _share(now["lost_lemmas"], now["input_lemmas"]),
        "cells_lost": _share(now["lost_cells"], now["input_cells"]),
    }
    # What this release's log explains has limits of its own, and is not held against it twice.
    explained = {"rows": removed, "lemmas": now["lost_lemmas"], "cells": now["lost_cells"]}
    for name, logged in explained.items():
        size = max(now[f"input_{name}"], now[name] + logged)
        shrinkage = _share(previous[name] - size, previous[name]) if previous else 0
        figures[f"{name}_shrinkage"] = max(shrinkage, 0)
    previous = previous or now
    figures["new_errors"] = max(now["open_errors"] - previous["open_errors"], 0)
    shares = [_share(each["flagged_rows"], each["rows"]) for each in (now, previous)]
    more_flagged = now["flagged_rows"] > previous["flagged_rows"]
    figures["flagged_rise"] = max(shares[0] - shares[1], 0) if more_flagged else 0
    return figures
