"""The flow with the servers and workers that it starts or joins."""

import json
import time
from contextlib import suppress

import psutil
import pytest

pytestmark = pytest.mark.xdist_group("prefect")

CASES = {"NOM": ("a", "ae"), "ACC": ("am", "ās"), "ABL": ("ā", "īs")}
NAMES = {"NOM": "Nominative", "ACC": "Accusative", "ABL": "Ablative"}
STEMS = [first + second for first in ("r", "p", "m", "t") for second in ("ōs", "ēn", "īr", "ūl")]
DATASETS = ["lat-a", "lat-b", "lat-c"]


def page(stem):
    table = "".join(
        f"<tr><th>{NAMES[case]}</th>"
        + "".join(f'<td><span lang="la">{stem}{ending}</span></td>' for ending in endings)
        for case, endings in CASES.items()
    )
    html = (
        f'<h2>Latin</h2><h3>Noun</h3><strong class="headword" lang="la">{stem}a</strong>'
        '<h4>Declension</h4><table class="inflection-table">'
        f"<tr><th>Case<th>Singular<th>Plural{table}</table>"
    )
    return json.dumps({"name": title(stem), "article_body": {"html": html}}) + "\n"


def title(stem):
    return f"{stem}a".translate(str.maketrans("ōēīū", "oeiu"))


@pytest.fixture
def same_as_direct(tmp_path, cli, monkeypatch):
    """Writes data sets whose lemmas lost their macrons, and a dump in two shards."""
    for folder in ("data", "dump"):
        (tmp_path / folder).mkdir()
    for number in (0, 1):
        (tmp_path / f"dump/{number}.ndjson").write_text("".join(map(page, STEMS[number::2])))
    for skipped, name in enumerate(DATASETS):
        (tmp_path / "data" / name).write_text(
            "".join(
                f"{title(stem)}\t{stem}{ending}\tN;{case};{number}\n"
                for stem in STEMS[skipped:]
                for case, endings in CASES.items()
                for number, ending in zip(("SG", "PL"), endings, strict=True)
            )
        )

    def compare():
        monkeypatch.setenv("MORPHAUDIT_CACHE", str(tmp_path / "another-cache"))
        direct = tmp_path / "direct"
        cli("audit", tmp_path / "data", "--wiktionary", tmp_path / "dump", "--out", direct)
        for name in DATASETS:
            assert "rōsa" in (direct / "lat-a/findings.jsonl").read_text()
            for file in ("findings.jsonl", "corrected.tsv", "summary.json"):
                assert (tmp_path / "out" / name / file).read_text() == (
                    direct / name / file
                ).read_text()

    return compare


def alive(processes):
    def is_alive(process):
        with suppress(psutil.NoSuchProcess):
            return process.status() != psutil.STATUS_ZOMBIE

    return [process for process in processes if is_alive(process)]


def test_a_local_cluster_needs_no_server_keeps_to_loopback_and_leaves_nothing(
    settings, start, until, same_as_direct
):
    run = start(
        "-m", "morphaudit", "flow", "run", settings(datasets="data", wiktionary="dump", workers=2)
    )
    family, addresses = set(), set()

    def ended():
        with suppress(psutil.Error):
            family.update(run.children(recursive=True))
            for process in (run, *alive(family)):
                addresses.update(connection.laddr.ip for connection in process.net_connections())
        time.sleep(0.5)
        return run.poll() is not None

    until(ended)
    assert run.returncode == 0
    assert len(family) >= 3 and addresses == {"127.0.0.1"}
    until(lambda: not alive(family))
    same_as_direct()


def test_a_killed_run_takes_its_server_along(settings, start, until, tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    (tmp_path / "ron").write_text("lup\tlupi\tN;PL\n")
    run = start("-m", "morphaudit", "flow", "run", settings(datasets="ron"))
    until(lambda: list(tmp_path.glob("morphaudit-prefect-*")))
    servers = run.children()
    run.kill()
    until(lambda: not alive(servers))
    assert servers and not list(tmp_path.glob("morphaudit-prefect-*"))


# A worker that dies without warning halfway through landing an audit's files, if given a reason.
WORKER = """
import asyncio, os, signal, sys
from distributed import Worker

def watch(event, args):
    if event == "open" and str(args[0]).endswith("patterns.jsonl"):
        try:
            os.unlink("kill-one-worker")
        except FileNotFoundError:
            return
        os.kill(os.getpid(), signal.SIGKILL)

async def work():
    async with Worker(scheduler_file="scheduler.json", nthreads=1, host="127.0.0.1",
                      dashboard_address="127.0.0.1:0") as worker:
        await worker.finished()

sys.addaudithook(watch)
asyncio.run(work())
"""


@pytest.mark.usefixtures("prefect")
def test_a_scheduler_finishes_the_run_when_a_worker_is_killed(
    cli, settings, start, until, runs, same_as_direct, tmp_path
):
    loopback = ("--host", "127.0.0.1", "--port", 0, "--dashboard-address", "127.0.0.1:0")
    start(
        "-m", "dask", "scheduler", *loopback, "--no-dashboard", "--scheduler-file", "scheduler.json"
    )
    workers = [start("-c", WORKER) for _ in range(2)]
    until(lambda: (tmp_path / "processes.log").read_text().count("Register worker") == 2)
    address = json.loads((tmp_path / "scheduler.json").read_text())["address"]
    (tmp_path / "kill-one-worker").touch()

    run = cli("flow", "run", settings(datasets="data", wiktionary="dump", scheduler=address))
    assert run.status == 0, run.out + run.err
    assert len(alive(workers)) == 1
    assert list(runs()[0]["datasets"]) == DATASETS
    assert not list(tmp_path.glob("out/**/.partial-*"))
    same_as_direct()
