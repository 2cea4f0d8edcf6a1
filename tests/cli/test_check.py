import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from morphaudit.validators.registry import rules

WALK = ("walk", "walked", "V;PST")


@pytest.fixture(autouse=True)
def outside_github(monkeypatch):
    monkeypatch.delenv("GITHUB_STEP_SUMMARY", raising=False)


@pytest.fixture
def summary(outside_github, monkeypatch, tmp_path_factory):
    path = tmp_path_factory.mktemp("runner") / "summary"
    path.write_text("Earlier text\n")
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(path))
    return path


def test_a_clean_file(cli, write_rows):
    assert cli("check", write_rows([WALK])) == (0, "Checked 1 row in 1 file: no faults.\n", "")


def test_faults_are_located_and_grouped(cli, write_rows):
    path = write_rows(["", *((f"w{n}", f"w{n}s ", "N;PL") for n in range(1000))])
    status, out, _ = cli("check", path)
    lines = out.splitlines()
    assert (status, len(lines)) == (1, 7)
    assert lines[0].startswith(f"{path}:2: stray-space The form “w0s ”")
    assert "995 more" in lines[5]
    assert len(cli("check", path, "--limit", 0).out.splitlines()) == 1001
    assert cli("check", path, "--ignore", "stray-space").status == 0


def test_many_kinds_of_one_fault_do_not_flood(cli, write_rows):
    out = cli("check", write_rows([("a", "b", f"N;QQ{n}") for n in range(500)])).out
    assert len(out.splitlines()) == 10
    assert "492 of other kinds" in out


def test_warnings_fail_only_when_strict(cli, write_rows):
    path = write_rows([("walk", "*walked", "V;PST")])
    assert (cli("check", path).status, cli("check", path, "--strict").status) == (0, 1)


def test_json_has_every_finding_and_every_file(cli, write_rows, tmp_path):
    write_rows([WALK] * 8, "eng")
    write_rows([("a", "-", "N")], "fra")
    write_rows(["just some notes"], "deu")
    write_rows(["notes"], "README.md")
    status, out, err = cli("check", tmp_path, "--format", "json")
    report = json.loads(out)
    assert (status, report["files"], report["counts"]["error"]) == (2, 2, 8)
    assert [finding["line"] for finding in report["findings"]] == [2, 3, 4, 5, 6, 7, 8, 1]
    assert report["findings"][-1]["file"] == str(tmp_path / "fra")
    assert list(report["skipped"]) == [str(tmp_path / "README.md")]
    assert "not UniMorph" in err
    assert "not UniMorph" in report["unreadable"][str(tmp_path / "deu")]


def test_data_stays_text_in_annotations_and_terminals(cli, write_rows):
    path = write_rows([("a", "5%0A\r::x\x1b[2J ", "N")], "a,b: c.tsv")
    annotations = cli("check", path, "--format", "github").out.split("\n")[:-2]
    assert all(re.match(r"::\w+ file=\S+/a%2Cb%3A c.tsv,line=1,title=", a) for a in annotations)
    assert "5%250A<U+000D>::x<U+001B>" in "".join(annotations)
    assert not re.search("[\r\x1b]", cli("check", path).out)


def test_what_github_would_not_annotate_is_in_the_step_summary(cli, write_rows, summary):
    rows = [(f"w{n}", f"w{n}s ", "N;PL") for n in range(12)] + [("x", "*xs", "N;PL")]
    paths = [write_rows(rows, f"{n}.tsv") for n in range(3)] + [write_rows(["\0"], "bad.tsv")]
    status, out, _ = cli("check", *paths, "--format", "github")
    annotated = re.findall(r"::(\w+) file=\S+/(\w+).tsv,line=(\d+)", out)
    levels = [level for level, _, _ in annotated]
    assert (status, levels.count("error"), levels.count("warning")) == (2, 10, 3)
    assert {file for level, file, _ in annotated if level == "error"} == {"0", "1", "2", "bad"}
    text = summary.read_text("utf-8")
    listed = re.findall(r"/(\w+).tsv` \| (\d+) ", text)
    every = [(str(file), str(line)) for file in range(3) for line in range(1, 14)]
    assert sorted([*listed, *(each[1:] for each in annotated)]) == sorted([*every, ("bad", "1")])
    assert text.startswith("Earlier text\n") and "annotations: 27 errors." in text
    assert "27 more findings" in out


def test_the_step_summary_keeps_data_as_text_and_within_its_limit(cli, write_rows, summary):
    form = "<b>[x](http://x.test)|@ana:o:ж "
    path = write_rows([(f"w{n}", form, "N;PL") for n in range(20_000)])
    out = cli("check", path, "--format", "github", "--limit", 0).out
    text = summary.read_text("utf-8")
    assert 900_000 < summary.stat().st_size < 1024 * 1024
    assert not any(markup in text for markup in ("<b>", "[x](", "http://", ")|", "@ana", ":o:"))
    total, omitted = (
        int(re.search(pattern, where)[1].replace(",", ""))
        for pattern, where in ((r"tells of (\S+)", out), (r"no room for (\S+)", text))
    )
    assert text.count("data.tsv") + omitted == total


def test_check_starts_lightly_in_any_locale(write_rows):
    path = write_rows([("вода", "воды ", "N;PL")], "мои слова.tsv")
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "morphaudit", "check", path],
        env=os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"},
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 1
    assert "Fix: “воды”" in done.stdout
    assert not re.search(r"\| +(pandera|pandas|prefect|jinja2)\b", done.stderr)


@pytest.mark.parametrize(
    ("name", "is_checked"),
    [
        *((name, True) for name in ("ron", "a/ron.args", "fin.1", "pol.xz", "lud-north", "my.tsv")),
        *((name, False) for name in ("README.md", "LICENSE", "ron.derivations", "run.sh")),
    ],
)
def test_the_hook_takes_only_data_files(name, is_checked):
    hook = (Path(__file__).parents[2] / ".pre-commit-hooks.yaml").read_text(encoding="utf-8")
    wanted, unwanted = re.findall(r"(?:files|exclude): '(.*)'", hook)
    assert bool(re.search(wanted, name) and not re.search(unwanted, name)) == is_checked


def test_rules_are_listed_and_explained(cli):
    listing, page = cli("rules").out, cli("rules", "--markdown").out
    assert all(f"  {rule.name} " in listing and f"### {rule.name}\n" in page for rule in rules())
    assert "PL:PFV" in cli("rules", "tag-separator-0123abcd").out
    status, _, err = cli("rules", "tag-seperator")
    assert status == 2
    assert "did you mean tag-separator?" in err
