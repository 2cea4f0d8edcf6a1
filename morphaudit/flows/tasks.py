"""The pipeline's steps as Prefect tasks. Only paths and settings pass between them."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from prefect import task
from prefect.artifacts import create_markdown_artifact, create_table_artifact
from prefect.cache_policies import NO_CACHE
from prefect.client.schemas.objects import State

from morphaudit.curation.audit.folder import read_patterns
from morphaudit.curation.history.runs import History, Inputs, Run
from morphaudit.errors import InputError
from morphaudit.reports.history.news import dataset_markdown, run_markdown
from morphaudit.reports.history.page import history_page
from morphaudit.sources.pull import dumps
from morphaudit.sources.pull.languages import Language
from morphaudit.sources.pull.services import Services
from morphaudit.sources.pull.web import Unavailable
from morphaudit.steps.audit.earlier_options import AuditPlan
from morphaudit.steps.audit.job import Job
from morphaudit.steps.audit.outside_sources import SourcePaths, read_sources
from morphaudit.steps.audit.run import PlanResult, audit_file, write_index
from morphaudit.steps.audit.targets import AuditRequest, plan_language
from morphaudit.steps.scheduled import freshness
from morphaudit.steps.scheduled.settings import ScheduledRelease
from morphaudit.system.files import sweep, whole_files

if TYPE_CHECKING:
    from morphaudit.steps.release.run import ReleaseResult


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
def pull(request: AuditRequest, language: Language) -> AuditPlan:
    return plan_language(request, language)


@task(task_run_name="pull Wiktionary ({kind})", **_STEP)
def pull_dump(kind: str, services: Services) -> Path:
    if services.offline:
        return dumps.cached_dump(kind)
    dump = dumps.find_dump(kind, services)
    if not dump.entry.exists():
        print(dump.description, flush=True)
    return dumps.pull_dump(dump, services)


@task(task_run_name="re-parse {shard.name} for {job.name}", **_STEP)
def reparse(job: Job, shard: Path, cache: Path) -> None:
    """Reads one file of Wiktionary into the cache of readings, where the audit finds it."""
    os.environ["MORPHAUDIT_CACHE"] = str(cache)  # a worker's own default may lie elsewhere
    read_sources(SourcePaths(wiktionary=(shard,)), job.read())


@task(task_run_name="audit {job.name}", **_STEP)
def audit(job: Job, inputs: Inputs, cache: Path) -> tuple[list[str], Path | None]:
    """Returns notes on what the folder held before, and the suite if one was proposed."""
    os.environ["MORPHAUDIT_CACHE"] = str(cache)
    if inputs["program"] != freshness.program_checksum():
        raise InputError("the worker runs another version of morphaudit than the flow")
    sweep(job.folder / "state")
    summary, notes, new_suite = audit_file(job)
    freshness.stamp(job, inputs)
    key = "-".join(re.findall("[a-z0-9]+", f"morphaudit {job.name.lower()}"))
    create_markdown_artifact(dataset_markdown(summary, read_patterns(job.folder, 15)), key)
    return notes, new_suite


@task(task_run_name="report", **_STEP)
def report(out: Path, failures: Mapping[str, str], skipped: Mapping[Path, str]) -> None:
    history = History(out)
    run = history.runs[-1]
    with whole_files(out) as staging:
        pages = {"history.html": history_page(history.runs), "history.md": run_markdown(run)}
        for name, text in pages.items():
            (staging / name).write_text(text, "utf-8", "backslashreplace")
    if run["datasets"]:
        write_index(out, PlanResult([], dict(failures), skipped))
        create_table_artifact(_overview(run), "morphaudit-languages")
    create_markdown_artifact(run_markdown(run), "morphaudit-news")


@task(task_run_name="release", **_STEP)
def release(audit_dir: Path, run: Run, settings: ScheduledRelease) -> "ReleaseResult | None":
    from morphaudit.steps.scheduled.release import release_if_changed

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
