"""A suite's life: proposed by an audit, edited by its maintainer, and run by the gate."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from morphaudit.curation.audit.folder import load_audit
from morphaudit.curation.decisions.record import DecisionsFile, FixEdit, decision
from morphaudit.system import folder_swap
from tests.support.project import contents, nouns

SUITE = Path("out/ron/expectations.json")
MANUAL = Path(__file__).parents[2] / "docs/expectations.md"


def edit(path=SUITE):
    """Saves as many editors do, by putting a new file in the old one's place."""
    content = path.read_bytes().replace(b"known tags", b"tags that we chose")
    path.with_name("saved").write_bytes(content)
    path.with_name("saved").replace(path)
    return content


def test_it_is_proposed_once_and_then_the_maintainers(project, cli):
    assert str(SUITE) in cli("audit", project.write("ron.tsv"), "--out", "out").out
    proposed, edited = SUITE.read_bytes(), edit()
    again = cli("audit", "ron.tsv", "--afresh", "--out", "out")
    assert "expectations" not in again.out + again.err
    project.audit(Path("ron.tsv").rename("ron-nouns.tsv"))
    moved = Path("out/ron-nouns", SUITE.name)
    assert moved.read_bytes() == edited
    assert project.release().status == 0
    assert Path("releases/1/gate/ron-nouns.tsv", SUITE.name).read_bytes() == edited
    moved.unlink()
    project.audit("ron-nouns.tsv")
    assert moved.read_bytes() == proposed


@pytest.mark.parametrize("moment", range(4))
def test_an_edit_saved_while_the_folder_is_swapped_is_kept(project, monkeypatch, moment):
    project.audit(project.write("ron.tsv"))
    exchange, moments, edited = folder_swap._exchange, iter(range(4)), []

    def exchange_between_edits(*folders):
        edited.extend([edit()] if next(moments) == moment else [])
        exchange(*folders)
        edited.extend([edit()] if next(moments) == moment else [])

    monkeypatch.setattr(folder_swap, "_exchange", exchange_between_edits)
    project.audit("ron.tsv")
    assert [SUITE.read_bytes()] == edited


@pytest.mark.parametrize("has_own", [True, False])
def test_the_suite_of_a_second_folder_is_not_lost(project, has_own):
    project.audit(project.write("ron.tsv"))
    twin = Path(shutil.copytree("out/ron", "out/twin"), "summary.json")
    twin.write_text(twin.read_text().replace('"name": "ron"', '"name": "twin"'))
    edited = edit(twin.with_name(SUITE.name))
    if not has_own:
        SUITE.unlink()
    project.audit("ron.tsv")
    assert (twin.with_name(SUITE.name) if has_own else SUITE).read_bytes() == edited


def test_an_audit_does_not_import_great_expectations(project):
    command = [sys.executable, "-X", "importtime", "-m", "morphaudit", "audit"]
    run = subprocess.run([*command, project.write("ron.tsv")], capture_output=True, check=True)
    assert SUITE.exists() and b" great_expectations\n" not in run.stderr


def test_the_edits_in_the_manual_work(project):
    before, after, added = re.findall(r"```json\n(.*?)\n```", MANUAL.read_text("utf-8"), re.S)
    text = nouns() + "coș\tcoș\tN;SG\n"
    project.audit(project.write("ron.tsv", text))
    project.audit(project.write("ron.tsv", text + "café\tcafé bar\tN;SG\n"))
    run = project.release()
    assert (run.status, Path("releases").exists()) == (1, False)
    assert (
        "ron: Expectation 2, “Lemmas and forms have only the letters of the alphabet”: found é "
        "(U+00E9 LATIN SMALL LETTER E WITH ACUTE) in 1 row: corrected line 18 "
        f"(café / café bar / N;SG). Mend the data, edit {SUITE}, or delete it and audit again."
    ) in run.err

    suite = json.loads(SUITE.read_text("utf-8").replace(before, after))
    suite["expectations"].append(json.loads(added))
    SUITE.write_text(json.dumps(suite))
    run = project.release()
    assert run.status == 0 and "Warning. Expectation 5, “A noun's form is one word”" in run.out
    (unmet,) = json.loads(Path("releases/1/gate/ron/result.json").read_bytes())["unmet"]
    assert unmet["departure"]["examples"] == [[18, "café", "café bar", "N;SG"]]
    first = contents(Path("releases"))
    shutil.rmtree("releases")
    assert project.release().status == 0 and contents(Path("releases")) == first


def test_fixes_may_break_a_proposed_expectation_unless_the_maintainer_says_not(project):
    project.audit(project.write("ron.tsv", nouns() + "lup\tlup}}\tN;PL\n"))
    audit = load_audit(Path("out/ron"))
    fix = FixEdit(form="lüpi", features="N;VOC")
    record = decision(audit.dataset, audit.found.filter(form="lup}}"), "rows", edit=fix)
    DecisionsFile(Path("out/decisions.jsonl")).write("Reviewer A", [record])
    run = project.release()
    assert run.status == 0 and run.out.count("so the fixes are the cause") == 2
    SUITE.write_text(SUITE.read_text("utf-8").replace('fixes": true', 'fixes": false', 2), "utf-8")
    run = project.release("2")
    assert run.status == 1 and "found ü" in run.err and run.err.count("Mend the data") == 1


def test_each_data_set_is_held_to_its_own_suite(project):
    project.audit(project.write("ita.tsv"), project.write("ron.tsv"), project.write("spa.tsv"))
    project.audit(project.write("ron.tsv", nouns().replace("N;PL", "N;SG")))
    Path("out/spa", SUITE.name).write_text("{\n,")
    run = project.release()
    _, missing, broken = run.err.splitlines()
    assert run.status == 1 and "ron: " in missing and "missing N;PL." in missing
    assert "out/spa/expectations.json could not be run: it is not valid JSON at line 2" in broken


def test_an_older_folder_is_released_with_a_suite_that_only_the_release_has(stored):
    assert stored.release("1.1").status == 0
    assert not SUITE.exists()
    assert json.loads(Path("releases/1.1/gate/ron/result.json").read_bytes())["passed"]
