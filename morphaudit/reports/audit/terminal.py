"""An audit's short summary for the terminal."""

import shlex
import shutil
import sys
import textwrap
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from morphaudit.curation.audit.folder import read_patterns
from morphaudit.reports.review_state import review_state
from morphaudit.reports.wording import counted, percent, printable

Summary = Mapping[str, Any]

_DETAILED_DATASETS = 6
_LISTED_DATASETS = 15
_LISTED_PATTERNS = 5
_NAMED_SKIPS = 6


def print_outcome(
    out: Path,
    summaries: Sequence[Summary],
    failures: Mapping[str, str],
    skipped: Mapping[Path, str],
    new_suites: Sequence[Path],
) -> None:
    if len(summaries) <= _DETAILED_DATASETS:
        lines = [line for summary in summaries for line in _in_detail(summary, out)]
    else:
        lines = _in_brief(summaries)
    lines += _skips(skipped)
    if new_suites:
        lines.append(proposed_suites(out, new_suites))
    if summaries:
        lines.append(f"Report: {out / 'index.html'}")
    if any(summary["suggested"] for summary in summaries):
        lines.append(f"Review: morphaudit review {shlex.quote(str(out))}")
    for line in lines:
        print(printable(line))
    sys.stdout.flush()
    for message in dict.fromkeys(failures.values()):
        print(f"morphaudit: {printable(message)}", file=sys.stderr)


def proposed_suites(out: Path, paths: Sequence[Path]) -> str:
    first, *others = paths
    where = f"{out / '*' / first.name} ({len(paths):,} data sets)" if others else first
    return f"Proposed expectations, yours to edit: {where}"


def _totals(rows: int, flagged: int, applied: int, suggested: int) -> str:
    return (
        f"{flagged:,} of {counted(rows, 'row')} flagged ({percent(flagged, rows)}), "
        f"{counted(applied, 'fix', 'fixes')} made, {suggested:,} suggested"
    )


def _figures(summaries: Sequence[Summary]) -> list[int]:
    keys = ("rows", "flagged_rows", "applied", "suggested")
    return [sum(summary[key] for summary in summaries) for key in keys]


def _in_detail(summary: Summary, out: Path) -> list[str]:
    language = f" ({summary['language']})" if summary["language"] else ""
    lines = [f"{summary['name']}{language}: {_totals(*_figures([summary]))}"]
    patterns = read_patterns(out / summary["name"], _LISTED_PATTERNS)
    width = max(shutil.get_terminal_size().columns, 40) if sys.stdout.isatty() else sys.maxsize
    for pattern in patterns:
        size = f"{pattern['rows']:,}" if pattern["rows"] else "the file"
        line = f"{size:>9}  {pattern['severity']:<7}  {printable(pattern['title'])}"
        lines += textwrap.wrap(line, width, subsequent_indent=" " * 20, break_on_hyphens=False)
    if more := summary["patterns"] - len(patterns):
        lines.append(f"{'':>20}and {counted(more, 'more pattern')}")
    for source in summary["sources"]:
        share = percent(source["lemmas_covered"], summary["lemmas"])
        lines.append(f"  {source['name']} covers {share} of the lemmas")
    if "review" in summary:
        lines.append(f"  Review: {review_state(summary['review'])}")
    return [*lines, ""]


def _in_brief(summaries: Sequence[Summary]) -> list[str]:
    worst = sorted(summaries, key=lambda summary: -summary["flagged_rows"])[:_LISTED_DATASETS]
    width = max(len("data set"), *(len(summary["name"]) for summary in worst))
    lines = [
        f"{'data set':<{width}} {'rows':>11} {'flagged':>10} {'fixes made':>11} {'suggested':>10}"
    ]
    for summary in worst:
        figures = "{:>11,} {:>10,} {:>11,} {:>10,}".format(*_figures([summary]))
        lines.append(f"{summary['name']:<{width}} {figures}")
    if more := len(summaries) - len(worst):
        most = counted(worst[-1]["flagged_rows"], "row")
        lines.append(f"and {more:,} more, each with at most {most} flagged")
    lines += ["", f"{counted(len(summaries), 'data set')}: {_totals(*_figures(summaries))}"]
    if reviews := [summary["review"] for summary in summaries if "review" in summary]:
        lines.append(f"  Review: {review_state(*reviews)}")
    return lines


def _skips(skipped: Mapping[Path, str]) -> list[str]:
    names: defaultdict[str, dict[str, None]] = defaultdict(dict)
    for path, reason in skipped.items():
        names[reason][path.name] = None
    lines = []
    for reason, distinct in names.items():
        named = ", ".join(list(distinct)[:_NAMED_SKIPS])
        more = ", and more that the report lists" if len(distinct) > _NAMED_SKIPS else ""
        lines.append(f"Skipped ({reason}): {named}{more}")
    return lines
