"""Which folder is a file's own, and what a release makes of files that have changed."""

import gzip
import os
import shutil
from pathlib import Path

import pytest

from morphaudit.curation.audit.folder import load_audit
from tests.support.loopback import upstream
from tests.support.project import OTHER_WORDS, WORDS, contents, nouns

__all__ = ["upstream"]


@pytest.mark.parametrize(
    ("first", "second", "words"),
    [("hun", "ron", OTHER_WORDS), ("hun", "ron", WORDS), ("ron/2022", "ron/2023", WORDS[:7])],
)
def test_a_namesake_gets_a_folder_of_its_own_and_each_finds_it_again(project, first, second, words):
    files = project.write(f"{first}/train.tsv"), project.write(f"{second}/train.tsv", nouns(words))
    names = ["train", f"{Path(second).name}-train"]
    project.audit(files[0])
    before = contents(Path("out/train"))
    assert f"goes to out/{names[1]}" in project.audit(files[1])
    assert contents(Path("out/train")) == before
    for again in ([files[0]], [files[1]], files):
        assert project.audit(*again) == ""
        assert project.folders == sorted(names)
        assert [project.summary(n)["input"]["path"] for n in names] == [
            str(file.absolute()) for file in files
        ]


def test_namesakes_audited_together_keep_their_folders_when_audited_alone(project):
    project.audit(project.write("hun/train.tsv"), project.write("ron/train.tsv"))
    project.audit("ron/train.tsv")
    assert project.folders == ["hun-train", "ron-train"]


def test_a_file_that_is_gone_keeps_its_audit_from_other_data(project):
    project.audit(project.write("a/ron.tsv"))
    shutil.rmtree("a")
    project.audit(project.write("b/ron.tsv", nouns(OTHER_WORDS)))
    assert project.folders == ["b-ron", "ron"]


def test_a_pulled_language_an_older_commit_and_a_local_file_each_have_a_folder(project, upstream):
    first = upstream.commit("ron", {"ron": nouns()})
    project.audit("ron", "--sample", 0)
    upstream.commit("ron", {"ron": nouns(WORDS[1:])})
    project.audit("ron", f"ron@{first}", "--sample", 0)
    project.audit(f"ron@{first}", project.write("mine/ron.tsv", nouns(WORDS[2:])), "--sample", 0)
    rows = {name: project.summary(name)["rows"] for name in project.folders}
    assert rows == {"ron": 14, f"ron@{first}": 16, "mine-ron": 12}


def test_pipes_are_told_apart_by_what_they_hold(project):
    for words in (WORDS, OTHER_WORDS, WORDS):
        reading, writing = os.pipe()
        os.write(writing, nouns(words).encode())
        os.close(writing)
        project.audit(f"/dev/fd/{os.dup2(reading, 200)}")
        os.close(reading)
        os.close(200)
    assert project.folders == ["200", "200-2"]


@pytest.mark.parametrize(
    ("name", "text", "stays"),
    [
        ("ron.tsv", nouns(OTHER_WORDS), True),
        ("data/ron.tsv", nouns(), False),
        ("data/ron.txt", nouns(WORDS[1:]).replace("N;", "N;NOM;"), False),
        ("RON.tsv", nouns(), False),
        ("sorted/ron.tsv", "".join(sorted(nouns().splitlines(True))), True),
    ],
    ids=["rewritten", "moved", "moved and edited", "in capitals", "copied and sorted"],
)
def test_the_same_data_set_keeps_its_folder(project, name, text, stays):
    project.audit(first := project.write("ron.tsv"))
    if not stays:
        first.unlink()
    project.audit(project.write(name, text))
    assert project.folders == ["ron"]
    assert project.summary()["input"]["path"] == str(Path(name).absolute())


