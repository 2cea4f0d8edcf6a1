"""The gate's result in sentences, and the pages of a release's `gate/`."""

import json
import math
from collections.abc import Iterator, Mapping
from pathlib import Path

from morphaudit.curation.expectations.suite_file import SUITE_FILE
from morphaudit.curation.expectations.validate import SuiteResult
from morphaudit.curation.release.gate import FIGURES, WITHDRAWN, ExceededLimit, FiguresResult
from morphaudit.curation.release.settings import ReleaseSettings
from morphaudit.reports.html import render
from morphaudit.reports.release.data_docs import suite_page, validation_page
from morphaudit.reports.release.suite_result import result_record
from morphaudit.reports.wording import counted, percent


def amount(figure: str, value: float) -> str:
    return percent(value) if "share" in FIGURES[figure].meaning else f"{value:,.0f}"


def explain(
    excess: ExceededLimit, figures: Mapping[str, Mapping[str, float]], detail: str = ""
) -> str:
    """What is wrong and what to do about it."""
    if excess.dataset is None:
        return f"The gate found no figures to judge ({excess.figure}). Run the audit again."
    condition = FIGURES[excess.figure]
    if math.isnan(excess.value):
        return f"{excess.dataset}: the {condition.meaning} could not be measured. Audit it again."
    value, limit = (amount(excess.figure, each) for each in (excess.value, excess.limit))
    fault = f"{condition.meaning}: {value}{detail and f' ({detail})'}, and the limit is {limit}"
    remedy = condition.remedy
    if figures[excess.dataset] == WITHDRAWN:
        fault, remedy = "it is in the previous release and not in this one", "Audit it too"
    elif excess.figure == "is_empty":
        fault = "no row is left"
    if condition.setting:
        remedy += f", or raise --{condition.setting.replace('_', '-')}"
    return f"{excess.dataset}: {fault}. {remedy}."


def newly_found(metrics: Mapping[str, int], findings: str) -> Iterator[str]:
    """What the gate let pass because the data is as it was. `findings` is the file that has it."""
    if rows := metrics.get("newly_found_rows"):
        yield (
            f"Faults are newly found in {counted(rows, 'unchanged row')}. "
            f"They do not count at the gate, and are in {findings}."
        )
    if errors := metrics.get("newly_found_errors"):
        yield (
            f"It has {counted(errors, 'error')} of format or schema that the gate does not count, "
            "in rows that were released before they were flagged."
        )
    if rows := metrics.get("rows_left_unfixed"):
        yield (
            f"New fixes to {counted(rows, 'unchanged row')} are left out, since the gate fails "
            f"with them. They are in {findings}; decide them in `morphaudit review`."
        )


def write_gate_pages(
    folder: Path,
    figures: Mapping[str, Mapping[str, float]],
    judged: FiguresResult,
    suites: Mapping[str, tuple[str, SuiteResult]],
    settings: ReleaseSettings,
) -> None:
    """`suites` has each data set's folder within `folder`, and the result of its suite."""
    links = {"Quality gate": "index.html"}
    files = {
        "validation.html": validation_page("Validation result", links, judged.validation),
        "suite.html": suite_page("Expectation suite", links, judged.suite),
        "index.html": render(
            "release/gate.html",
            figures=figures,
            suites=suites,
            conditions=FIGURES,
            settings=settings,
            amount=amount,
        ),
    }
    links = {"Quality gate": "../index.html", SUITE_FILE: SUITE_FILE}
    for name, (own, result) in suites.items():
        (folder / own).mkdir(parents=True)
        (folder / own / SUITE_FILE).write_bytes(result.suite)
        record = json.dumps(result_record(result), ensure_ascii=False, indent=2)
        files[f"{own}/result.json"] = f"{record}\n"
        title = f"Expectations of {name}"
        files[f"{own}/index.html"] = validation_page(title, links, result.validation, result)
    for name, text in files.items():
        (folder / name).write_bytes(text.encode(errors="backslashreplace"))
