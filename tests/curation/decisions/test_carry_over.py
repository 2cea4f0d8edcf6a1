"""Decisions while the data, its name and the rules change under them."""

import json
import random

import polars as pl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from morphaudit.curation.audit.result import Audit
from morphaudit.curation.decisions.apply import apply_decisions
from morphaudit.curation.decisions.record import DecisionsFile, FixEdit, decision
from morphaudit.sources.unimorph.read import read_dataset
from morphaudit.validators.run import validate

ROW = ("navigium", "nāvigiīs", "N;DAT;SG")
MOVE = {"action": "replace", "field": "features", "new_features": "N;DAT;PL", "safe": True}
MARK = {"action": "replace", "field": "lemma", "new_lemma": "nāvigium", "safe": True}


@pytest.fixture(params=[False, True], ids=["whole", "bare"])
def either(project, request):
    project.is_bare = request.param
    return project


def change(project, old, new=None, **claimed):
    """Upstream rewrites or removes a row. The rules say the same of it, but for `claimed`."""
    project.rows = [row for row in (new if row == old else row for row in project.rows) if row]
    project.claims = [
        (new, claim | claimed) if row == old else (row, claim)
        for row, claim in project.claims
        if new or row != old
    ]


def statuses(project, pattern="fix"):
    return dict(project.findings.filter(pattern=pattern).select("form", "status").rows())


RESPELT = [
    ("nāvigium", "nāvigiīs", "N;DAT;SG"),
    ("nauigium", "nāvigiīs", "N;DAT;SG"),
    ("navigium", "nāvigiis ", "N;DAT;SG"),
    ("navigium", "nāvigiīs", "N;SG;dat"),
    ("Nāvigium", "navigiis", "SG;DAT;N"),
]


@pytest.mark.parametrize("row", RESPELT)
def test_a_dispute_follows_its_row(either, row):
    either.claim(ROW, "fix", **MOVE)
    either.audit().decide("accept", "fix")
    either.decide("reject", "fix", by="Bo", category="wiktionary")
    change(either, ROW, row, new_features="N;PL;DAT")
    assert row in either.audit().corrected
    assert either.findings.filter(pattern="fix")["status", "category"].rows() == [
        ("disputed", "wiktionary")
    ]
    assert either.review["stale"] == 0


@pytest.mark.parametrize("is_proposed", [True, False])
def test_an_edit_follows_its_row(either, is_proposed):
    either.claim(ROW, "fix", **MOVE)
    either.audit().decide(None, "fix", edit=FixEdit(features="N;ABL;PL"))
    change(either, ROW, RESPELT[0])
    either.claims = either.claims if is_proposed else []
    assert either.audit().corrected[-1] == ("nāvigium", "nāvigiīs", "N;ABL;PL")


def test_a_verdict_follows_a_proposal_that_changes_with_its_row(either):
    either.claim(("lup", "lupí ", "N;PL"), "fix", action="replace", new_form="lupí", safe=True)
    either.audit().decide("defer", "fix")
    change(either, ("lup", "lupí ", "N;PL"), ("lup", "lupi ", "N;PL"), new_form="lupi")
    assert statuses(either.audit()) == {"lupi ": "deferred"}


@pytest.mark.parametrize("row", [(*ROW[:2], "N;DAT;PL"), (ROW[0], "nāvibus", ROW[2])])
def test_a_verdict_follows_a_new_cell_or_form_past_the_rows_that_were_beside_it(project, row):
    project.claim(ROW, "fix", **MARK)
    for neighbour in [(*ROW[:2], "N;ABL;PL"), (ROW[0], "nāvigiō", ROW[2])]:
        project.claim(neighbour, "other", **MARK)
    project.audit().decide("reject", "fix")
    change(project, ROW, row)
    assert [each for each in project.audit().corrected if each[0] == "navigium"] == [row]
    assert (project.review["rejected"], project.review["stale"]) == (1, 0)


