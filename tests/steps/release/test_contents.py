"""The files of a release."""

import json
import os
import re
import shutil
import subprocess
import sys

import polars as pl
import pytest
import yaml

from morphaudit.curation.audit.folder import load_audit
from morphaudit.curation.decisions.record import DecisionsFile, decision
from morphaudit.schema.frames import FIELDS
from morphaudit.sources.unimorph.read import read_dataset
from morphaudit.steps.release.run import same_inputs
from tests.steps.release.small_audits import README, ROWS, is_valid, rebuilt
from tests.support.project import contents


def test_the_log_rebuilds_the_input_and_says_who_decided(released):
    assert rebuilt(released.folder, "fin") == released.input.read_text("utf-8")
    log = released.records("log/fin.jsonl")
    assert [(each["change"], each["new_form"], each["decided_by"]) for each in log] == [
        ("replace", "kaloa", "morphaudit"),
        ("replace", "kalod", "Reviewer A"),
        ("add", "kaloi", "Reviewer A"),
        ("add", "kaloj", "morphaudit"),
        ("merge", "karu", "Reviewer A"),
        ("drop", None, "morphaudit"),
    ]
    assert (log[1]["evidence"], log[1]["basis"]) == ("A table has it.", "review")
    assert [fix["pattern"] for fix in log[1]["other_fixes"]] == ["lemma"]
    assert {each["format_version"] for each in log} == {1}

    lines = released.text("data/fin/fin").split("\n")
    assert "\t".join(ROWS[7]) in lines
    (doubt,) = (each for each in released.records("findings/fin.jsonl") if each["field"] == "form")
    assert lines[doubt["released_line"] - 1] == "\t".join(ROWS[20])
    rows = read_dataset(released.folder / "data/fin/fin").rows.select(FIELDS)
    assert pl.read_parquet(released.folder / "parquet/fin.parquet").equals(rows)


def test_a_release_describes_itself_and_nothing_of_its_machine(released, tmp_path):
    assert is_valid(released.folder)
    card = yaml.safe_load(released.text("README.md").split("---\n")[1])
    assert (card["license"], card["language"]) == ("cc-by-sa-3.0", ["fin"])
    assert card["configs"] == [{"config_name": "fin", "data_files": "parquet/fin.parquet"}]
    citation = yaml.safe_load(released.text("CITATION.cff"))
    assert (citation["version"], citation["license"]) == ("1.0", "CC-BY-SA-3.0")
    assert json.loads(released.text(".zenodo.json"))["license"] == "cc-by-sa-3.0"
    assert released.text("upstream/fin/README.md").splitlines() == README
    assert "Successful Expectations" in released.text("gate/validation.html")
    for name, content in contents(released.folder).items():
        assert str(tmp_path).encode() not in content
        assert not name.endswith(".html") or not re.search(rb"https?:|<script|src=", content)


def test_the_same_inputs_give_the_same_bytes(released, tmp_path):
    moved = shutil.copytree(released.audits, tmp_path / "elsewhere")
    again = tmp_path / "again $HOME"
    command = [sys.executable, "-m", "morphaudit", "release", moved, "--version", "1.0"]
    elsewhere = os.environ | {"TZ": "Asia/Tokyo", "POLARS_MAX_THREADS": "3", "PYTHONHASHSEED": "7"}
    subprocess.run([*command, "--out", again], env=elsewhere, check=True, capture_output=True)
    assert contents(again / "1.0") == contents(released.folder)

    assert same_inputs(released.audits, released.out) == released.folder
    released.decide("reject", pattern="doubt")
    assert same_inputs(released.audits, released.out) is None


def test_the_sheet_counts_unreviewed_suggestions(project):
    project.claim(ROWS[0], "slip", action="replace", new_form="kalu")
    project.claim(ROWS[1], "lemma", action="replace", field="lemma", new_lemma="kālo", safe=True)
    project.claim(ROWS[1], "slip", action="replace", new_form="kalod")
    project.claim(ROWS[3], "lemma", action="replace", field="lemma", new_lemma="kāru", safe=True)
    project.claim(ROWS[3], "seen", action="replace", new_form="karo")
    project.audit()
    project.decide("accept", pattern="seen")

    assert project.release("1", "--apply", "none").status == 0
    assert "no row was changed" in project.text("README.md")
    assert "not even an accepted one" in project.text("README.md")
    assert project.release("2", "--max-flagged-rise", "1").status == 0
    assert "--apply all" not in project.text("README.md")
    assert "| fin | 45 | 43 | 2 | 0 | 0 | 0 | 1 | 0 |" in project.text("README.md")
    assert project.release("3", "--apply", "all").status == 0
    assert "| fin | 45 | 42 | 3 | 0 | 0 | 0 | 1 | 2 |" in project.text("README.md")
    for name in ("README.md", "CITATION.cff", ".zenodo.json", "datapackage.json"):
        assert "In 2 rows, --apply all put in a suggestion" in project.text(name)


@pytest.mark.parametrize(
    "rows",
    [
        [(a, c, b) for a, b, c in ROWS],
        [(*row, "a gloss") for row in ROWS],
        [('"kalo', 'kalo"t', "N;NOM;PL"), "# a comment", "  ", *ROWS],
        [f"{a}\t{b}\t{c}\r" for a, b, c in [*ROWS, ("null", "nan", "N;NOM;SG")]],
    ],
)
def test_any_layout_and_name_makes_a_valid_package(project, rows):
    project.audit(rows, "my [data]\\ set.tsv", "--lang", "fin", "--apply", "none")
    title = 'A "title": <b>\n# yes'
    assert project.release("1", "--max-open-errors", "9", "--title", title).status == 0
    assert (
        project.folder / "data/fin/my__data___set.tsv"
    ).read_bytes() == project.input.read_bytes()
    assert yaml.safe_load(project.text("CITATION.cff"))["title"] == title
    assert is_valid(project.folder)


def test_three_real_languages_go_from_audit_to_release(cli, corpus, tmp_path):
    audits, kaikki = tmp_path / "audit", corpus / "wiktionary/kaikki"
    inputs = {"ron": corpus / "unimorph/ron/ron"}
    inputs |= {name: corpus / f"conll2017/{name}.tsv" for name in ("lat", "hun")}
    cli("audit", inputs["ron"], "--wiktionary", kaikki / "ron-nouns.jsonl", "--out", audits)
    cli("audit", inputs["lat"], inputs["hun"], "--out", audits)
    for name in inputs:
        audit = load_audit(audits / name)
        waiting = audit.findings.filter(~pl.col("applied"), action="replace").head(20)
        waiting = waiting.filter(pl.col("pattern") == pl.col("pattern").first())
        record = decision(audit.dataset, waiting, "rows", "accept")
        DecisionsFile(audits / "decisions.jsonl").write("Reviewer A", [record])
    run = cli("release", audits, "--version", "1.0", "--out", tmp_path)
    assert run.status == 0, run.err
    folder = tmp_path / "1.0"
    assert is_valid(folder)
    for name, path in inputs.items():
        assert rebuilt(folder, name) == path.read_text("utf-8")
        assert b'"decided_by":"Reviewer A"' in (folder / f"log/{name}.jsonl").read_bytes()
    assert "came from the contributors of the [English Wiktionary]" in (
        folder / "LICENSE.md"
    ).read_text("utf-8")
