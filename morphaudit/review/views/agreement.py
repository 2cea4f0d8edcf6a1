"""How far the reviewers agree."""

from itertools import combinations
from typing import Any

import polars as pl

from morphaudit.curation.decisions.agreement import agreements
from morphaudit.review.reviewed_folder import ReviewedFolder


def agreement_view(folder: ReviewedFolder) -> dict[str, Any]:
    """Agreement by language, as Gorman et al. report it, and for each pair of reviewers."""
    by_language = {reviewed.language: reviewed.answers for reviewed in folder.datasets.values()}
    reviewers = folder.in_force["reviewer"].unique().sort().to_list()
    counts = {
        language: answers["answers"].value_counts()
        for language, answers in sorted(by_language.items())
        if answers.height
    }
    groups = [{"name": language, **agreements(part)} for language, part in counts.items()]
    if len(counts) > 1:
        groups.append({"name": "All languages", **agreements(pl.concat(counts.values()))})
    if counts and len(reviewers) > 2:
        groups += (
            {"name": " and ".join(pair), **agreements(pl.concat(counts.values()), pair)}
            for pair in combinations(reviewers, 2)
        )
    return {"reviewers": reviewers, "groups": [group for group in groups if group["verdict"]]}
