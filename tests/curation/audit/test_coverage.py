import json

import pytest

NOUNS = [
    ("cat", "cat", "N;SG"),
    ("cat", "cats", "N;PL"),
    ("cat", "the cats", "PL;N"),
    ("dog", "dogs", "N;SG"),
]
TOKENS = [
    ("Cats", "cat", "NOUN", "Number=Plur"),
    ("cats", "cat", "NOUN", "Number=Plur"),
    ("dogs", "dog", "NOUN", "Number=Plur"),
    ("ran", "run", "VERB", "Tense=Past"),
]


@pytest.fixture
def covered(cli, write_rows, tmp_path):
    def audit(rows, *flags, name="eng"):
        cli("audit", write_rows(rows, f"{name}.tsv"), *flags, "--out", tmp_path / "out")
        return json.loads((tmp_path / "out" / name / "summary.json").read_text())["coverage"]

    return audit


def test_paradigms_count_cells_and_not_variants(covered):
    coverage = covered(NOUNS)
    (nouns,) = coverage["paradigms"]
    assert nouns == {"pos": "N", "lemmas": 2, "median_size": 1.5, "cells": 2, "completeness": 0.75}
    assert coverage["dimensions"] == {"number": ["PL", "SG"], "part-of-speech": ["N"]}
    assert coverage["multi_word"] == 0.25


@pytest.mark.parametrize(
    ("bundle", "present"),
    [
        ("V;NEG;1;SG", {"negation"}),
        ("V;INT;NOM(1,SG)", {"questions"}),
        ("V;ARGNO1S;ARGAC2P", {"object_agreement"}),
        ("V;NOM(1,SG);ACC(PL,2)", {"object_agreement"}),
        ("N;ACC(SG;PSS(1,SG))", set()),
    ],
)
def test_what_is_covered_beyond_the_plain_word(covered, bundle, present):
    coverage = covered([*NOUNS, ("see", "saw", bundle)])
    assert {
        key for key in ("negation", "questions", "object_agreement") if coverage[key]
    } == present


def test_a_treebank_shows_what_is_missing(covered, write_rows):
    lines = [
        (str(n), form, lemma, pos, "_", features, "0", "root", "_", "_")
        for n, (form, lemma, pos, features) in enumerate(TOKENS, 1)
    ]
    assert covered(NOUNS, "--treebank", write_rows(lines, "text.conllu"))["treebank"] == {
        "tokens": 4,
        "covered": 3,
        "agreeing": 2,
        "missing_cells": [["V;PST", 1]],
        "missing_lemmas": [["run", 1]],
    }


def test_the_overview_names_tags_spelt_differently(covered, tmp_path):
    covered([("ház", "házzal", "N;INST;SG")], name="hun")
    covered([("kot", "kotem", "N;INS;SG")], name="pol")
    page = (tmp_path / "out/index.html").read_text()
    assert "<b>INST</b> in hun" in page
    assert "<b>INS</b> in pol" in page
