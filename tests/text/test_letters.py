import unicodedata

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from morphaudit.text import letters, scripts


def applied(function, text):
    return pl.select(function(pl.lit(text, pl.String))).item()


@pytest.mark.parametrize(
    ("function", "text", "expected"),
    [
        (letters.without_marks, "Nāvis", "Navis"),
        (letters.bare_letters, "“Nā-vis ”", "navis"),
        (letters.bare_letters, "लड़की", "लडकी"),  # a vowel sign that takes up room is a letter
        (letters.cv_shape, "Ház-zal", "CVC-CVC"),
        (letters.consonants, "Ház-zal", "hzzl"),
        (letters.tidy, " cafe\u0301 ", "café"),
    ],
)
def test_what_is_left_of_a_word(function, text, expected):
    assert applied(function, text) == expected


@given(st.text("aāéйёά\u05d1\u05b8\u0301", max_size=6))
def test_a_word_and_a_column_lose_the_same_accents(word):
    assert letters.without_accents(word) == applied(letters.without_marks, word)


@given(st.text("aeéиѐ\u0301\u0323\u1100\u1161", max_size=6))
def test_the_quick_way_to_nfc_gives_nfc(word):
    assert applied(letters.in_nfc, word) == unicodedata.normalize("NFC", word)


@given(st.text("a]^\\-é", max_size=4), st.sampled_from("a]^\\-éb"), st.booleans())
def test_a_regex_matches_just_the_listed_characters(listed, character, negated):
    regex = letters.any_of(listed, negated)
    assert pl.Series([character]).str.contains(regex).item() == ((character in listed) != negated)


def test_a_word_is_put_in_one_script_only_if_each_stray_letter_has_a_twin():
    def in_cyrillic(text):
        return scripts.in_script("Cyrillic", dict(scripts.twin_pairs("Cyrillic")), text)

    assert applied(in_cyrillic, "в\x6fды") == "воды"
    assert applied(in_cyrillic, "вwды") is None


def test_twins_compare_as_one_letter():
    assert applied(scripts.twins_as_one, "\u0441\u043eр") == applied(scripts.twins_as_one, "cop")
