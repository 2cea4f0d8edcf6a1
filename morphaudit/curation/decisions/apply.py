"""Applies reviewers' decisions to an audit."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import polars as pl

from morphaudit.curation.audit.result import Audit
from morphaudit.curation.decisions.agreement import agreements, judgements
from morphaudit.curation.decisions.changed_rows import Rows
from morphaudit.curation.decisions.file import read_log
from morphaudit.curation.decisions.reach import Reach, by_origin
from morphaudit.curation.decisions.stale import (
    IS_DONE,
    STANDS,
    describe_stale,
    held_back,
    is_new,
    keyed,
    patterns_decided_whole,
    placed,
    unproposed,
)
from morphaudit.curation.decisions.votes import Votes, among, decide, standing
from morphaudit.schema.enums import Status
from morphaudit.schema.frames import FINDINGS, conform

_STALE_LISTED = 20


def apply_decisions(audit: Audit, path: Path) -> Audit:
    """The audit with each finding's status, edited fixes and reviewers' own fixes.

    Its summary gains `review`, which counts verdicts, new rows and stale decisions.
    """
    log, dataset = read_log(path), audit.dataset
    found = keyed(audit.found)
    reach, decisions = Reach(Rows(dataset), found), standing(log.decisions)
    proposals, doubts = reach.proposals(log)
    votes = Votes(reach.concerning(decisions), proposals)
    left = unproposed(dataset, found["key"], votes)
    findings = pl.concat([found, placed(left)])
    whole = patterns_decided_whole(found, votes, dataset.name)
    decided = settle(findings, votes, is_new(whole, held_back(left, doubts)))
    result = replace(audit, decided=conform(decided, FINDINGS))

    stale = left.drop_nulls("stale")
    result.summary["review"] = {
        "file": str(path.absolute()),
        **_summary(decided, stale.filter("own"), votes, whole),
        "elsewhere": by_origin(elsewhere(decisions, votes, stale)),
        "torn_lines": len(log.torn),
    }
    return result


def elsewhere(decisions: pl.DataFrame, votes: Votes, stale: pl.DataFrame) -> pl.DataFrame:
    """The decisions on other data sets that are not wholly in force on this one."""
    unused = votes.proposals.filter(among("key", stale.filter(~pl.col("own"))["key"]))["number"]
    used = votes.decisions.filter(pl.col("own") | ~among("number", unused))
    return decisions.filter(~among("number", used["number"]))


def settle(findings: pl.DataFrame, votes: Votes, new: pl.Expr) -> pl.DataFrame:
    """The findings as decided, ready for selection, with `new` set."""
    accepted = pl.col("status") == Status.ACCEPTED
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


def _summary(
    decided: pl.DataFrame, stale: pl.DataFrame, votes: Votes, decided_whole: pl.Series
) -> dict[str, Any]:
    statuses = dict(decided["status"].value_counts().iter_rows())
    joined = decided.filter("new", among("pattern", decided_whole)).height
    examples = stale.sort(IS_DONE, maintain_order=True).head(_STALE_LISTED)
    return {
        "decisions": votes.decisions["id"].n_unique(),
        "reviewers": votes.decisions["reviewer"].unique().sort().to_list(),
        **{status.value: statuses.get(status, 0) for status in Status},
        "new": joined,
        "held": decided["new"].sum() - joined,
        "stale": stale.height,
        "fixed_upstream": stale.filter(IS_DONE).height,
        "stale_examples": describe_stale(examples, votes).to_dicts(),
        "agreement": agreements(judgements(votes)["answers"].value_counts()),
    }
