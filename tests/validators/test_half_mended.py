"""Mending some misplaced rows must not hide the others, nor bring right rows under suspicion."""

import random

import polars as pl
import pytest

from morphaudit.validators.rules.source import attested_elsewhere
from tests.support.made_up_language import STEMS, attested, paradigms, relabelled, subject

CASES = {"NOM": "s", "ACC": "m", "DAT": "b", "GEN": "r"}
VOWELS = {"MASC;SG": "u", "MASC;PL": "i", "FEM;SG": "a", "FEM;PL": "e"}
ENDINGS = {
    f"ADJ;{case};{values}": consonant + vowel
    for case, consonant in CASES.items()
    for values, vowel in VOWELS.items()
}
RIGHT = paradigms(STEMS, ENDINGS)
FAULTS = {
    "renamed": {"MASC;PL": "NEUT;SG"},
    "merged": {"MASC;PL": "MASC;SG"},
    "chain": {"MASC;PL": "FEM;SG", "FEM;SG": "NEUT;SG"},
}


def proposed(rows, source):
    about = subject(rows, source)
    found = attested_elsewhere.find(about).filter(pl.col("severity") != "info")
    fixes = found.join(about.rows, on="line").select("lemma", "form", "features", "new_features")
    return {(lemma, form, old): (lemma, form, new) for lemma, form, old, new in fixes.rows()}


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("kind", ["wiktionary", "treebank"])
@pytest.mark.parametrize("fault", FAULTS)
def test_the_rows_that_are_left_keep_their_fixes(fault, kind, seed):
    chance = random.Random(seed)
    labels = {
        f"ADJ;{case};{right}": f"ADJ;{case};{wrong}"
        for case in CASES
        for right, wrong in FAULTS[fault].items()
    }
    rows = relabelled(RIGHT, labels)
    known = paradigms(chance.sample(STEMS, 24), ENDINGS)
    if kind == "treebank":
        # Text has only some of a lemma's forms, and one case is too rare to be judged.
        known = [row for row in known if chance.random() < 0.8 and "GEN" not in row[2]]
        if fault == "merged":
            rows = relabelled(RIGHT, {a: b for a, b in labels.items() if "GEN" not in a})
    source = attested(known, kind)
    wrong = {old: new for old, new in zip(rows, RIGHT, strict=True) if old != new}
    assert proposed(rows, source) == wrong

    cell = chance.choice(sorted({row[2] for row in wrong}))
    pattern = [row for row in wrong if row[2] == cell]
    for mended in (pattern, chance.sample(pattern, len(pattern) // 2)):
        after = [wrong[row] if row in mended else row for row in rows]
        assert proposed(after, source) == {old: wrong[old] for old in wrong if old not in mended}


def test_a_mended_cell_does_not_draw_the_forms_of_another_case():
    endings = {"ADJ;NOM;PL": "i", "ADJ;DAT;PL": "i", "ADJ;NOM;SG": "u", "ADJ;DAT;SG": "o"}
    rows = relabelled(paradigms(STEMS, endings), {"ADJ;DAT;PL": "ADJ;DAT;SG"})
    text = paradigms(STEMS[:20], {"ADJ;PL": "i", "ADJ;DAT;SG": "o"})

    fixes = proposed(rows, attested(text, "treebank"))

    assert sorted(fixes.values()) == sorted(paradigms(STEMS, {"ADJ;DAT;PL": "i"}))
