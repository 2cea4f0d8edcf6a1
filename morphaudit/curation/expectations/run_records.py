"""What a scheduled run's record says of suites, under the key `suites`, which older runs lack."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from morphaudit.curation.history import runs
from morphaudit.curation.history.runs import FOLDER, Run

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
