from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from morphaudit.schema.compatibility import (
    all_values,
    can_be_one_cell,
    compatible,
    read_both,
    read_bundle,
    vaguer,
)

DIMENSIONS = (["NOM", "ACC", "GEN"], ["SG", "PL"], ["1", "2", "3"])
# For each dimension, the values that a bundle allows; none where it says nothing.
STATED = st.tuples(*(st.lists(st.sampled_from(tags), unique=True) for tags in DIMENSIONS))
READERS = st.sampled_from([all_values, lambda text: read_bundle(text).values])


def written(stated):
    return ";".join(["N", *("/".join(options) for options in stated if options)])


def cells(stated):
    return set(product(*(own or every for own, every in zip(stated, DIMENSIONS, strict=True))))


@given(STATED, STATED, READERS)
def test_bundles_are_compatible_just_where_some_cell_fits_both(one, other, values):
    expected = bool(cells(one) & cells(other))
    assert compatible(values(written(one)), values(written(other))) == expected


@given(STATED, st.integers(0, 2), READERS)
def test_a_bundle_that_says_less_is_vaguer_and_compatible(stated, dropped, values):
    less = [options for place, options in enumerate(stated) if place != dropped]
    whole, part = values(written(stated)), values(written(less))
    assert compatible(whole, part)
    assert (vaguer(part, whole), vaguer(whole, part)) == (bool(stated[dropped]), False)


@pytest.mark.parametrize(
    ("one", "other", "strictly", "beside_a_source"),
    [
        ("V;PST;1;SG", "V;PRS;1;SG", False, True),
        ("V;PST;NOM(1,SG)", "V;PST;1;PL", False, False),
        ("N;INST(SG)", "SG;INS;N", True, True),
        ("V;V.PTCP", "V", False, True),
        ("V;ARGNO1S", "V;ARGNO2S", False, True),
    ],
)
def test_the_strict_reading_compares_every_dimension(one, other, strictly, beside_a_source):
    assert compatible(all_values(one), all_values(other)) == strictly
    assert compatible(read_bundle(one).values, read_bundle(other).values) == beside_a_source


def test_one_cell_needs_one_word_class_and_a_series_within_the_other():
    cell = read_bundle("V;IND;PST;1;SG")
    others = ["V;PST;SG", "V;PRS;1;SG", "V;PST;PL", "N;SG"]
    assert [text for text in others if can_be_one_cell(read_bundle(text), cell)] == ["V;PST;SG"]


def test_cases_that_only_one_side_uses_may_be_two_names_for_one():
    (essive, nominative), (allative, _) = read_both(["N;ESS", "N;NOM"], ["N;ALL", "N;NOM"])
    assert compatible(essive.values, allative.values)
    assert (essive.series, nominative.series) == ({"ESS"}, set())
