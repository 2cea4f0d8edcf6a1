import pytest

from morphaudit.curation.audit.folder import decisions_path
from morphaudit.curation.decisions.record import DecisionsFile, FixEdit
from morphaudit.errors import InputError

ALL = ["casă", "masă", "școală", "țară"]
TYPO = ("lup", "lpui", "N;PL;INDF")


def test_an_accepted_pattern_is_fixed_and_its_exception_is_kept(project):
    project.audit().decide("reject", lemma="masă")
    project.decide("accept")
    assert project.audit().relabelled == ["casă", "școală", "țară"]
    assert project.findings["decided_by"].to_list() == ["Ana"] * 3
    assert (project.review["accepted"], project.review["rejected"]) == (3, 1)


@pytest.mark.parametrize(("verdict", "shown"), [("reject", 0), ("defer", 1)])
def test_a_safe_fix_stays_undone_once_rejected_or_deferred(project, verdict, shown):
    project.claim(TYPO, "typo", action="replace", new_form="lupi", safe=True)
    assert TYPO not in project.audit().corrected
    project.decide(verdict, "typo")
    assert TYPO in project.audit("--apply", "all").corrected
    assert project.findings.filter(pattern="typo").height == shown


def test_decisions_survive_a_resorted_file_under_another_name_and_renamed_rules(project):
    project.audit().decide("accept")
    project.decide("reject", lemma="masă")
    project.rows.reverse()
    project.claims = [(row, said | {"rule": "r", "pattern": "p"}) for row, said in project.claims]
    project.add_noun("vacă", rule="r", pattern="p")
    assert project.audit(name="ron-2").relabelled == ["casă", "școală", "țară"]
    assert (project.review["new"], project.review["stale"]) == (1, 0)


def test_an_accepted_fix_is_made_when_no_rule_proposes_it_any_more(project):
    project.audit().decide("accept")
    project.claims = []
    assert project.audit().relabelled == ALL


def test_decisions_hold_for_their_language_only(project):
    project.audit().decide("accept")
    assert project.audit(name="ita").relabelled == []


@pytest.mark.parametrize("verdict", ["accept", "reject"])
@pytest.mark.parametrize("safe", [False, True])
def test_rows_that_join_a_decided_pattern_are_new_and_not_fixed(project, verdict, safe):
    project.audit().decide(verdict)
    project.add_noun("vacă", safe=safe)
    assert "vacă" not in project.audit().relabelled
    assert project.review["new"] == 1


def test_a_verdict_on_one_file_holds_back_safe_fixes_in_its_successor_only(project):
    project.audit().decide("accept")
    project.add_noun("vacă", safe=True)
    assert project.audit(name="ron-next").relabelled == ALL
    project.rows = project.rows[-4:]
    assert project.audit(name="ron-test").relabelled == ["vacă"]
    assert (project.review["new"], project.review["stale"]) == (0, 0)


def test_a_decision_whose_row_is_gone_is_stale(project):
    project.audit().decide("accept")
    project.rows = [row for row in project.rows if row[0] != "casă"]
    project.rows[project.rows.index(("masă", "masa", "N;PL;DEF"))] = ("masă", "masa", "N;SG;DEF")
    stale = project.audit().review["stale_examples"]
    assert {(row["form"], row["reason"], row["status"]) for row in stale} == {
        ("casa", "row gone", "accepted"),
        ("masa", "fixed upstream", "accepted"),
    }


def test_an_accepted_drop_of_a_repeat_never_takes_the_last_copy(project):
    project.rows.append(TYPO)
    project.claim(TYPO, "repeat", action="drop", field="row", category="format")
    project.rows.append(TYPO)
    project.audit().decide("accept", "repeat")
    assert project.audit().corrected.count(TYPO) == 1
    project.rows.pop()
    project.claims.pop()
    assert project.audit().corrected.count(TYPO) == 1


def test_a_shift_that_upstream_has_made_is_not_made_twice(project):
    for old, new in [("NOM", "ACC"), ("ACC", "DAT"), ("DAT", "GEN")]:
        row = ("lup", "lupi", f"N;{old}")
        project.claim(row, "shift", action="replace", new_features=f"N;{new}")
    project.audit().decide("accept", "shift")
    project.rows, project.claims = project.audit().corrected, []
    assert project.audit().corrected == project.rows
    assert project.review["stale"] == 3


