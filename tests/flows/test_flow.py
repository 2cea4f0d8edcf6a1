"""The flow, against one real Prefect server."""

import gzip
import json
import shutil
import signal
import time

import pytest

from morphaudit.system.files import cache_folder
from tests.support.loopback import Reply

pytestmark = [pytest.mark.xdist_group("prefect"), pytest.mark.usefixtures("prefect")]

WORDS = ("lup", "pom", "fag", "nuc", "plop", "corb", "domn", "circ")


def rows(*faulty, extra=""):
    """Regular nouns. The plural of each faulty one has a stray space."""
    lines = (f"{w}\t{w}\tN;SG\n{w}\t{w}i{' ' * (w in faulty)}\tN;PL\n" for w in WORDS)
    return extra + "".join(lines)


def news(run):
    return [
        (
            name,
            change["kind"],
            *([row["form"] for row in change[side]["examples"]] for side in ("gained", "lost")),
        )
        for name, entry in run["datasets"].items()
        for change in entry.get("changes", ())
    ]


def audited(run):
    return [name for name, entry in run["datasets"].items() if entry["audited"]]


@pytest.fixture
def hook(upstream):
    upstream.store.files["/hook/secret-path"] = b"ok"
    return f"{upstream.store.url}/hook/secret-path"


def heard(upstream):
    return [json.loads(seen.body) for seen in upstream.store.asked("/hook", "POST")]


def test_a_second_run_reports_exactly_what_changed(upstream, cli, settings, runs, hook, tmp_path):
    upstream.commit("ron", {"ron": rows("lup", "pom")})
    upstream.commit("ita", {"ita": rows("fag")})
    config = settings(datasets="all", sample=0, webhook=hook)
    assert cli("flow", "run", config).status == 0
    untouched = (tmp_path / "out/ita/findings.jsonl").stat().st_mtime_ns

    commit = upstream.commit("ron", {"ron": rows("pom", "nuc", extra="\n")})
    second = cli("flow", "run", config)
    assert second.status == 0, second.err
    assert news(runs()[1]) == [("ron", "changed", ["nuci "], ["lupi "])]
    assert audited(runs()[1]) == ["ron"]
    assert runs()[1]["datasets"]["ron"]["inputs"]["commit"] == commit
    assert (tmp_path / "out/ita/findings.jsonl").stat().st_mtime_ns == untouched
    for text in (
        second.out,
        *((tmp_path / "out" / n).read_text() for n in ("history.md", "history.html")),
    ):
        assert "nuci" in text and "lupi" in text and "pomi" not in text
    assert "history.html" in (tmp_path / "out/index.html").read_text()

    assert "No pattern has changed" in cli("flow", "run", config).out
    assert audited(runs()[2]) == []
    assert [message["run"] for message in heard(upstream)] == [1, 2]
    assert "nuci" in heard(upstream)[1]["text"]


def test_what_makes_a_data_set_due_again(cli, settings, runs, tmp_path, monkeypatch):
    from morphaudit.steps.scheduled import freshness

    for name in ("ron", "ita", "other"):
        (tmp_path / name).write_text(rows("lup"))
    config = settings(datasets=["ron", "ita"])
    config.write_text(config.read_text() + '[languages.ita]\nreference = "other"\n')

    def due():
        assert cli("flow", "run", config).status == 0
        return audited(runs()[-1])

    assert due() == ["ita", "ron"]
    (tmp_path / "ron").touch()
    (tmp_path / "other").write_text(rows())
    assert due() == ["ita"]
    (tmp_path / "out/ron/corrected.tsv").unlink()
    assert due() == ["ron"]
    cli("audit", tmp_path / "ron", "--apply", "none", "--out", tmp_path / "out")
    assert due() == ["ron"]
    assert (tmp_path / "out/ron/corrected.tsv").read_text() == rows()
    monkeypatch.setattr(freshness, "program_checksum", lambda: "a rule was edited")
    assert due() == ["ita", "ron"]


