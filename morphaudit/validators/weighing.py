"""Weighs the claims of the paradigm and source rules against each other.

A row raises up to three questions: is its lemma right, is its form right for its cell, and does
its cell lack a variant? Claims on one question compete, and the likeliest speaks for them all.
"""

import polars as pl

from morphaudit.schema.enums import Category, Severity
from morphaudit.schema.frames import ADDS, NEW_FIELDS
from morphaudit.validators.rule import Subject

_IS_NOTE = pl.col("severity") == Severity.INFO
_OF_LEMMA = pl.col("field") == "lemma"
# Notes on a whole paradigm, such as its missing cells, say nothing against the row they stand at.
_COMPETES = pl.col("line").is_not_null() & ~ADDS & ~(_IS_NOTE & (pl.col("field") == "row"))
_QUESTION = ("line", "of_lemma")


def weigh(claims: pl.DataFrame, subject: Subject) -> pl.DataFrame:
    """Takes and returns `frames.CLAIMS` plus `rule`."""
    columns = claims.columns
    if claims.is_empty():
        return claims
    claims = claims.with_columns(of_lemma=_OF_LEMMA, competes=_COMPETES, sourced=False)
    replacing = claims.filter("competes").select("line", "rule", has_other_half=True).unique()
    claims = claims.join(replacing, on=["line", "rule"], how="left", maintain_order="left")
    if subject.sources:
        from morphaudit.validators.evidence.crosscheck.source_support import with_sources

        claims = with_sources(claims, subject)
    likeliest = _likeliest(claims.filter("competes"))
    others = _adds_that_stand(claims.filter(~pl.col("competes")), likeliest)
    return pl.concat([likeliest.select(columns), others.select(columns)])


def _adds_that_stand(claims: pl.DataFrame, likeliest: pl.DataFrame) -> pl.DataFrame:
    """A row that is wrong gets no variants. But a fix that splits a row in two is a replacement
    and an added row from one rule, and these stand or fall together."""
    faults = likeliest.filter(~pl.col("of_lemma")).select("line", "rule", "safe", "severity")
    claims = claims.join(faults, on="line", how="left", suffix="_fault", maintain_order="left")
    is_half = ADDS & pl.col("has_other_half").is_not_null()
    stands = (
        pl.when(is_half)
        .then(pl.col("rule").eq_missing(pl.col("rule_fault")))
        .otherwise(~ADDS | (pl.col("severity_fault").fill_null(Severity.INFO) == Severity.INFO))
    )
    return (
        claims.filter(stands)
        .with_columns(safe=pl.col("safe") & (~is_half | pl.col("safe_fault")))
        .sort("safe", "confidence", "rule", descending=True, maintain_order=True)
        .filter(~ADDS | pl.struct("line", "action", *NEW_FIELDS).is_first_distinct())
    )


def _likeliest(claims: pl.DataFrame) -> pl.DataFrame:
    contested = pl.struct(_QUESTION).is_duplicated()
    rivals = claims.filter(contested)
    if rivals.is_empty():
        return claims
    confidence, sourced = pl.col("confidence"), pl.col("sourced")
    # A source, or a fault of a whole table, explains a row better than a guess at that row alone.
    # A source that is nearly as sure names the cause better than the data alone can.
    is_wider = sourced | pl.col("category").is_in([Category.EXTRACTION, Category.FREE_VARIATION])
    rank = is_wider + confidence + 0.1 * (sourced & (confidence > 0.8)) + 0.05 * pl.col("safe")
    ranked = rivals.sort("line", _IS_NOTE, -rank, "rule", "cause", maintain_order=True)
    best = ranked.unique(_QUESTION, keep="first", maintain_order=True)
    fix = ("action", *NEW_FIELDS)
    rest = ranked.filter(~pl.struct(_QUESTION).is_first_distinct()).join(
        best.select(*_QUESTION, *fix, "field", "sourced"),
        on=_QUESTION,
        suffix="_best",
        maintain_order="left",
    )
    agrees = pl.all_horizontal(pl.col(name).eq_missing(pl.col(f"{name}_best")) for name in fix)
    # Rules that read the same paradigms share their mistakes, so only a source adds to them.
    independent = sourced != pl.col("sourced_best")
    others = rest.group_by(_QUESTION).agg(
        seconded=confidence.filter(independent & (pl.col("field") == pl.col("field_best"))).max(),
        also=pl.col("evidence").filter(independent & agrees).first(),
        vouched=(agrees & pl.col("safe")).any(),
        opposed=(independent & ~agrees & pl.col("action").is_not_null() & pl.col("safe")).any(),
    )
    unsure = (1 - confidence) * (1 - pl.col("seconded").fill_null(0))
    weighed = best.join(others, on=_QUESTION, maintain_order="left").with_columns(
        confidence=pl.max_horizontal(confidence, (1 - unsure).clip(0, 0.999)),
        evidence=pl.concat_str("evidence", "also", separator=" ", ignore_nulls=True).replace(
            "", None
        ),
        safe=(pl.col("safe") | pl.col("vouched")) & ~pl.col("opposed"),
    )
    return pl.concat([claims.filter(~contested), weighed.select(claims.columns)])
