"""Releases of small audits. Only the row rules run, so that each finding is plain to see."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import frictionless
import polars as pl
import pytest
import yaml

from morphaudit.curation.audit.folder import load_audit
from morphaudit.curation.decisions.journal import Journal, decision
from morphaudit.schema.frames import FIELDS, FINDINGS, conform
from morphaudit.sources.unimorph.read import read_dataset
from morphaudit.steps.release.run import same_inputs
from morphaudit.validators.run import check

ENDINGS = {"N;NOM;SG": "", "N;NOM;PL": "t", "N;GEN;SG": "n"}
LEMMAS = [f"{start}{end}" for start in ("ka", "me", "ti", "lu", "so") for end in ("lo", "ru", "sä")]
ROWS = [(lemma, lemma + end, cell) for lemma in LEMMAS for cell, end in ENDINGS.items()]
UNTIDY = ["lemma\tform\tfeatures", ("kalo ", "kaloa", "N;PRT;SG"), "", *ROWS, ROWS[5]]
README = ["# fin", "", "License: https://creativecommons.org/licenses/by-sa/3.0/"]
CLAIM = {
    "rule": "attested-variant",
    "title": "A claim.",
    "message": "A claim.",
    "evidence": "A table has it.",
    "category": "extraction",
    "field": "form",
    "severity": "warning",
    "confidence": 0.9,
    "cause": "",
    "status": "open",
    "safe": False,
    "applied": False,
}


class Project:
    def __init__(self, cli, write_rows, monkeypatch, home):
        self.cli, self.write_rows, self.claims = cli, write_rows, []
        self.audits, self.out = home / "audit", home / "releases"
        monkeypatch.setattr("morphaudit.steps.audit.run.validate", self._validate)

    def claim(self, row, pattern, **values):
        self.claims.append((row, CLAIM | {"pattern": pattern} | values))

    def _validate(self, dataset, *_):
        lines = {row[1:]: row[0] for row in dataset.rows.select("line", *FIELDS).rows()[::-1]}
        said = [
            dict.fromkeys(FINDINGS)
            | {"line": lines[row], **dict(zip(FIELDS, row, strict=True))}
            | v
            for row, v in self.claims
        ]
        found = pl.concat([check(dataset), conform(pl.DataFrame(said, FINDINGS), FINDINGS)])
        return found.sort("line", maintain_order=True)

    def audit(self, rows=ROWS, name="fin/fin", *options):
        self.input = self.write_rows(rows, name)
        run = self.cli("audit", self.input, "--out", self.audits, *options)
        assert run.status == 0, run.err

    def decide(self, verdict, **which):
        audit = load_audit(self.audits / "fin")
        record = decision(audit.dataset, audit.found.filter(**which), "rows", verdict)
        Journal(self.audits / "decisions.jsonl").write("Reviewer A", [record])

    def release(self, version="1.0", *options):
        self.folder = self.out / version
        return self.cli("release", self.audits, "--version", version, "--out", self.out, *options)

    def text(self, name):
        return (self.folder / name).read_text("utf-8")

    def records(self, name):
        return [json.loads(line) for line in self.text(name).splitlines()]


@pytest.fixture
def project(cli, write_rows, monkeypatch, tmp_path):
    return Project(cli, write_rows, monkeypatch, tmp_path)


@pytest.fixture
def released(project, write_rows):
    """A release with every sort of change, decided after the audit ran."""
    write_rows(README, "fin/README.md")
    project.claim(ROWS[1], "variant", action="add", new_form="kaloi", page="kalo")
    project.claim(ROWS[1], "variant", action="add", new_form="kaloj", page="kalo", safe=True)
    project.claim(ROWS[1], "slip", action="replace", new_form="kalod")
    project.claim(ROWS[1], "lemma", action="replace", field="lemma", new_lemma="kālo", safe=True)
    project.claim(ROWS[4], "twin", action="replace", new_form="karu", new_features="N;NOM;SG")
    project.claim(ROWS[7], "wrongly", action="drop", safe=True)
    project.claim(ROWS[20], "doubt")
    project.audit(UNTIDY)
    for pattern in ("slip", "twin"):
        project.decide("accept", pattern=pattern)
    project.decide("accept", new_form="kaloi")
    project.decide("reject", pattern="wrongly")
    run = project.release()
    assert run.status == 0, run.err
    return project


def contents(folder):
    return {
        path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()
    }


def rebuilt(folder, name):
    """The input's rows, by the recipe in the manual."""
    log = [json.loads(line) for line in (folder / f"log/{name}.jsonl").read_bytes().splitlines()]
    written = {record["released_line"] for record in log}
    lines = (folder / f"data/{name}/{name}").read_text("utf-8").split("\n")
    lines = [line for number, line in enumerate(lines, 1) if number not in written]
    for record in (record for record in log if record["change"] != "add"):
        fields = (record[key] for key in ("lemma", "form", "features", "extra"))
        lines.insert(record["line"] - 1, "\t".join(each for each in fields if each is not None))
    return "\n".join(lines)


