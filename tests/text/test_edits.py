from difflib import SequenceMatcher

import polars as pl
from hypothesis import given
from hypothesis import strategies as st

from morphaudit.text.edits import align

words = st.text("abä \U00010330", max_size=9)


def split(pairs):
    lemmas, forms = (pl.Series([pair[side] for pair in pairs], dtype=pl.String) for side in (0, 1))
    return align(lemmas, forms).rows()


def test_splits_around_the_stem():
    assert split([("machen", "gemacht"), ("kusoma", "nilisoma"), ("go", "went")]) == [
        ("mach", "", "en", "ge", "t"),
        ("soma", "ku", "", "nili", ""),
        ("", "", "go", "", "went"),
    ]


@given(st.lists(st.tuples(words, words), max_size=8))
def test_parts_rebuild_both_words_and_the_stem_is_longest(pairs):
    for (lemma, form), parts in zip(pairs, split(pairs), strict=True):
        stem, cut_start, cut_end, add_start, add_end = parts
        assert (cut_start + stem + cut_end, add_start + stem + add_end) == (lemma, form)
        assert len(stem) == SequenceMatcher(None, lemma, form).find_longest_match().size


def test_a_very_long_word_is_still_split():
    ((stem, _, _, _, add_end),) = split([("a" * 50_000, "a" * 50_000 + "s")])
    assert stem + add_end == "a" * 50_000 + "s"
