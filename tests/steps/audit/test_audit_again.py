"""What a second audit into a folder keeps of the first."""

import json
import shutil
from pathlib import Path

import pytest

from tests.support.loopback import upstream
from tests.support.project import OTHER_WORDS, nouns

__all__ = ["upstream"]

TOKENS = "1\tlupi\tlup\tNOUN\t_\tNumber=Plur\t0\troot\t_\t_\n\n"
ENTRY = {"word": "lup", "pos": "noun", "lang": "Romanian", "lang_code": "ro"}
PAGES = json.dumps(ENTRY | {"forms": [{"form": "lupi", "tags": ["plural"]}]}) + "\n"


def evidence(project, name="ron"):
    return [(each["role"], each["name"]) for each in project.summary(name)["evidence"]]


@pytest.fixture
def decided(project):
    project.audit(project.write("ron.tsv"))
    project.reject("lup", "mine.jsonl")
    project.audit("ron.tsv", "--decisions", "mine.jsonl")
    return project


def test_the_decisions_still_apply_and_reach_a_new_data_set(decided):
    assert "mine.jsonl" in decided.audit("ron.tsv")
    assert "lupi \t" in decided.corrected() and "pomi\t" in decided.corrected()
    told = decided.audit(decided.write("ron-part.tsv", nouns(("lup", "pom", "fag"))))
    assert "ron-part: as for the folder's other data sets: --decisions" in told
    assert "lupi \t" in decided.corrected("ron-part")


def test_decisions_that_reach_no_data_set_are_named(decided, cli):
    names = [decided.write(f"hun/hun.{n}", nouns(OTHER_WORDS[n:])) for n in range(7)]
    audited = cli("audit", *names, "--decisions", "mine.jsonl", "--out", "others")
    released = cli("release", "others", "--version", "1", "--out", "releases")
    for run in (audited, released):
        assert "1 decision is about other data (ron)" in run.out


def test_decisions_that_are_gone_are_named_by_every_command(decided, cli):
    Path("mine.jsonl").rename("moved.jsonl")
    assert "mine.jsonl, is gone" in decided.refused("ron.tsv")
    for run in (
        decided.release(),
        cli("review", "out", "--status", "--reviewer", "a"),
        cli("evaluate", "ron.tsv", "ron.tsv", "--audit", "out"),
    ):
        assert (run.status, "mine.jsonl, are gone" in run.err) == (2, True)
    decided.audit("ron.tsv", "--decisions", "moved.jsonl")
    assert "lupi \t" in decided.corrected()


def test_the_folders_own_decisions_are_not_passed_over_in_silence(project):
    project.audit(project.write("ron.tsv"))
    project.reject("lup", "out/decisions.jsonl")
    project.audit("ron.tsv")
    empty = project.write("empty.jsonl", "")
    told = project.audit(project.write("ita.tsv"), "--decisions", empty)
    assert "ita: now audited without --decisions" in told
    assert "choose one with --decisions" in project.release().err
    Path("out/decisions.jsonl").unlink()
    assert "decisions.jsonl, is gone" in project.refused("ron.tsv")


def test_every_kind_of_source_and_the_language_are_kept(project, monkeypatch):
    project.write("ro.aff", "SET UTF-8\n")
    project.write("ro.dic", "1\nlup\n")
    project.audit(
        *(project.write("train.tsv"), "--lang", "ron", "--hunspell", "ro"),
        *("--wiktionary", project.write("pages.jsonl", PAGES)),
        *("--treebank", project.write("ro.conllu", TOKENS)),
        *("--reference", project.write("a.tsv"), "--reference", project.write("b.tsv")),
    )
    first = project.summary("train")
    monkeypatch.chdir("..")
    project.out = Path("project/out")
    told = project.audit("project/train.tsv")
    assert project.summary("train") == first and len(first["evidence"]) == 5
    assert "kept from the earlier audit: --lang ron --wiktionary" in told


