"""A scheduled run's hold on its folder, its record and pages, and what it tells its users."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from morphaudit.curation.history.runs import FOLDER, History, Run
from morphaudit.errors import InputError
from morphaudit.reports.history.news import run_markdown, run_text
from morphaudit.reports.history.page import history_page
from morphaudit.reports.html import is_our_page
from morphaudit.sources.pull import cache
from morphaudit.steps.audit.run import print_notes, write_index
from morphaudit.steps.scheduled import webhook
from morphaudit.steps.scheduled.jobs import RunPlan
from morphaudit.steps.scheduled.settings import Settings
from morphaudit.steps.scheduled.suites import validate_suites
from morphaudit.system.files import remove_old_scratch, whole_files
from morphaudit.system.folder_swap import locked


@contextmanager
def only_run_in(out: Path) -> Iterator[None]:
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
        remove_old_scratch(folder, folder / "runs", folder / "faults", folder / "inputs")
        yield
        with locked(out):
            remove_old_scratch(
                out
            )  # what a killed run left, or a worker that was killed in this one


def record_run(history: History, plan: RunPlan, settings: Settings, accept: bool) -> Run:
    webhook.subscribe(history, wanted=bool(settings.webhook))
    run = history.record(
        {name: given for name, given in plan.inputs.items() if name not in plan.failures},
        plan.failures,
        tolerate=accept or not settings.fail_on_new,
        audited=[job.name for job in plan.due],
        formerly={job.name: job.formerly for job in plan.jobs},
    )
    validate_suites(history)
    return run


def write_pages(out: Path, failures: Mapping[str, str], skipped: Mapping[Path, str]) -> Run:
    """Returns the last run, which the pages are about."""
    runs = History(out).runs
    with whole_files(out) as staging:
        pages = {"history.html": history_page(runs), "history.md": run_markdown(runs[-1])}
        for name, text in pages.items():
            (staging / name).write_text(text, "utf-8", "backslashreplace")
    if runs[-1]["datasets"]:
        write_index(out, failures, skipped)
    return runs[-1]


def finish_run(history: History, settings: Settings) -> list[str]:
    """Gives out the last run's news and prunes the cache. Returns all that went wrong."""
    run = history.runs[-1]
    print(run_text(run), f"Report: {settings.out / 'history.html'}", sep="\n", flush=True)
    problems = list(run["failures"].values())
    try:
        webhook.deliver(history, settings)
    except InputError as error:
        problems.append(f"webhook: {error}; the next run will try again")
        print_notes(problems[-1:])
    if settings.prune:
        list(cache.prune())
    return problems
