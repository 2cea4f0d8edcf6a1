"""`flow run` over the whole corpus, and then again with nothing changed."""

import json
import os
import time
from collections.abc import Iterator
from unittest.mock import patch

from benchmarks.harness import Figure, Options, morphaudit


def measure(options: Options) -> Iterator[Figure]:
    from morphaudit.flows.scheduled.server import private_server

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
            first = morphaudit("flow", "run", corpus).seconds
            second = morphaudit("flow", "run", corpus, repeat=3).seconds
            start_up = morphaudit("flow", "run", one_row, repeat=4).seconds
    yield Figure(f"first run, {len(folders)} repositories", first, "s")
    yield Figure("second run, unchanged", second, "s")
    yield Figure("client start-up: an unchanged run on one row", start_up, "s")
    yield Figure("second run over first", second / first, "x")
    ratio = (second - start_up) / (first - start_up)
    yield Figure("second run over first, start-up aside", ratio, "x", "at most 0.1")