def test_a_source_named_anew_replaces_only_its_own_kind(project):
    treebank, old = project.write("ro.conllu", TOKENS), project.write("old.tsv")
    project.audit(project.write("ron.tsv"), "--treebank", treebank, "--reference", old)
    told = project.audit("ron.tsv", "--reference", project.write("new.tsv"))
    assert evidence(project) == [("treebank", "ro.conllu"), ("reference", "new.tsv")]
    assert f"now audited without --reference {old.absolute()}" in told
    treebank.unlink()
    assert f"had --treebank {treebank.absolute()}, which" in project.refused("ron.tsv")


def test_fixes_are_safe_unless_named_and_an_audit_afresh_keeps_no_option(decided):
    decided.audit("ron.tsv", "--apply", "none", "--reference", decided.write("a.tsv"))
    assert decided.corrected() == nouns()
    assert "without --apply none" in decided.audit("ron.tsv")
    assert decided.summary()["apply"] == "safe"
    told = decided.audit("ron.tsv", "--afresh")
    assert all(each in told for each in ("without", "mine.jsonl", "a.tsv"))
    assert (decided.summary()["applied"], evidence(decided)) == (2, [])


@pytest.mark.parametrize("carry", [shutil.copytree, shutil.move])
def test_a_project_that_is_copied_or_moved_uses_its_own_files(decided, carry, monkeypatch):
    decided.audit("ron.tsv", "--reference", decided.write("a.tsv"))
    monkeypatch.chdir(carry(Path.cwd(), Path.cwd().with_name("elsewhere")))
    decided.reject("pom", "mine.jsonl")
    decided.write("ron.tsv", nouns() + "zid\tzid\tN;SG\n")
    decided.audit("ron.tsv")
    assert (decided.folders, decided.summary()["rejected"]) == (["ron"], 2)
    assert evidence(decided) == [("reference", "a.tsv")]


def test_a_pulled_language_keeps_the_wiktionary_named_and_follows_upstream(project, upstream):
    upstream.commit("ron", {"ron": nouns()})
    project.audit("ron", "--wiktionary", project.write("pages.jsonl", PAGES))
    upstream.commit("ron", {"ron": nouns(("bal", "cal"))})
    project.audit("ron")
    assert (project.folders, project.summary()["rows"]) == (["ron"], 4)
    assert evidence(project) == [("wiktionary", "pages.jsonl")] and not upstream.store.asked("/w/")
    upstream.git("ron", "rm", "ron")
    upstream.commit("ron", {"ron.noun": nouns(("bal", "cal"))})
    project.audit("ron")
    assert project.folders == ["ron.noun"]


def test_each_version_edited_by_hand_is_kept(project):
    project.audit(project.write("ron.tsv"))
    fixed = project.corrected()
    edits = [fixed.replace("nuci", "nuce"), fixed + "# checked\n"]
    for number, text in enumerate(edits, 1):
        project.write("out/ron/corrected.tsv", text)
        assert f"kept as corrected.edited-{number}.tsv" in project.audit("ron.tsv")
    project.write("out/ron/changes.diff", "my choice of hunks")
    assert "changes.edited-1.diff" in project.audit("ron.tsv")
    assert (project.audit("ron.tsv"), project.corrected()) == ("", fixed)
    kept = sorted(Path("out/ron").glob("*.edited-*"))
    assert [path.read_text() for path in kept] == ["my choice of hunks", *edits]


def test_suggestions_and_users_files_stay_as_they_are(project, cli):
    project.audit(project.write("ron.tsv"), "--reference", project.write("a.tsv"))
    systems = [project.write(f"{n}.tsv", nouns().replace("nuci", "nuce")) for n in "xy"]
    assert "1 new sugg" in cli("evaluate", "ron.tsv", *systems, "--audit", "out", "--suggest").out
    mine = [project.write(f"out/ron/{name}") for name in ("a/b/.notes", "state/mine")]
    mine[0].parent.chmod(0o750)
    Path("out/ron/link").symlink_to("nowhere")
    Path("out/ron/empty").mkdir()
    mine += [mine[0].parent, *map(Path("out/ron").joinpath, ("link", "empty", "suggestions.jsonl"))]

    def described():
        return [(path.lstat().st_ino, path.lstat().st_mode) for path in mine]

    before = described()
    project.audit("ron.tsv")
    assert described() == before
    assert "3 findings" in cli("review", "out", "--status", "--reviewer", "a").out
