"""The findings of `check`, for people, for programs and for GitHub Actions."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import polars as pl

from morphaudit.reports.wording import counted, listed, printable
from morphaudit.schema.dataset import Dataset
from morphaudit.schema.enums import Action, Severity
from morphaudit.schema.frames import FIELDS, FINDINGS, NEW_FIELDS

_NAMED_SKIPS = 8
_PATTERNS_A_RULE = 8
_JSON_ROWS = 100_000
NOUNS = dict(zip(Severity, ("error", "warning", "note"), strict=True))
LEVELS = dict(zip(Severity, ("error", "warning", "notice"), strict=True))


def closing_lines(
    files: int, rows: int, counts: Counter[str], skipped: Mapping[Path, str]
) -> Iterator[str]:
    if skipped:
        names = listed(list(skipped), _NAMED_SKIPS)
        yield printable(f"Skipped, as they hold no inflections: {names}")
    found = [counted(counts[name], noun) for name, noun in NOUNS.items() if counts[name]]
    total = f": {', '.join(found) or 'no faults'}" if files else ""
    yield f"Checked {counted(rows, 'row')} in {counted(files, 'file')}{total}."


def _grouped(findings: pl.DataFrame, limit: int) -> Iterator[dict[str, Any]]:
    """Each pattern's first findings, gravest pattern first. `more` counts those left out."""
    index = pl.col("index")
    patterns = (
        findings.select("pattern", "rule", "severity")
        .with_row_index()
        .group_by("pattern")
        .agg(
            index.head(limit) if limit else index,
            pl.col("rule").first(),
            pl.col("severity").cast(pl.Enum(Severity)).min(),
            size=pl.len(),
        )
        .sort("severity", "rule", -pl.col("size").cast(pl.Int64), index.list.first())
    )
    for _, ruled in patterns.group_by("severity", "rule", maintain_order=True):
        shown = ruled.head(_PATTERNS_A_RULE) if limit else ruled
        for number, (indices, size) in enumerate(shown.select("index", "size").iter_rows(), 1):
            *first, last = findings[indices].iter_rows(named=True)
            yield from first
            others = ruled.slice(number)["size"].sum() if number == shown.height else 0
            yield last | {"more": size - len(indices), "others": others}


def sentence(finding: dict[str, Any]) -> str:
    new = ", ".join(f"“{finding[name][:80]}”" for name in NEW_FIELDS if finding[name])
    fixes = {Action.REPLACE: new, Action.DROP: "drop the row"}
    fix = fixes.get(finding["action"])
    if fix:
        return f"{finding['message']} {'Fix' if finding['safe'] else 'Suggestion'}: {fix}."
    return str(finding["message"])


def _left_out(finding: dict[str, Any]) -> str:
    parts = {"more like this": finding.get("more"), "of other kinds": finding.get("others")}
    said = " and ".join(f"{count:,} {what}" for what, count in parts.items() if count)
    return said and f"... and {said} (--limit 0 shows all)"


def as_text(dataset: Dataset, findings: pl.DataFrame, limit: int) -> Iterator[str]:
    layout = dataset.layout
    if list(layout.columns) != list(FIELDS) or layout.kind != "paradigms":
        order = ", ".join(layout.columns)
        yield printable(f"{dataset.path}: read as {layout.kind}, in the order {order}")
    for finding in _grouped(findings, limit):
        place = f"{dataset.path}:{finding['line'] or 1}"
        said = f"{finding['rule']} {sentence(finding)} [{finding['severity']}]"
        yield printable(f"{place}: {said}")
        if left_out := _left_out(finding):
            yield f"  {left_out}"


def path_text(path: Path) -> str:
    return str(path).encode(errors="backslashreplace").decode()


def as_json(dataset: Dataset, findings: pl.DataFrame) -> Iterator[str]:
    """Runs of objects, one a line and parted by commas, as the items of an array."""
    internal = ("cause", "support", "against", "page", "new_text", "status", "decided_by")
    shown = findings.select(pl.lit(path_text(dataset.path)).alias("file"), pl.exclude(internal))
    for part in shown.iter_slices(_JSON_ROWS):
        yield part.write_ndjson().rstrip("\n").replace("\n", ",\n")


def json_end(
    files: int,
    rows: int,
    counts: Counter[str],
    unreadable: Mapping[str, str],
    skipped: Mapping[Path, str],
) -> str:
    rest = {
        "files": files,
        "rows": rows,
        "counts": {severity.value: counts[severity] for severity in Severity},
        "unreadable": unreadable,
        "skipped": {str(path): reason for path, reason in skipped.items()},
    }
    return f"\n], {json.dumps(rest)[1:]}"


def unreadable_file(message: str) -> pl.DataFrame:
    """Why a file can't be read, as a finding."""
    message = message.encode(errors="backslashreplace").decode()
    return pl.DataFrame(
        [{"rule": "unreadable", "severity": Severity.ERROR, "message": message}], FINDINGS
    )


def as_annotations(path: Path, findings: pl.DataFrame, limit: int) -> Iterator[str]:
    for finding in _grouped(findings, limit):
        message = f"{sentence(finding)} {_left_out(finding)}".rstrip()
        level = LEVELS[finding["severity"]]
        yield annotation(level, path, finding["line"] or 1, finding["rule"], message)


def annotation(level: str, path: Path, line: int, title: str, message: str) -> str:
    """A workflow command of GitHub Actions, with what would end one of its parts escaped."""

    def escaped(text: str, special: str) -> str:
        return re.sub(f"[{special}]", lambda found: f"%{ord(found[0]):02X}", printable(text))

    file = escaped(path.as_posix(), "%:,")
    return f"::{level} file={file},line={line},title={title}::{escaped(message, '%')}"
