"""Weighs the claims of the paradigm and source rules into one verdict a row."""

import polars as pl

from morphaudit.validators.rule import Subject


def weigh(claims: pl.DataFrame, subject: Subject) -> pl.DataFrame:
    """Takes and returns `frames.CLAIMS` plus `rule`. Only a row's likeliest fix can be safe."""
    ranked = claims.sort("line", "confidence", "rule", descending=[False, True, False])
    rivals = pl.struct("line", pl.col("field") == "lemma", pl.col("action") == "add")
    return ranked.with_columns(
        safe=pl.col("safe") & (rivals.is_first_distinct() | (pl.col("action") == "add"))
    )
