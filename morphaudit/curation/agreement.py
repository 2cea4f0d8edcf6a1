"""How far reviewers agree: raw agreement and Krippendorff's alpha for nominal labels."""

from typing import Any

import polars as pl

from morphaudit.curation.decisions_votes import Votes


def agreement(labels: pl.DataFrame) -> dict[str, Any] | None:
    """Takes a `key` and a `label` for each judgement. None where no key was judged twice.

    Alpha is None where every label is the same, since chance then explains everything.
    """
    paired = labels.filter(pl.col("key").is_duplicated())
    if paired.is_empty():
        return None
    same = pl.col("len").cast(pl.Float64)
    units = (
        paired.group_by("key", "label")
        .len()
        .group_by("key")
        .agg(size=same.sum(), agreeing=(same * (same - 1)).sum())
    )
    size, agreeing = pl.col("size"), pl.col("agreeing")
    raw, coincident = units.select(
        raw=(agreeing / (size * (size - 1))).mean(), coincident=(agreeing / (size - 1)).sum()
    ).row(0)
    total = paired.height
    by_chance = sum(n * (n - 1) for n in paired["label"].unique_counts()) / (total - 1)
    alpha = (coincident - by_chance) / (total - by_chance) if total > by_chance else None
    return {
        "findings": units.height,
        "raw": round(raw, 4),
        "alpha": None if alpha is None else round(alpha, 4),
    }


def judgements(votes: Votes) -> pl.DataFrame:
    """Each verdict on a finding that two or more have accepted or rejected, with its category."""
    if votes.decisions["reviewer"].n_unique() < 2:
        votes = Votes(votes.decisions, votes.subjects.clear())
    stances = votes.stances().drop_nulls("opinion").filter(pl.col("key").is_duplicated())
    corrected = votes.latest("category").drop("rank")
    return (
        stances.with_columns(votes.decisions["found_as"].gather(stances["rank"]))
        .join(corrected, on=["key", "reviewer"], how="left")
        .select(
            "key",
            "reviewer",
            "verdict",
            category=pl.when(pl.col("verdict") == "accept")
            .then(pl.coalesce("category", "found_as"))
            .otherwise(pl.lit("no error")),
        )
    )


def agreements(judged: pl.DataFrame) -> dict[str, dict[str, Any] | None]:
    """Agreement on whether a finding is right, and on the kind of error, if any."""
    return {name: agreement(judged.select("key", label=name)) for name in ("verdict", "category")}
