"""A diff for the terminal, for a pull request, for programs and for the browser."""

import json
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

from morphaudit.reports.diff.summary import Summary, asides, datasets_to_show, headline
from morphaudit.reports.markdown import code, prose
from morphaudit.reports.wording import counted, printable, shortened
from morphaudit.schema.frames import FIELDS

REPORT_FILES = ("diff.html", "diff.md", "diff.json")
_TEXT_PATTERNS = 20
_TEXT_EXAMPLES = 2
_MARKDOWN_PATTERNS = 25
_MARKDOWN_EXAMPLES = 3
_MARKDOWN_CHARACTERS = 60_000  # GitHub refuses a description of more than 65,536
_PAGE_PATTERNS = 200
_LONGEST_TEXT = 160


def _short(text: str) -> str:
    return shortened(text, _LONGEST_TEXT)


def _fields(example: Mapping[str, Any], show: Callable[[str], str]) -> Iterator[str]:
    """Each field of a change, as `old → new` where it differs."""
    for name in FIELDS:
        values = dict.fromkeys((example[name], example[f"new_{name}"]))
        yield " → ".join(show(_short(value)) for value in values if value is not None)


def _rest(patterns: list[Summary]) -> str:
    rows = counted(sum(pattern["rows"] for pattern in patterns), "row")
    return f"and {counted(len(patterns), 'smaller pattern')} with {rows}"


def _unchanged(count: int) -> str:
    return f"No change in {counted(count, 'data set')}."


def as_text(report: Summary) -> str:
    shown, same = datasets_to_show(report)
    lines = []
    for dataset in shown:
        lines.append(f"{dataset['name']}: {headline(dataset)}")
        patterns = [] if dataset["only_in"] else dataset["patterns"]
        for pattern in patterns[:_TEXT_PATTERNS]:
            lemmas = counted(pattern["lemmas"], "lemma")
            lines.append(f"{pattern['rows']:>9,}  {_short(pattern['title'])} ({lemmas})")
            for example in pattern["examples"][:_TEXT_EXAMPLES]:
                lines.append(" " * 13 + " | ".join(_fields(example, lambda x: x or "(empty)")))
        if rest := patterns[_TEXT_PATTERNS:]:
            lines.append(" " * 11 + _rest(rest))
        lines += (f"  {note}" for note in asides(dataset))
    if same:
        lines.append(_unchanged(same))
    return "".join(f"{printable(line)}\n" for line in lines)


def as_markdown(report: Summary) -> str:
    shown, same = datasets_to_show(report)
    text = f"## Changes from {code(report['old'])} to {code(report['new'])}\n"
    for block in (block for dataset in shown for block in _markdown_blocks(dataset)):
        if len(text) + len(block) > _MARKDOWN_CHARACTERS:
            text += "\nThe rest is too long for a pull request; `diff.html` has it.\n"
            break
        text += f"\n{block}\n"
    if same:
        text += f"\n{_unchanged(same)}\n"
    if report["unreadable"]:
        text += f"\n{counted(len(report['unreadable']), 'file')} could not be read.\n"
    return text


def _markdown_blocks(dataset: Summary) -> Iterator[str]:
    yield f"### {prose(dataset['name'])}: {headline(dataset)}"
    patterns = [] if dataset["only_in"] else dataset["patterns"]
    for pattern in patterns[:_MARKDOWN_PATTERNS]:
        size = f"{counted(pattern['rows'], 'row')}, {counted(pattern['lemmas'], 'lemma')}"
        lines = [f"**{prose(_short(pattern['title']))}** ({size})", ""]
        lines += ["| lemma | form | features |", "| --- | --- | --- |"]
        for example in pattern["examples"][:_MARKDOWN_EXAMPLES]:
            lines.append(f"| {' | '.join(_fields(example, lambda x: code(x, True)))} |")
        yield "\n".join(lines)
    if rest := patterns[_MARKDOWN_PATTERNS:]:
        yield f"… {_rest(rest)}."
    yield from asides(dataset)


def as_json(report: Summary) -> str:
    return json.dumps(report, ensure_ascii=False, indent=2) + "\n"


def as_html(report: Summary) -> str:
    from morphaudit.reports.html import render

    shown, same = datasets_to_show(report)
    sections = [
        dataset
        | {
            "headline": headline(dataset),
            "asides": asides(dataset),
            "patterns": dataset["patterns"][:_PAGE_PATTERNS],
            "rest": (rest := dataset["patterns"][_PAGE_PATTERNS:]) and _rest(rest),
        }
        for dataset in shown
    ]
    return render(
        "diff/report.html", report=report, datasets=sections, same=same and _unchanged(same)
    )


def write_reports(report: Summary, folder: Path) -> None:
    """Writes into a staging folder."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, draw in zip(REPORT_FILES, (as_html, as_markdown, as_json), strict=True):
        (folder / name).write_bytes(draw(report).encode(errors="backslashreplace"))