def test_an_accepted_fix_shows_where_its_row_went(either):
    either.claim(ROW, "fix", **MARK)
    either.claim((*ROW[:2], "N;ABL;PL"), "other", **MARK)
    either.claim(ROW, "move", **MOVE)
    either.audit().decide("reject", "fix")
    either.decide("accept", "move")
    either.claims.pop()
    change(either, ROW, (*ROW[:2], "N;DAT;PL"))
    assert (*ROW[:2], "N;DAT;PL") in either.audit().corrected
    assert [row["reason"] for row in either.review["stale_examples"]] == ["fixed upstream"]


NEIGHBOURS = [
    (("nāvigium", *ROW[1:]), MOVE),
    (("navigius", *ROW[1:]), MOVE),
    ((ROW[0], "nāvigiis", ROW[2]), MOVE),
    ((ROW[0], "nāvibus", ROW[2]), MOVE),
    ((*ROW[:2], "N;ABL;SG"), MARK),
]


@pytest.mark.parametrize(("neighbour", "fix"), NEIGHBOURS)
def test_a_verdict_never_passes_to_a_row_that_stood_beside_its_own(project, neighbour, fix):
    project.claim(ROW, "fix", **fix)
    project.claim(neighbour, "other", **fix)
    project.audit().decide("reject", "fix")
    change(project, ROW)
    assert neighbour not in project.audit().corrected
    assert [project.review[count] for count in ("rejected", "held", "stale")] == [0, 0, 1]


def test_a_row_that_was_decided_too_takes_no_other_verdict(either):
    twin = (ROW[0], "nāvigiis", ROW[2])
    either.claim(twin, "other", **MOVE)
    either.claim(ROW, "fix", **MOVE)
    either.audit().decide("defer", "other")
    either.decide("accept", "fix")
    change(either, ROW)
    change(either, twin, ("nāvigium", *twin[1:]))
    assert statuses(either.audit(), "other") == {"nāvigiis": "deferred"}


@pytest.mark.parametrize(
    ("row", "fix"),
    [
        ((*ROW[:2], "N;ABL;SG"), MARK),
        ((ROW[0], "nāvibus", ROW[2]), MOVE),
        (("ratis", *ROW[1:]), MOVE),
        (("nauigium", "nāuigiīs", ROW[2]), MOVE),
    ],
)
def test_a_safe_fix_is_held_back_where_a_verdict_may_be_meant_for_it(project, serve, row, fix):
    project.is_bare = True
    project.claim(ROW, "fix", **fix)
    project.audit().decide("reject", "fix", ROW[0])
    change(project, ROW, row)
    assert row in project.audit().corrected
    assert [project.review[count] for count in ("rejected", "held", "stale")] == [0, 1, 1]
    app = serve()
    (shown,) = app.get("pattern", dataset="ron", pattern="fix")["rows"]
    assert (shown["status"], shown["applied"]) == ("new", False)
    app.post("undo")
    assert app.get("pattern", dataset="ron", pattern="fix")["rows"][0]["applied"]


def test_a_word_that_differs_by_its_marks_alone_is_another_word(either):
    face, girl = ("față", "fețelor", "N;GEN;SG"), ("fată", "fetelor", "N;GEN;SG")
    either.rows.append(("față", "față", "N;NOM;SG"))
    either.claim(face, "fix", **MOVE)
    either.claim(girl, "other", **MOVE)
    either.audit().decide("accept", "fix")
    change(either, face)
    assert statuses(either.audit(), "other") == {"fetelor": "open"}


def test_one_of_many_placeholders_stays_when_its_lemma_is_respelt(project):
    drop = {"action": "drop", "safe": True}
    for lemma in ["navigium", *(letter * 4 for letter in "abcdefghijklmnopqrstuvwxyz")]:
        project.claim((lemma, "—", "N;VOC"), "fix", **drop)
    project.audit().decide("reject", "fix", "navigium")
    change(project, ("navigium", "—", "N;VOC"), ("nauigium", "—", "N;VOC"))
    assert [row[0] for row in project.audit().corrected if row[1] == "—"] == ["nauigium"]


