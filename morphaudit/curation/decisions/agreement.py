"""How far reviewers agree: raw agreement and Krippendorff's alpha for nominal labels."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from typing import Any

import polars as pl

from morphaudit.curation.decisions.verdicts import Verdicts
from morphaudit.schema.enums import Verdict


def agreement(units: Iterable[tuple[Sequence[str], int]]) -> dict[str, Any] | None:
    """Takes the labels that a finding got, with how many findings got just those.

    None where no finding has two. Alpha is None where all labels are the same.
    """
    findings, raw, coincident = 0, 0.0, 0.0
    totals: Counter[str] = Counter()
    for labels, count in units:
        if (size := len(labels)) > 1:
            given = Counter(labels)
            agreeing = count * sum(n * (n - 1) for n in given.values()) / (size - 1)
            findings, raw, coincident = (
                findings + count,
                raw + agreeing / size,
                coincident + agreeing,
            )
            totals.update({label: n * count for label, n in given.items()})
    if not findings:
        return None
    total = totals.total()
    by_chance = sum(n * (n - 1) for n in totals.values()) / (total - 1)
    alpha = round((coincident - by_chance) / (total - by_chance), 4) if len(totals) > 1 else None
    return {"findings": findings, "raw": round(raw / findings, 4), "alpha": alpha}


def shared_answers(verdicts: Verdicts) -> pl.DataFrame:
    """The `answers` for each `key` that two or more reviewers have accepted or rejected.

    Answers are a line a reviewer: the verdict, the category and the name, with tabs between.
    """
    if verdicts.decisions["reviewer"].n_unique() < 2:
        return pl.DataFrame(schema={"key": pl.UInt64, "answers": pl.Categorical})
    given = verdicts.by_reviewer().drop_nulls("opinion").filter(pl.col("key").is_duplicated())
    category = (
        pl.when(pl.col("verdict") == Verdict.ACCEPT)
        .then(pl.coalesce("category", "found_as"))
        .otherwise(pl.lit("no error"))
    )
    name = pl.col("reviewer").str.replace_all("[\t\n]", " ")
    return (
        given.with_columns(verdicts.decisions["found_as"].gather(given["rank"]))
        .join(verdicts.prevailing("category").drop("rank"), on=["key", "reviewer"], how="left")
        .select("key", answers=pl.concat_str("verdict", category, name, separator="\t"))
        .group_by("key")
        .agg(pl.col("answers").str.join("\n"))
        .cast({"answers": pl.Categorical})
    )


def agreements(
    counts: pl.DataFrame, reviewers: Collection[str] | None = None
) -> dict[str, dict[str, Any] | None]:
    """Agreement on verdicts and on categories, from the `value_counts` of `answers`."""
    units = []
    for text, count in counts.iter_rows():
        answers = (line.split("\t") for line in text.split("\n"))
        kept = [each for each in answers if reviewers is None or each[2] in reviewers]
        units.append((kept, count))
    return {
        name: agreement(([each[place] for each in answers], count) for answers, count in units)
        for place, name in enumerate(("verdict", "category"))
    }
