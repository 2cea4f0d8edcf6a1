"""How far the review of an audit has come, in words."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from operator import itemgetter
from typing import Any

from morphaudit.reports.wording import counted, listed
from morphaudit.schema.enums import Status

_NAMED_DATASETS = 5


def review_state(*reviews: Mapping[str, Any]) -> str:
    """How the findings of one or more data sets stand against the decisions file."""
    labels = {
        Status.ACCEPTED: "accepted",
        Status.REJECTED: "rejected",
        Status.DEFERRED: "deferred",
        Status.DISPUTED: "disputed",
        "new": "new in a decided pattern",
        "held": "held back by an earlier verdict",
        "stale": "stale",
        "fixed_upstream": "stale because fixed upstream",
        "torn_lines": "unreadable in the decisions file",
    }
    totals = {key: sum(review.get(key, 0) for review in reviews) for key in labels}
    totals["torn_lines"] = max(review.get("torn_lines", 0) for review in reviews)
    totals["stale"] -= totals["fixed_upstream"]
    counts = [f"{totals[key]:,} {label}" for key, label in labels.items() if totals[key]]
    these = "this data set" if len(reviews) == 1 else "these data sets"
    state = ", ".join(counts) or f"no decision concerns {these}"
    return "; ".join(filter(None, [state, decisions_unreached(reviews)]))


def decisions_elsewhere(origins: Sequence[Mapping[str, Any]]) -> str:
    """Names the data sets whose decisions are not in force."""
    count = counted(sum(each["decisions"] for each in origins), "decision is", "decisions are")
    names = list(dict.fromkeys(origin["dataset"] for origin in origins))
    return f"{count} about other data ({listed(names, _NAMED_DATASETS)})"


def decisions_unreached(reviews: Sequence[Mapping[str, Any]]) -> str | None:
    """Names the data whose decisions are wholly in force in none of these data sets."""
    by_origin = defaultdict(list)
    for origin in (origin for review in reviews for origin in review.get("elsewhere", [])):
        by_origin[origin["dataset"], origin["lang"]].append(origin)
    everywhere = (each for each in by_origin.values() if len(each) == len(reviews))
    origins = [min(each, key=itemgetter("decisions")) for each in everywhere]
    return decisions_elsewhere(origins) if origins else None
