"""Applies reviewers' decisions to an audit."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import polars as pl

from morphaudit.curation.agreement import agreements, judgements
from morphaudit.curation.audit import Audit
from morphaudit.curation.decisions_drift import (
    STANDS,
    describe_stale,
    is_new,
    patterns_decided_whole,
    placed,
    proposals,
    unproposed,
)
from morphaudit.curation.decisions_file import read_log
from morphaudit.curation.decisions_votes import (
    Votes,
    concerning,
    decide,
    keyed_subjects,
    standing,
)
from morphaudit.curation.store import read_summary
from morphaudit.schema.frames import FINDINGS, STATUSES, conform

_STALE_LISTED = 20


def apply_decisions(audit: Audit, path: Path) -> Audit:
    """The audit with each finding's status, edited fixes and reviewers' own fixes.

    Its summary gains `review`, which counts verdicts, new rows and stale decisions.
    """
    log, dataset = read_log(path), audit.dataset
    found = proposals(audit.found)
    decisions = concerning(standing(log.decisions), dataset)
    votes = Votes(decisions, keyed_subjects(log, dataset, found))
    left = unproposed(dataset, found["key"], votes)
    findings = pl.concat([found, placed(left)])
    decided = settle(findings, votes, patterns_decided_whole(found, votes, dataset.name))
    result = replace(audit, decided=conform(decided, FINDINGS))

    stale = left.drop_nulls("stale")
    siblings = [
        name
        for name in stale["made_on"].unique()
        if name != dataset.name and read_summary(path.parent / name)
    ]
    review = _summary(decided, stale.filter(~pl.col("made_on").is_in(siblings)), votes)
    result.summary["review"] = {"file": str(path.absolute()), **review, "torn_lines": len(log.torn)}
    return result


def settle(findings: pl.DataFrame, votes: Votes, decided_whole: pl.Series) -> pl.DataFrame:
    """The findings as decided, ready for selection, with `new` set."""
    accepted = pl.col("status") == "accepted"
    new = is_new(decided_whole)
    # Selection takes a row's safe fixes first, and then goes by order: the prevailing decision's.
    return (
        decide(findings, votes)
        .filter(STANDS)
        .with_columns(
            new=new, safe=(pl.col("safe") & ~new) | (accepted & pl.col("action").is_not_null())
        )
        .sort(
            "line",
            pl.when(accepted).then(-pl.col("rank").cast(pl.Int64)).otherwise(1),
            maintain_order=True,
        )
    )


def _summary(decided: pl.DataFrame, stale: pl.DataFrame, votes: Votes) -> dict[str, Any]:
    statuses = dict(decided["status"].value_counts().iter_rows())
    return {
        "decisions": votes.decisions["id"].n_unique(),
        "reviewers": votes.decisions["reviewer"].unique().sort().to_list(),
        **{status: statuses.get(status, 0) for status in STATUSES},
        "new": decided["new"].sum(),
        "stale": stale.height,
        "stale_examples": describe_stale(stale.head(_STALE_LISTED), votes).to_dicts(),
        "agreement": agreements(judgements(votes)["answers"].value_counts()),
    }
