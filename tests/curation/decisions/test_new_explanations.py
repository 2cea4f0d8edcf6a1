"""Decisions once other rules, with other patterns and fixes, have taken their rules' place."""

import polars as pl
import pytest

from morphaudit.curation.decisions.record import FixEdit

MOVE = {"action": "replace", "field": "features", "new_features": "N;DAT;PL", "safe": True}
# By the lemma of the row that each is said of.
NOW = {
    "same": MOVE,
    "cell": MOVE | {"new_features": "N;ABL;PL"},
    "form": {"action": "replace", "new_form": "formō", "safe": True, "category": "extraction"},
    "drop": {"action": "drop", "field": "row", "safe": True},
    "doubt": {"severity": "warning"},
    "none": None,
}
ROWS = {lemma: (lemma, f"{lemma}īs", "N;DAT;SG") for lemma in NOW}
MOVED = [(*row[:2], "N;DAT;PL") for row in ROWS.values()]


def before(project, claim=MOVE):
    project.claims = []
    for row in ROWS.values():
        project.claim(row, "damaged-stem", **claim)
    return project.audit()


def after(project):
    project.claims = []
    for lemma, claim in NOW.items():
        if claim:
            project.claim(ROWS[lemma], f"new-{lemma}", **claim)
    return project.audit()


def counts(project, *names):
    return [project.review[name] for name in names]


@pytest.mark.parametrize(("verdict", "status"), [("reject", "rejected"), ("defer", "deferred")])
def test_a_verdict_against_a_pattern_holds_whatever_is_said_of_its_rows(project, verdict, status):
    before(project).decide(verdict, "damaged-stem")
    assert after(project).corrected == project.rows
    assert counts(project, status, "open", "stale") == [5, 0, 1]


def test_accepted_fixes_are_made_and_settle_their_rivals(project):
    before(project).decide("accept", "damaged-stem")
    assert after(project).corrected[-6:] == MOVED
    listed = pl.read_ndjson(project.folder / "findings.jsonl")
    assert listed.filter(applied=False)["settled"].to_list() == [True] * 4
    assert counts(project, "accepted", "stale") == [6, 0]


def test_exceptions_and_edits_are_kept(project):
    before(project).decide("accept", "damaged-stem")
    project.decide("reject", "damaged-stem", "form")
    project.decide(None, "damaged-stem", "cell", edit=FixEdit(features="N;GEN;PL"))
    project.decide("reject", "damaged-stem", "drop", by="Bo")
    expected = [MOVED[0], ("cell", "cellīs", "N;GEN;PL"), ROWS["form"], ROWS["drop"], *MOVED[4:]]
    assert after(project).corrected[-6:] == expected
    assert counts(project, "rejected", "disputed", "held", "stale") == [1, 1, 1, 0]


def test_agreeing_that_a_row_is_wrong_accepts_no_fix(project):
    before(project, {"field": "features"}).decide("accept", "damaged-stem")
    assert after(project).findings.filter(status="accepted")["lemma"].to_list() == ["doubt"]


def test_a_rejection_says_nothing_of_the_lemma_or_the_format(project):
    before(project).decide("reject", "damaged-stem")
    project.claims = []
    project.claim(ROWS["same"], "lemma", field="lemma")
    project.claim(ROWS["same"], "markup", category="format")
    assert project.audit().findings["status"].to_list() == ["open", "open"]


def test_the_app_overrules_and_undoes_a_verdict_that_has_passed_on(project, serve):
    def status():
        return app.get("pattern", dataset="ron", pattern="new-form")["rows"][0]["status"]

    before(project).decide("reject", "damaged-stem", "form")
    after(project).decide("accept", "new-form")
    app = serve()
    (row,) = app.get("pattern", dataset="ron", pattern="new-form")["rows"]
    assert row["status"] == "rejected"
    place = {"dataset": "ron", "pattern": "new-form", "key": row["key"]}
    assert app.post("decide", verdict="defer", **place).ok
    assert status() == "deferred"
    for expected in ("rejected", "rejected", "open"):
        app.post("undo")
        assert status() == expected


def test_an_audit_opens_although_its_rule_is_gone(project, cli, serve, tmp_path):
    project.claims = []
    project.claim(ROWS["same"], "retired-rule", **MOVE | {"safe": False})
    project.audit().decide("accept", "retired-rule")
    title = "A case of retired-rule."
    assert serve().get("pattern", dataset="ron", pattern="retired-rule")["title"] == title
    assert project.command("--upstream", tmp_path / "issues").status == 0
    assert title in (tmp_path / "issues/ron/retired-rule.md").read_text("utf-8")
    assert "that audit's report and findings still explain it" in cli("rules", "retired-rule").err
