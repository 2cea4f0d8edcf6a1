"""The work of one run: pull, hand out the audits that are due, record and report."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from prefect.futures import PrefectFuture

from morphaudit.curation.history.runs import History, Inputs, Run
from morphaudit.errors import InputError
from morphaudit.flows import tasks
from morphaudit.flows.runners import task_runner
from morphaudit.reports.audit.terminal import proposed_suites
from morphaudit.reports.wording import printable
from morphaudit.sources.pull.dumps import pulled_dump
from morphaudit.sources.pull.languages import Language
from morphaudit.sources.wiktionary.dump_kinds import Format, recognise
from morphaudit.steps.audit.earlier_options import AuditPlan
from morphaudit.steps.audit.job import Job
from morphaudit.steps.audit.run import print_notes
from morphaudit.steps.audit.targets import AuditRequest, make_plan
from morphaudit.steps.scheduled import freshness, webhook
from morphaudit.steps.scheduled.settings import Settings
from morphaudit.steps.scheduled.suites import validate_suites
from morphaudit.system.files import cache_folder
from morphaudit.system.progress import progress


def audit_and_record(history: History, settings: Settings, accept: bool) -> Run:
    request, failures = _with_dumps(settings)
    plan = make_plan(request, _pull)
    print_notes(plan.notes)
    failures |= plan.failures

    fingerprints = freshness.Fingerprints()
    inputs: dict[str, Inputs] = {}
    for job in plan.jobs:
        try:
            inputs[job.name] = fingerprints.inputs(job)
        except OSError as error:
            failures[job.name] = f"{job.name}: {error}"
    due = [j for j in plan.jobs if j.name in inputs and not freshness.is_current(j, inputs[j.name])]
    if due:
        failures |= _audit(due, inputs, settings)

    webhook.subscribe(history, wanted=bool(settings.webhook))
    run = history.record(
        {name: given for name, given in inputs.items() if name not in failures},
        failures,
        tolerate=accept or not settings.fail_on_new,
        audited=[job.name for job in due],
        formerly={job.name: job.formerly for job in plan.jobs},
    )
    validate_suites(history)
    tasks.report(settings.out, failures, plan.skipped)
    return run


def _with_dumps(settings: Settings) -> tuple[AuditRequest, dict[str, str]]:
    """Where a newer dump can't be had, the one in the cache serves, and the run says so."""
    request, failures, paths = settings.request, {}, []
    for kind in dict.fromkeys(settings.dumps):
        try:
            paths.append(tasks.pull_dump(kind, request.services))
        except InputError as error:
            if not (older := pulled_dump(kind)):
                raise
            failures[f"{kind} dump"] = f"no newer {kind} dump: {error}"
            paths.append(older)
    wiktionary = (*request.sources.wiktionary, *paths)
    return replace(request, sources=replace(request.sources, wiktionary=wiktionary)), failures


def _pull(request: AuditRequest, language: Language) -> AuditPlan:
    """Runs in the flow's own process, so that requests go one at a time and no token travels."""
    try:
        return tasks.pull(request, language)
    except InputError:
        raise
    except Exception as error:
        raise InputError(_explain(error)) from error


def _audit(jobs: Sequence[Job], inputs: dict[str, Inputs], settings: Settings) -> dict[str, str]:
    """Returns the failures."""
    shared, failures = {"cache": cache_folder().absolute()}, {}
    new_suites: list[Path] = []
    largest_first = sorted(jobs, key=lambda job: -job.path.stat().st_size)
    shards = {path: _dump_files(path) for path in {p for j in jobs for p in j.sources.wiktionary}}
    with task_runner(settings) as runner, progress("Data sets", len(jobs)) as advance:

        def submit(task: Any, job: Job, **parameters: Any) -> PrefectFuture[Any]:
            future: PrefectFuture[Any] = runner.submit(task, {"job": job, **parameters, **shared})
            return future

        readings = {
            job.name: [
                submit(tasks.reparse, job, shard=shard)
                for source in job.sources.wiktionary
                for shard in shards[source]
            ]
            for job in largest_first
        }
        audits = {}
        for job in sorted(largest_first, key=lambda job: bool(readings[job.name])):
            # A reading that failed is done again by the audit, which says why.
            for reading in readings.pop(job.name):
                reading.wait()
            audits[job.name] = submit(tasks.audit, job, inputs=inputs[job.name])
        for name in list(audits):
            try:
                # Dask redoes a lost worker's tasks while we hold them.
                notes, new_suite = audits.pop(name).result()
                print_notes(notes)
                new_suites += filter(None, [new_suite])
            except Exception as error:
                reason = _explain(error)
                failures[name] = reason if name in reason else f"{name}: {reason}"
            advance(1)
    if new_suites:
        print(printable(proposed_suites(settings.out, new_suites)), flush=True)
    return failures


def _dump_files(source: Path) -> list[Path]:
    """The files that are read apart from each other. A folder's saved pages are read as one."""
    try:
        return [file for file, kind in recognise(source).items() if kind is not Format.HTML]
    except InputError:  # the audit says why
        return []


def _explain(error: Exception) -> str:
    return str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
