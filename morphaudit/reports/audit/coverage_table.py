"""Sets the audited languages' coverage side by side."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import Any


def compare_coverage(summaries: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    datasets = {
        summary["name"]: summary["coverage"] for summary in summaries if "coverage" in summary
    }
    in_use = Counter(name for covered in datasets.values() for name in covered["dimensions"])
    users: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for name, covered in datasets.items():
        for tag, spellings in covered["spellings"].items():
            for spelling in spellings:
                users[tag][spelling].append(name)
    return {
        "datasets": datasets,
        "dimensions": [name for name, _ in in_use.most_common()],
        "spellings": {tag: spelt for tag, spelt in sorted(users.items()) if len(spelt) > 1},
    }
