"""Numbers and text as every report words them."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from operator import itemgetter
from typing import Any

from morphaudit.schema.enums import Status

_NAMED_DATASETS = 5


def counted(count: int, noun: str, plural: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def percent(part: float, whole: float = 1) -> str:
    """A share that is never rounded to nothing, or to all, unless it is."""
    share = part / whole if whole else 0
    if 0 < share < 0.001:
        return "<0.1%"
    if 0.999 < share < 1:
        return ">99.9%"
    return f"{share:.0%}" if share in (0, 1) else f"{share:.1%}"


def printable(text: str) -> str:
    """With control and direction characters spelt out, so that data can't steer a terminal."""
    unseen = "[\0-\x1f\x7f-\x9f\xad\u200b\u200e\u200f\u2028-\u202e\u2060-\u2069\ufeff]"
    return re.sub(unseen, lambda found: f"<U+{ord(found[0]):04X}>", text)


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
    more = f" and {len(names) - _NAMED_DATASETS} more" if len(names) > _NAMED_DATASETS else ""
    return f"{count} about other data ({', '.join(names[:_NAMED_DATASETS])}{more})"


def decisions_unreached(reviews: Sequence[Mapping[str, Any]]) -> str | None:
    """Names the data whose decisions are wholly in force in none of these data sets."""
    by_origin = defaultdict(list)
    for origin in (origin for review in reviews for origin in review.get("elsewhere", [])):
        by_origin[origin["dataset"], origin["lang"]].append(origin)
    everywhere = (each for each in by_origin.values() if len(each) == len(reviews))
    origins = [min(each, key=itemgetter("decisions")) for each in everywhere]
    return decisions_elsewhere(origins) if origins else None
