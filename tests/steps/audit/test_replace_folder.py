"""A data set's folder is always one whole audit, whatever stops a run or runs beside it."""

import os
import shutil
import signal
import subprocess
import sys
from itertools import count
from pathlib import Path

import pytest

from morphaudit.curation.audit.folder import audit_folders, edited_parts, load_audit
from morphaudit.curation.audit.parts import READABLE
from morphaudit.steps.audit.run import run_plan
from morphaudit.steps.audit.targets import AuditRequest, make_plan
from morphaudit.steps.release import run as release
from morphaudit.system import folder_swap
from tests.support.project import OTHER_WORDS, WORDS, contents, nouns

# Runs the code after it, and dies without warning before the given step that changes the disk.
KILLED = """
import os, signal, sys
from pathlib import Path
from morphaudit.system import files, folder_swap
steps = [int(sys.argv[1])]
def step():
    steps[0] -= 1
    if not steps[0]:
        os.kill(os.getpid(), signal.SIGKILL)
CHANGES = ("os.rename", "os.link", "os.remove", "os.mkdir", "shutil.copyfile")
sys.addaudithook(lambda event, _: step() if event in CHANGES else None)
at_once = folder_swap._exchange_at_once
folder_swap._exchange_at_once = lambda *both: step() or at_once(*both)
"""
SWAP = "folder_swap.swap_in(Path('staging').absolute(), Path('out/ron'), ['state/old'])"
PLAIN_SYSTEM = "at_once = lambda *_: False\nos.link = lambda *_, **__: os.stat('')\n"


def killed(step, code):
    status = subprocess.run([sys.executable, "-c", KILLED + code, str(step)], check=False)
    assert status.returncode in (0, -signal.SIGKILL)
    return status.returncode != 0


def write(folder, files):
    shutil.rmtree(folder, ignore_errors=True)
    for name, content in files.items():
        Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
        Path(folder, name).write_bytes(content)


@pytest.mark.parametrize("system", ["", PLAIN_SYSTEM], ids=["native", "no exchange or links"])
def test_a_kill_at_any_step_leaves_the_old_contents_or_the_new(project, system):
    mine, new = {"notes/a": b"mine"}, {"summary": b"2", "state/new": b"2"}
    old, seen = {"summary": b"1", "state/old": b"1"}, []
    for step in count(1):
        write("out", {f"ron/{name}": text for name, text in (old | mine).items()})
        write("staging", new)
        was_killed = killed(step, system + SWAP)
        folder_swap.recover(Path("out"))
        seen.append([old | mine, new | mine].index(contents(Path("out/ron"))))
        assert [path.name for path in Path("out").iterdir() if path.is_dir()] == ["ron"]
        if not was_killed:
            break
    assert seen == sorted(seen) and min(seen.count(0), seen.count(1)) > 3


def test_other_commands_never_leave_files_of_two_runs(project):
    names = ("diff.html", "diff.json", "diff.md")
    code = f"with files.whole_files(Path('out')) as f: [(f / n).write_text('2') for n in {names}]"
    for step in count(1):
        write("out", dict.fromkeys(names, b"1"))
        was_killed = killed(step, code)
        left = {path.name: path.read_text() for path in Path("out").glob("diff.*")}
        assert set(left.values()) == {left["diff.json"]}
        if not was_killed:
            break
    assert left == dict.fromkeys(names, "2")


@pytest.mark.parametrize("name", ["ron", "ron-renamed"])
@pytest.mark.parametrize("has_exchange", [True, False])
def test_at_every_step_of_an_audit_the_folder_opens_whole(
    project, monkeypatch, tmp_path, name, has_exchange
):
    project.audit(project.write("ron.tsv"), "--reference", project.write("a.tsv"))
    project.write("out/ron/corrected.tsv", "by hand")
    project.write("out/ron/notes.txt", "mine")
    Path("ron.tsv").unlink()
    project.write(f"{name}.tsv", nouns(WORDS[1:]))
    moments = []

    def watched(change):
        def step(*args, **options):
            moments.append(shutil.copytree("out", tmp_path / str(len(moments))))
            return change(*args, **options)

        return step

    with monkeypatch.context() as patch:
        at_once = folder_swap._exchange_at_once if has_exchange else lambda *_: False
        patch.setattr(folder_swap, "_exchange_at_once", watched(at_once))
        for change in ("rename", "replace", "link"):
            patch.setattr(os, change, watched(getattr(os, change)))
        project.audit(f"{name}.tsv")
    sizes = []
    for moment in moments:
        (folder,) = audit_folders(moment)
        sizes.append(load_audit(folder).dataset.rows.height)
        assert edited_parts(folder) == ["corrected.tsv"] * (sizes[-1] == 16)
        assert {b"mine", b"by hand"} < set(contents(folder).values())
    assert sizes == sorted(sizes, reverse=True) and set(sizes) == {16, 14}


def test_a_shell_that_stands_in_the_folder_sees_the_new_audit(project, monkeypatch):
    project.audit(project.write("ron.tsv"), "--apply", "none")
    monkeypatch.chdir("out/ron")
    project.out = Path("..")
    project.audit("../../ron.tsv", "--apply", "safe")
    assert Path("corrected.tsv").read_text() == nouns().replace(" ", "")


def test_a_folder_that_is_a_link_stays_one(project):
    project.audit(project.write("ron.tsv"), "--apply", "none")
    Path("disk").mkdir()
    Path("out/ron").rename("disk/ron")
    Path("out/ron").symlink_to("../disk/ron")
    project.audit("ron.tsv", "--apply", "safe")
    assert Path("out/ron").is_symlink() and " " not in Path("disk/ron/corrected.tsv").read_text()


def test_a_run_that_was_overtaken_follows_on_from_the_other(project):
    project.write("hun/train.tsv")
    project.write("ron/train.tsv", nouns(OTHER_WORDS))
    slow = [make_plan(AuditRequest([f"{iso}/train.tsv"], project.out)) for iso in ("ron", "hun")]
    project.audit("hun/train.tsv", "--reference", project.write("a.tsv"))
    for plan in slow:
        assert not run_plan(plan, project.out)
    assert [project.summary(name)["lang"] for name in project.folders] == ["ron", "hun"]
    assert len(project.summary("train")["sources"]) == 1


def test_a_release_that_an_audit_overtakes_is_refused(project, monkeypatch):
    def stage(*args):
        project.audit(project.write("ron.tsv", nouns(WORDS[1:])))
        return real(*args)

    real = release.write_dataset
    project.audit(project.write("ron.tsv"))
    monkeypatch.setattr(release, "write_dataset", stage)
    assert "audited again meanwhile" in project.release().err
    assert not Path("releases").exists()


def test_any_part_from_another_run_is_refused(project, cli):
    project.audit(project.write("ron.tsv"), "--reference", "ron.tsv")
    other = contents(Path("out/ron"))
    project.audit(project.write("ron.tsv", nouns(WORDS[1:]).replace("nuci", "nuci?")))
    own = contents(Path("out/ron"))
    differing = [name for name in own if own[name] != other[name] and name != "corrected.tsv"]
    assert {*READABLE[1:], "state/findings.parquet", "state/source-0.parquet"} < set(differing)
    for name in differing:
        write("out/ron", own | {name: other[name]})
        for run in (
            project.release(),
            cli("review", "out", "--status", "--reviewer", "a"),
            cli("evaluate", "ron.tsv", "ron.tsv", "--audit", "out"),
        ):
            assert (run.status, "do not belong together" in run.err) == (2, True), name
    project.audit("ron.tsv")
    assert project.release().status == 0
