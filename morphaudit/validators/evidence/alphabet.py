"""The characters that a file is written in, and the ones that stray into it."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

import polars as pl

from morphaudit.validators.evidence.conventions import CONVENTION_ROWS
from morphaudit.validators.rule import Subject, shared

_SAMPLE_ROWS = 20_000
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
_CONFUSED = [
    "țţ",
    "șş",
    "ȚŢ",
    "ȘŞ",
    "ăǎ",
    "ĕě",
    "ĭǐ",
    "ŏǒ",
    "ŭǔ",
    "ğǧ",
    "əǝ",
    "đð",
    "ĐÐƉ",
    "gɡ",
    "őõ",
    "űũ",
    "μµ",
    "ː:",
    "ʼ’'‘´ʻ",
    "ӏӀ",
    "یي",
    "کك",
    "-‐‑",
]
_STRAY_SHARE = 0.05


@dataclass(frozen=True)
class Alphabet:
    counts: Counter[str]  # in a sample of the lemmas and forms
    script: str | None  # the file's own, if it is one of SCRIPTS
    twins: dict[str, str]  # another script's letter -> the letter of `script` that it stands for
    unsure_twins: dict[str, str]  # the same, where the file doesn't show that it means the twin
    is_infested: bool  # whether twins are so common that even whole words may be made of them
    confused: dict[str, str]  # a rare character -> the common one that it looks like
    unnormalized: bool  # whether text that is not NFC is the file's convention


def describe(character: str) -> str:
    """A character by its number and name, since it can't be told by its looks."""
    name = unicodedata.name(character[0], "control character")
    return f"U+{ord(character[0]):04X} {name}"


def any_of(characters: Iterable[str], negated: bool = False) -> str:
    """A regular expression for one of these characters, or for any other."""
    listed = "".join(f"\\x{{{ord(character):x}}}" for character in sorted(characters))
    return f"[{'^' * negated}{listed}]" if listed else r"[\s\S]" if negated else r"[^\s\S]"


def foreign(script: str, others: Iterable[str] = SCRIPTS) -> str:
    return "[" + "".join(rf"\p{{{other}}}" for other in others if other != script) + "]"


def beside(script: str, letter: str) -> str:
    """A regular expression for a letter that touches one of the script's."""
    return rf"\p{{{script}}}\p{{M}}*{letter}|{letter}\p{{M}}*\p{{{script}}}"


def script_of(character: str) -> str:
    return unicodedata.name(character, "?").split()[0].title()


@cache
def twin_pairs(script: str, level: int) -> list[tuple[str, str]]:
    """(foreign letter, its twin in the script), for shared letters (0) or particular ones (1)."""
    pairs = [
        (pair[1 - scripts.index(script)], pair[scripts.index(script)])
        for scripts, levels in _TWINS.items()
        if script in scripts
        for pair in levels[level].split()
    ]
    if level == 0:
        return pairs
    accented = (
        (unicodedata.normalize("NFC", stray + mark), unicodedata.normalize("NFC", twin + mark))
        for stray, twin in twin_pairs(script, 0) + pairs
        for mark in _ACCENTS
    )
    return pairs + [(stray, twin) for stray, twin in accented if len(stray) == 1]


@shared
def alphabet(subject: Subject) -> Alphabet:
    rows = subject.rows.select("lemma", "form")
    if rows.height > _SAMPLE_ROWS:
        rows = rows.sample(_SAMPLE_ROWS, seed=0)
    texts = pl.concat([rows["lemma"], rows["form"]]).drop_nulls().str.head(200)
    text = texts.str.join("\n").item()
    counts = Counter(text)
    script = _script(counts)
    twins: dict[str, str] = {}
    unsure: dict[str, str] = {}
    is_infested = False
    if script:
        twins = dict(twin_pairs(script, 0))
        mixed = texts.str.contains(beside(script, any_of(twins))).sum()
        is_infested = mixed >= max(CONVENTION_ROWS, 0.1 * len(texts))
        by_use = sorted(twin_pairs(script, 1), key=lambda pair: counts[pair[1][0]])
        for stray, twin in dict(by_use).items():
            is_shown = counts[twin[0]] >= max(counts[stray], 1)
            (twins if is_shown or is_infested else unsure)[stray] = twin
    confused = {
        rare: common
        for group in _CONFUSED
        if counts[common := max(group, key=counts.__getitem__)] >= CONVENTION_ROWS
        for rare in group
        if counts[rare] <= _STRAY_SHARE * counts[common] and not re.match("[g:-]", rare)
    }
    return Alphabet(
        counts, script, twins, unsure, is_infested, confused, _unnormalized(texts, text)
    )


def _script(counts: Counter[str]) -> str | None:
    """The commonest script, going by the letters that can't be taken for another's."""
    weights: dict[str, float] = {}
    for letter, count in counts.items():
        if letter.isalpha():
            script = script_of(letter)
            has_twin = any(letter in levels[0] for levels in _TWINS.values())
            weights[script] = weights.get(script, 0) + count * (0.1 if has_twin else 1)
    script = max(sorted(weights), key=weights.__getitem__, default="")
    return script if script in SCRIPTS else None


def _unnormalized(texts: pl.Series, text: str) -> bool:
    """Whether the letters that are not in NFC are hardly ever written in it."""
    if unicodedata.is_normalized("NFC", text):
        return False
    letters = texts.str.extract_all(r".[\p{M}\u1160-\u11ff]*").explode().drop_nulls()
    counts = dict(letters.value_counts().iter_rows())
    normal = {letter: unicodedata.normalize("NFC", letter) for letter in counts}
    odd = {letter for letter in counts if normal[letter] != letter}
    uses = sum(counts[letter] for letter in odd)
    rivals = sum(counts.get(letter, 0) for letter in {normal[letter] for letter in odd})
    return uses >= 2 * CONVENTION_ROWS and rivals <= _STRAY_SHARE * uses
