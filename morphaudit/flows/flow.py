"""The Prefect flow, its schedule, and how a run ends."""

import hashlib
from pathlib import Path
from typing import Any

from prefect import flow
from prefect.client.schemas.objects import State
from prefect.schedules import Cron
from prefect.states import Completed, Failed
from prefect.types.entrypoint import EntrypointType

from morphaudit.curation.history.runs import History, new_errors
from morphaudit.errors import InputError
from morphaudit.flows import tasks
from morphaudit.flows.audits import run_audits
from morphaudit.flows.cron import is_cron
from morphaudit.reports.history.news import headline
from morphaudit.reports.wording import counted
from morphaudit.steps.audit.run import print_notes
from morphaudit.steps.scheduled import webhook
from morphaudit.steps.scheduled.freshness import made_from
from morphaudit.steps.scheduled.jobs import plan_run
from morphaudit.steps.scheduled.release import announce_release
from morphaudit.steps.scheduled.run import finish_run, only_run_in, record_run
from morphaudit.steps.scheduled.settings import Settings, read_settings

NEW_ERRORS = "NewErrors"  # the names of a run's failed states
GATE_FAILED = "GateFailed"
INCOMPLETE = "Incomplete"


@flow(name="morphaudit", flow_run_name="audit by {config}", persist_result=False)
def scheduled_audit(config: str, accept: bool = False) -> State[Any]:
    """Audits what has changed, by a settings file. `accept` tolerates the errors now present."""
    settings = None
    try:
        settings = read_settings(Path(config), is_cron)
        with only_run_in(settings.out):
            return _run(settings, accept)
    except (InputError, OSError) as error:
        print_notes(str(error).splitlines())
        if settings:
            webhook.post_text(settings, "morphaudit could not finish a run", [str(error)])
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


def _run(settings: Settings, accept: bool) -> State[Any]:
    history = History(settings.out)
    history.keep_inputs(made_from)
    plan = plan_run(settings, tasks.pull_dump, tasks.pull)
    if plan.due:
        plan.failures |= run_audits(plan.due, plan.inputs, settings)
    run = record_run(history, plan, settings, accept)
    tasks.report(settings.out, plan.failures, plan.skipped)
    if problems := finish_run(history, settings):
        return Failed(name=INCOMPLETE, message=f"{headline(run)} {'; '.join(problems[:20])}")
    if errors := sum(new_errors(run).values()):
        return Failed(name=NEW_ERRORS, message=f"{counted(errors, 'new error')}. {headline(run)}")
    if settings.release and (result := tasks.release(settings.out, run, settings.release)):
        announce_release(result, run, settings)
        if not result.passed:
            return Failed(name=GATE_FAILED, message=" ".join(result.failures[:20]))
    return Completed(message=headline(run))
