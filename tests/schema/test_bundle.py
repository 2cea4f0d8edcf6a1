import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from morphaudit.schema import bundle, tokens
from morphaudit.schema.cells import split_bundles
from morphaudit.schema.inventory import (
    DIMENSIONS,
    OLDER_SPELLINGS,
    OTHER_NAMES,
    OUTSIDE_GLOSSES,
    dimension,
)
from morphaudit.schema.tag_order import canonical

TAG = st.sampled_from([tag for tags in DIMENSIONS.values() for tag in tags])
SLOT = TAG | st.tuples(st.sampled_from(["{}/{}", "{}+{}", "{{{}/{}}}", "non{{{}}}"]), TAG, TAG).map(
    lambda parts: parts[0].format(*parts[1:])
)
TREES = st.lists(
    st.recursive(SLOT, lambda inner: st.tuples(TAG, st.lists(inner, min_size=1)), max_leaves=5),
    min_size=1,
    max_size=4,
)
NOISE = st.lists(st.sampled_from([*";,(){}/+ :", "non", "V", "sg", "é", "\0"])).map("".join)


def written(slots, separator=";", order=list):
    return separator.join(
        slot if isinstance(slot, str) else f"{slot[0]}({written(slot[1], ',', order)})"
        for slot in order(slots)
    )


def as_tree(features):
    return [
        (slot.text, as_tree(slot.children)) if slot.children else slot.text for slot in features
    ]


@given(TREES)
def test_parsing_gives_back_what_was_written(tree):
    assert as_tree(bundle.parse(written(tree))) == tree


@given(TREES)
def test_the_tokens_agree_with_the_parser(tree):
    text = written(tree)
    slots = [slot for level in bundle.levels(text) for slot in level]
    assert [slot.spelt for slot in bundle.parse(text)] == tokens.outer_slots(text)
    assert sorted(slot.text for slot in slots) == sorted(tokens.slot_texts(text))
    assert sorted(tag for slot in slots for tag in slot.tags) == sorted(tokens.tags(text))


@given(NOISE | st.text())
def test_any_text_has_tokens_and_one_slot_can_be_replaced(text):
    assert "".join(tokens.tokens(text)) == text
    slots = tokens.slot_texts(text)
    for place in range(len(slots)):
        replaced = tokens.replace_slot(text, place, "X")
        assert tokens.slot_texts(replaced) == (*slots[:place], "X", *slots[place + 1 :])


@given(st.lists(NOISE, max_size=6))
def test_a_column_is_split_as_its_bundles_are(texts):
    lists = split_bundles(pl.Series(texts * 2, dtype=pl.String), tokens.tags)
    assert lists.to_list() == [tokens.tags(text) for text in texts * 2]


@given(TREES)
def test_the_order_of_tags_means_nothing_unless_they_are_rivals(tree):
    text, reverse = written(tree), written(tree, order=reversed).lower()
    if not any(map(bundle.in_sequence, bundle.levels(text))):
        assert bundle.cell(text) == bundle.cell(reverse)
    assert bundle.cell(text) == bundle.cell(bundle.cell(text)) == bundle.cell(canonical(text))
    assert bundle.meant_tags(text) == bundle.meant_tags(reverse)
    assert bundle.without_empty_slots(text) == text


@settings(max_examples=500)
@given(NOISE | st.text())
def test_any_text_is_parsed_or_refused(text):
    try:
        assert bundle.parse(text)
    except bundle.BundleError as error:
        assert str(error)
    assert bundle.count_readings(text) >= 1
    assert isinstance(bundle.cell(text), str)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("N;INST;SG", "SG;INS;N"),
        ("V;LGSPEC01", "V;LGSPEC1"),
        ("N;{NOM/ACC}", "N;ACC/NOM"),
        ("N;GEN(PL;PSS(2,SG))", "GEN(PSS(SG,2),PL);N"),
        ("V;(non)PST", "V;non{PST}"),
        ("V;NO1S;BANT03", "V;ARGNO1S;BANTU3"),
    ],
)
def test_spellings_of_one_cell(one, other):
    assert bundle.cell(one) == bundle.cell(other)


def test_layers_tell_cells_apart():
    assert bundle.cell("V;NOM(1);ACC(3)") != bundle.cell("V;NOM(3);ACC(1)")
    assert bundle.cell("N;ALL(COM(SG))") != bundle.cell("N;COM(ALL(SG))")
    assert bundle.cell("V;non{PST}") != bundle.cell("V;PST")


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("V;1;SG;3;PL", "V;3;SG;1;PL"),
        ("V;1;SG;3;PL", "V;1;PL;3;SG"),
        ("V;3;SG;FEM;3;SG", "V;3;SG;3;SG;FEM"),
        ("N;SG;1;PL", "N;PL;1;SG"),
        ("V;BANTU1;BANTU2", "V;BANTU2;BANTU1"),
        ("V;CAUS;CAUS", "V;CAUS"),
        ("V;ABS(2,SG,2,PL)", "V;ABS(2,SG,PL)"),
    ],
)
def test_arguments_and_repeats_tell_cells_apart(one, other):
    assert bundle.cell(one) != bundle.cell(other)
    assert canonical(one) != canonical(other)
    assert bundle.cell(f"PST;{one}") == bundle.cell(f"{one};PST")


def test_the_canonical_order_leaves_out_empty_slots_and_layers():
    assert canonical("PST;;V;NOM();()") == "V;NOM;PST"


def test_limits():
    with pytest.raises(bundle.BundleError, match="nested more than 8"):
        bundle.parse("IN(" * 200)
    with pytest.raises(bundle.BundleError, match="longer than 1,000"):
        bundle.parse("V;" * 501)
    assert bundle.count_readings(";".join(f"A{n}/B{n}" for n in range(90))) == 2**90


def test_each_tag_has_one_dimension_and_each_older_spelling_a_new_one():
    tags = [tag for tags in DIMENSIONS.values() for tag in tags]
    assert len(tags) == len(set(tags))
    assert {*OLDER_SPELLINGS.values(), *OTHER_NAMES.values()} <= set(tags)
    assert not any(map(dimension, {*OTHER_NAMES, *OUTSIDE_GLOSSES}))
    assert (dimension("IN+ESS"), dimension("PSS3SM"), dimension("XYZ")) == (
        "case",
        "possession",
        None,
    )
