"""A diff as plain values: the JSON report, from which the other reports are drawn."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import polars as pl

from morphaudit.curation.diff.change_patterns import KINDS
from morphaudit.curation.diff.compare import Diff
from morphaudit.reports.wording import counted

FORMAT = "morphaudit-diff"
FORMAT_VERSION = 1
_PATTERNS_WITH_EXAMPLES = 200
_EXAMPLES = 8
_EDITS = 6

Summary = dict[str, Any]


def summarise(name: str, diff: Diff, only_in: str | None = None) -> Summary:
    """One data set's entry. `only_in` is old or new where the other side lacks the data set."""
    patterns, start = [], 0
    for number, pattern in enumerate(diff.patterns.iter_rows(named=True)):
        shown = pattern["rows"] if number < _PATTERNS_WITH_EXAMPLES else 0
        rows = diff.changes.slice(start, shown)
        details = _details(rows) if shown else {"edits": [], "distinct_edits": 0, "examples": []}
        patterns.append(pattern | details)
        start += pattern["rows"]
    return {
        "name": name,
        "only_in": only_in,
        "old_rows": diff.old_rows,
        "new_rows": diff.new_rows,
        "old_repeats": diff.old_repeats,
        "new_repeats": diff.new_repeats,
        "rewritten": diff.rewritten,
        "changes": diff.changes.height,
        "kinds": dict.fromkeys(KINDS, 0) | dict(diff.changes["kind"].value_counts().iter_rows()),
        "patterns": patterns,
    }


def _details(rows: pl.DataFrame) -> Summary:
    edits = rows.drop_nulls("edit").group_by("edit").len("rows")
    commonest = edits.sort("rows", "edit", descending=[True, False]).head(_EDITS)
    # Examples come from as many lemmas as there are.
    turn = pl.int_range(pl.len()).over(pl.coalesce("lemma", "new_lemma"))
    spread = rows.gather_every(max(rows.height // 1000, 1)).sort(turn, maintain_order=True)
    examples = spread.head(_EXAMPLES).drop("kind", "pattern", "edit").sort("line", "new_line")
    return {
        "edits": commonest.to_dicts(),
        "distinct_edits": edits.height,
        "examples": examples.to_dicts(),
    }


def whole_report(
    old: str, new: str, datasets: Sequence[Summary], unreadable: Sequence[str] = ()
) -> Summary:
    kinds: Counter[str] = Counter()
    for dataset in datasets:
        kinds.update(dataset["kinds"])
    return {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "old": old,
        "new": new,
        "changes": kinds.total(),
        "kinds": dict(kinds),
        "datasets": sorted(datasets, key=lambda dataset: (-dataset["changes"], dataset["name"])),
        "unreadable": list(unreadable),
    }


def headline(dataset: Mapping[str, Any]) -> str:
    if dataset["only_in"]:
        side = dataset["only_in"]
        return f"only in the {side} version, with {counted(dataset[f'{side}_rows'], 'row')}"
    old, new = dataset["old_rows"], dataset["new_rows"]
    size = counted(new, "row") if old == new else f"{old:,} → {counted(new, 'row')}"
    if not dataset["changes"]:
        return f"no change in meaning ({size})"
    patterns = counted(len(dataset["patterns"]), "pattern")
    return f"{counted(dataset['changes'], 'change')} in {patterns} ({size})"


def asides(dataset: Mapping[str, Any]) -> list[str]:
    """What differs without being a change in meaning."""
    notes = []
    if not dataset["only_in"] and (more := dataset["new_repeats"] - dataset["old_repeats"]):
        notes.append(f"{counted(abs(more), 'repeated row')} {'more' if more > 0 else 'fewer'}.")
    if dataset["rewritten"]:
        notes.append(
            f"{counted(dataset['rewritten'], 'row')} written otherwise with the same meaning "
            "(tag order or spelling, Unicode normalisation, extra columns)."
        )
    return notes


def datasets_to_show(report: Mapping[str, Any]) -> tuple[list[Summary], int]:
    """The data sets worth a section, and how many others are the same on both sides."""
    datasets = report["datasets"]
    shown = [each for each in datasets if len(datasets) == 1 or each["changes"] or asides(each)]
    return shown, len(datasets) - len(shown)