def is_valid(folder):
    subprocess.run(["sha256sum", "--quiet", "-c", "SHA256SUMS"], cwd=folder, check=True)
    listed = {line[66:] for line in (folder / "SHA256SUMS").read_text("utf-8").splitlines()}
    assert listed | {"SHA256SUMS"} == set(map(str, contents(folder)))
    return frictionless.validate(str(folder / "datapackage.json")).valid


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
        assert name.suffix != ".html" or not re.search(rb"https?:|<script|src=", content)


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


def test_a_version_is_never_written_over(released):
    before = contents(released.out)
    for version in ("1.0", "v1.0"):
        run = released.release(version)
        assert (run.status, "never written over" in run.err) == (2, True)
    released.out /= "1.0"
    assert "is a release" in released.release("1.1").err
    assert contents(released.out.parent) == before


def test_an_interrupted_release_leaves_nothing(project, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    project.audit()
    monkeypatch.setattr("morphaudit.reports.release.description.citation", interrupt)
    assert project.release().status == 130
    assert not project.out.exists()


def test_a_third_of_the_rows_dropped_is_refused(project):
    for row in ROWS[:15]:
        project.claim(row, "junk", action="drop")
    project.audit()
    project.decide("accept", pattern="junk")
    run = project.release()
    assert run.status == 1
    for name in ("rows", "lemmas", "cells"):
        assert f"fin: share of the input's {name} lost: 33.3%" in run.err
        assert f"--max-{name}-lost" in run.err
    assert "(15 attested-variant)" in run.err
    assert not project.out.exists()
    limits = ("--max-rows-lost", "34%", "--max-lemmas-lost", "0.34", "--max-cells-lost", "1")
    assert project.release("1.0", *limits).status == 0


def test_dropping_every_row_is_refused_whatever_the_limits(project):
    project.claim(ROWS[0], "junk", action="drop", safe=True)
    project.audit(ROWS[:1])
    run = project.release("1", *(f"--max-{name}-lost=1" for name in ("rows", "lemmas", "cells")))
    assert (run.status, "no row is left" in run.err) == (1, True)


def test_an_open_error_blocks_until_it_is_decided(project):
    project.audit([ROWS[0], *ROWS, ("kalo", "{{{2}}}a", "N;PRT;SG")])
    run = project.release()
    assert (run.status, "1 markup-residue" in run.err) == (1, True)
    project.decide("reject", rule="markup-residue")
    assert project.release().status == 0


def test_hand_edits_are_refused_and_not_ignored(project):
    project.audit()
    corrected = project.audits / "fin/corrected.tsv"
    corrected.write_bytes(b"".join(corrected.read_bytes().splitlines(True)[15:]))
    run = project.release()
    assert (run.status, "edited by hand in the audit's corrected.tsv: 15" in run.err) == (1, True)


def test_a_release_is_held_to_the_one_before(project, cli):
    project.audit(ROWS, "est/est")
    project.audit()
    assert project.release("1.9").status == 0
    project.audit(ROWS[3:])
    shutil.rmtree(project.audits / "est")
    run = project.release("1.10")
    assert run.status == 1
    assert "fin: share of the previous release's rows missing: 6.7%" in run.err
    assert "est: it is in the previous release and not in this one" in run.err
    assert [path.name for path in project.out.iterdir()] == ["1.9"]

    assert "also against 1.9" in project.release("1.10", "--max-shrinkage", "1").out
    assert "**Paradigms removed** (3 rows, 1 lemma)" in project.text("diff/previous/diff.md")
    compared = cli("diff", project.out / "1.9", project.folder).out
    assert "est: only in the old version" in compared
    assert "3  Paradigms removed" in compared
    assert "no change" in cli("diff", project.audits, project.folder).out


def test_a_first_format_manifest_still_serves_as_the_previous_release(project, write_rows):
    previous = write_rows(ROWS, "old/data/fin/fin").parents[2]
    shutil.copy(Path(__file__).with_name("manifest-v1.json"), previous / "manifest.json")
    project.audit()
    assert "also against 0.1" in project.release("1.0", "--previous", previous).out
    manifest = json.loads((previous / "manifest.json").read_bytes())
    for damage, message in (({"format_version": 2}, "newer"), ({"datasets": [{}]}, "damaged")):
        (previous / "manifest.json").write_text(json.dumps(manifest | damage))
        assert message in project.release("1.1", "--previous", previous).err


def test_a_pulled_language_is_released_with_its_commit_and_licence(project, upstream, cli):
    text = "".join("\t".join(row) + "\n" for row in ROWS)
    files = {"nouns/fin": text, "README.md": "Source: Wiktionary", "LICENSE": "CC BY 4.0"}
    commit = upstream.commit("fin", files)
    assert cli("audit", "fin", "--sample", "0", "--out", project.audits).status == 0
    assert "licence CC-BY-4.0" in project.release().out
    (entry,) = json.loads(project.text("manifest.json"))["datasets"]
    assert entry["input"]["commit"] == commit
    assert entry["input"]["sha256"] in project.text("SHA256SUMS")
    assert commit in project.text("README.md")
    assert "names Wiktionary as a source" in project.text("LICENSE.md")


@pytest.mark.parametrize(
    ("est", "fin", "options", "zenodo"),
    [
        ("n/a", "n/a", [], "notspecified"),
        ("CC BY 4.0", "n/a", [], "other-closed"),
        ("CC BY 4.0", "ask us first", [], "other-closed"),
        ("CC BY 4.0", "CC BY-ND 4.0", [], "other-closed"),
        ("CC BY 4.0", "CC BY-SA 3.0", [], "other-open"),
        ("CC BY-SA", "CC BY-SA", [], "other-open"),
        ("CC BY 4.0", "CC BY 4.0 for nouns and CC BY-NC 4.0 for verbs", [], "other-nc"),
        ("CC BY 4.0", "CC BY-NC 4.0", ["--license", "fin=CC-BY-4.0"], "other-nc"),
    ],
)
def test_mixed_or_unstated_terms_are_never_relicensed(
    project, write_rows, est, fin, options, zenodo
):
    for lang, terms in {"est": est, "fin": fin}.items():
        write_rows([f"License: {terms}"], f"{lang}/README.md")
        project.audit(ROWS, f"{lang}/{lang}")
    assert project.release("1", *options).status == 0
    assert json.loads(project.text(".zenodo.json"))["license"] == zenodo
    assert "license" not in yaml.safe_load(project.text("CITATION.cff"))
    assert yaml.safe_load(project.text("README.md").split("---\n")[1])["license"] == "other"
    package = json.loads(project.text("datapackage.json"))
    assert "licenses" not in package
    assert {len(resource["licenses"]) for resource in package["resources"]} == {1}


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


def test_no_licence_is_assumed(project, write_rows):
    write_rows(["License: CC BY-NC-SA 4.0"], "repository/README.md")
    project.claim(ROWS[0], "slip", action="replace", new_form="kalu", page="kalo", safe=True)
    for name in ("est.tsv", "fin.tsv", "vot.tsv"):
        project.audit(ROWS, name)
    upstream = f"est={project.input.parent / 'repository'}"
    run = project.release("1", "--upstream", upstream, "--license", "vot=CC-BY-SA-4.0")
    assert "est: Its licence allows only non-commercial use." in run.out
    assert "fin: No licence was found" in run.out
    assert "est: It has forms from Wiktionary" in run.out
    assert "as declared by the makers" in project.text("LICENSE.md")
    assert "license" not in yaml.safe_load(project.text("CITATION.cff"))
    assert "licenses" not in json.loads(project.text("datapackage.json"))
    assert is_valid(project.folder)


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


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["../1"], "is no version"),
        (["1", "--max-rows-lost", "nan"], "--max-rows-lost"),
        (["1", "--max-rows-lost", "30"], "less than or equal to 1"),
        (["1", "--license", "lat=MIT"], "no data set or language called lat"),
        (["1", "--decisions", "absent.jsonl"], "no such file"),
        (["1", "--previous", "absent"], "holds no release"),
    ],
)
def test_bad_usage_is_named(project, options, message):
    project.audit()
    run = project.release(*options)
    assert (run.status, message in run.err) == (2, True)
    assert not project.out.exists()


def test_lost_decisions_are_not_passed_over(released):
    released.audit(UNTIDY)
    (released.audits / "decisions.jsonl").unlink()
    assert "are gone" in released.release("1.1").err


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
        Journal(audits / "decisions.jsonl").write("Reviewer A", [record])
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
