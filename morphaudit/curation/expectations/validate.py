"""Runs a suite on a data set's rows. Whatever keeps an expectation from running is a failure."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import polars as pl

from morphaudit.curation.expectations.engine import Engine
from morphaudit.curation.expectations.suite_file import (
    EXCEPT_FIXES,
    Expectation,
    SuiteError,
    parse_suite,
)
from morphaudit.curation.expectations.suite_table import COLUMNS, suite_table
from morphaudit.curation.expectations.unmet import Departure, departure
from morphaudit.schema import bundle


@dataclass(frozen=True)
class UnmetExpectation:
    number: int  # in the file, from 1
    description: str
    is_failure: bool  # or else it is only reported
    departure: Departure
    by_fixes: bool = False  # the input meets it, and the fixes break it


@dataclass(frozen=True)
class SuiteResult:
    suite: bytes  # the file that was run
    unmet: tuple[UnmetExpectation, ...] = ()
    error: str | None = None  # why it could not be run
    validation: Any = None  # Great Expectations' own result, for its Data Docs

    @property
    def passed(self) -> bool:
        return not self.error and not any(each.is_failure for each in self.unmet)


def run_suite(
    engine: Engine, suite: Path | bytes, rows: pl.DataFrame, given: pl.DataFrame | None = None
) -> SuiteResult:
    """`given` has the rows as they were before any fix."""
    try:
        content = suite.read_bytes() if isinstance(suite, Path) else suite
    except OSError as error:
        return SuiteResult(b"", error=f"it can't be read: {error.strerror}")
    try:
        written = dict(enumerate(parse_suite(content), 1))
        expectations = {number: _built(number, each) for number, each in written.items()}
        if rows.is_empty():
            raise SuiteError("the data set has no rows")
        table = suite_table(rows)
        validation = _validated(engine, table.select(COLUMNS), expectations)
        unmet = tuple(_unmet(validation.results, written, table))
        excusable = {
            each.number: expectations[each.number]
            for each in unmet
            if each.is_failure and (written[each.number].get("meta") or {}).get(EXCEPT_FIXES)
        }
        if excusable and given is not None:
            before = _validated(engine, suite_table(given).select(COLUMNS), excusable)
            met = {_number(result) for result in before.results if result.success}
            unmet = tuple(
                replace(each, is_failure=False, by_fixes=True) if each.number in met else each
                for each in unmet
            )
    except SuiteError as error:
        return SuiteResult(content, error=str(error))
    return SuiteResult(content, unmet, validation=validation)


def _built(number: int, written: Expectation) -> Any:
    """Great Expectations' own reader would leave out an expectation that it finds fault with."""
    from great_expectations.compatibility.pydantic import ValidationError
    from great_expectations.exceptions.exceptions import ExpectationNotFoundError
    from great_expectations.expectations.expectation_configuration import ExpectationConfiguration

    if not (isinstance(written, dict) and "type" in written and "kwargs" in written):
        raise _fault(number, 'it needs a "type" and "kwargs"')
    try:
        with warnings.catch_warnings(action="ignore"):
            given: Any = ExpectationConfiguration(**written).to_domain_obj()
            kwargs = given.configuration.to_json_dict()["kwargs"]
            kwargs.pop("condition_parser", None)  # the condition is an object by now
            _check(kwargs)
            kwargs = _with_cells(kwargs) | {"catch_exceptions": True, "result_format": "SUMMARY"}
            kept = {"description": given.description, "severity": given.severity}
            return type(given)(**kwargs | kept, meta={"number": number})
    except ExpectationNotFoundError:
        raise _fault(number, f"Great Expectations has no type {written['type']}") from None
    except ValidationError as errors:
        mistakes = (f"{each['loc'][0]}: {each['msg']}" for each in errors.errors()[:1])
        raise _fault(number, "".join(mistakes).removeprefix("__root__: ")) from None
    except Exception as error:  # it has no one class for a mistake in an expectation
        raise _fault(
            number, str(error).removeprefix("ExpectationConfiguration.__init__() ")
        ) from None


def _fault(number: int, reason: str) -> SuiteError:
    return SuiteError(f"expectation {number}: {reason.strip().rstrip('.')}")


def _check(part: dict[str, Any]) -> None:
    """`part` is an expectation's kwargs, or a condition within them."""
    if "pass_through_filter" in part:
        raise ValueError(
            "pandas would run its row_condition as a program, so write that as an object, such as "
            '{"type": "comparison", "column": {"name": "word_class"}, "operator": "==", '
            '"parameter": "N"}'
        )
    named = [part[key] for key in ("column", "other_column", "column_A", "column_B") if key in part]
    for column in [*named, *part.get("column_list", ())]:
        if (name := column["name"] if isinstance(column, dict) else column) not in COLUMNS:
            raise ValueError(f"there is no column {name}; use {', '.join(COLUMNS)}")
    for condition in filter(None, [part.get("row_condition"), *part.get("conditions", ())]):
        _check(condition)


def _with_cells(part: dict[str, Any]) -> dict[str, Any]:
    """With each bundle that is compared with `cell` written as that column has it."""

    def cells(value: Any) -> Any:
        if isinstance(value, list):
            return list(dict.fromkeys(map(cells, value)))
        return bundle.cell(value) if isinstance(value, str) else value

    part = dict(part)
    if part.get("column") in ("cell", {"name": "cell"}):
        part |= {key: cells(part[key]) for key in ("value_set", "parameter") if key in part}
    if part.get("row_condition"):
        part["row_condition"] = _with_cells(part["row_condition"])
    if "conditions" in part:
        part["conditions"] = list(map(_with_cells, part["conditions"]))
    return part


def _validated(engine: Engine, table: pl.DataFrame, expectations: dict[int, Any]) -> Any:
    try:
        validation = engine.validate(table, engine.suite("suite", list(expectations.values())))
    except Exception as error:
        if len(expectations) == 1:
            raise _fault(min(expectations), str(error)) from None
        for number, expectation in expectations.items():  # to find the one that is at fault
            _validated(engine, table, {number: expectation})
        raise SuiteError(str(error)) from None
    validation.results.sort(key=_number)
    return validation


def _number(result: Any) -> int:
    return int(result.expectation_config.meta["number"])


def _unmet(
    results: list[Any], written: dict[int, Expectation], table: pl.DataFrame
) -> Iterator[UnmetExpectation]:
    for result in results:
        number, raised = _number(result), result.exception_info
        # An exception stands either by itself or under the measurement that raised it.
        for each in (raised, *raised.values()):
            if hasattr(each, "get") and each.get("raised_exception"):
                raise _fault(number, each["exception_message"])
        description = result.expectation_config.description or result.expectation_config.type
        if not result.success:
            is_failure = result.expectation_config.severity.value == "critical"
            found = departure(written[number], result.result, table)
            yield UnmetExpectation(number, description, is_failure, found)
        elif result.result.get("element_count") == 0:
            found = Departure("no row meets its row_condition, so it tested nothing")
            yield UnmetExpectation(number, description, False, found)
