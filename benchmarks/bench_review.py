"""The review app on a million findings: each view, and decisions from one row to most of them."""

import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import Any

import polars as pl
import requests

from benchmarks.harness import Figure, Options, large_input
from morphaudit.curation.audit.folder import save_audit
from morphaudit.curation.audit.result import Audit
from morphaudit.schema.dataset import Source
from morphaudit.schema.enums import Action, Category, Severity, Status
from morphaudit.schema.frames import ATTESTATIONS, FINDINGS, conform
from morphaudit.sources.unimorph.read import read_dataset

_REPEATS = 5
_LARGEST = {"dataset": "ron", "pattern": "pattern-0"}


def flag_every_row(options: Options, rows: int) -> Path:
    """An audit of real paradigms with a made-up finding a row: 80% in one pattern, 500 others."""
    dataset = read_dataset(large_input(options, rows, "ron"), "ron", "ron")
    number = pl.when(pl.col("line") % 5 == 0).then(pl.col("line") // 5 % 500 + 1).otherwise(0)
    found = dataset.rows.with_columns(
        rule=pl.format("rule-{}", number % 20),
        pattern=pl.format("pattern-{}", number),
        cause=number.cast(pl.String),
        title=pl.format("The forms of group {} lack their last letter.", number),
        category=pl.when(number % 2 == 0)
        .then(pl.lit(Category.EXTRACTION))
        .otherwise(pl.lit(Category.WIKTIONARY)),
        field=pl.lit("form"),
        severity=pl.lit(Severity.WARNING),
        message=pl.format("{} lacks its last letter.", "form"),
        evidence=pl.format("The source has {}u.", "form"),
        confidence=(pl.col("line") % 100) / 100,
        action=pl.lit(Action.REPLACE),
        new_form=pl.col("form") + "u",
        safe=False,
        status=pl.lit(Status.OPEN),
        applied=False,
    )
    attested = found.select(
        "lemma",
        "features",
        form="new_form",
        where="lemma",
        source=pl.lit("wiktionary"),
        count=1,
        origin=pl.lit("table"),
    )
    source = Source("pages", "wiktionary", conform(attested, ATTESTATIONS))
    found = conform(found, FINDINGS)
    out = options.scratch / f"review-{rows}"
    save_audit(Audit(dataset, found, found, (source,)), out / "ron")
    return out


class Client:
    def __init__(self, url: str) -> None:
        self.url, self.session = url, requests.Session()
        self.session.trust_env = False

    def ask(self, path: str, body: Any = None, **query: object) -> tuple[Any, float]:
        """The answer, and the milliseconds that it took."""
        start = time.perf_counter()
        method = "POST" if body else "GET"
        response = self.session.request(method, f"{self.url}api/{path}", params=query, json=body)
        response.raise_for_status()
        return response.json(), (time.perf_counter() - start) * 1000

    def decide(self, reviewer: str, **values: object) -> float:
        return self.ask("decide", {"reviewer": reviewer, **_LARGEST, **values})[1]


def _views(client: Client, when: str) -> Iterator[Figure]:
    row = client.ask("pattern", **_LARGEST)[0]["rows"][0]
    views = {
        "queue": ("queue", {}),
        "queue, filtered": ("queue", {"category": "extraction", "cell": row["features"]}),
        "search for a word": ("queue", {"q": row["form"]}),
        "search for a letter": ("queue", {"q": "a"}),
        "largest pattern": ("pattern", _LARGEST),
        "largest pattern, last page by doubt": (
            "pattern",
            _LARGEST | {"order": "doubt", "page": 10**6},
        ),
        "largest pattern, searched": ("pattern", _LARGEST | {"q": "a"}),
        "paradigm": ("lemma", {"dataset": "ron", "lemma": row["lemma"]}),
        **{name: (name, {}) for name in ("history", "stale", "agreement", "share")},
    }
    for name, (path, query) in views.items():
        times = [client.ask(path, **query)[1] for _ in range(_REPEATS)]
        yield Figure(f"{name}, {when}", median(times), "ms", "300")


def measure(options: Options) -> Iterator[Figure]:
    out = flag_every_row(options, options.rows(1_000_000))
    command = [sys.executable, "-m", "morphaudit", "review", out, "--no-browser", "--port", "0"]
    start = time.perf_counter()
    with subprocess.Popen(
        [*command, "--reviewer", "A"], stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            client = Client(server.stdout.readline().split()[-1])
            client.ask("stale")
            yield Figure("start", time.perf_counter() - start, "s")
            yield from _views(client, "undecided")
            page = client.ask("pattern", **_LARGEST)[0]
            whole = {"count": page["count"], "stamp": page["overview"]["stamp"]}
            accepting = client.decide("A", verdict="accept", **whole)
            yield Figure(f"accept {page['count']:,} rows", accepting, "ms")
            size = (out / "decisions.jsonl").stat().st_size
            yield Figure("decisions file", size / page["count"], "bytes a row")
            client.decide("B", verdict="accept", **whole)
            times = [client.decide("B", verdict="reject", key=row["key"]) for row in page["rows"]]
            yield Figure("reject one row", median(times), "ms", "300")
            yield from _views(client, "decided by two")
        finally:
            server.terminate()
