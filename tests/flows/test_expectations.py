import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.project import nouns

pytestmark = [pytest.mark.xdist_group("prefect"), pytest.mark.usefixtures("prefect")]

SUITE, DOCS = Path("out/ron/expectations.json"), Path("out/history/data-docs")
VOCATIVE = "lup\tlupe\tN;VOC\n"


def validated():
    run = json.loads(max(Path("out/history/runs").iterdir()).read_bytes())
    return {name: each["passed"] for name, each in run.get("suites", {}).items()}


def test_a_failing_suite_is_news_once_and_the_data_docs_grow(project, cli, upstream, monkeypatch):
    def run():
        done = cli("flow", "run", "audit.toml")
        assert done.status == 0, done.err
        return done.out

    monkeypatch.setattr("morphaudit.curation.expectations.run_records.KEPT_VALIDATIONS", 3)
    upstream.store.files["/hook"] = b"ok"
    project.write("audit.toml", f'datasets = "data"\nwebhook = "{upstream.store.url}/hook"\n')
    project.write("data/ita.tsv")
    project.write("data/ron.tsv")
    assert "Proposed expectations" in run() and validated() == {"ita": True, "ron": True}
    project.write("data/ron.tsv", nouns() + VOCATIVE)
    assert "found VOC in 1 row" in run() and validated() == {"ron": False}
    assert "VOC" not in run() and validated() == {}
    assert "still" in Path("out/history.html").read_text()
    project.write("data/ron.tsv", nouns() + "pom\tpome\tN;VOC\n" + VOCATIVE)
    assert "VOC" not in run() and validated() == {"ron": False}
    SUITE.write_text(SUITE.read_text().replace("|SG", "|SG|VOC"))
    assert "Expectations met again" in run() and validated() == {"ron": True}

    heard = [json.loads(seen.body) for seen in upstream.store.asked("/hook", "POST")]
    assert [(each["run"], list(each["suites"])) for each in heard] == [
        (1, []),
        (2, ["ron"]),
        (5, ["ron"]),
    ]
    pages = ["1-ita.html", "2-ron.html", "4-ron.html", "5-ron.html"]
    assert sorted(path.name for path in DOCS.iterdir()) == [*pages, "index.html"]
    assert all(page in (DOCS / "index.html").read_text() for page in pages)
    for name in ("index.html", "history.html"):
        assert 'href="history/data-docs/index.html"' in Path("out", name).read_text()
    (DOCS / "1-ita.html").unlink()
    assert "Expectations" not in run() and validated() == {"ita": True}
    SUITE.write_text("{")
    assert "not valid JSON" in run()
    SUITE.unlink()
    assert "Proposed expectations" in run() and validated() == {"ron": True}


def test_a_failed_gate_is_tried_again_only_after_a_change(project, cli):
    project.audit(project.write("ron.tsv"))
    project.write("ron.tsv", nouns() + VOCATIVE)
    project.write("audit.toml", 'datasets = "ron.tsv"\n[release]\nout = "releases"\n')
    assert cli("flow", "run", "audit.toml").status == 1
    command = [sys.executable, "-X", "importtime", "-m", "morphaudit", "flow", "run", "audit.toml"]
    unchanged = subprocess.run(command, capture_output=True, text=True)
    assert unchanged.returncode == 1 and "found VOC" in unchanged.stderr
    assert " great_expectations\n" not in unchanged.stderr
    SUITE.write_text(SUITE.read_text().replace("|SG", "|SG|VOC"))
    assert cli("flow", "run", "audit.toml").status == 0
    assert len(list(Path("releases").iterdir())) == 1
