"""What `review` says in the terminal."""

from collections.abc import Iterator
from typing import Any

from morphaudit.curation.decisions.stale import IS_FIXED_UPSTREAM
from morphaudit.reports.wording import counted, percent, printable
from morphaudit.review.reviewed_folder import ReviewedFolder
from morphaudit.review.views.agreement import agreement_view
from morphaudit.review.views.overview import elsewhere_notice, overview
from morphaudit.review.views.stale import stale_view
from morphaudit.schema.frames import FIELDS

_FIXED_LISTED = 20


def _measured(measure: dict[str, Any]) -> str:
    alpha = "undefined" if measure["alpha"] is None else f"{measure['alpha']:.3f}"
    return f"raw {percent(measure['raw'])}, alpha {alpha}"


def status_lines(folder: ReviewedFolder) -> Iterator[str]:
    state = overview(folder)
    counts = ", ".join(f"{count:,} {name}" for name, count in state["progress"].items())
    yield f"{counted(sum(state['progress'].values()), 'finding')}: {counts}"
    for group in agreement_view(folder)["groups"]:
        extent = counted(group["verdict"]["findings"], "finding")
        yield f"Agreement, {printable(group['name'])}, on {extent}"
        yield f"  verdicts: {_measured(group['verdict'])}"
        yield f"  categories: {_measured(group['category'])}"
    path = folder.decisions_file.path
    for line in state["torn"]:
        yield f"{path}:{line} was cut short while being written, and is ignored"
    if state["elsewhere"]:
        yield printable(state["elsewhere"])
    if state["stale"]:
        yield f"Stale decisions: {state['stale']:,}"
        fixed = sum(stale.filter(IS_FIXED_UPSTREAM).height for _, stale in folder.stale())
        unlisted = max(fixed - _FIXED_LISTED, 0)
        for row in stale_view(folder, 1, state["stale"] - unlisted)["rows"]:
            fields = ("dataset", *FIELDS, "status", "decided_by", "reason")
            yield "  " + "\t".join(printable(row[name] or "") for name in fields)
        if unlisted:
            yield f"  and {unlisted:,} more that were fixed upstream"


def start_lines(folder: ReviewedFolder, url: str) -> Iterator[str]:
    if notice := elsewhere_notice(folder):
        yield printable(notice)
    yield f"Reviewing as {folder.reviewer} at {url}"
    yield f"Decisions are saved to {folder.decisions_file.path}. Press Ctrl-C to stop."


def import_lines(reviewer: str, result: dict[str, Any]) -> Iterator[str]:
    yield f"Recorded {reviewer}'s decisions on {counted(result['count'], 'finding')}."
    if result["one_sheet"]:
        yield "A text file holds one sheet. For decisions on whole patterns, import the .xlsx."
    for place in result["unmatched"]:
        yield f"{place}: skipped, since the audit no longer has this finding"