def test_one_failure_stops_no_other_and_shows_in_prefect(
    upstream, cli, settings, runs, prefect, tmp_path
):
    from prefect.client.schemas.sorting import FlowRunSort

    upstream.commit("ron", {"ron": rows("lup")})
    (tmp_path / "commas.tsv").write_text("lup,lupi\n")
    run = cli("flow", "run", settings(datasets=["lat", "commas.tsv", "ron"], sample=0))
    assert run.status == 2
    assert (audited(runs()[0]), sorted(runs()[0]["failures"])) == (["ron"], ["commas", "lat"])
    assert len(upstream.hub.asked("/lat")) == 1  # bad input is not retried
    (flow_run,) = prefect.read_flow_runs(sort=FlowRunSort.START_TIME_DESC, limit=1)
    assert flow_run.state.is_failed() and "no repository unimorph/lat" in flow_run.state.message
    artifacts = {a.key: a.data for a in prefect.read_artifacts() if a.flow_run_id == flow_run.id}
    assert "1 of 16 rows flagged" in artifacts["morphaudit-ron"]
    assert {"morphaudit-languages", "morphaudit-news"} < artifacts.keys()


def test_what_is_excluded_is_neither_pulled_nor_audited(upstream, cli, settings, runs):
    upstream.commit("ron", {"ron": rows(), "tags.csv": "a,b\n"})
    upstream.commit("fin", {"fin": rows()})
    config = settings(datasets="all", exclude=["fin", "*.csv"], sample=0)
    assert cli("flow", "run", config).status == 0
    assert audited(runs()[0]) == ["ron"] and not upstream.hub.asked("/fin")


def test_an_outage_is_retried_by_the_task(upstream, cli, settings, runs):
    upstream.commit("ron", {"ron": rows()})
    upstream.hub.faults["/refs"] = [Reply(503)] * 6
    assert cli("flow", "run", settings(datasets="ron", sample=0)).status == 0
    assert audited(runs()[0]) == ["ron"]


def test_new_errors_fail_until_fixed_or_accepted(cli, settings, tmp_path):
    config = settings(datasets="ron.tsv", fail_on_new=True)

    def status(content, *options):
        (tmp_path / "ron.tsv").write_text(content)
        return cli("flow", "run", config, *options).status

    assert status(rows("lup")) == 0
    assert status(rows("lup", "pom")) == status(rows("lup", "pom")) == 1
    assert status(rows("lup", "pom"), "--accept") == status(rows("lup", "pom")) == 0


def test_news_that_the_webhook_missed_is_sent_later(upstream, cli, settings, hook, tmp_path):
    (tmp_path / "ron.tsv").write_text(rows())
    config = settings(datasets="ron.tsv", webhook=hook)
    upstream.store.faults["secret-path"] = [Reply(400)]
    refused = cli("flow", "run", config)
    assert refused.status == 2 and "webhook" in refused.err
    assert "secret-path" not in refused.out + refused.err
    assert cli("flow", "run", config).status == cli("flow", "run", config).status == 0
    assert [message["run"] for message in heard(upstream)] == [1, 1]


def test_a_dump_is_pulled_and_outlasts_an_outage(upstream, cli, settings, runs, tmp_path):
    forms = [{"form": "lupi", "tags": ["plural"]}]
    word = {"word": "lup", "pos": "noun", "lang": "Romanian", "lang_code": "ro", "forms": forms}
    upstream.store.files["/kaikki/raw.jsonl.gz"] = gzip.compress(json.dumps(word).encode())
    upstream.commit("ron", {"ron": rows()})
    config = settings(datasets="ron", dumps="kaikki")
    assert cli("flow", "run", config).status == 0
    assert "raw.jsonl.gz covers" in cli("audit", "ron", "--out", tmp_path / "direct").out
    assert not upstream.store.asked("api.php", "POST")
    upstream.store.files.clear()
    assert cli("flow", "run", config).status == 2
    assert (list(runs()[1]["failures"]), audited(runs()[1])) == (["kaikki dump"], [])


def test_the_webhook_hears_of_a_run_that_could_not_start(upstream, cli, settings, hook):
    upstream.hub.faults["/repos"] = [Reply(404)]
    assert cli("flow", "run", settings(datasets="all", webhook=hook)).status == 2
    assert "answered 404" in heard(upstream)[0]["text"]


