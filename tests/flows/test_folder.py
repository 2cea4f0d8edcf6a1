"""Flows into a folder that holds earlier work."""

import json
from pathlib import Path

import pytest

from tests.support.project import OTHER_WORDS, nouns

pytestmark = [pytest.mark.xdist_group("prefect"), pytest.mark.usefixtures("prefect")]


def last_run():
    return json.loads(max(Path("out/history/runs").iterdir()).read_bytes())


def test_a_first_version_history_and_its_settings_carry_on(stored, cli):
    assert cli("flow", "run", "audit.toml").status == 0
    run = last_run()
    assert (run["run"], list(run["datasets"]), run["gone"]) == (3, ["eng", "ron"], [])
    assert [(each["first"], each["changes"]) for each in run["datasets"].values()] == [
        (False, [])
    ] * 2
    assert (stored.summary()["rejected"], len(stored.summary()["sources"])) == (1, 1)

    stored.write("ron.tsv", Path("ron.tsv").read_text().replace("corbi", "corbi "))
    assert cli("flow", "run", "audit.toml").status == 1  # fail_on_new
    (change,) = last_run()["datasets"]["ron"]["changes"]
    assert (change["kind"], change["gained"]["examples"][0]["form"]) == ("grown", "corbi ")


def test_a_flow_follows_its_settings_and_is_not_held_up_by_the_folder(project, cli):
    def run(datasets, more=""):
        settings = f'datasets = {datasets}\n{more}\n[release]\nout = "releases"\n'
        done = cli("flow", "run", project.write("audit.toml", settings))
        assert done.status == 0, done.err
        return done.err

    project.audit(project.write("a/ron.tsv"))
    project.reject("lup", "mine.jsonl")
    project.write("old.tsv")
    run(["a"], 'reference = "old.tsv"\ndecisions = "mine.jsonl"')
    Path("old.tsv").unlink()
    project.write("b/ron.tsv", nouns(OTHER_WORDS))
    assert "now audited without --reference" in run(["a", "b"])
    assert (project.folders, project.summary()["rejected"]) == (["b-ron", "ron"], 1)

    project.write("out/ron/corrected.tsv", project.corrected().replace("nuci", "nuce"))
    Path("b/ron.tsv").rename("b/ron-nouns.tsv")
    assert "corrected.edited-1.tsv" in run(["a", "b"])
    assert project.folders == ["ron", "ron-nouns"]
    assert len(list(Path("releases").iterdir())) == 3

    project.write("next/ron.tsv", nouns() + "zid\tzid\tN;SG\n")
    run(["next", "b"])
    assert (project.folders, project.summary()["rows"]) == (["ron", "ron-nouns"], 17)


def test_a_renamed_data_set_keeps_its_history_and_its_new_errors(project, cli):
    settings = project.write("audit.toml", 'datasets = "data"\nfail_on_new = true\n')
    project.write("data/ron.tsv")
    assert cli("flow", "run", settings).status == 0
    Path("data/ron.tsv").unlink()
    project.write("data/ron-nouns.tsv", nouns() + "zid\tzid \tN;SG\n")
    done, run = cli("flow", "run", settings), last_run()
    assert (done.status, "ron is now ron-nouns" in done.out) == (1, True)
    entry = run["datasets"]["ron-nouns"]
    assert (run["gone"], entry["first"], entry["new_errors"]) == ([], False, 1)

    Path("data/ron-nouns.tsv").rename("data/ron.tsv")
    assert cli("flow", "run", settings).status == 1
    assert last_run()["datasets"]["ron"]["changes"] == []
    assert Path("out/history.html").read_text().count("<figure>") == 1
