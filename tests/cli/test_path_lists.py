import json

import pytest

ROWS = [("walk", "walked", "V;PST"), ("walk", "walks", "V;PRS;3;SG")]
TOKEN = "1\twalked\twalk\tVERB\t_\tTense=Past\t0\troot\t_\t_"


@pytest.fixture(autouse=True)
def files(write_rows, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("a.tsv", "b.tsv", "c.tsv", "d.tsv"):
        write_rows(ROWS, name)
    for name in ("s.conllu", "t.conllu", "ud/u.conllu"):
        write_rows([TOKEN], name)


@pytest.mark.parametrize(
    ("line", "datasets", "sources"),
    [
        ("a.tsv --treebank s.conllu t.conllu ud", "a", "s.conllu t.conllu ud"),
        ("--treebank s.conllu t.conllu a.tsv b.tsv", "a b", "s.conllu t.conllu"),
        ("a.tsv --treebank s.conllu b.tsv", "a b", "s.conllu"),
        ("--treebank s.conllu t.conllu --reference b.tsv a.tsv", "a", "s.conllu t.conllu b.tsv"),
        ("a.tsv --reference b.tsv c.tsv --reference d.tsv", "a", "b.tsv c.tsv d.tsv"),
        ("--reference c.tsv a.tsv b.tsv", "a b", "c.tsv"),
        ("--reference c.tsv a.tsv --treebank s.conllu t.conllu", "a", "s.conllu t.conllu c.tsv"),
    ],
)
def test_sources_and_data_sets_are_told_apart(cli, tmp_path, line, datasets, sources):
    assert cli("audit", *line.split(), "--lang", "eng").status == 0
    summaries = [json.loads(path.read_bytes()) for path in sorted(tmp_path.glob("out/*/sum*"))]
    assert [summary["name"] for summary in summaries] == datasets.split()
    assert [source["name"] for source in summaries[0]["evidence"]] == sources.split()


@pytest.mark.parametrize(
    "line",
    [
        "a.tsv b.tsv --train c.tsv d.tsv",
        "--train c.tsv a.tsv b.tsv",
        "a.tsv --train c.tsv b.tsv",
        "--train c.tsv a.tsv --seed 1 b.tsv",
    ],
)
def test_training_data_is_told_from_the_gold_and_predictions(cli, line):
    run = cli("evaluate", *line.split())
    assert (run.status, run.out) == (0, cli("evaluate", "a.tsv", "b.tsv", "--train", "c.tsv").out)


def test_a_command_still_needs_its_own_arguments(cli):
    assert "name a file" in cli("audit", "--treebank", "s.conllu").err
    assert "name the gold" in cli("evaluate", "a.tsv", "--train", "c.tsv").err