@pytest.mark.parametrize("row", [("nāvigium", *ROW[1:]), (ROW[0], "nāvibus", ROW[2])])
def test_an_accepted_drop_takes_no_other_row(either, row):
    either.claim(ROW, "fix", action="drop")
    either.rows.append(row)
    either.audit().decide("accept", "fix")
    change(either, ROW)
    assert row in either.audit().corrected


def test_a_fix_never_undoes_what_upstream_made_of_its_field(either):
    either.claim(ROW, "fix", **MARK)
    either.audit().decide("accept", "fix")
    either.rows[-1], either.claims = ("nāvīgium", *ROW[1:]), []
    assert either.audit().corrected == either.rows
    assert either.review["stale"] == 1


def test_a_shift_is_not_made_twice_in_a_respelt_paradigm(either):
    for old, new in [("NOM", "ACC"), ("ACC", "DAT"), ("DAT", "GEN")]:
        either.claim(("lup", "lupi", f"N;{old}"), "fix", **MOVE | {"new_features": f"N;{new}"})
    either.audit().decide("accept", "fix")
    either.rows, either.claims = [("lúp", "lupi", f"{c};N") for c in ("ACC", "DAT", "GEN")], []
    assert either.audit().corrected == either.rows
    assert {row["reason"] for row in either.review["stale_examples"]} == {"fixed upstream"}


def test_a_variant_follows_its_lemma_and_outlives_the_row_beside_it(either):
    variant = {"action": "add", "new_form": "nāvigīs", "safe": True}
    either.claim(ROW, "fix", **variant)
    either.claim(("casă", "case", "N;PL;INDF"), "other", **variant | {"new_form": "căși"})
    either.audit().decide("reject", "fix")
    either.decide("accept", "other")
    change(either, ROW, RESPELT[-1], new_form="navigis")
    change(either, ("casă", "case", "N;PL;INDF"))
    assert set(either.audit().corrected) - set(either.rows) == {("casă", "căși", "N;PL;INDF")}
    assert either.review["stale"] == 0


@pytest.mark.parametrize(
    ("claimed", "counts"),
    [
        ({"safe": False}, [1, 0, 0]),
        ({"action": None, "new_features": None, "safe": False}, [1, 0, 0]),
        ({"new_features": "N;ABL;PL"}, [1, 0, 0]),
        ({"action": "drop", "new_features": None}, [1, 0, 0]),
    ],
)
def test_a_rejection_outlasts_a_change_of_rules(either, claimed, counts):
    either.claim(ROW, "fix", **MOVE)
    either.audit().decide("reject", "fix", ROW[0])
    change(either, ROW, ROW, **claimed)
    assert ROW in either.audit().corrected
    assert [either.review[count] for count in ("rejected", "held", "stale")] == counts


@pytest.mark.parametrize("claimed", [{"verdict": "defer"}, {"verdict": None, "note": "Ask."}])
@pytest.mark.parametrize("lemma", [ROW[0], None])
def test_a_decision_on_what_is_no_longer_flagged_is_named(either, claimed, lemma):
    either.claim(ROW, "fix", **MOVE)
    either.audit().decide(pattern="fix", lemma=lemma, **claimed)
    either.claims.pop()
    assert [row["reason"] for row in either.audit().review["stale_examples"]] == [
        "no longer flagged"
    ]
    assert "no longer flagged" in either.command("--status").out
    assert "<bdi>None" not in (either.folder / "report.html").read_text("utf-8")


def test_an_edit_to_a_finding_without_a_fix_outlasts_the_finding(either):
    either.claim(ROW, "odd")
    either.audit().decide(None, "odd", edit=FixEdit(form="nāvigiō"))
    either.claims.pop()
    assert either.audit().corrected[-1] == (ROW[0], "nāvigiō", ROW[2])