def test_releases_what_changed_if_the_gate_passes(upstream, cli, settings, hook, tmp_path):
    upstream.commit("ron", {"ron": rows("lup"), "README.md": "License: CC BY-SA 3.0"})
    config = settings(datasets="ron", sample=0, webhook=hook)
    config.write_text(config.read_text() + '[release]\nout = "releases"\n')
    assert cli("flow", "run", config).status == cli("flow", "run", config).status == 0
    (release,) = tmp_path.glob("releases/*")
    assert rows().encode() in [p.read_bytes() for p in release.rglob("ron*") if p.is_file()]
    assert "CC-BY-SA-3.0" in (release / "datapackage.json").read_text()
    assert release.name in heard(upstream)[-1]["text"]

    upstream.commit("ron", {"ron": "lup\tlupi\tN;PL\n"})
    shrunken = cli("flow", "run", config)
    assert shrunken.status == 1 and "gate failed" in shrunken.err
    assert list(tmp_path.glob("releases/*")) == [release]
    assert "gate failed" in heard(upstream)[-1]["text"]


def test_leaves_other_peoples_files_alone(cli, settings, tmp_path):
    (tmp_path / "ron.tsv").write_text(rows())
    (tmp_path / "history.md").write_text("Our project began in 2016.")
    run = cli("flow", "run", settings(datasets="ron.tsv", out="."))
    assert run.status == 2 and "history.md" in run.err
    assert (tmp_path / "history.md").read_text() == "Our project began in 2016."


# Runs the command line, and dies without warning just before a file of the given name lands.
KILLED = """
import os, signal, sys
from fnmatch import fnmatch
from morphaudit.cli.main import main

def watch(event, args):
    if event in ("os.rename", "os.link") and fnmatch(args[1], sys.argv[1]):
        os.kill(os.getpid(), signal.SIGKILL)

sys.addaudithook(watch)
main(sys.argv[2:])
"""


@pytest.mark.parametrize(
    "step",
    [
        "*/ron.tar.gz",
        "*/refs.json",
        "*/folder/patterns.jsonl",
        "*/history/faults/2-*",
        "*/history/runs/*2.json",
        "*/out/history.md",
        "*/history/delivered.json",
    ],
)
def test_the_next_run_finishes_a_killed_one(
    upstream, cli, settings, runs, hook, start, tmp_path, step
):
    upstream.commit("ron", {"ron": rows("lup", "pom")})
    config = settings(datasets="ron", sample=0, webhook=hook)
    assert cli("flow", "run", config).status == 0
    upstream.commit("ron", {"ron": rows("pom", "nuc")})
    assert start("-c", KILLED, step, "flow", "run", config).wait() == -signal.SIGKILL

    finished = cli("flow", "run", config)
    assert finished.status == 0, finished.err
    assert [c for run in runs() for c in news(run)] == [("ron", "changed", ["nuci "], ["lupi "])]
    assert "nuci" in heard(upstream)[-1]["text"]
    assert "nuci" in (tmp_path / "out/history.html").read_text()
    assert not list(tmp_path.glob("out/**/.partial-*"))
    assert not list(cache_folder().glob("unimorph/*/*.partial"))
    shutil.rmtree(cache_folder())
    cli("audit", "ron", "--sample", 0, "--out", tmp_path / "direct")
    for name in ("findings.jsonl", "patterns.jsonl", "corrected.tsv", "summary.json"):
        assert len({(tmp_path / out / "ron" / name).read_bytes() for out in ("out", "direct")}) == 1


def test_a_cron_schedule_fires(settings, runs, start, until, prefect, tmp_path, monkeypatch):
    monkeypatch.setenv("PREFECT_RUNNER_POLL_FREQUENCY", "1")
    (tmp_path / "ron.tsv").write_text(rows("lup"))
    every_ten_seconds = "* * * * * */10"
    config = settings(datasets="ron.tsv", cron=every_ten_seconds, timezone="Europe/Bucharest")
    server = start("-m", "morphaudit", "flow", "serve", config)

    def scheduled_runs_done():
        assert server.poll() is None
        time.sleep(1)
        return any(r.auto_scheduled and r.state.is_completed() for r in prefect.read_flow_runs())

    until(scheduled_runs_done)
    server.terminate()
    assert server.wait(300) == 0
    assert audited(runs()[0]) == ["ron"]
    (deployment,) = prefect.read_deployments()
    assert deployment.paused and deployment.schedules[0].schedule.cron == every_ten_seconds
