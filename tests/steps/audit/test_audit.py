import errno
import json
import subprocess

import pytest

from morphaudit.curation.audit.folder import load_audit
from morphaudit.sources.compression import read_whole
from morphaudit.sources.unimorph.discovery import discover

CONTRACT = {
    *("line", "lemma", "form", "features", "rule", "pattern", "category", "field", "severity"),
    *("message", "evidence", "action", "new_lemma", "new_form", "new_features", "applied"),
}
OUTPUTS = ("corrected.tsv", "changes.diff", "findings.jsonl", "patterns.jsonl", "summary.json")
ROWS = [("walk", "walks", "V;PRS;3;SG"), "", ("walk", " walked", "V;PST"), ("nan", "nans", "N;PL")]


def findings(folder):
    return [json.loads(line) for line in (folder / "findings.jsonl").read_bytes().splitlines()]


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def eng(write_rows):
    return write_rows(ROWS, "eng.tsv")


@pytest.fixture
def out(tmp_path):
    return tmp_path / "my results [1]"


def test_the_outputs_keep_the_contract(cli, eng, out):
    assert cli("audit", eng, "--out", out).status == 0
    (found,) = findings(out / "eng")
    assert found.keys() >= CONTRACT
    assert (found["line"], found["new_form"], found["applied"]) == (3, "walked", True)
    assert load_audit(out / "eng").dataset.content == eng.read_bytes()
    subprocess.run(["git", "apply", out / "eng/changes.diff"], cwd=eng.parent, check=True)
    assert eng.read_bytes() == (out / "eng/corrected.tsv").read_bytes()


def test_the_demo_shows_each_kind_of_error_and_gives_the_same_bytes_twice(cli, tmp_path):
    first, second = tmp_path / "first", tmp_path / "second"
    assert "illustrative" in cli("demo", "--out", first).out
    cli("demo", "--out", second)
    for path in (path for name in OUTPUTS for path in first.glob(f"*/{name}")):
        assert path.read_bytes() == (second / path.relative_to(first)).read_bytes()
    latin, romanian = findings(first / "lat"), findings(first / "ron")
    assert ("femina", "fēmina") in {(f["lemma"], f["new_lemma"]) for f in latin}
    assert ("free-variation", "cīvīs") in {(f["category"], f["new_form"]) for f in latin}
    assert ("lupul", "N;NOM/ACC;SG;DEF") in {(f["form"], f["new_features"]) for f in romanian}
    assert "articulation" not in (first / "ron/corrected.tsv").read_text("utf-8")


def test_an_unreadable_file_stops_no_other(cli, eng, write_rows, out):
    run = cli("audit", write_rows([], "deu.tsv"), eng, "--out", out)
    assert run.status == 2
    assert "deu.tsv" in run.err
    assert "deu.tsv" in (out / "index.html").read_text()
    assert findings(out / "eng")


@pytest.mark.parametrize("name", ["index.html", "eng/corrected.tsv", "eng/state/input.zst"])
def test_someone_elses_file_is_never_replaced(cli, eng, out, name):
    (out / name).parent.mkdir(parents=True)
    (out / name).write_text("mine")
    run = cli("audit", eng, "--out", out)
    assert (run.status, (out / name).read_text()) == (2, "mine")
    assert "not from an audit" in run.err


def test_other_files_outlive_a_second_audit(cli, eng, out):
    cli("audit", eng, "--out", out)
    (out / "eng/notes.txt").write_text("mine")
    assert cli("audit", eng, "--out", out).status == 0
    assert (out / "eng/notes.txt").read_text() == "mine"


def test_an_input_in_the_output_folder_is_never_written_to(cli, write_rows, out):
    cli("audit", write_rows(ROWS, "corrected.tsv"), "--apply", "none", "--out", out)
    before = snapshot(out)
    run = cli("audit", out / "corrected/corrected.tsv", "--out", out)
    assert (run.status, snapshot(out)) == (2, before)


def test_a_file_in_the_way_of_the_results_is_named(cli, write_rows, tmp_path):
    path = write_rows(ROWS, "eng")
    run = cli("audit", path, "--out", tmp_path)
    assert run.status == 2
    assert "--out" in run.err


@pytest.mark.parametrize(
    ("failure", "status"), [(OSError(errno.ENOSPC, "No space left"), 2), (KeyboardInterrupt(), 130)]
)
def test_a_failure_while_writing_leaves_the_earlier_results(
    cli, eng, out, monkeypatch, failure, status
):
    cli("audit", eng, "--apply", "none", "--out", out)
    before = snapshot(out)

    def fail(*_, **__):
        raise failure

    monkeypatch.setattr("pathlib.Path.write_text", fail)
    assert cli("audit", eng, "--out", out).status == status
    assert snapshot(out) == before


def test_data_stays_text_in_the_report_and_the_terminal(cli, write_rows, out):
    rows = [*ROWS, ("a", " <script>alert(1)</script>\x1b[2J", "N;<b>\x1b[2J")]
    run = cli("audit", write_rows(rows), "--out", out)
    assert "\x1b" not in run.out
    for page in out.rglob("*.html"):
        assert "<script" not in page.read_text()


def test_apply_none_gives_back_real_files_byte_for_byte(cli, corpus, out):
    folders = [corpus / "unimorph" / lang for lang in ("ckb", "gup", "kaz", "mag", "sga", "zpv")]
    assert cli("audit", *folders, "--apply", "none", "--out", out).status in (0, 2)
    audited = {
        name: path for name, path in discover(folders).files.items() if (out / name).exists()
    }
    assert len(audited) > 10
    for name, path in audited.items():
        assert (out / name / "corrected.tsv").read_bytes() == read_whole(path)


@pytest.mark.parametrize(
    ("name", "status"), [("eng/notes.tsv", 0), ("eng/eng.tsv", 2), ("mine/notes.tsv", 2)]
)
def test_only_a_repositorys_other_tables_are_passed_over(cli, write_rows, out, name, status):
    table = write_rows([f"walk,walked,{number}" for number in range(20)], name)
    write_rows(ROWS, table.with_name("eng.args"))
    run = cli("audit", table.parent, "--out", out)
    assert run.status == status
    assert "commas" in run.out + run.err
