"""The gate after an upgrade, whose rules find more, less or something else in the same rows."""

import json

import polars as pl

from morphaudit.validators import run as validators
from morphaudit.validators.registry import Rule, rules
from morphaudit.validators.rule import findings
from tests.steps.release.small_audits import ROWS

NEW = ("kalo", "kaloss", "N;GEN;PL")


def metrics(project):
    return json.loads(project.text("manifest.json"))["datasets"][0]["metrics"]


def test_only_faults_in_changed_rows_raise_the_flagged_share(project):
    for row in ROWS[:3]:
        project.claim(row, "old")
    project.claim(ROWS[3], "variant", action="add", new_features="N;ACC;SG", safe=True)
    project.audit()
    assert project.release("1").status == 0

    project.claims.clear()
    project.claim(NEW, "new")
    project.audit([*ROWS, NEW])
    assert "2.2% (1 new or edited row, at the input's line 46)" in project.release("2").err

    project.claims.clear()
    for row in ROWS[2:12]:
        project.claim(row, "new")
    project.audit([(*ROWS[-1][:2], "N;GEN;PL"), *ROWS[:-1]])
    run = project.release("2")
    assert "Faults are newly found in 9 unchanged rows" in run.out, run.err
    assert (metrics(project)["flagged_rows"], metrics(project)["newly_found_rows"]) == (10, 9)


def test_a_new_rule_of_format_fails_only_changed_rows(project, monkeypatch):
    def find(subject):
        rows = subject.rows.filter(pl.col("form").str.contains("kalo[ts]"))
        return findings(rows, message="Odd.", category="format", field="form", severity="error")

    project.audit()
    assert project.release("1").status == 0
    more = (*rules("row"), Rule("odd-form", "row", "", find))
    monkeypatch.setattr(validators, "rules", lambda *_: more)
    project.audit()
    for version in "23":
        run = project.release(version)
        assert "1 error of format or schema that the gate does not count" in run.out, run.err
    assert "It still has 1 error" in project.text("README.md")
    project.audit([*ROWS, NEW])
    run = project.release("4")
    assert "open format or schema errors: 1 (1 odd-form)" in run.err
    assert "beyond the previous release's: 1," in run.err


def test_new_fixes_that_would_fail_the_gate_wait_for_review(project):
    project.claim(ROWS[-1], "slip", action="replace", new_form="sosäm", safe=True)
    project.audit()
    assert project.release("1").status == 0
    before = project.text("data/fin/fin")
    for row in ROWS[:15]:
        project.claim(row, "junk", action="drop", safe=True)
    project.audit()
    run = project.release("2")
    assert "New fixes to 15 unchanged rows are left out" in run.out, run.err
    assert project.text("data/fin/fin") == before
    assert len(project.records("findings/fin.jsonl")) == 15
    project.decide("accept", pattern="junk")
    assert "share of the input's rows lost: 33.3%" in project.release("3").err
