"""What a scheduled run's record says of suites, under the key `suites`, which older runs lack."""

import json
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from morphaudit.curation.history import runs
from morphaudit.curation.history.runs import FOLDER, History, Run
from morphaudit.system.files import whole_file

DATA_DOCS = f"{FOLDER}/data-docs"  # within the output folder
KEPT_VALIDATIONS = 20  # of each data set, in the Data Docs

Validation = dict[str, Any]


def validations(history: Sequence[Run]) -> dict[str, list[Validation]]:
    """Each data set's last validations, the oldest first, under the name that it has now."""
    found: defaultdict[str, list[Validation]] = defaultdict(list)
    for run in history:
        found |= {name: found.pop(old) for name, old in runs.renamed(run).items() if old in found}
        for name, validation in run.get("suites", {}).items():
            found[name].append(validation | {"run": run["run"], "time": run["time"]})
    return {name: each[-KEPT_VALIDATIONS:] for name, each in sorted(found.items())}


def add_validations(history: History, suites: dict[str, Validation]) -> None:
    """Completes the last run's record. If a kill comes first, the next run validates again."""
    run = history.runs[-1]
    run["suites"] = suites
    with whole_file(history.folder / "runs" / f"{run['run']:06}.json") as staged:
        staged.write_text(json.dumps(run, ensure_ascii=False), "utf-8", "backslashreplace")


def suite_news(run: Run) -> dict[str, Validation]:
    """The suites that began to fail in this run, fail in a new way, or pass again."""
    return {name: each for name, each in run.get("suites", {}).items() if each["is_news"]}


def has_any_news(run: Run) -> bool:
    return runs.has_news(run) or bool(suite_news(run))