def test_a_renamed_data_set_takes_all_that_is_its_own_along(project):
    project.audit(project.write("ron.tsv"), "--reference", project.write("a.tsv"))
    project.reject("lup", "out/decisions.jsonl")
    assert project.release().status == 0
    project.write("out/ron/notes.txt", "mine")
    project.write("out/ron/corrected.tsv", "by hand")
    Path("ron.tsv").unlink()
    told = project.audit(project.write("nouns.tsv", nouns() + "zid\tzid\tN;SG\n"))
    assert "out/ron is now out/nouns" in told and not Path("out/ron").exists()
    summary, files = project.summary("nouns"), contents(Path("out/nouns"))
    assert (summary["lang"], summary["rejected"], len(summary["sources"])) == ("ron", 1, 1)
    assert (files["notes.txt"], files["corrected.edited-1.tsv"]) == (b"mine", b"by hand")
    assert "ron/report.html" not in Path("out/index.html").read_text()
    assert "also against 1" in project.release("2").out
    assert list(project.manifest("2")) == ["nouns"]


def test_a_second_folder_of_one_data_set_is_refused_by_release_and_cleared_by_audit(project):
    project.audit(project.write("ron.tsv"), project.write("ron-new.tsv"))
    assert project.release().status == 0
    for name, text in {"notes.txt": "mine", "suggestions.jsonl": "{}\n"}.items():
        project.write(f"out/ron-new/{name}", text)
    Path("ron-new.tsv").replace("ron.tsv")
    run = project.release("2")
    assert (run.status, "audits of one data set" in run.err) == (2, True)
    assert "out/ron-new held an older audit" in project.audit("ron.tsv")
    assert contents(Path("out/ron-new")) == {"notes.txt": b"mine"}
    assert Path("out/ron/suggestions.jsonl").read_text() == "{}\n"
    assert project.release("2").status == 0 and list(project.manifest("2")) == ["ron"]


def test_a_users_copy_of_a_folder_is_left_alone(project):
    project.audit(project.write("ron.tsv"))
    before = contents(Path(shutil.copytree("out/ron", "out/backup")))
    project.audit("ron.tsv", "--apply", "none")
    assert contents(Path("out/backup")) == before


def test_a_folder_that_holds_the_input_is_not_renamed(project):
    project.out = Path()
    project.audit(project.write("ron/ron"))
    project.audit(Path("ron/ron").rename("ron/nouns"))
    assert Path("ron/nouns").read_text() == nouns() and project.folders == ["ron"]


def test_the_demo_does_not_replace_a_users_audit(project, cli):
    project.audit(project.write("ron.tsv"))
    assert cli("demo", "--out", "out").status == 0
    assert (project.summary()["rows"], "example-ron" in project.folders) == (16, True)


def test_a_namesake_does_not_take_over_a_released_data_sets_place(project):
    project.audit(project.write("ron/2022/train.tsv"))
    assert project.release().status == 0
    project.audit(project.write("ron/2023/train.tsv", nouns(OTHER_WORDS[:3])))
    assert project.release("2").status == 0
    assert project.manifest("2")["train"]["files"]["data"] == "data/ron/train.tsv"


def test_a_file_saved_another_way_is_the_same_data_set_and_is_released_as_plain_text(project):
    project.audit(project.write("ron.tsv"))
    Path("ron.tsv").unlink()
    Path("ron.csv").write_text(nouns().replace("\t", ","), "utf-16")
    project.audit("ron.csv")
    assert load_audit(Path("out/ron")).dataset.saved_as and project.release().status == 0
    (entry,) = project.manifest().values()
    assert (entry["files"]["data"], entry["input"]["since_audit"]) == ("data/ron/ron", "unchanged")


def test_a_release_says_what_became_of_each_input(project):
    Path("spa.gz").write_bytes(gzip.compress(nouns().encode()))
    project.audit(*(project.write(f"{iso}.tsv", nouns() + f"# {iso}\n") for iso in ("ita", "ron")))
    project.audit("spa.gz")
    project.write("ron.tsv", nouns(WORDS[1:]))
    Path("ita.tsv").unlink()
    told = project.release().out
    states = {name: entry["input"]["since_audit"] for name, entry in project.manifest().items()}
    assert states == {"ita": "gone", "ron": "changed", "spa": "unchanged"}
    assert "ita.tsv, is gone" in told and "ron.tsv, has changed since the audit" in told
    assert told.count("Its input") == 2
    (sheet,) = (path.read_text() for path in Path().glob("*/*/README.md"))
    assert [line.split(". ")[0] for line in sheet.splitlines() if "its input" in line] == [
        "- ita: When this release was made, its input could no longer be found",
        "- ron: When this release was made, its input had changed since the audit",
    ]