@pytest.mark.parametrize(("first", "then"), [("ron", "mine"), ("mine", "ron"), ("mine", "ours")])
def test_a_renamed_file_keeps_its_decisions(either, first, then):
    either.audit(name=first).decide("accept")
    change(either, ("casă", "casa", "N;PL;DEF"))
    assert either.audit(name=then).relabelled == ["masă", "școală", "țară"]
    assert (either.review["stale"], either.review["elsewhere"]) == (1, [])


@pytest.mark.parametrize("name", ["ita", "other"])
def test_a_file_that_shares_a_row_takes_no_decision_and_says_so(project, cli, name):
    project.audit().decide("accept", lemma="casă")
    project.rows = [project.rows[2], ("gatto", "gatti", "N;PL")]
    project.out = project.out.with_name("second")
    assert project.audit("--decisions", project.decisions, name=name).relabelled == []
    run = cli("audit", project.input, "--out", project.out, "--decisions", project.decisions)
    for claimed in (run.out, project.command("--status", "--decisions", project.decisions).out):
        assert "1 decision is about other data (ron)" in claimed


def nouns():
    """Rows with a gap in some paradigms, an older tag throughout, repeats and slips."""
    cases = [f"N;{case};{number}" for case in ("NOM", "DAT", "INST") for number in ("SG", "PL")]
    stems = [start + end for start in "bdgklmnprs" for end in ("ak", "el", "im", "or", "un")]
    rows = [(stem, stem + "aeiouy"[n], cell) for stem in stems for n, cell in enumerate(cases)]
    rows = [row for n, row in enumerate(rows) if n not in (9, 16, 22)]
    rows += [rows[40], (*rows[50][:2], ";".join(reversed(rows[50][2].split(";"))))]
    rows[0] = (f"{rows[0][0]} ", *rows[0][1:])
    return rows


def decided(path, decisions):
    dataset = read_dataset(path)
    found = validate(dataset)
    return apply_decisions(Audit(dataset, found, found), decisions)


@settings(max_examples=6, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.integers(0, 1000), st.sampled_from(["heb.tsv", "mine.tsv"]))
def test_shuffling_changes_no_status(write_rows, tmp_path_factory, seed, name):
    chance, rows = random.Random(seed), nouns()
    dataset = read_dataset(write_rows(rows, "heb.tsv"))
    found = validate(dataset)
    assert {"missing-cells", "older-tag", "duplicate-row", "stray-space"} <= set(found["rule"])
    path = tmp_path_factory.mktemp("shuffled") / "decisions.jsonl"
    verdicts = chance.choices(["accept", "reject", "defer"], k=found.height)
    DecisionsFile(path).write(
        "Ana", [decision(dataset, found[n], "rows", each) for n, each in enumerate(verdicts)]
    )
    about = pl.when(pl.col("rule") != "older-tag").then(pl.col("lemma").str.strip_chars())
    before = decided(dataset.path, path).decided.select("rule", about, "status")
    after = decided(write_rows(chance.sample(rows, len(rows)), name), path)
    assert set(after.decided.select("rule", about, "status").rows()) == set(before.rows())
    assert after.summary["review"]["stale"] == 0


def test_notes_on_a_lemma_or_a_file_outlive_the_rows_that_they_stood_at(cli, write_rows, tmp_path):
    out, rows = tmp_path / "out", nouns()
    dataset = read_dataset(write_rows(rows, "heb.tsv"))
    notes = validate(dataset).filter(severity="info")
    DecisionsFile(out / "decisions.jsonl").write(
        "Ana", [decision(dataset, part, "part", "reject") for part in notes.partition_by("pattern")]
    )
    rows = [row for n, row in enumerate(rows, 1) if n not in notes["line"]]
    assert cli("audit", write_rows(rows, "heb.tsv"), "--out", out).status == 0
    review = json.loads((out / "heb/summary.json").read_bytes())["review"]
    assert (review["rejected"], review["stale"]) == (notes.height, 0)
