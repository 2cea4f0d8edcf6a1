"""Releases of small audits. Only the row rules run, so that each finding is plain to see."""

import json
import subprocess

import frictionless
import polars as pl
import pytest

from morphaudit.curation.audit.folder import load_audit
from morphaudit.curation.decisions.record import DecisionsFile, decision
from morphaudit.schema.frames import FIELDS, FINDINGS, conform
from morphaudit.validators.run import check
from tests.support.project import contents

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
        monkeypatch.setattr(
            "morphaudit.steps.audit.run.assess", lambda *a: (self._validate(*a), None)
        )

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
        DecisionsFile(self.audits / "decisions.jsonl").write("Reviewer A", [record])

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
    assert listed | {"SHA256SUMS"} == set(contents(folder))
    return frictionless.validate(str(folder / "datapackage.json")).valid
