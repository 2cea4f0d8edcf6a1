"""One word's rows under two spellings of its lemma."""

import random

import pytest

from tests.support.invented_nouns import findings_of, nouns, stems

LEMMAS = stems(200)


def renamed(rows):
    found = findings_of("split-lemma", rows) + findings_of("misspelt-lemma", rows)
    return {(f["lemma"], f["new_lemma"]) for f in found}


@pytest.mark.parametrize("count", [1, 6, 10])
@pytest.mark.parametrize("slip", ["fenstra", "fenēstra", "fenestrra"])
def test_a_split_table_keeps_the_spelling_of_its_forms(slip, count):
    table = nouns(["fenestra"])
    rows = nouns(LEMMAS[:40]) + table[:-count] + [(slip, b, c) for _, b, c in table[-count:]]
    assert renamed(rows) == {(slip, "fenestra")}


def test_two_words_or_spellings_with_their_own_forms_are_left_alone():
    halves = nouns(["fenestra"])[:6] + nouns(["fenistra"])[6:]
    assert renamed(nouns([*LEMMAS[:40], "kolora", "koloura"]) + halves) == set()


def field_notes(varying):
    """A sample in which so many forms are also written with a long vowel."""
    rows = random.Random(0).sample(nouns(LEMMAS), 300)
    rows += [(a, b.replace("a", "aː", 1), c) for a, b, c in rows[:varying]]
    return rows + nouns(["tolgoki"])[:2] + nouns(["tolgokiː"])[3:4] + nouns(["tolgoku"])[4:5]


def test_a_sample_joins_only_lemmas_that_differ_as_its_variants_do():
    assert renamed(field_notes(30)) == {("tolgokiː", "tolgoki")}
    assert renamed(field_notes(0)) == set()


def test_spellings_with_a_table_each_are_left_alone_in_a_sample():
    assert renamed(field_notes(30) + nouns(["tolgokiː", "tolgoki"])) == set()
