"""Groups findings by their cause."""

import polars as pl

from morphaudit.curation.audit.counts import pattern_counts
from morphaudit.schema.enums import Severity
from morphaudit.schema.frames import IS_FAULT


def group_patterns(findings: pl.DataFrame) -> pl.DataFrame:
    """A row a pattern, from findings with `applied` and `settled` set."""
    severity = pl.col("severity").cast(pl.Enum(Severity))
    return largest_first(
        findings.group_by("pattern").agg(
            pl.col("rule", "cause", "title", "field").first(),
            pl.col("category").mode().min(),
            severity.min().cast(pl.String),
            pl.col("support", "against").drop_nulls().first(),
            pl.col("confidence").median().round(4),
            **pattern_counts(),
        )
    )


def largest_first(patterns: pl.DataFrame) -> pl.DataFrame:
    """Errors and warnings before notes, and the most rows first."""
    return patterns.sort(~IS_FAULT, -pl.col("rows").cast(pl.Int64), "pattern")
