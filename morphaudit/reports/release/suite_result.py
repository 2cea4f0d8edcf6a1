"""The result of a data set's suite, in sentences and as a record."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from morphaudit.curation.expectations.validate import SuiteResult, UnmetExpectation
from morphaudit.reports.wording import counted

RESULT_VERSION = 1


def in_words(unmet: UnmetExpectation) -> str:
    """The expectation, and what departs from it."""
    departure, parts = unmet.departure, []
    if departure.named or not departure.rows:
        more = f" and {departure.unlisted:,} more" if departure.unlisted else ""
        parts.append(f"{departure.summary} {', '.join(departure.named)}".strip() + more)
    if departure.rows:
        lines = (
            f"corrected line {line:,} ({' / '.join(row)})" for line, *row in departure.examples
        )
        such_as = ", such as" if departure.rows > len(departure.examples) else ":"
        parts.append(f"in {counted(departure.rows, 'row')}{such_as} {', '.join(lines)}")
    said = f"Expectation {unmet.number}, “{unmet.description.rstrip('.')}”: {' '.join(parts)}."
    return f"{said} The input meets it, so the fixes are the cause." if unmet.by_fixes else said


def suite_failures(name: str, result: SuiteResult, path: Path) -> list[str]:
    """Each failure with its remedy. `path` is the suite's file."""
    anew = "delete it and audit again"
    if result.error:
        return [f"{name}: {path} could not be run: {result.error}. Mend that file, or {anew}."]
    remedy = f"Mend the data, edit {path}, or {anew}."
    return [f"{name}: {in_words(each)} {remedy}" for each in result.unmet if each.is_failure]


def suite_warnings(name: str, result: SuiteResult) -> list[str]:
    unmet = (each for each in result.unmet if not each.is_failure)
    return [f"{name}: Warning. {in_words(each)}" for each in unmet]


def result_record(result: SuiteResult) -> dict[str, Any]:
    """Great Expectations' own record has the time of day in it."""
    return {
        "format_version": RESULT_VERSION,
        "passed": result.passed,
        "expectations": len(result.validation.results),
        "unmet": [asdict(each) | {"message": in_words(each)} for each in result.unmet],
    }
