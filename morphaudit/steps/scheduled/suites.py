"""Validates a run's data sets against their suites, and adds the results to the Data Docs."""

from pathlib import Path

from morphaudit.curation.audit.folder import load_input, read_back, read_summary
from morphaudit.curation.audit.parts import CORRECTED, read_seal
from morphaudit.curation.expectations.engine import Engine
from morphaudit.curation.expectations.run_records import (
    DATA_DOCS,
    Validation,
    validations,
)
from morphaudit.curation.expectations.suite_file import SUITE_FILE, read_suite
from morphaudit.curation.expectations.validate import SuiteResult, run_suite
from morphaudit.curation.history.runs import History
from morphaudit.reports.history.page import data_docs_index
from morphaudit.reports.release.data_docs import validation_page
from morphaudit.reports.release.suite_result import in_words
from morphaudit.system.files import remove_old_scratch, whole_file
from morphaudit.system.fingerprints import digest
from morphaudit.system.progress import progress


def validate_suites(history: History) -> None:
    """For the last run: those data sets that it audited, or whose suite has changed."""
    run, docs, earlier = history.runs[-1], history.out / DATA_DOCS, validations(history.runs)
    last = {name: each[-1] for name, each in earlier.items()}
    inputs = {name: suite_inputs(history.out / name) for name in run["datasets"]}
    due = [
        name
        for name, entry in run["datasets"].items()
        if entry["audited"]
        or name not in last
        or last[name]["inputs"] != inputs[name]
        or not (docs / last[name]["page"]).exists()
    ]
    if due:
        engine, suites = Engine(), {}
        with progress("Expectations", len(due)) as advance:
            for name in due:
                folder, page = history.out / name, f"{run['run']}-{name}.html"
                result = _run_on_corrected(engine, folder)
                title = f"Expectations of {name} in run {run['run']}"
                links = {"All results": "index.html"}
                _write(docs / page, validation_page(title, links, result.validation, result))
                suites[name] = {"inputs": inputs[name], "page": page} | _record(
                    result, last.get(name)
                )
                advance(1)
        history.add_suites(suites)
    kept = validations(history.runs)
    _write(docs / "index.html", data_docs_index(kept, run))
    listed = {"index.html", *(each["page"] for own in kept.values() for each in own)}
    for path in docs.glob("[0-9]*-*.html"):
        if path.name not in listed:
            path.unlink()
    remove_old_scratch(docs)


def suite_inputs(folder: Path) -> str:
    """A checksum of the suite and of the rows that it is run on."""
    return digest((read_suite(folder), read_seal(folder).get(CORRECTED)))


def _run_on_corrected(engine: Engine, folder: Path) -> SuiteResult:
    given = load_input(folder, read_summary(folder) or {})
    corrected = read_back((folder / CORRECTED).read_bytes(), given)
    return run_suite(engine, folder / SUITE_FILE, corrected.rows, given.rows)


def _record(result: SuiteResult, last: Validation | None) -> Validation:
    failed = [each for each in result.unmet if each.is_failure]
    # Lines move and counts drift with every edit of the data, and that is no news.
    causes = [(each.description, each.departure.named) for each in failed]
    cause = None if result.passed else digest((result.error, causes))
    failures = [f"{SUITE_FILE} could not be run: {result.error}."] if result.error else []
    return {
        "passed": result.passed,
        "failures": failures + [in_words(each) for each in failed],
        "warnings": len(result.unmet) - len(failed),
        "cause": cause,
        "is_news": cause != (last["cause"] if last else None),
    }


def _write(path: Path, page: str) -> None:
    with whole_file(path) as staged:
        staged.write_text(page, "utf-8", "backslashreplace")
