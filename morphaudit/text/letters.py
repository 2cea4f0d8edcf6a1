"""Letters and their marks."""

import unicodedata
from collections.abc import Iterable
from functools import cache

import polars as pl

# Of the Latin, Cyrillic, Greek, Georgian and Armenian alphabets.
VOWELS = "aeiouyæøœıəɛɔɨʉаеиоуыэюяієәөүұъѣѫѧαεηιουωაეიოუաեէըիոօ"
# Sets of marks, as they stand between the brackets of a regex.
ALL_MARKS = r"\p{Mn}"
ACCENTS = "\u0300-\u036f\u1dc0-\u1dff"  # of any script, but not one script's own vowel signs


def describe(character: str) -> str:
    """A character by its number and name, since it can't be told by its looks."""
    name = unicodedata.name(character[0], "control character")
    return f"U+{ord(character[0]):04X} {name}"


def any_of(characters: Iterable[str], negated: bool = False) -> str:
    """A regex for one of these characters, or for any other."""
    listed = "".join(f"\\x{{{ord(character):x}}}" for character in sorted(characters))
    return f"[{'^' * negated}{listed}]" if listed else r"[\s\S]" if negated else r"[^\s\S]"


def split_letters(text: str) -> list[str]:
    """The characters of a text, each with the combining marks that follow it."""
    letters: list[str] = []
    for character in text:
        if letters and unicodedata.category(character).startswith("M"):
            letters[-1] += character
        else:
            letters.append(character)
    return letters


def in_nfc(text: pl.Expr) -> pl.Expr:
    """Normalising is slow, and Latin and Cyrillic letters never need it."""
    doubtful = pl.when(text.str.contains(r"[^\x00-\u02ff\u0400-\u0482]")).then(text)
    return pl.coalesce(doubtful.str.normalize("NFC"), text)


def tidy(text: pl.Expr) -> pl.Expr:
    """Text in NFC, without the space around it."""
    return text.str.strip_chars().str.normalize("NFC")


def marks_of(text: pl.Expr, marks: str = ALL_MARKS) -> pl.Expr:
    """A list of those of the `marks` that a text has."""
    return text.str.normalize("NFD").str.extract_all(f"[{marks}]")


def decomposed_without(marks: str, text: pl.Expr) -> pl.Expr:
    """Text in NFD, without these marks."""
    return text.str.normalize("NFD").str.replace_all(f"[{marks}]", "")


def without_marks(text: pl.Expr) -> pl.Expr:
    """Text without its accents, macrons and vowel points."""
    return decomposed_without(ALL_MARKS, text).str.normalize("NFC")


def without_accents(word: str) -> str:
    """Like `without_marks` for one word, but it keeps most vowel signs of the Indic scripts."""
    parts = unicodedata.normalize("NFD", word)
    return unicodedata.normalize("NFC", "".join(c for c in parts if not unicodedata.combining(c)))


def bare_letters(text: pl.Expr) -> pl.Expr:
    """Text without what respelling tends to change: marks, case, spaces and punctuation."""
    return text.str.normalize("NFKD").str.to_lowercase().str.replace_all(r"[\W\p{Mn}\p{Cf}]", "")


@cache
def is_vowel(letter: str) -> bool:
    """Marks that stand alone, such as Hebrew points, count as vowels."""
    base = unicodedata.normalize("NFD", letter.lower())[:1]
    return bool(base) and (base in VOWELS or unicodedata.category(base) == "Mn")


def vowel_skeleton(word: str) -> str:
    """A word with only its vowels spelt out: `_a_a_` for katab."""
    return "".join(letter if is_vowel(letter) else "_" for letter in word)


def cv_shape(text: pl.Expr) -> pl.Expr:
    """Text with V for each vowel and C for each other letter, without its marks."""
    letters = without_marks(text.str.to_lowercase())
    return letters.str.replace_all(f"[{VOWELS}]", "V").str.replace_all(r"[\p{L}--V]", "C")


def consonants(text: pl.Expr) -> pl.Expr:
    return without_marks(text.str.to_lowercase()).str.replace_all(rf"[{VOWELS}\P{{L}}]", "")