def test_a_variant_is_the_same_whichever_row_it_stands_beside(project):
    variant = {"action": "add", "new_form": "căși", "new_features": "N;PL;INDF", "safe": True}
    project.claim(project.rows[0], "variant", **variant)
    project.audit().decide("reject", "variant")
    project.claims.pop()
    project.claim(project.rows[2], "variant", **variant)
    assert project.audit().corrected == project.rows


def test_findings_without_a_fix_are_decided_apart_and_follow_a_renamed_rule(project):
    project.claim(TYPO, "odd")
    project.claim(TYPO, "rare", category="schema")
    project.claim(None, "line-ends", field="file", category="format")
    project.claim(None, "encoding", field="file", category="format")
    project.audit().decide("reject", "odd")
    project.decide("reject", "line-ends")
    project.claims[4][1].update(rule="strange", pattern="strange")
    assert set(project.audit().findings["pattern"]) == {"swapped", "rare", "encoding"}


def test_an_edited_fix_and_a_corrected_category_are_applied(project):
    project.claim(TYPO, "typo", action="replace", new_form="lpi")
    project.audit().decide(None, "typo", "lup", edit=FixEdit(form=" lupi "))
    project.decide(None, "typo", category="wiktionary")
    project.decide(None, lemma="casă", edit=FixEdit("drop"))
    assert ("lup", "lupi", "N;PL;INDF") in project.audit().corrected
    assert "casa" not in [form for _, form, _ in project.corrected]
    assert project.findings.filter(pattern="typo")["category"].item() == "wiktionary"


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (FixEdit(form="a\tb"), "tab"),
        (FixEdit(form=" "), "empty"),
        (FixEdit(features="N;(SG"), "never closed"),
        (FixEdit(features="N;PL;DEF"), "as it is"),
    ],
)
def test_an_edit_that_makes_no_row_is_refused(project, edit, cause):
    with pytest.raises(InputError, match=cause):
        project.audit().decide(None, lemma="casă", edit=edit)
    assert not project.decisions.exists()


def test_nothing_is_applied_where_reviewers_disagree(project):
    project.audit().decide("accept")
    project.decide("reject", lemma="casă", by="Bo")
    project.decide(None, lemma="masă", by="Bo", edit=FixEdit(features="N;SG;VOC"))
    project.decide("defer", lemma="țară", by="Bo")
    project.decide(None, lemma="școală", by="Bo", edit=FixEdit(features="N;SG;DEF"))
    assert project.audit("--apply", "all").relabelled == ["școală", "țară"]
    assert project.findings["status"].to_list() == ["disputed", "disputed", "accepted", "accepted"]
    assert project.review["agreement"]["verdict"] == {"findings": 3, "raw": 0.6667, "alpha": 0.0}


@pytest.mark.parametrize("rival", [{"new_form": "lpi"}, {"new_features": "N;VOC"}])
@pytest.mark.parametrize(("by", "form"), [("Bo", "lpui"), ("Ana", "lupi")])
def test_of_rival_fixes_ones_own_last_is_made_and_two_reviewers_neither(project, rival, by, form):
    project.claim(TYPO, "first", action="replace", **rival)
    project.claim(TYPO, "second", action="replace", new_form="lupi")
    project.audit().decide("accept", "first")
    project.decide("accept", "second", by=by)
    assert project.audit().corrected[-1] == ("lup", form, "N;PL;INDF")


def test_an_undo_can_itself_be_undone(project):
    step = project.audit().decide("accept")
    undo = DecisionsFile(project.decisions).write("Ana", [{"undoes": step}]).decisions["id"][0]
    assert project.audit().relabelled == []
    DecisionsFile(project.decisions).write("Ana", [{"undoes": undo}])
    assert project.audit().relabelled == ALL


def test_review_finds_the_file_that_the_audit_used(project, tmp_path):
    project.audit()
    assert decisions_path(project.out) == decisions_path(project.folder) == project.decisions
    project.decisions = tmp_path / "team.jsonl"
    project.decide("accept")
    assert project.audit("--decisions", project.decisions).relabelled == ALL
    assert decisions_path(project.out) == project.decisions
