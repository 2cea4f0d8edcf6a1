"""The words of a form that has several, and which of them are its lemma's."""

import re
from typing import NamedTuple

from rapidfuzz.distance import Indel, LCSseq

SEPARATORS = r"[\s\-‐'’.,!?¿¡־]"
BLANK = "…"  # in a construction, where a word of the lemma stands
_WORDS = re.compile(f"({SEPARATORS}+)")


class Phrase(NamedTuple):
    """A form as a construction around its lemma's words: `ei …` around (huutaa, huuda)."""

    construction: str
    pairs: tuple[tuple[str, str], ...]


def phrase(lemma: str, form: str) -> Phrase:
    """Pairs each word of the lemma with the word of the form that is most like it."""
    ours, parts = [word for word in _WORDS.split(lemma)[::2] if word], _WORDS.split(form)
    if len(ours) == len(parts) == 1:
        return Phrase(BLANK, ((ours[0], form),))
    free = {at: word for at, word in enumerate(parts) if word and at % 2 == 0}
    if len(ours) == 1 and len(free) > 1 and (at := _particle(ours[0], free)) is not None:
        ours = [ours[0].removeprefix(free.pop(at))]
        parts[at] = f"{BLANK}-"
    likeness = sorted(
        (-LCSseq.similarity(word, other) - Indel.normalized_similarity(word, other), number, at)
        for number, word in enumerate(ours)
        for at, other in free.items()
    )
    pairs: dict[int, tuple[str, str]] = {}
    for _, number, at in likeness:
        if number not in pairs and at in free:
            pairs[number] = ours[number], free.pop(at)
            parts[at] = BLANK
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


def added_words(construction: str) -> list[str]:
    """Its auxiliaries, articles, pronouns and the like."""
    return [part for part in _WORDS.split(construction) if part.strip() and part != BLANK]
