"""A run's news as short Markdown, for chat, mail and Prefect's UI, or as plain text."""

from collections import Counter
from collections.abc import Callable, Mapping
from typing import Any

from morphaudit.curation.history import Run, changes_of, first_audits, new_errors
from morphaudit.reports.markdown import prose
from morphaudit.reports.wording import counted, percent, printable

KIND_LABELS = {
    "back": "back again",
    "new": "new",
    "grown": "grown",
    "changed": "changed",
    "shrunk": "shrunk",
    "fixed": "fixed",
}
_MOST_LISTED = 12
_LONGEST_TEXT = 300


def markdown_text(text: object) -> str:
    return prose(_plain_text(text))


def _plain_text(text: object) -> str:
    line = printable(str(text))
    return line if len(line) <= _LONGEST_TEXT else f"{line[:_LONGEST_TEXT]}…"


def headline(run: Run) -> str:
    audited = sum(entry["audited"] for entry in run["datasets"].values())
    work = f"{counted(audited, 'data set')} audited, {len(run['datasets']) - audited:,} unchanged"
    if run["failures"]:
        work += f", {len(run['failures']):,} failed"
    kinds = Counter(change["kind"] for change in changes_of(run))
    news = ", ".join(f"{count:,} {KIND_LABELS[kind]}" for kind, count in kinds.items())
    if news:
        return f"{work}. Patterns: {news}."
    return f"{work}." if first_audits(run) else f"{work}. No pattern has changed."


def size_change(change: Mapping[str, Any]) -> str:
    gained, lost = change["gained"]["count"], change["lost"]["count"]
    if change["kind"] in ("new", "back", "fixed"):
        return counted(gained or lost, "row")
    steps = [f"{sign}{count:,}" for sign, count in (("+", gained), ("−", lost)) if count]
    return f"{' '.join(steps)}, now {counted(change['rows'], 'row')}"


def run_markdown(run: Run) -> str:
    parts = [f"# morphaudit run {run['run']}", headline(run)]
    for title, items in _sections(run, markdown_text).items():
        parts += [f"## {title}", "\n".join(f"- {item}" for item in items)]
    return "\n\n".join(parts) + "\n"


def run_text(run: Run) -> str:
    lines = [f"Run {run['run']}: {headline(run)}"]
    for title, items in _sections(run, _plain_text).items():
        lines += [f"{title}:", *(f"  {item}" for item in items)]
    return "\n".join(lines)


def dataset_markdown(summary: Mapping[str, Any], patterns: list[dict[str, Any]]) -> str:
    lines = [
        f"# {markdown_text(summary['name'])}\n",
        f"{_flagged(summary)}; {counted(summary['applied'], 'fix', 'fixes')} made.\n",
    ]
    if patterns:
        lines += ["| rows | severity | pattern |", "| ---: | --- | --- |"]
        lines += (
            f"| {size} | {p['severity']} | {markdown_text(p['title'])} |"
            for p in patterns
            for size in [f"{p['rows']:,}" if p["rows"] else "the file"]
        )
    return "\n".join(lines)


def _flagged(entry: Mapping[str, Any]) -> str:
    flagged, rows = entry["flagged_rows"], entry["rows"]
    return f"{flagged:,} of {counted(rows, 'row')} flagged ({percent(flagged, rows)})"


def _sections(run: Run, text: Callable[[object], str]) -> dict[str, list[str]]:
    sections = {
        "Not audited": [text(message) for message in run["failures"].values()],
        "Failing until fixed, rejected in review, or tolerated with --accept": [
            f"{text(name)}: {counted(count, 'new error')}"
            for name, count in new_errors(run).items()
        ],
    }
    for change in changes_of(run):
        title = KIND_LABELS[change["kind"]].capitalize()
        sections.setdefault(title, []).append(_change_line(change, text))
    first = sorted(first_audits(run).items(), key=lambda item: -item[1]["flagged_rows"])
    sections["First audit"] = [f"{text(name)}: {_flagged(entry)}" for name, entry in first]
    sections["No longer there"] = [text(name) for name in run["gone"]]
    for items in sections.values():
        if len(items) > _MOST_LISTED + 1:
            items[_MOST_LISTED:] = [f"and {len(items) - _MOST_LISTED:,} more"]
    return {title: items for title, items in sections.items() if items}


def _change_line(change: Mapping[str, Any], text: Callable[[object], str]) -> str:
    line = f"{text(change['dataset'])}: {text(change['title'])} ({size_change(change)})"
    for side, verb in (("gained", "now"), ("lost", "was")):
        for row in change[side]["examples"][:1]:
            if row["line"]:
                fields = " / ".join(row[name] or "" for name in ("lemma", "form", "features"))
                line += f"; {verb} line {row['line']}: {text(fields)}"
    if others := [cause for cause in change["because"] if cause != "data"]:
        line += f"; after a change in {' and '.join(others)}"
    return line
