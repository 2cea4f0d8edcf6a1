"""Scripts, and the letters that look alike. Twins are letters of one shape in two scripts."""

import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import cache

import polars as pl

from morphaudit.text.letters import any_of

SCRIPTS = ("Latin", "Cyrillic", "Greek")
# Pairs of letters of one shape. The first string of each has those that all such alphabets share.
_TWINS = {
    ("Latin", "Cyrillic"): (
        "aа cс eе oо pр xх yу AА BВ CС EЕ HН KК MМ OО PР TТ XХ",
        "iі jј sѕ hһ əә ǝә æӕ ɵө IІ Iӏ IӀ lӏ lӀ JЈ SЅ YҮ ƏӘ ÆӔ ƟӨ",
    ),
    ("Latin", "Greek"): ("oο AΑ BΒ EΕ HΗ IΙ KΚ MΜ NΝ OΟ PΡ TΤ XΧ YΥ ZΖ", ""),
    ("Cyrillic", "Greek"): ("оο", ""),
}
_ACCENTS = "\u0300\u0301\u0304\u0306\u0308"
# Letters of one script that typists and code pages confuse.
CONFUSED = [
    "țţ", "șş", "ȚŢ", "ȘŞ", "ăǎ", "ĕě", "ĭǐ", "ŏǒ", "ŭǔ", "ğǧ", "əǝ", "đð",
    "ĐÐƉ", "gɡ", "őõ", "űũ", "μµ", "ː:", "ʼ’'‘´ʻ", "ӏӀ", "یي", "کك", "-‐‑",
]  # fmt: skip


def foreign(script: str, others: Iterable[str] = SCRIPTS) -> str:
    """A regex for a letter of another script."""
    return "[" + "".join(rf"\p{{{other}}}" for other in others if other != script) + "]"


def beside(script: str, letter: str) -> str:
    """A regex for a letter that touches one of the script's."""
    return rf"\p{{{script}}}\p{{M}}*{letter}|{letter}\p{{M}}*\p{{{script}}}"


def script_of(character: str) -> str:
    return unicodedata.name(character, "?").split()[0].title()


@cache
def twin_pairs(script: str, particular: bool = False) -> list[tuple[str, str]]:
    """Each foreign letter with its twin in the script: of the letters that all alphabets in the
    script share, or else of those that are `particular` to some, the accented ones included."""
    pairs = [
        (pair[1 - scripts.index(script)], pair[scripts.index(script)])
        for scripts, lists in _TWINS.items()
        if script in scripts
        for pair in lists[particular].split()
    ]
    if not particular:
        return pairs
    accented = (
        (unicodedata.normalize("NFC", stray + mark), unicodedata.normalize("NFC", twin + mark))
        for stray, twin in twin_pairs(script) + pairs
        for mark in _ACCENTS
    )
    return pairs + [(stray, twin) for stray, twin in accented if len(stray) == 1]


def main_script(counts: Counter[str]) -> str | None:
    """The commonest script, going by the letters that can't be taken for another's."""
    weights: dict[str, float] = {}
    for letter, count in counts.items():
        if letter.isalpha():
            script = script_of(letter)
            has_twin = any(letter in lists[0] for lists in _TWINS.values())
            weights[script] = weights.get(script, 0) + count * (0.1 if has_twin else 1)
    script = max(sorted(weights), key=weights.__getitem__, default="")
    return script if script in SCRIPTS else None


def has_foreign_word(script: str, text: pl.Expr) -> pl.Expr:
    """Whether a text has a whole word in another script."""
    edge = r"[^\p{L}\p{M}]"
    word = rf"(^|{edge})({foreign(script)}\p{{M}}*)+($|{edge})"
    return text.str.contains(word).fill_null(False)


def in_script(script: str, twins: dict[str, str], text: pl.Expr) -> pl.Expr:
    """The text in one script alone; null unless each other letter has a twin there."""
    has_others = text.str.contains(f"[{foreign(script)}--{any_of(twins)}]")
    return pl.when(~has_others).then(text.str.replace_many(twins))


def twins_as_one(text: pl.Expr) -> pl.Expr:
    """Text in which twins are the same letter, for comparing words by their looks."""
    twins = [*twin_pairs("Latin"), *twin_pairs("Latin", particular=True)]
    latin = dict(reversed(twins))
    # Latin I and l both stand in for the Cyrillic palochka, so they count as one letter too.
    return text.str.replace_many(latin | {twin: latin[letter] for letter, twin in twins})
