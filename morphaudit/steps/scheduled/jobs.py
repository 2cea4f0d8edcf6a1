"""What a scheduled run has to audit, and the work of one such job."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from morphaudit.curation.history.runs import Inputs
from morphaudit.errors import InputError
from morphaudit.sources.pull import dumps
from morphaudit.sources.pull.languages import LanguageRef
from morphaudit.sources.pull.services import Services
from morphaudit.sources.wiktionary.dump_kinds import DumpKind, find_dumps
from morphaudit.steps.audit.earlier_options import AuditPlan
from morphaudit.steps.audit.job import Job
from morphaudit.steps.audit.outside_sources import SourcePaths, read_sources
from morphaudit.steps.audit.run import JobResult, audit_file, print_notes
from morphaudit.steps.audit.targets import AuditRequest, make_plan
from morphaudit.steps.pull import pull_wiktionary
from morphaudit.steps.scheduled import freshness
from morphaudit.steps.scheduled.settings import Settings
from morphaudit.system.files import remove_old_scratch

PullDump = Callable[[str, Services], Path]
PullLanguage = Callable[[AuditRequest, LanguageRef], AuditPlan]


@dataclass
class RunPlan:
    jobs: Sequence[Job]
    due: Sequence[Job]  # those whose folders are out of date
    inputs: dict[str, Inputs]  # by data set
    failures: dict[str, str]
    skipped: dict[Path, str]


def plan_run(settings: Settings, pull_dump: PullDump, pull_language: PullLanguage) -> RunPlan:
    """Pulls in this process, so that requests go one at a time and no token travels."""

    def pull(request: AuditRequest, language: LanguageRef) -> AuditPlan:
        try:
            return pull_language(request, language)
        except Exception as error:  # it stops no other language
            raise InputError(explain(error)) from error

    request, failures = _with_dumps(settings, pull_dump)
    plan = make_plan(request, pull)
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
    return RunPlan(plan.jobs, due, inputs, failures, plan.skipped)


def _with_dumps(settings: Settings, pull_dump: PullDump) -> tuple[AuditRequest, dict[str, str]]:
    """Where a newer dump can't be had, the one in the cache serves, and the run says so."""
    request, failures, paths = settings.request, {}, []
    for kind in dict.fromkeys(settings.dumps):
        try:
            paths.append(pull_dump(kind, request.services))
        except InputError as error:
            if not (older := dumps.pulled_dump(kind)):
                raise
            failures[f"{kind} dump"] = f"no newer {kind} dump: {error}"
            paths.append(older)
    wiktionary = (*request.sources.wiktionary, *paths)
    return replace(request, sources=replace(request.sources, wiktionary=wiktionary)), failures


def newest_dump(kind: str, services: Services) -> Path:
    return pull_wiktionary(kind, services, lambda dump: print(dump.description, flush=True))[0]


def dump_files(source: Path) -> list[Path]:
    """The files that are read apart from each other. A folder's saved pages are read as one."""
    try:
        return [file for file, kind in find_dumps(source).items() if kind is not DumpKind.HTML]
    except InputError:  # the audit says why
        return []


def read_shard(job: Job, shard: Path, cache: Path) -> None:
    """Reads one file of Wiktionary into the cache of readings, where the audit finds it."""
    os.environ["MORPHAUDIT_CACHE"] = str(cache)  # a worker's own default may lie elsewhere
    read_sources(SourcePaths(wiktionary=(shard,)), job.read())


def audit_job(job: Job, inputs: Inputs, cache: Path) -> JobResult:
    os.environ["MORPHAUDIT_CACHE"] = str(cache)
    if inputs["program"] != freshness.program_checksum():
        raise InputError("the worker runs another version of morphaudit than the flow")
    remove_old_scratch(job.folder / "state")
    result = audit_file(job)
    freshness.stamp(job, inputs)
    return result


def explain(error: Exception) -> str:
    return str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
