from difflib import SequenceMatcher

import polars as pl
from hypothesis import given
from hypothesis import strategies as st

from morphaudit.text.edits import (
    align,
    difference,
    differences,
    distances,
    letter_by_letter,
    shared_start,
    templates,
    words_near,
)
from morphaudit.text.letters import split_letters

words = st.text("abä \U00010330", max_size=9)


word_pairs = st.lists(st.tuples(words, words), max_size=8)


def columns(pairs):
    return (pl.Series([pair[side] for pair in pairs], dtype=pl.String) for side in (0, 1))


def split(pairs):
    return align(*columns(pairs)).rows()


def test_splits_around_the_stem():
    assert split([("machen", "gemacht"), ("kusoma", "nilisoma"), ("go", "went")]) == [
        ("mach", "", "en", "ge", "t"),
        ("soma", "ku", "", "nili", ""),
        ("", "", "go", "", "went"),
    ]


@given(word_pairs)
def test_parts_rebuild_both_words_and_the_stem_is_longest(pairs):
    for (lemma, form), parts in zip(pairs, split(pairs), strict=True):
        stem, cut_start, cut_end, add_start, add_end = parts
        assert (cut_start + stem + cut_end, add_start + stem + add_end) == (lemma, form)
        assert len(stem) == SequenceMatcher(None, lemma, form).find_longest_match().size


def test_a_very_long_word_is_still_split():
    ((stem, _, _, _, add_end),) = split([("a" * 50_000, "a" * 50_000 + "s")])
    assert stem + add_end == "a" * 50_000 + "s"


@given(words, words)
def test_a_difference_restores_both_words_and_holds_no_shared_end(old, new):
    before, was, now, after = difference(old, new)
    assert (before + was + after, before + now + after) == (old, new)
    assert not (was and now) or (was[0] != now[0] and was[-1] != now[-1])


def test_a_doubled_letter_is_added_after_its_twin():
    assert difference("huged", "hugged") == ("hug", "", "g", "ed")


@given(word_pairs)
def test_columns_differ_as_their_words_do(pairs):
    expected = [difference(*pair) for pair in pairs]
    assert differences(*columns(pairs)).rows() == expected
    assert shared_start(*columns(pairs)).to_list() == [len(each.before) for each in expected]


def test_a_swap_is_one_slip_only_where_asked():
    assert distances(*columns([("form", "from")])).item() == 2
    assert distances(*columns([("form", "from")]), swaps=True).item() == 1


@given(words, st.lists(words, max_size=8), st.integers(0, 4), st.booleans())
def test_the_near_words_are_those_within_the_distance(word, others, most, swaps):
    apart = distances(*columns([(word, other) for other in others]), swaps=swaps)
    within = [pair for pair in zip(others, apart, strict=True) if pair[1] <= most]
    assert sorted(words_near(word, others, most, swaps=swaps)) == sorted(within)


@given(st.text("ab\u0301", max_size=7), st.text("ab\u0301", max_size=7))
def test_pieces_restore_both_texts_and_keep_letters_whole(old, new):
    pieces = list(letter_by_letter(old, new))
    for side, text in enumerate((old, new)):
        letters = [letter for pair in pieces for letter in split_letters(pair[side])]
        assert letters == split_letters(text)


def test_templates_blank_out_the_shared_root():
    assert templates("katab", "yiktob") == ("_a_a_", "yi__o_")
