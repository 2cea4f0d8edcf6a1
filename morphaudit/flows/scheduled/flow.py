"""The flow: pull, audit what changed, record, report, and tell."""

import hashlib
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from prefect import flow
from prefect.client.schemas.objects import State
from prefect.futures import PrefectFuture
from prefect.schedules import Cron
from prefect.states import Completed, Failed
from prefect.types.entrypoint import EntrypointType

from morphaudit.curation.history import FOLDER, History, Inputs, Run, new_errors
from morphaudit.errors import InputError
from morphaudit.files import cache_folder
from morphaudit.flows.audit import Job
from morphaudit.flows.scheduled import freshness, tasks, webhook
from morphaudit.flows.scheduled.runners import task_runner
from morphaudit.flows.scheduled.settings import Settings, read_settings
from morphaudit.flows.targets import Plan, Request, make_plan
from morphaudit.progress import progress
from morphaudit.reports.history_text import headline, run_text
from morphaudit.reports.html import is_our_page
from morphaudit.reports.wording import counted, printable
from morphaudit.sources.pull import cache
from morphaudit.sources.pull.dumps import pulled_dump
from morphaudit.sources.pull.names import Language
from morphaudit.sources.wiktionary.recognise import Format, recognise

NEW_ERRORS = "NewErrors"  # the names of a run's failed states
INCOMPLETE = "Incomplete"


@flow(name="morphaudit", flow_run_name="audit by {config}", persist_result=False)
def scheduled_audit(config: str, accept: bool = False) -> State[Any]:
    """Audits what has changed, by a settings file. `accept` tolerates the errors now present."""
    settings = None
    try:
        settings = read_settings(Path(config))
        with _only_run_in(settings.out):
            run, troubles = _run(settings, accept)
    except (InputError, OSError) as error:
        print(f"morphaudit: {error}", file=sys.stderr, flush=True)
        if settings and settings.webhook and not settings.request.services.offline:
            webhook.report_breakdown(settings.webhook, settings.request.services, str(error))
        return Failed(name=INCOMPLETE, message=str(error))
    print(run_text(run), f"Report: {settings.out / 'history.html'}", sep="\n", flush=True)
    for trouble in troubles:
        print(f"morphaudit: {printable(trouble)}", file=sys.stderr, flush=True)
    if problems := [*run["failures"].values(), *troubles]:
        return Failed(name=INCOMPLETE, message=f"{headline(run)} {'; '.join(problems[:20])}")
    if errors := sum(new_errors(run).values()):
        return Failed(name=NEW_ERRORS, message=f"{counted(errors, 'new error')}. {headline(run)}")
    return Completed(message=headline(run))


def serve(config: Path, cron: str, timezone: str) -> None:
    """Runs the flow on its schedule until interrupted. Each run reads the settings afresh."""
    path = str(config.absolute())
    scheduled_audit.serve(
        name=f"audit-{hashlib.sha256(path.encode()).hexdigest()[:8]}",
        description=f"Audits by {path}",
        schedule=Cron(cron, timezone=timezone),
        parameters={"config": path},
        limit=1,
        print_starting_message=False,
        entrypoint_type=EntrypointType.MODULE_PATH,
    )


@contextmanager
def _only_run_in(out: Path) -> Iterator[None]:
    for name in ("index.html", "history.html"):
        if (out / name).exists() and not is_our_page(out / name):
            raise InputError(f"{out / name} exists and is not from an audit; choose another `out`")
    folder = out / FOLDER
    if (out / "history.md").exists() and not (folder / "runs").exists():
        raise InputError(f"{out / 'history.md'} has no history beside it; move it, or change `out`")
    folder.mkdir(parents=True, exist_ok=True)
    try:
        held = FileLock(folder / ".lock").acquire(timeout=0)
    except Timeout:
        raise InputError(f"another run is writing to {out}") from None
    with held:
        freshness.sweep(out, folder, folder / "runs", folder / "faults")
        yield


def _run(settings: Settings, accept: bool) -> tuple[Run, list[str]]:
    """The run's record, and what went wrong after it was recorded."""
    history = History(settings.out)
    request, failures = _with_dumps(settings)
    plan = make_plan(request, _pull)
    for note in plan.notes:
        print(f"morphaudit: {note}", file=sys.stderr)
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
    )
    tasks.report(settings.out, failures, plan.skipped)
    troubles = []
    if settings.webhook and not request.services.offline:
        try:
            webhook.deliver(history, settings.webhook, request.services)
        except InputError as error:
            troubles.append(f"webhook: {error}; the next run will try again")
    if settings.prune:
        list(cache.prune())
    return run, troubles


def _with_dumps(settings: Settings) -> tuple[Request, dict[str, str]]:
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


def _pull(request: Request, language: Language) -> Plan:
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
                audits.pop(name).result()  # Dask redoes a lost worker's tasks while we hold them
            except Exception as error:
                reason = _explain(error)
                failures[name] = reason if name in reason else f"{name}: {reason}"
            advance(1)
    return failures


def _dump_files(source: Path) -> list[Path]:
    """The files that are read apart from each other. A folder's saved pages are read as one."""
    try:
        return [file for file, kind in recognise(source).items() if kind is not Format.HTML]
    except InputError:  # the audit says why
        return []


def _explain(error: Exception) -> str:
    return str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
