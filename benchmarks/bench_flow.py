"""`flow run` over the whole corpus, and then again with nothing changed."""

import json
import os
import sys
import time
from collections.abc import Iterator
from unittest.mock import patch

from benchmarks.harness import Figure, Options, timed
from morphaudit.curation.history.runs import History


def _seconds(config: str, repeat: int) -> float:
    """Status 2 counts as done, since the corpus holds files that aren't UniMorph."""
    command = (sys.executable, "-m", "morphaudit", "flow", "run", config)
    return timed(*command, repeat=repeat, statuses=(0, 2)).seconds


def measure(options: Options) -> Iterator[Figure]:
    from morphaudit.flows.prefect_server import private_server

    folders = sorted((options.corpus / "unimorph").iterdir())
    folders = folders[:: max(1, round(1 / options.scale))]
    tiny = options.scratch / "flow-tiny.tsv"
    tiny.write_text("lup\tlupi\tN;PL\n")

    def settings(name: str, datasets: list[str]) -> str:
        path = options.scratch / f"{name}.toml"
        path.write_text(f'datasets = {json.dumps(datasets)}\nout = "{name}"\n')
        return str(path)

    corpus = settings("flow-corpus", [str(folder) for folder in folders])
    one_row = settings("flow-one-row", [tiny.name])
    start = time.perf_counter()
    with private_server("benchmark:password", schedules=False) as url:
        yield Figure("starting the private Prefect server", time.perf_counter() - start, "s")
        server = {"PREFECT_API_URL": url, "PREFECT_API_AUTH_STRING": "benchmark:password"}
        with patch.dict(os.environ, server):
            first = _seconds(corpus, 1)
            second = _seconds(corpus, 3)
            start_up = _seconds(one_row, 4)
    first_run, *_, last_run = History(options.scratch / "flow-corpus").runs
    for name, run in (("first", first_run), ("second", last_run)):
        audited = sum(entry["audited"] for entry in run["datasets"].values())
        yield Figure(f"audited by the {name} run", audited, "data sets")
    yield Figure(f"first run, {len(folders)} repositories", first, "s")
    yield Figure("second run, unchanged", second, "s")
    yield Figure("client start-up: an unchanged run on one row", start_up, "s")
    yield Figure(
        "second run over first, client start-up included", second / first, "x", "at most 0.1"
    )
