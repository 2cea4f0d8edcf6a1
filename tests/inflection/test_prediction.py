"""What the paradigms predict, against a plain count."""

from collections import Counter

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from morphaudit.inflection.paradigms import as_paradigms
from morphaudit.inflection.prediction import Predictor
from morphaudit.inflection.regularity import with_regularity
from morphaudit.inflection.related_cells import related_cells
from morphaudit.schema.frames import with_cells
from tests.support.invented_nouns import nouns, stems
from tests.support.invented_verbs import STEMS, language


def predicted(triples, asked):
    frame = pl.DataFrame(triples, schema=["lemma", "form", "features"], orient="row")
    rows = as_paradigms(with_cells(frame))
    related = related_cells(rows)
    rows = with_regularity(rows, related)
    forms = Predictor(rows, related, rows[asked]).forms()
    return rows, forms.sort("row", "chance", descending=[False, True])


@pytest.mark.parametrize("build", ["suffixing", "prefixing", "periphrastic"])
def test_a_form_is_predicted_without_its_own_lemma(build):
    rows = nouns(stems(40), build)
    lemma, right, cell = rows[8]
    rows[8] = (lemma, "xyzzy", cell)
    _, forms = predicted(rows, [8])
    assert forms["expected"][0] == right
    assert forms.filter(expected="xyzzy")["chance"].item() == 0


def test_an_irregular_stem_is_carried_over_from_the_other_cells():
    rows = [
        (a, b.replace("pristolad", "fuv") if a != b else b, c) for a, b, c in language("pristolad")
    ]
    _, forms = predicted(rows, [len(rows) - 1])
    own = forms.filter(expected="fuvemus").row(0, named=True)
    assert own["from_lemma"] == 0 and own["best_near"] > 0.9


def test_a_sound_change_is_learnt_from_the_ending():
    rows = language("demorc")
    rows[-1] = ("demorcar", "demorcemus", rows[-1][2])
    assert predicted(rows, [len(rows) - 1])[1]["expected"][0] == "demorquemus"


def test_variants_that_every_lemma_has_are_both_certain():
    rows = language() + [(f"{stem}ar", f"{stem}ai", "V;PST;1;SG") for stem in STEMS]
    _, forms = predicted(rows, [4])
    assert forms.filter(pl.col("from_lemma") > 0.95)["expected"].sort().to_list() == [
        f"{STEMS[0]}ai",
        f"{STEMS[0]}avi",
    ]


@settings(max_examples=20)
@given(st.lists(st.sampled_from(["et", "ot", "t"]), min_size=2, max_size=40))
def test_peers_are_the_other_lemmas_with_the_same_edit(endings):
    triples = [(a, a + end, "N;ACC") for a, end in zip(stems(len(endings)), endings, strict=True)]
    rows, forms = predicted(triples, [0])
    assert rows["peers"].to_list() == [Counter(endings)[end] - 1 for end in endings]
    assert forms["chance"].sum() <= 1.001
