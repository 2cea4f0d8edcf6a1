"""The pipeline's steps as Prefect tasks. Only paths and settings pass between them."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from prefect import task
from prefect.artifacts import create_markdown_artifact, create_table_artifact
from prefect.cache_policies import NO_CACHE
from prefect.client.schemas.objects import State

from morphaudit.curation.audit.folder import read_patterns
from morphaudit.curation.history.runs import Inputs, Run
from morphaudit.errors import InputError
from morphaudit.reports.history.news import dataset_markdown, run_markdown
from morphaudit.sources.pull.languages import LanguageRef
from morphaudit.sources.pull.services import Services
from morphaudit.sources.pull.web import Unavailable
from morphaudit.steps.audit.earlier_options import AuditPlan
from morphaudit.steps.audit.job import Job
from morphaudit.steps.audit.targets import AuditRequest, plan_language
from morphaudit.steps.release.run import ReleaseResult
from morphaudit.steps.scheduled import jobs
from morphaudit.steps.scheduled.release import release_if_changed
from morphaudit.steps.scheduled.run import write_pages
from morphaudit.steps.scheduled.settings import ScheduledRelease


def _may_pass(_task: object, _run: object, state: State[Any]) -> bool:
    """Bad input stays bad, however often it is tried."""
    return isinstance(state.data, Unavailable) or not isinstance(state.data, InputError)


# Each step keeps its own cache, by content, where it can see that its result is still there.
_STEP: dict[str, Any] = {
    "cache_policy": NO_CACHE,
    "persist_result": False,
    "retries": 2,
    "retry_delay_seconds": [2, 10],
    "retry_condition_fn": _may_pass,
}


@task(task_run_name="pull {language}", **_STEP)
def pull(request: AuditRequest, language: LanguageRef) -> AuditPlan:
    return plan_language(request, language)


@task(task_run_name="pull Wiktionary ({kind})", **_STEP)
def pull_dump(kind: str, services: Services) -> Path:
    return jobs.newest_dump(kind, services)


@task(task_run_name="re-parse {shard.name} for {job.name}", **_STEP)
def reparse(job: Job, shard: Path, cache: Path) -> None:
    jobs.read_shard(job, shard, cache)


@task(task_run_name="audit {job.name}", **_STEP)
def audit(job: Job, inputs: Inputs, cache: Path) -> tuple[list[str], Path | None]:
    """Returns notes on what the folder held before, and the suite if one was proposed."""
    summary, notes, new_suite = jobs.audit_job(job, inputs, cache)
    key = "-".join(re.findall("[a-z0-9]+", f"morphaudit {job.name.lower()}"))
    create_markdown_artifact(dataset_markdown(summary, read_patterns(job.folder, 15)), key)
    return notes, new_suite


@task(task_run_name="report", **_STEP)
def report(out: Path, failures: Mapping[str, str], skipped: Mapping[Path, str]) -> None:
    run = write_pages(out, failures, skipped)
    if run["datasets"]:
        create_table_artifact(_overview(run), "morphaudit-languages")
    create_markdown_artifact(run_markdown(run), "morphaudit-news")


@task(task_run_name="release", **_STEP)
def release(audit_dir: Path, run: Run, settings: ScheduledRelease) -> ReleaseResult | None:
    return release_if_changed(audit_dir, run, settings)


def _overview(run: Run) -> list[dict[str, Any]]:
    return [
        {
            "data set": name,
            "rows": entry["rows"],
            "flagged": entry["flagged_rows"],
            "patterns changed": len(entry.get("changes", ())),
            "audited": entry["audited"],
            "commit": entry["inputs"].get("commit", "")[:12],
        }
        for name, entry in run["datasets"].items()
    ]
