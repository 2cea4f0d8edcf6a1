"""The state of a review, for the terminal."""

from collections.abc import Iterator
from typing import Any

from morphaudit.curation.decisions.stale import IS_DONE
from morphaudit.reports.wording import counted, percent, printable
from morphaudit.review.reviewed_folder import Desk
from morphaudit.review.views.other_views import agreement_view, overview, stale_view
from morphaudit.schema.frames import FIELDS

_FIXED_LISTED = 20


def _measured(measure: dict[str, Any]) -> str:
    alpha = "undefined" if measure["alpha"] is None else f"{measure['alpha']:.3f}"
    return f"raw {percent(measure['raw'])}, alpha {alpha}"


def _status_lines(desk: Desk) -> Iterator[str]:
    state = overview(desk)
    counts = ", ".join(f"{count:,} {name}" for name, count in state["progress"].items())
    yield f"{counted(sum(state['progress'].values()), 'finding')}: {counts}"
    for group in agreement_view(desk)["groups"]:
        judged = counted(group["verdict"]["findings"], "finding")
        yield f"Agreement, {printable(group['name'])}, on {judged}"
        yield f"  verdicts: {_measured(group['verdict'])}"
        yield f"  categories: {_measured(group['category'])}"
    for line in state["torn"]:
        yield f"{desk.journal.path}:{line} was cut short while being written, and is ignored"
    if state["elsewhere"]:
        yield printable(state["elsewhere"])
    if state["stale"]:
        yield f"Stale decisions: {state['stale']:,}"
        fixed = sum(stale.filter(IS_DONE).height for _, stale in desk.stale())
        unlisted = max(fixed - _FIXED_LISTED, 0)
        for row in stale_view(desk, 1, state["stale"] - unlisted)["rows"]:
            fields = ("dataset", *FIELDS, "status", "decided_by", "reason")
            yield "  " + "\t".join(printable(row[name] or "") for name in fields)
        if unlisted:
            yield f"  and {unlisted:,} more that were fixed upstream"


def print_status(desk: Desk) -> None:
    for line in _status_lines(desk):
        print(line)
