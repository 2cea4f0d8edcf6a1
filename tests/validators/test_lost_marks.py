"""Lemmas that lack the marks which their forms keep."""

import random
import unicodedata

import pytest

from tests.support.invented_nouns import findings_of
from tests.support.invented_verbs import language, marked, paradigm, stripped


def restored(rows, lang=None):
    return {rows[f["line"] - 1]: f["new_lemma"] for f in findings_of("lost-marks", rows, lang=lang)}


@pytest.mark.parametrize("size", [2100, 600])
@pytest.mark.parametrize("mark", ["\u0304", "\u0302", "\u0301"])
def test_lost_marks_are_restored_on_every_row(mark, size):
    right = random.Random(3).sample(marked(mark), size)
    rows = stripped(right, mark)
    assert restored(rows) == {a: b[0] for a, b in zip(rows, right, strict=True) if a != b}


def test_a_mark_of_the_ending_is_not_put_on_the_lemma():
    right = [(a, b.replace("avi", "āvi"), c) for a, b, c in marked("\u0304")]
    right = random.Random(4).sample(right, 600)
    rows = stripped(right, "\u0304")
    assert restored(rows) == {a: b[0] for a, b in zip(rows, right, strict=True) if a != b}


def test_a_decomposed_file_gets_decomposed_lemmas():
    right = [tuple(unicodedata.normalize("NFD", f) for f in row) for row in marked("\u0304")]
    assert set(restored(stripped(right, "\u0304")).values()) == {
        lemma for lemma, _, _ in right if "\u0304" in lemma
    }


def test_homographs_each_get_their_own_marks():
    rows = stripped(marked("\u0304") + paradigm("vālis") + paradigm("valis"), "\u0304")
    found = {row[1]: new for row, new in restored(rows).items() if row[0] == "valisar"}
    assert found == {form: "vālisar" for _, form, _ in paradigm("vālis")}


def test_one_lemma_without_its_mark_is_found_among_marked_ones():
    lone = stripped(paradigm("vālis"), "\u0304")
    assert restored(marked("\u0304", "aou") + lone) == dict.fromkeys(lone, "vālisar")


def test_stress_left_off_all_lemmas_is_a_convention():
    assert restored(stripped(marked("\u0301", "aiou"), "\u0301")) == {}
    assert restored(stripped(marked("\u0301"), "\u0301"), lang="rus") == {}


def test_marks_gained_by_inflection_are_not_lost_ones():
    rows = [(a, b.replace("o", "ō", 1) if "NFIN" in c else b, c) for a, b, c in language()]
    assert restored(rows) == {}


def test_a_cell_that_adds_a_mark_to_the_lemma_is_not_its_citation_form():
    right = marked("\u0304")
    longer = [(a, a[:-2] + "ār", "V;IMP;2;SG") for a, _, c in right if c == "V;NFIN"]
    rows = stripped(longer + right, "\u0304")
    assert set(restored(rows).values()) == {a for a, _, _ in right if not a.isascii()}
