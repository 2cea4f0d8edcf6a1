"""Hands a run's audits to the task runner, each after the readings of Wiktionary that it needs."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from prefect.futures import PrefectFuture

from morphaudit.curation.history.runs import Inputs
from morphaudit.flows import tasks
from morphaudit.flows.runners import task_runner
from morphaudit.reports.audit.terminal import proposed_suites
from morphaudit.reports.wording import printable
from morphaudit.steps.audit.job import Job
from morphaudit.steps.audit.run import print_notes
from morphaudit.steps.scheduled.jobs import dump_files, explain
from morphaudit.steps.scheduled.settings import Settings
from morphaudit.system.files import cache_folder
from morphaudit.system.progress import progress


def run_audits(
    jobs: Sequence[Job], inputs: Mapping[str, Inputs], settings: Settings
) -> dict[str, str]:
    """Returns the failures."""
    shared, failures = {"cache": cache_folder().absolute()}, {}
    new_suites: list[Path] = []
    largest_first = sorted(jobs, key=lambda job: -job.path.stat().st_size)
    shards = {path: dump_files(path) for path in {p for j in jobs for p in j.sources.wiktionary}}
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
                reason = explain(error)
                failures[name] = reason if name in reason else f"{name}: {reason}"
            advance(1)
    if new_suites:
        print(printable(proposed_suites(settings.out, new_suites)), flush=True)
    return failures
