"""The characters that a file is written in, and the ones that stray into it."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass

import polars as pl

from morphaudit.text.letters import any_of
from morphaudit.text.scripts import CONFUSED, beside, main_script, twin_pairs
from morphaudit.validators.evidence.conventions import CONVENTION_ROWS
from morphaudit.validators.rule import Subject, shared

_SAMPLE_ROWS = 20_000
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


@shared
def alphabet(subject: Subject) -> Alphabet:
    rows = subject.rows.select("lemma", "form")
    if rows.height > _SAMPLE_ROWS:
        rows = rows.sample(_SAMPLE_ROWS, seed=0)
    texts = pl.concat([rows["lemma"], rows["form"]]).drop_nulls().str.head(200)
    text = texts.str.join("\n").item()
    counts = Counter(text)
    script = main_script(counts)
    twins: dict[str, str] = {}
    unsure: dict[str, str] = {}
    is_infested = False
    if script:
        twins = dict(twin_pairs(script))
        mixed = texts.str.contains(beside(script, any_of(twins))).sum()
        is_infested = mixed >= max(CONVENTION_ROWS, 0.1 * len(texts))
        by_use = sorted(twin_pairs(script, particular=True), key=lambda pair: counts[pair[1][0]])
        for stray, twin in dict(by_use).items():
            is_shown = counts[twin[0]] >= max(counts[stray], 1)
            (twins if is_shown or is_infested else unsure)[stray] = twin
    confused = {
        rare: common
        for group in CONFUSED
        if counts[common := max(group, key=counts.__getitem__)] >= CONVENTION_ROWS
        for rare in group
        if counts[rare] <= _STRAY_SHARE * counts[common] and not re.match("[g:-]", rare)
    }
    return Alphabet(
        counts, script, twins, unsure, is_infested, confused, _unnormalized(texts, text)
    )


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
