"""Writes one audited data set into a release that is being staged."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import polars as pl

from morphaudit.curation.audit.folder import load_audit, read_back
from morphaudit.curation.audit.parts import CORRECTED, FINDINGS_LIST
from morphaudit.curation.audit.recount import read_columns
from morphaudit.curation.audit.result import Audit
from morphaudit.curation.corrections.changes import row_changes
from morphaudit.curation.decisions.apply import apply_decisions
from morphaudit.curation.diff.compare import diff_rows
from morphaudit.curation.diff.new_rows import new_lines
from morphaudit.curation.expectations.engine import Engine
from morphaudit.curation.expectations.propose import propose_suite
from morphaudit.curation.expectations.suite_file import SUITE_FILE, has_suite
from morphaudit.curation.expectations.validate import SuiteResult, run_suite
from morphaudit.curation.release.gate import is_within_limits
from morphaudit.curation.release.log import change_log, open_findings
from morphaudit.curation.release.metrics import (
    Metrics,
    gate_figures,
    measure,
    open_errors,
    unaccounted,
)
from morphaudit.curation.release.previous import (
    PreviousDataset,
    compared,
    new_errors,
    newly_fixed,
    read_previous,
)
from morphaudit.curation.release.settings import ReleaseSettings
from morphaudit.reports.diff.summary import Summary, summarise
from morphaudit.reports.release.gate_result import newly_found
from morphaudit.reports.review_state import review_state
from morphaudit.reports.wording import counted
from morphaudit.schema import models
from morphaudit.schema.dataset import Dataset
from morphaudit.schema.enums import Status
from morphaudit.schema.frames import FIELDS, FINDINGS, IS_FAULT, among
from morphaudit.steps.audit.job import SavedAudit
from morphaudit.steps.release.file_names import file_stem, portable
from morphaudit.steps.release.manifest_entry import manifest_entry, upstream_terms
from morphaudit.system.parquet import write_frame

_ROW_GROUP = 250_000
_NAMED_RULES = 4
_NAMED_LINES = 10


@dataclass(frozen=True)
class WrittenDataset:
    entry: dict[str, Any]  # for the manifest
    diff: Summary
    causes: dict[str, str]  # for some of the gate's figures, the rules or lines behind them
    notes: list[str]
    review: Mapping[str, Any]  # as in an audit's summary
    stem: str  # what its files are called
    suite: SuiteResult
    figures: dict[str, float]  # for the gate


@dataclass(frozen=True)
class _Candidate:
    """A data set with its fixes made, and all that the gate judges it by."""

    audit: Audit
    released: Dataset
    log: pl.DataFrame
    still_open: pl.DataFrame
    errors: pl.DataFrame  # those to name if the gate fails
    new_faults: pl.Series  # the lines of the new or edited rows with an open fault
    metrics: Metrics
    figures: dict[str, float]
    suite: SuiteResult


def write_dataset(
    saved: SavedAudit,
    data: str,
    staging: Path,
    decisions: Path | None,
    settings: ReleaseSettings,
    engine: Engine,
    previous: tuple[Path, Mapping[str, Any]] | None,
) -> WrittenDataset:
    """Writes an audited data set, with `data` as its path, and runs its suite on it.

    `previous` is the previous release's folder, and the data set's entry in its manifest.
    """
    folder, summary, audit = saved.folder, saved.summary, load_audit(saved.folder)
    audit = replace(audit, apply=settings.apply or audit.apply)
    audit = apply_decisions(audit, decisions) if decisions else audit
    given, name = audit.dataset, summary["name"]
    review = audit.summary.get("review", {})
    before = read_previous(*previous, given) if previous else None
    candidate = _candidate(audit, folder, before, engine)
    passes = candidate.suite.passed and is_within_limits(candidate.figures, settings)
    # Fixes that only a later audit proposes may neither fail the gate nor get round its limits.
    if not passes and before and before.entry["apply"] == audit.apply:
        lines = newly_fixed(audit, before)
        if len(lines):
            candidate = _candidate(replace(audit, left_alone=lines), folder, before, engine)
    audit, released, log = candidate.audit, candidate.released, candidate.log
    metrics = candidate.metrics

    stem = file_stem(data, (path.stem for path in staging.glob("log/*")))
    files = {"data": data, "parquet": f"parquet/{stem}.parquet"}
    files |= {"log": f"log/{stem}.jsonl", "findings": f"findings/{stem}.jsonl"}
    _place(staging, data).write_bytes(released.content)
    write_frame(_as_table(released), _place(staging, files["parquet"]), row_group_size=_ROW_GROUP)
    for role, records in (("log", log), ("findings", candidate.still_open)):
        with _place(staging, files[role]).open("wb") as stream:
            records.write_ndjson(stream)

    terms = upstream_terms(saved, given, settings)
    notices = {f"upstream/{stem}/{portable(n)}": text for n, text in terms.notices.items()}
    for path, content in notices.items():
        _place(staging, path).write_bytes(content)

    entry = manifest_entry(
        saved, audit, released, settings, files=files, terms=terms, notices=notices, metrics=metrics
    )
    diff = summarise(name, diff_rows(given.rows, released.rows))
    causes = {
        "open_errors": _by_rule(candidate.errors),
        "flagged_rise": _by_line(candidate.new_faults),
        "rows_lost": _by_rule(log.filter(pl.col("released_line").is_null())),
    }
    notes = [
        *_notes(audit, saved, review, entry["input"]["since_audit"]),
        *newly_found(metrics, files["findings"]),
    ]
    return WrittenDataset(
        entry, diff, causes, notes, review, stem, candidate.suite, candidate.figures
    )


def _candidate(
    audit: Audit, folder: Path, previous: PreviousDataset | None, engine: Engine
) -> _Candidate:
    given = audit.dataset
    released = read_back(b"".join(audit.rewrite.corrected()), given)
    log = models.enforce(models.ChangeLog, change_log(audit))
    still_open = models.enforce(models.OpenFindings, open_findings(audit, log))
    errors = open_errors(audit, released, log)
    metrics = measure(given.rows, released.rows, log, still_open)
    metrics |= {"open_errors": errors.height, "hand_edits": _hand_edits(folder, given, released)}
    faults = still_open.filter(IS_FAULT).drop_nulls("line")
    baseline, new_faults = None, faults["line"].clear()
    if previous:
        new = new_errors(errors, audit, released, log, previous)
        new_faults = new_lines(faults["line"], given.rows, previous.rows).sort()
        old_faults = faults.filter(~among("line", new_faults))
        found, baseline = compared(previous, given.rows, old_faults, errors.height - new.height)
        metrics |= found
        errors = new if found["newly_found_errors"] else errors
    if audit.left_alone is not None:
        metrics["rows_left_unfixed"] = len(audit.left_alone)
    figures = gate_figures(metrics, baseline)
    suite = folder / SUITE_FILE if has_suite(folder) else propose_suite(audit)
    result = run_suite(engine, suite, released.rows, given.rows)
    return _Candidate(
        audit, released, log, still_open, errors, new_faults, metrics, figures, result
    )


def _place(staging: Path, path: str) -> Path:
    (staging / path).parent.mkdir(parents=True, exist_ok=True)
    return staging / path


def _hand_edits(folder: Path, given: Dataset, released: Dataset) -> int:
    """Rows in which the audit's corrected.tsv differs from what the audit wrote there."""
    corrected = folder / CORRECTED
    if not corrected.exists() or (content := corrected.read_bytes()) == released.content:
        return 0
    saved = read_columns(folder / FINDINGS_LIST, *FINDINGS)
    return unaccounted(given.rows, row_changes(given, saved), read_back(content, given).rows)


