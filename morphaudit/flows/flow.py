"""The Prefect flow, its schedule, and how a run ends."""

import hashlib
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from prefect import flow
from prefect.client.schemas.objects import State
from prefect.schedules import Cron
from prefect.states import Completed, Failed
from prefect.types.entrypoint import EntrypointType

from morphaudit.curation.expectations.run_records import has_any_news
from morphaudit.curation.history.runs import FOLDER, History, new_errors
from morphaudit.errors import InputError
from morphaudit.flows import tasks
from morphaudit.flows.one_run import audit_and_record
from morphaudit.reports.history.news import headline, run_text
from morphaudit.reports.html import is_our_page
from morphaudit.reports.wording import counted, printable
from morphaudit.sources.pull import cache
from morphaudit.steps.scheduled import webhook
from morphaudit.steps.scheduled.settings import Settings, read_settings
from morphaudit.system.files import sweep
from morphaudit.system.folder_swap import locked

NEW_ERRORS = "NewErrors"  # the names of a run's failed states
GATE_FAILED = "GateFailed"
INCOMPLETE = "Incomplete"


@flow(name="morphaudit", flow_run_name="audit by {config}", persist_result=False)
def scheduled_audit(config: str, accept: bool = False) -> State[Any]:
    """Audits what has changed, by a settings file. `accept` tolerates the errors now present."""
    settings = None
    try:
        settings = read_settings(Path(config))
        with _only_run_in(settings.out):
            return _run(settings, accept)
    except (InputError, OSError) as error:
        _complain(*str(error).splitlines())
        if settings:
            _post_text(settings, "morphaudit could not finish a run", [str(error)])
        return Failed(name=INCOMPLETE, message=str(error))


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
        sweep(folder, folder / "runs", folder / "faults")
        yield
        with locked(out):
            sweep(out)  # what a killed run left, or a worker that was killed in this one


def _run(settings: Settings, accept: bool) -> State[Any]:
    history = History(settings.out)
    run = audit_and_record(history, settings, accept)
    print(run_text(run), f"Report: {settings.out / 'history.html'}", sep="\n", flush=True)
    problems, services = list(run["failures"].values()), settings.request.services
    if settings.webhook and not services.offline:
        try:
            webhook.deliver(history, settings.webhook, services)
        except InputError as error:
            problems.append(f"webhook: {error}; the next run will try again")
            _complain(problems[-1])
    if settings.prune:
        list(cache.prune())
    if problems:
        return Failed(name=INCOMPLETE, message=f"{headline(run)} {'; '.join(problems[:20])}")
    if errors := sum(new_errors(run).values()):
        return Failed(name=NEW_ERRORS, message=f"{counted(errors, 'new error')}. {headline(run)}")
    if settings.release and (released := tasks.release(settings.out, run, settings.release)):
        if not released.passed:
            title = "The release gate failed, and nothing was published"
            _complain(title, *released.failures)
            if has_any_news(run):
                _post_text(settings, title, released.failures)
            return Failed(name=GATE_FAILED, message=" ".join(released.failures[:20]))
        print(f"Release: {released.folder}", *map(printable, released.notes), sep="\n", flush=True)
        _post_text(settings, f"Release {released.folder.name}", released.notes)
    return Completed(message=headline(run))


def _complain(*messages: str) -> None:
    for message in messages:
        print(f"morphaudit: {printable(message)}", file=sys.stderr, flush=True)


def _post_text(settings: Settings, title: str, lines: Sequence[str]) -> None:
    services = settings.request.services
    if settings.webhook and not services.offline:
        webhook.post_text(settings.webhook, services, title, lines)
