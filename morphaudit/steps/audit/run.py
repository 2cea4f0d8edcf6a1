"""The audit's steps as plain functions, which the commands and the Prefect flows both call."""

import sys
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

from morphaudit.curation.audit.coverage import coverage
from morphaudit.curation.audit.folder import read_summary, save_audit
from morphaudit.curation.audit.options import Options, write_options
from morphaudit.curation.audit.result import Audit
from morphaudit.curation.corrections.selection import Apply
from morphaudit.curation.expectations.propose import propose_suite
from morphaudit.curation.expectations.suite_file import SUITE_FILE, has_suite
from morphaudit.errors import InputError
from morphaudit.reports.audit.pages import index_page, report_page
from morphaudit.reports.audit.terminal import print_outcome
from morphaudit.reports.html import is_our_page
from morphaudit.reports.wording import printable
from morphaudit.schema import models
from morphaudit.schema.dataset import Dataset
from morphaudit.sources.compression import unpacked_name
from morphaudit.steps.audit.earlier_options import AuditPlan, with_earlier_options
from morphaudit.steps.audit.job import Job
from morphaudit.steps.audit.outside_sources import SourcePaths, open_spell_checker, read_sources
from morphaudit.steps.audit.replace_folder import FolderChangedError, add_suite, replace_folder
from morphaudit.system.files import refuse_foreign_files, scratch_folder, whole_file
from morphaudit.system.folder_swap import locked
from morphaudit.system.progress import progress
from morphaudit.system.workers import ordered_map
from morphaudit.validators.run import assess

_SMALL_BYTES = 50 << 20
_WORTH_SPREADING = 10


class JobResult(NamedTuple):
    summary: dict[str, Any]
    notes: list[str]  # on what the folder held before
    new_suite: Path | None  # where this audit proposed one


def audit_dataset(
    dataset: Dataset, paths: SourcePaths, decisions: Path | None = None, apply: Apply = "safe"
) -> Audit:
    sources, spell_checker = read_sources(paths, dataset), open_spell_checker(paths)
    models.enforce(models.Rows, dataset.rows)
    for source in sources:
        models.enforce(models.Attestations, source.attestations)
    found, p_right = assess(dataset, sources, spell_checker)
    audit = Audit(
        dataset,
        found,
        found,
        sources,
        spell_checker.name if spell_checker else None,
        apply,
        p_right=p_right,
    )
    if decisions:
        from morphaudit.curation.decisions.apply import apply_decisions

        models.enforce(models.Findings, found)  # it is stored too, rejected findings included
        audit = apply_decisions(audit, decisions)
    models.enforce(models.AuditFindings, audit.findings)
    models.enforce(models.Patterns, audit.patterns)
    return audit


def audit_file(job: Job) -> JobResult:
    """Audits one file into its folder."""
    if not job.folder.is_dir():
        refuse_foreign_files([job.folder], "an audit")
    read_summary(job.folder)  # refuses a newer version's audit before the work is done
    dataset = job.read()
    audit = audit_dataset(dataset, job.sources, job.decisions_file, job.apply)
    audit.summary["input"] |= job.origin
    audit.summary["evidence"] = job.sources.checksums()
    audit.summary["coverage"] = coverage(dataset, audit.sources)
    named = job.sources.by_role | ({"wiktionary": ()} if job.chose_wiktionary else {})
    options = Options(job.path, job.decisions_file, named, job.sample, job.formerly)
    with scratch_folder(job.folder.resolve().parent) as scratch, ThreadPoolExecutor(1) as beside:
        # Writing the folder leaves a core idle.
        suite = None if has_suite(job.folder) else beside.submit(propose_suite, audit)
        staging = scratch / "folder"
        (staging / "state").mkdir(parents=True)
        (staging / "report.html").write_text(report_page(audit), "utf-8", "backslashreplace")
        write_options(options, staging, job.folder)
        save_audit(audit, staging)
        notes, new_suite = replace_folder(job, staging), None
        if suite and not has_suite(job.folder):  # a renamed data set has brought its own by now
            (proposed := scratch / SUITE_FILE).write_bytes(suite.result())
            new_suite = job.folder / SUITE_FILE if add_suite(job.folder, proposed) else None
    return JobResult(audit.summary, notes, new_suite)


def print_notes(notes: Sequence[str]) -> None:
    for note in notes:
        print(f"morphaudit: {printable(note)}", file=sys.stderr, flush=True)


def write_index(out: Path, failures: Mapping[str, str], skipped: Mapping[Path, str]) -> None:
    index = out / "index.html"
    if not is_our_page(index):
        refuse_foreign_files([index], "an audit")
    with locked(out), whole_file(index) as staged:
        page = index_page(out, failures, skipped)
        staged.write_text(page, "utf-8", "backslashreplace")


def _attempt(job: Job) -> tuple[JobResult | str, list[str]]:
    """The result, or why there is none, and the notes."""
    try:
        done = audit_file(job)
        return done, done.notes
    except FolderChangedError:
        plan = with_earlier_options([job], job.out)
        result, notes = _attempt(plan.jobs[0]) if plan.jobs else (plan.failures.popitem()[1], [])
        return result, plan.notes + notes
    except InputError as error:
        return str(error), []


def _attempts(jobs: Sequence[Job]) -> Iterator[tuple[Job, tuple[JobResult | str, list[str]]]]:
    """Many small files are spread over the cores. A large one keeps them busy by itself."""
    small = [job for job in jobs if _is_small(job)]
    if len(small) < _WORTH_SPREADING:
        small = []
    yield from zip(small, ordered_map(_attempt, iter(small)), strict=True)
    spread = {job.name for job in small}
    yield from ((job, _attempt(job)) for job in jobs if job.name not in spread)


def _is_small(job: Job) -> bool:
    is_packed = unpacked_name(job.path) != job.path.name
    return job.path.is_file() and not is_packed and job.path.stat().st_size < _SMALL_BYTES


def run_plan(plan: AuditPlan, out: Path) -> dict[str, str]:
    """Audits each file and prints a summary. One that can't be read stops no other.

    Returns, by data set, why it was not audited.
    """
    print_notes(plan.notes)
    results, failures = [], {}
    with progress("Data sets", len(plan.jobs)) as advance:
        for job, (result, notes) in _attempts(plan.jobs):
            print_notes(notes)
            if isinstance(result, str):
                failures[job.name] = result
            else:
                results.append(result)
            advance(1)
    failures |= plan.failures
    if results:
        write_index(out, failures, plan.skipped)
    new_suites = [each.new_suite for each in results if each.new_suite]
    print_outcome(out, [each.summary for each in results], failures, plan.skipped, new_suites)
    return failures
