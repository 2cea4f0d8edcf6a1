"""What a release records: each changed row with its grounds, and the findings still open."""

import polars as pl

from morphaudit.curation.audit.result import Audit
from morphaudit.schema.enums import Change, Status
from morphaudit.schema.frames import ADDS, FIELDS, NEW_FIELDS

LOG_VERSION = 1
_GROUNDS = ("rule", "pattern", "category", "message", "evidence", "page", "decided_by", "basis")
_GONE = pl.col("change").is_in([Change.DROP, Change.MERGE])


def change_log(audit: Audit) -> pl.DataFrame:
    """A record for each changed, dropped or added row, from which the input can be rebuilt."""
    added = pl.col("change") == Change.ADD
    growth = (added.cast(pl.Int64) - _GONE.cast(pl.Int64)).cum_sum()
    changes = audit.changes.with_row_index("record").with_columns(
        released_line=pl.when(~_GONE).then(pl.col("line") + growth).cast(pl.UInt32)
    )
    accepted = pl.col("status") == Status.ACCEPTED
    fixes = audit.findings.filter("applied").select(
        "line",
        *_GROUNDS[:-2],
        pl.col(NEW_FIELDS).name.prefix("fix_"),
        decided_by=pl.when(accepted).then("decided_by").otherwise(pl.lit("morphaudit")),
        basis=pl.when(accepted)
        .then(pl.lit("review"))
        .when("safe")
        .then(pl.lit("safe"))
        .otherwise(pl.lit("apply-all")),
        adds=ADDS,
    )
    same_values = (pl.col(f"fix_{new}").eq(pl.col(new)).fill_null(True) for new in NEW_FIELDS)
    grounds = (
        changes.select("record", "line", *NEW_FIELDS, adds=added)
        .join(fixes, on=["line", "adds"], maintain_order="left_right")
        .filter(~pl.col("adds") | pl.all_horizontal(same_values))
        .select("record", *_GROUNDS)
    )
    first = grounds["record"].is_first_distinct()
    others = grounds.filter(~first).group_by("record").agg(other_fixes=pl.struct(_GROUNDS))
    extras = audit.dataset.rows.select("line", "extra").drop_nulls()
    return (
        changes.join(grounds.filter(first), on="record", how="left", maintain_order="left")
        .join(others, on="record", how="left", maintain_order="left")
        .join(extras, on="line", how="left", maintain_order="left")
        .select(
            pl.repeat(LOG_VERSION, pl.len()).alias("format_version"),
            "change",
            "line",
            "released_line",
            pl.when(~added).then(pl.col(*FIELDS, "extra")),
            *NEW_FIELDS,
            *_GROUNDS,
            pl.col("other_fixes").fill_null([]),
        )
    )


def with_released_lines(findings: pl.DataFrame, log: pl.DataFrame) -> pl.DataFrame:
    """The findings whose rows are in the release, with each row's line there."""
    gone, added = log.filter(_GONE)["line"], log.filter(change=Change.ADD)["line"]
    findings = findings.filter(~pl.col("line").is_in(gone.implode()).fill_null(False))
    lines = findings["line"].fill_null(0)
    above = added.search_sorted(lines).cast(pl.Int64) - gone.search_sorted(lines).cast(pl.Int64)
    return findings.with_columns(released_line=(findings["line"] + above).cast(pl.UInt32))


def open_findings(audit: Audit, log: pl.DataFrame) -> pl.DataFrame:
    """The findings that were neither fixed nor rejected."""
    return with_released_lines(
        audit.findings.filter(~pl.col("applied"), ~pl.col("settled")), log
    ).select(
        "line",
        "released_line",
        *FIELDS,
        *("rule", "pattern", "category", "field", "severity", "message", "evidence", "page"),
        *("confidence", "action", *NEW_FIELDS, "status", "decided_by"),
    )
