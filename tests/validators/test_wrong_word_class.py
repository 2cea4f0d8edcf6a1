"""Paradigms that are filed under the wrong part of speech."""

import pytest

from tests.support.invented_nouns import CASES, findings_of, moved, nouns, stems

LEMMAS = stems(80)
PERSONS = {"1;SG": "io", "2;SG": "ex", "3;SG": "yt", "1;PL": "um", "2;PL": "ic", "3;PL": "wn"}


def verbs(lemmas):
    return [(a, a + end, f"V;PRS;{cell}") for a in lemmas for cell, end in PERSONS.items()]


def adjectives(lemmas):
    return [
        (a, b + ending, f"ADJ{c[1:]};{gender}")
        for a, b, c in nouns(lemmas)
        for gender, ending in (("MASC", "o"), ("FEM", "a"))
    ]


def misfiled(rows):
    return findings_of("wrong-word-class", nouns(LEMMAS[:30]) + rows)


def test_a_paradigm_with_another_classes_cells_gets_its_part_of_speech():
    right = nouns(LEMMAS[60:61])
    found = misfiled(verbs(LEMMAS[30:60]) + [(a, b, "V" + c[1:]) for a, b, c in right])
    assert moved(found) == set(right)
    assert {(f["severity"], f["safe"]) for f in found} == {("warning", False)}


@pytest.mark.parametrize("count", [1, 8])
def test_tables_read_as_another_classes_get_the_bundles_that_their_forms_have(count):
    right = verbs(LEMMAS[60 : 60 + count])
    rows = [(a, b, f"N;{case};SG") for (a, b, _), case in zip(right, [*CASES] * count, strict=True)]
    assert moved(misfiled(verbs(LEMMAS[30:60]) + rows)) == set(right)


def test_the_fix_does_not_copy_a_merged_cell():
    right = nouns(LEMMAS[60:61])
    merged = [(a, b, c.replace("DAT;PL", "ACC;PL")) for a, b, c in nouns(LEMMAS[:30])]
    rows = merged + verbs(LEMMAS[30:60]) + [(a, b, "V" + c[1:]) for a, b, c in right]
    assert moved(findings_of("wrong-word-class", rows)) == set(right)


def test_a_noun_that_declines_as_an_adjective_is_left_alone():
    rows = [(a, b + "o", c) for a, b, c in nouns(LEMMAS[60:62])]
    assert misfiled(adjectives(LEMMAS[30:60]) + rows) == []


def test_adjectives_whose_bundles_only_lack_gender_are_left_alone():
    genderless = [(a, b, c.rpartition(";")[0]) for a, b, c in adjectives(LEMMAS[60:62])]
    assert misfiled(adjectives(LEMMAS[30:60]) + genderless) == []
