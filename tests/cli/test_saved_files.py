"""The commands, on files as people save them."""

import gzip
import json
import re
import subprocess

import pytest

from morphaudit.curation.audit.folder import load_audit
from morphaudit.sources.unimorph.discovery import discover
from morphaudit.sources.unimorph.read import read_dataset
from morphaudit.validators.run import check
from tests.sources.unimorph.test_formats import (
    ANY_TEXT,
    EXAMPLE,
    ROWS,
    SAVED,
    WORDS,
    as_bytes,
    form_first,
    from_r,
    joined,
    parsed,
    sparse,
    triples,
    workbook,
    written,
)


@pytest.mark.parametrize(
    "how", ["utf-16 from Excel", "semicolons", "write.table, tabs", "workbook"]
)
def test_every_command_gives_the_clean_files_result(cli, tmp_path, how):
    rows, results = sparse(40) + ROWS, []
    for name, content in (("clean", joined(rows)), ("saved", ANY_TEXT[how][0](rows))):
        folder, data = tmp_path / name, tmp_path / f"{name}.gz"
        data.write_bytes(gzip.compress(as_bytes(content)))
        cli("audit", data, "--reference", data, "--out", folder)
        cli("split", data, "--out", folder)
        cli("convert", data, "--to", "layered", "--out", folder / "layered.tsv")
        outputs = (f"{name}/corrected.tsv", "train.tsv", "dev.tsv", "test.tsv", "layered.tsv")
        scores = re.findall(r"\d+\.\d+", cli("evaluate", data, tmp_path / "clean.gz").out)
        assert "100.0" in "".join(scores)
        results.append([scores, *(triples(read_dataset(folder / path)) for path in outputs)])
    assert results[0] == results[1]
    assert "no change" in cli("diff", tmp_path / "clean.gz", data).out.lower()


@pytest.mark.parametrize("how", ["tabs, all quoted", "tabs, quoted as needed", "commas"])
def test_the_patch_fits_the_file_that_it_names(cli, tmp_path, how):
    data = tmp_path / "eng.tsv"
    data.write_bytes(content := ANY_TEXT[how][0]([*ROWS, ("a", ' "a", b', "N")]).encode())
    cli("audit", data, "--apply", "none", "--out", tmp_path / "as read")
    cli("audit", data, "--out", tmp_path / "out")
    as_read = tmp_path / "as read/eng/corrected.tsv"
    assert (as_read.read_bytes() == content) == (how != "commas")
    patched = as_read if how == "commas" else data
    apply = ["git", "apply", "--whitespace=nowarn", tmp_path / "out/eng/changes.diff"]
    subprocess.run(apply, cwd=patched.parent, check=True)
    assert patched.read_bytes() == (tmp_path / "out/eng/corrected.tsv").read_bytes()
    assert triples(read_dataset(patched))[-1] == ("a", '"a", b', "N")


def test_a_quoted_file_gives_the_clean_files_outputs(cli, tmp_path):
    outputs = []
    for name, content in {
        "clean": joined(ROWS),
        "quoted": SAVED["tabs, all quoted"][0](ROWS),
    }.items():
        (folder := tmp_path / name).mkdir()
        (data := folder / "eng.tsv").write_bytes(content.replace("\r\n", "\n").encode())
        cli("audit", data, "--out", folder / "out")
        cli(
            "release",
            folder / "out",
            "--version",
            "1",
            "--out",
            folder,
            "--max-rows-lost",
            "1",
            "--max-open-errors",
            "9",
        )
        cli("split", data, "--out", folder)
        cli("convert", data, "--to", "canonical", "--out", folder / "canonical.tsv")
        names = ("out/eng/corrected.tsv", "1/data/eng/eng", "train.tsv", "canonical.tsv")
        outputs.append([(folder / each).read_bytes() for each in names])
    assert outputs[0] == outputs[1]


@pytest.mark.parametrize("name", ["out.csv", "out.XLSX", "out.tsv.gz"])
def test_tab_separated_text_is_not_written_under_another_formats_name(cli, tmp_path, name):
    run = cli("convert", EXAMPLE / "eng.tsv", "--to", "canonical", "--out", tmp_path / name)
    assert (run.status, "out.tsv" in run.err, list(tmp_path.iterdir())) == (2, True, [])


def test_a_folders_tables_are_data_and_its_empty_files_are_skipped(cli, tmp_path):
    folder = tmp_path / "hbs"
    folder.mkdir()
    contents = {
        "hbs": joined(WORDS),
        "hbs.gz": gzip.compress(joined(WORDS).encode()),
        "hbs.xlsx": workbook(words=WORDS),
        "nouns.csv": written(WORDS),
        "hbs.4": "",
        "hbs.5.gz": gzip.compress(b"\n"),
        "budget.xlsx": workbook(prices=[("tea", "cup", 3)]),
        "~$hbs.xlsx": "someone",
        "speakers.csv": "Ana,Split,1970\n" * 12,
    }
    for name, content in contents.items():
        (folder / name).write_bytes(as_bytes(content))
    found = discover([folder])
    assert list(found.files) == ["hbs", "hbs-gz", "hbs-xlsx", "nouns"]
    assert len(found.skipped) == 5
    run = cli("check", folder, "--ignore", "empty-tag")
    assert (run.status, "hbs.4" in run.out) == (0, True)
    assert "the file is empty" in cli("check", folder / "hbs.4").err


def test_a_row_that_differs_only_in_its_number_is_a_repeat():
    rows = [*WORDS, WORDS[0]]
    repeats = check(parsed(from_r(rows, " "))).filter(rule="duplicate-row")
    assert repeats.select("severity", "safe").rows() == [("error", True)]


def test_a_workbook_is_released_as_text_under_a_name_that_says_so(cli, tmp_path):
    (tmp_path / "hun.xlsx").write_bytes(workbook(words=sparse(40)))
    cli("audit", tmp_path / "hun.xlsx", "--out", tmp_path / "out")
    assert load_audit(tmp_path / "out/hun").dataset.saved_as == "a workbook"
    cli("release", tmp_path / "out", "--version", "1", "--out", tmp_path / "releases")
    assert (tmp_path / "releases/1/data/hun/hun").read_text() == joined(sparse(40))


def test_an_audit_with_no_record_of_its_reading_opens_as_it_was_first_read(
    cli, tmp_path, monkeypatch
):
    (tmp_path / "hun").write_text(form_first(rows := sparse(60)))
    cli("audit", tmp_path / "hun", "--out", tmp_path / "out")
    assert triples(load_audit(tmp_path / "out/hun").dataset) == rows
    path = tmp_path / "out/hun/summary.json"
    summary = json.loads(path.read_bytes())
    del summary["input"]["reading"]
    monkeypatch.setattr("morphaudit.curation.audit.folder.read_summary", lambda _: summary)
    assert triples(load_audit(path.parent).dataset)[0][0] == rows[0][1]
