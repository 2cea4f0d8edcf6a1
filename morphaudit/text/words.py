"""Where two words differ, and which of a form's words are its lemma's."""

import re
import unicodedata
from functools import cache
from typing import NamedTuple

from rapidfuzz.distance import Indel, LCSseq, Postfix, Prefix

from morphaudit.text.letters import VOWELS

SEPARATORS = r"[\s\-‐'’.,!?¿¡־]"
SLOT = "…"
_WORDS = re.compile(f"({SEPARATORS}+)")


class Difference(NamedTuple):
    """Two words as `before + old + after` and `before + new + after`."""

    before: str
    old: str
    new: str
    after: str


class Phrase(NamedTuple):
    """A form as a frame around its lemma's words: `ei …` around (huutaa, huuda)."""

    frame: str
    pairs: tuple[tuple[str, str], ...]


def difference(old: str, new: str) -> Difference:
    start = Prefix.similarity(old, new)
    end = Postfix.similarity(old[start:], new[start:])
    old_end, new_end = len(old) - end, len(new) - end
    return Difference(old[:start], old[start:old_end], new[start:new_end], old[old_end:])


@cache
def is_vowel(letter: str) -> bool:
    """Marks that stand alone, such as Hebrew points, count as vowels."""
    base = unicodedata.normalize("NFD", letter.lower())[:1]
    return bool(base) and (base in VOWELS or unicodedata.category(base) == "Mn")


def phrase(lemma: str, form: str) -> Phrase:
    ours, parts = [word for word in _WORDS.split(lemma)[::2] if word], _WORDS.split(form)
    if len(ours) == len(parts) == 1:
        return Phrase(SLOT, ((ours[0], form),))
    free = {at: word for at, word in enumerate(parts) if word and at % 2 == 0}
    if len(ours) == 1 and len(free) > 1 and (at := _particle(ours[0], free)) is not None:
        ours = [ours[0].removeprefix(free.pop(at))]
        parts[at] = f"{SLOT}-"
    likeness = sorted(
        (-LCSseq.similarity(word, other) - Indel.normalized_similarity(word, other), number, at)
        for number, word in enumerate(ours)
        for at, other in free.items()
    )
    pairs: dict[int, tuple[str, str]] = {}
    for _, number, at in likeness:
        if number not in pairs and at in free:
            pairs[number] = ours[number], free.pop(at)
            parts[at] = SLOT
    lost = (f" [without {word}]" for number, word in enumerate(ours) if number not in pairs)
    return Phrase("".join((*parts, *lost)), tuple(pairs[number] for number in sorted(pairs)))


def _particle(lemma: str, words: dict[int, str]) -> int | None:
    """The place of a word that has come off the front of the lemma, as in `baust auf`."""
    for at, word in words.items():
        rest = lemma.removeprefix(word)
        others = (other for place, other in words.items() if place != at)
        stems = (LCSseq.similarity(rest, other) > 1 for other in others if word not in other)
        if len(word) > 1 and 3 < len(rest) < len(lemma) and any(stems):
            return at
    return None


def added_words(frame: str) -> list[str]:
    return [part for part in _WORDS.split(frame) if part.strip() and part != SLOT]


def skeleton(word: str) -> str:
    return "".join(letter if is_vowel(letter) else "_" for letter in word)


def template(lemma: str, form: str) -> tuple[str, str]:
    """Both words with a slot for each consonant that they share: (katab, yiktob) as in _a_a_."""
    old, new = list(lemma), list(form)
    consonants = [[at for at, c in enumerate(word) if not is_vowel(c)] for word in (old, new)]
    left, right = (
        [word[at] for at in ats] for word, ats in zip((old, new), consonants, strict=True)
    )
    for block in LCSseq.editops(left, right).as_matching_blocks():
        for step in range(block.size):
            old[consonants[0][block.a + step]] = new[consonants[1][block.b + step]] = "_"
    return "".join(old), "".join(new)
