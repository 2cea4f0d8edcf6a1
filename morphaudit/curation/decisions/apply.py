"""Applies reviewers' decisions to an audit."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import polars as pl

from morphaudit.curation.audit.result import Audit
from morphaudit.curation.decisions.agreement import agreements, shared_answers
from morphaudit.curation.decisions.changed_rows import CurrentRows
from morphaudit.curation.decisions.dataset_decisions import DatasetDecisions
from morphaudit.curation.decisions.file_format import read_decisions
from morphaudit.curation.decisions.matching import by_origin
from morphaudit.curation.decisions.stale import IS_FIXED_UPSTREAM, describe_stale, with_keys
from morphaudit.curation.decisions.verdicts import not_undone
from morphaudit.schema.enums import Status
from morphaudit.schema.frames import FINDINGS, among, conform

_STALE_LISTED = 20


def apply_decisions(audit: Audit, path: Path) -> Audit:
    """The audit with each finding's status, edited fixes and reviewers' own fixes.

    Its summary gains `review`, which counts statuses, new rows and stale decisions.
    """
    log, found = read_decisions(path), with_keys(audit.found)
    in_force = not_undone(log.decisions)
    decisions = DatasetDecisions(CurrentRows(audit.dataset), found, log, in_force)
    decided = decisions.apply_to(pl.concat([found, decisions.restored]))
    result = replace(audit, decided=conform(decided, FINDINGS))
    result.summary["review"] = {
        "file": str(path.absolute()),
        **_summary(decided, decisions),
        "elsewhere": by_origin(decisions.elsewhere(in_force)),
        "torn_lines": len(log.torn),
    }
    return result


def _summary(decided: pl.DataFrame, decisions: DatasetDecisions) -> dict[str, Any]:
    verdicts, stale = decisions.verdicts, decisions.stale.filter("own")
    statuses = dict(decided["status"].value_counts().iter_rows())
    joined = decided.filter("new", among("pattern", decisions.decided_whole)).height
    examples = stale.sort(IS_FIXED_UPSTREAM, maintain_order=True).head(_STALE_LISTED)
    return {
        "decisions": verdicts.decisions["id"].n_unique(),
        "reviewers": verdicts.decisions["reviewer"].unique().sort().to_list(),
        **{status.value: statuses.get(status, 0) for status in Status},
        "new": joined,
        "held": decided["new"].sum() - joined,
        "stale": stale.height,
        "fixed_upstream": stale.filter(IS_FIXED_UPSTREAM).height,
        "stale_examples": describe_stale(examples, verdicts).to_dicts(),
        "agreement": agreements(shared_answers(verdicts)["answers"].value_counts()),
    }