def _as_table(dataset: Dataset) -> pl.DataFrame:
    extra = ["extra"] if (dataset.rows["extra"].fill_null("") != "").any() else []
    return models.enforce(models.ReleasedRows, dataset.rows.select(*FIELDS, *extra).rechunk())


def _by_rule(rows: pl.DataFrame) -> str:
    counts = rows.group_by("rule").len().sort("len", "rule", descending=[True, False])
    named = [f"{count:,} {rule}" for rule, count in counts.head(_NAMED_RULES).iter_rows()]
    return ", ".join(named + ["…"] * (counts.height > _NAMED_RULES))


def _by_line(lines: pl.Series) -> str:
    named = [*map(str, lines.head(_NAMED_LINES)), *["…"] * (len(lines) > _NAMED_LINES)]
    return f"{counted(len(lines), 'new or edited row')}, at the input's line {', '.join(named)}"


def _notes(
    audit: Audit, saved: SavedAudit, review: Mapping[str, Any], since_audit: str
) -> list[str]:
    notes = []
    if since_audit != "unchanged":
        state = "has changed since the audit" if since_audit == "changed" else "is gone"
        path = saved.options.input or audit.dataset.path
        notes.append(f"Its input, {path}, {state}. The release is of the data as it was audited.")
    is_lost = review.get("stale") != review.get("fixed_upstream")
    if is_lost or any(review.get(key) for key in ("disputed", "new", "held", "torn_lines")):
        notes.append(f"Its review is not settled: {review_state(review)}.")
    accepted = audit.findings.filter(pl.col("action").is_not_null(), status=Status.ACCEPTED).height
    if audit.apply == "none" and accepted:
        left_out = counted(accepted, "accepted fix", "accepted fixes")
        notes.append(f"--apply none leaves out {left_out}; release with --apply safe.")
    return notes
