"""Posts each run's news to a webhook, at least once and in order."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from morphaudit.curation.history.runs import (
    History,
    changes_of,
    has_news,
    new_errors,
    newly_found,
    suite_news,
)
from morphaudit.errors import InputError
from morphaudit.reports.history.news import markdown_text, run_markdown
from morphaudit.sources.pull.web import Web, host
from morphaudit.steps.scheduled.settings import Settings
from morphaudit.system.files import whole_file

_DELIVERED = "delivered.json"  # the number of the last run that the webhook has heard of
_MOST_CHANGES = 100


def subscribe(history: History, wanted: bool) -> None:
    """Comes before a run is recorded, so that a new webhook gets no news of earlier runs."""
    marker = history.folder / _DELIVERED
    if not wanted:
        marker.unlink(missing_ok=True)
    elif not marker.exists():
        _mark(history, history.runs[-1]["run"] if history.runs else 0)


def deliver(history: History, settings: Settings) -> None:
    """Sends the news that hasn't been sent, also that of a run which was killed or not heard."""
    url, services = settings.webhook, settings.request.services
    if not url or services.offline:
        return
    delivered = int((history.folder / _DELIVERED).read_text())
    with Web(services) as web:
        for run in history.runs:
            if run["run"] > delivered and has_news(run):
                message = {
                    "text": run_markdown(run),
                    "run": run["run"],
                    "time": run["time"],
                    "changes": changes_of(run)[:_MOST_CHANGES],
                    "new_errors": new_errors(run),
                    "newly_found": newly_found(run),
                    "failures": run["failures"],
                    "suites": {name: each["failures"] for name, each in suite_news(run).items()},
                }
                _post(web, url, message)
                _mark(history, run["run"])


def post_text(settings: Settings, title: str, lines: Sequence[str]) -> None:
    """One try at what the history doesn't hold: a run that broke down, or a release."""
    url, services = settings.webhook, settings.request.services
    if not url or services.offline:
        return
    text = f"# {title}\n\n" + "".join(f"- {markdown_text(line)}\n" for line in lines[:20])
    with suppress(InputError), Web(services) as web:
        _post(web, url, {"text": text})


def _post(web: Web, url: str, message: dict[str, Any]) -> None:
    # A redirect would turn the POST into a GET, and lose the news in silence.
    if web.request("POST", url, json=message, allow_redirects=False).is_redirect:
        raise InputError(f"{host(url)} redirects; name the address that it leads to")


def _mark(history: History, run: int) -> None:
    with whole_file(history.folder / _DELIVERED) as staged:
        staged.write_text(str(run))
