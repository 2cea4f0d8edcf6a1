"""A run's news as short Markdown, for chat, mail and Prefect's UI, or as plain text."""

from collections import Counter
from collections.abc import Callable, Mapping
from typing import Any

from morphaudit.curation.history.runs import (
    Run,
    changes_of,
    first_audits,
    new_errors,
    newly_found,
    renamed,
    suite_news,
)
from morphaudit.reports.markdown import prose
from morphaudit.reports.wording import counted, percent, printable, shortened

_KIND_LABELS = {
    "back": "back again",
    "new": "new",
    "reflagged": "flagged again",
    "grown": "grown",
    "changed": "changed",
    "shrunk": "shrunk",
    "unflagged": "no longer flagged",
    "rejected": "rejected in review",
    "fixed": "fixed",
}
_FATE_LABELS = {
    "changed": "changed or removed",
    "rejected": "rejected in review",
    "regrouped": "unchanged and now in another pattern",
    "unflagged": "unchanged but no longer flagged",
}
_FOUND = "found in unchanged rows"
_MOST_LISTED = 12
_LONGEST_TEXT = 300


def markdown_text(text: object) -> str:
    return prose(_plain_text(text))


def _plain_text(text: object) -> str:
    return shortened(printable(str(text)), _LONGEST_TEXT)


def label(change: Mapping[str, Any]) -> str:
    """Its kind, unless it only says that more is found in rows that were there before."""
    gained = change["gained"]
    if change["kind"] in ("new", "grown") and 0 < gained["count"] == gained.get("unchanged"):
        return _FOUND
    return _KIND_LABELS[change["kind"]]


def ordered_changes(run: Run) -> list[dict[str, Any]]:
    return sorted(changes_of(run), key=lambda change: label(change) == _FOUND)


def old_rows(change: Mapping[str, Any]) -> str:
    """Of the rows that a pattern gained, where its label doesn't say it all."""
    count = change["gained"].get("unchanged")
    return f"{count:,} {_FOUND}" if count and label(change) != _FOUND else ""


def headline(run: Run) -> str:
    audited = sum(entry["audited"] for entry in run["datasets"].values())
    work = f"{counted(audited, 'data set')} audited, {len(run['datasets']) - audited:,} unchanged"
    if run["failures"]:
        work += f", {len(run['failures']):,} failed"
    if failing := sum(not each["passed"] for each in suite_news(run).values()):
        work += f", {failing:,} with newly unmet expectations"
    kinds = Counter(map(label, ordered_changes(run)))
    news = ", ".join(f"{count:,} {kind}" for kind, count in kinds.items())
    if news:
        return f"{work}. Patterns: {news}."
    return f"{work}." if first_audits(run) else f"{work}. No pattern has changed."


def size_change(change: Mapping[str, Any]) -> str:
    unit, sides = change.get("unit", "row"), (change["gained"], change["lost"])
    gained, lost = (side["count"] for side in sides)
    if change["kind"] not in ("grown", "changed", "shrunk"):
        return counted(gained or lost, unit) if gained or lost else "the whole file"
    noun = unit if gained or lost else "finding"
    counts = (gained, lost) if gained or lost else (side["findings"] for side in sides)
    steps = (sign + counted(n, noun) for sign, n in zip("+−", counts, strict=True) if n)
    return f"{' '.join(steps)}, now {counted(change['rows'], unit)}"


def what_became(change: Mapping[str, Any]) -> str:
    """Of the rows that a pattern lost, where its kind doesn't say it all."""
    lost = change["lost"]
    fates = {label: lost[fate] for fate, label in _FATE_LABELS.items() if lost[fate]}
    if change["kind"] == "fixed" or not fates:
        return ""
    said = ", ".join(f"{count:,} {label}" for label, count in fates.items())
    if change["kind"] in ("unflagged", "rejected") and is_mended(change):
        return f"{said}, but others left it earlier without changing"
    return said


def is_mended(change: Mapping[str, Any]) -> bool:
    """Whether the pattern only lost rows, and all of them because they changed."""
    lost = change["lost"]
    return change["kind"] == "fixed" or (
        not change["gained"]["findings"] and 0 < lost["changed"] == lost["count"]
    )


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
        "Expectations not met (mend the data, edit expectations.json, or delete it)": [
            f"{text(name)}: {text(failure)}"
            for name, validation in suite_news(run).items()
            for failure in validation["failures"]
        ],
        "Expectations met again": [
            text(name) for name, validation in suite_news(run).items() if validation["passed"]
        ],
    }
    for change in ordered_changes(run):
        sections.setdefault(label(change).capitalize(), []).append(_change_line(change, text))
    sections["Flagged for the first time, though unchanged (these fail no run)"] = [
        f"{text(name)}: {counted(count, 'row')}" for name, count in newly_found(run).items()
    ]
    first = sorted(first_audits(run).items(), key=lambda item: -item[1]["flagged_rows"])
    sections["First audit"] = [f"{text(name)}: {_flagged(entry)}" for name, entry in first]
    sections["Renamed"] = [f"{text(old)} is now {text(new)}" for new, old in renamed(run).items()]
    sections["No longer there"] = [text(name) for name in run["gone"]]
    for items in sections.values():
        if len(items) > _MOST_LISTED + 1:
            items[_MOST_LISTED:] = [f"and {len(items) - _MOST_LISTED:,} more"]
    return {title: items for title, items in sections.items() if items}


def _change_line(change: Mapping[str, Any], text: Callable[[object], str]) -> str:
    line = f"{text(change['dataset'])}: {text(change['title'])} ({size_change(change)})"
    line += "".join(f"; {part}" for part in (old_rows(change), what_became(change)) if part)
    for side, verb in (("gained", "now"), ("lost", "was")):
        for row in change[side]["examples"][:1]:
            if row["line"]:
                fields = " / ".join(row[name] or "" for name in ("lemma", "form", "features"))
                line += f"; {verb} line {row['line']}: {text(fields)}"
    if others := [cause for cause in change["because"] if cause != "data"]:
        line += f"; after a change in {' and '.join(others)}"
    return line
