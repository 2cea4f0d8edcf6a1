"""Small audits whose findings are given, so that these tests don't depend on any rule."""

import json
import shutil
import threading

import polars as pl
import pytest
import requests

from morphaudit.curation.audit.folder import load_audit
from morphaudit.curation.decisions.changed_rows import CurrentRows
from morphaudit.curation.decisions.record import DecisionsFile, decision
from morphaudit.review.reviewed_folder import ReviewedFolder
from morphaudit.review.web.server import listen, web_server
from morphaudit.schema.enums import Scope
from morphaudit.schema.frames import FIELDS, FINDINGS, conform

NOUNS = ("casă", "masă", "țară", "școală")
SWAPPED = {
    "rule": "cell-label",
    "pattern": "swapped",
    "title": "Singular definite forms are labelled plural.",
    "support": "Wiktionary has 4 of 4 in the singular.",
    "against": "One lemma has no page.",
    "category": "extraction",
    "field": "features",
    "action": "replace",
    "new_features": "N;SG;DEF",
}


def paradigm(lemma):
    stem = lemma[:-1]
    return [
        (lemma, lemma, "N;SG;INDF"),
        (lemma, f"{stem}e", "N;PL;INDF"),
        (lemma, f"{stem}a", "N;PL;DEF"),
        (lemma, f"{stem}ele", "N;PL;DEF"),
    ]


class Project:
    """Audits rows with `claims`: pairs of a row and what a rule claims of it."""

    def __init__(self, cli, write_rows, monkeypatch, out):
        self.cli, self.write_rows, self.out = cli, write_rows, out
        self.decisions = out / "decisions.jsonl"
        self.rows, self.claims = [], []
        self.is_bare = False  # whether decisions lack the optional neighbours and sample
        for lemma in NOUNS:
            self.add_noun(lemma)
        monkeypatch.setattr("morphaudit.steps.audit.run.assess", self._assess)

    def add_noun(self, lemma, **changes):
        self.rows += paradigm(lemma)
        self.claims.append((paradigm(lemma)[2], SWAPPED | changes))

    def claim(self, row, pattern, **values):
        if row and row not in self.rows:
            self.rows.append(row)
        claimed = {"rule": pattern, "pattern": pattern, "title": f"A case of {pattern}."}
        self.claims.append((row, claimed | {"category": "unattributed", "field": "form"} | values))

    def _assess(self, dataset, *_):
        return self._validate(dataset), None

    def _validate(self, dataset, *_):
        lines = {row[1:]: row[0] for row in dataset.rows.select("line", *FIELDS).iter_rows()}
        usual = {"severity": "error", "confidence": 0.9, "safe": False, "applied": False}
        found = [
            {"line": lines.get(row), "message": claimed["title"], "cause": "", "status": "open"}
            | dict(zip(FIELDS, row or (), strict=False))
            | usual
            | claimed
            for row, claimed in self.claims
            if row is None or row in lines
        ]
        frame = pl.DataFrame([dict.fromkeys(FINDINGS) | finding for finding in found], FINDINGS)
        return conform(frame, FINDINGS).sort("line", maintain_order=True)

    def audit(self, *options, name="ron"):
        self.input = self.write_rows(self.rows, f"{name}.tsv")
        run = self.cli("audit", self.input, "--out", self.out, *options)
        assert run.status == 0, run.err
        self.folder = self.out / name
        return self

    def command(self, *options):
        return self.cli("review", self.out, "--reviewer", "Ana", *options)

    def decide(self, verdict, pattern="swapped", lemma=None, by="Ana", **values):
        audit = load_audit(self.folder)
        chosen = audit.found.filter(pattern=pattern, **({"lemma": lemma} if lemma else {}))
        scope = Scope.ROWS if lemma else Scope.PATTERN
        rows = CurrentRows(audit.dataset)
        if self.is_bare:
            record = decision(audit.dataset, chosen, scope, verdict, **values)
        else:
            record = decision(audit.dataset, rows.with_neighbours(chosen), scope, verdict, **values)
            record |= {"sample": rows.sample}
        return DecisionsFile(self.decisions).write(by, [record]).decisions["id"][0]

    @property
    def corrected(self):
        text = (self.folder / "corrected.tsv").read_text("utf-8")
        return [tuple(line.split("\t")) for line in text.splitlines()]

    @property
    def relabelled(self):
        return sorted(lemma for lemma, _, features in self.corrected if features == "N;SG;DEF")

    @property
    def findings(self):
        return pl.read_ndjson(self.folder / "findings.jsonl", schema=FINDINGS)

    @property
    def review(self):
        return json.loads((self.folder / "summary.json").read_bytes())["review"]


@pytest.fixture
def project(cli, write_rows, monkeypatch, tmp_path):
    return Project(cli, write_rows, monkeypatch, tmp_path / "out")


class App:
    """The app, served from this process."""

    def __init__(self, out):
        self.listener = listen(0)
        self.url = f"http://127.0.0.1:{self.listener.getsockname()[1]}"
        self.server = web_server(ReviewedFolder(out, out / "decisions.jsonl", "Ana"))
        self.thread = threading.Thread(target=self.server.run, args=[[self.listener]])
        self.thread.start()
        self.session = requests.Session()
        self.session.trust_env = False

    def get(self, view, **query):
        response = self.session.get(f"{self.url}/api/{view}", params=query)
        assert response.ok, response.text
        return response.json()

    def post(self, action, **body):
        return self.session.post(f"{self.url}/api/{action}", json={"reviewer": "Ana", **body})

    def stop(self):
        self.session.close()
        self.server.should_exit = True
        self.thread.join()
        self.listener.close()


@pytest.fixture
def serve(tmp_path):
    """Starts the app on the test's audit."""
    apps = []
    yield lambda: apps.append(App(tmp_path / "out")) or apps[-1]
    for app in apps:
        app.stop()


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)
