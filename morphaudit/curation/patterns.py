"""Groups findings by their cause."""

import polars as pl

from morphaudit.schema.frames import SEVERITIES


def group_patterns(findings: pl.DataFrame) -> pl.DataFrame:
    """A row a pattern: errors and warnings before notes, and the most rows first."""
    severity = pl.col("severity").cast(pl.Enum(SEVERITIES))
    return (
        findings.group_by("pattern")
        .agg(
            pl.col("rule", "cause", "title", "field").first(),
            pl.col("category").mode().min(),
            severity.min().cast(pl.String),
            pl.col("support", "against").drop_nulls().first(),
            pl.col("confidence").median().round(4),
            rows=pl.len(),
            lemmas=pl.col("lemma").drop_nulls().n_unique(),
            fixable=pl.col("action").is_not_null().sum(),
            applied=pl.col("applied").sum(),
            open=(~pl.col("applied") & (pl.col("status") != "accepted")).sum(),
        )
        .sort(pl.col("severity") == "info", -pl.col("rows").cast(pl.Int64), "pattern")
    )
