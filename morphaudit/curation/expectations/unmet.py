"""What in the data departs from an expectation."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import polars as pl

from morphaudit.curation.expectations.suite_file import Expectation
from morphaudit.schema import bundle
from morphaudit.schema.frames import FIELDS
from morphaudit.text.letters import describe

_EXAMPLES = 3


@dataclass(frozen=True)
class Departure:
    summary: str  # such as "missing", which the names then follow
    named: tuple[str, ...] = ()  # cells, tags, letters or other values; the first twenty at most
    unlisted: int = 0
    rows: int = 0  # how many depart, for an expectation that judges each row
    examples: tuple[tuple[int, str, str, str], ...] = ()  # line, lemma, form and features


def departure(
    expectation: Expectation, result: Mapping[str, Any], table: pl.DataFrame
) -> Departure:
    """`result` is Great Expectations' own, for the suite's `table`."""
    kwargs = expectation["kwargs"]
    column = kwargs.get("column")
    if "partial_missing_list" in result:
        key = bundle.cell if column == "cell" else str
        as_written = {key(str(value)): str(value) for value in kwargs["value_set"]}
        missing = [as_written.get(each, each) for each in map(str, result["partial_missing_list"])]
        if missing:
            unlisted = result.get("missing_count", len(missing)) - len(missing)
            others = ", ".join(sorted(map(str, result.get("partial_unexpected_list") or [])))
            summary = f"found {others}, and missing" if others else "missing"
            return Departure(summary, tuple(sorted(missing)), unlisted)
    unexpected = result.get("partial_unexpected_list") or []
    if indices := result.get("partial_unexpected_index_list"):
        examples = table[indices[:_EXAMPLES]].select("line", *FIELDS).rows()
        values = () if column in (None, *FIELDS) else _offending(expectation, unexpected)
        return Departure("found", values, rows=result["unexpected_count"], examples=tuple(examples))
    if unexpected:
        unlisted = result.get("unexpected_count", len(unexpected)) - len(unexpected)
        return Departure("found", tuple(sorted(map(str, unexpected))), unlisted)
    limits = {"at least": kwargs.get("min_value"), "at most": kwargs.get("max_value")}
    wanted = " and ".join(f"{word} {_text(n)}" for word, n in limits.items() if n is not None)
    observed = _text(result.get("observed_value"))
    return Departure(f"expected {wanted}, but found {observed}" if wanted else f"found {observed}")


def _text(value: object) -> str:
    return f"{round(value, 4):,}" if isinstance(value, int | float) else str(value)


def _offending(expectation: Expectation, values: list[Any]) -> tuple[str, ...]:
    """The letters or tags that fail a regex by themselves, or else the whole values."""
    column, regex = (expectation["kwargs"].get(key) for key in ("column", "regex"))
    if regex and column in ("letters", "tags"):
        wanted = "not_match" not in expectation["type"]
        parts = {p for each in values for p in (each.split(";") if column == "tags" else each)}
        failing = sorted(part for part in parts if bool(re.search(regex, part)) != wanted)
        if 0 < len(failing) < len(parts) or (failing and re.search(regex, "")):
            return tuple(f"{p} ({describe(p)})" if column == "letters" else p for p in failing)
    return tuple(sorted(set(map(str, values))))
