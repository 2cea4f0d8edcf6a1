"""Whether a wrong form is the right one but for a convention of spelling."""

from collections import Counter, defaultdict
from functools import cached_property
from typing import NamedTuple

import polars as pl

from morphaudit.inflection.attested_edits import AttestedEdits
from morphaudit.text.edits import Difference, difference
from morphaudit.text.letters import is_vowel, without_accents
from morphaudit.text.words import phrase

# Case folding already equates ß with ss, and Greek final sigma with the other.
_ONE_LETTER = str.maketrans("ёşţךםןףץ’", "еșțכמנפצ'", " -‐")
_LETTER_SHARE = 0.02  # of lemmas: a marked letter in more is part of the alphabet
_DOUBLING_LETTERS = 3  # a convention holds for a whole class of letters
_LONGEST_ENDING = 4
_LEAST_SUFFIXES = 3
_EXPECTED_PAIRS = 10


class Misspelling(NamedTuple):
    """`kind` is letters, marks, doubling, alternation or sequence."""

    kind: str
    reason: str


class Orthography:
    """The conventions that one word class's rows show."""

    def __init__(self, attested: AttestedEdits, lemmas: pl.Series) -> None:
        self._attested, self._lemmas = attested, lemmas
        self._outcomes: dict[str, set[str]] = {}
        self._alternations: dict[tuple[str, str, str, str], bool] = {}

    def misspelling(self, lemma: str, gold: str, prediction: str) -> Misspelling | None:
        if gold.casefold().translate(_ONE_LETTER) == prediction.casefold().translate(_ONE_LETTER):
            return Misspelling("letters", "The same letters, written in another way.")
        if self._in_alphabet(gold) == self._in_alphabet(prediction):
            return Misspelling("marks", "Only marks differ, which make no letter of the alphabet.")
        right, given = phrase(lemma, gold), phrase(lemma, prediction)
        if right.construction != given.construction:
            return None
        wrong = [(*a, b[1]) for a, b in zip(right.pairs, given.pairs, strict=False) if a != b]
        if len(wrong) != 1:
            return None
        word, ours, theirs = wrong[0]
        slip = difference(ours, theirs)
        if max(len(slip.old), len(slip.new)) > 2:
            return None
        return self._doubling(word, slip) or self._alternation(word, slip) or self._sequence(slip)

    @cached_property
    def _alphabet(self) -> set[str]:
        letters = self._lemmas.str.to_lowercase().str.split("").list.unique().explode()
        counts = letters.value_counts().iter_rows()
        return {letter for letter, count in counts if count >= _LETTER_SHARE * len(self._lemmas)}

    def _in_alphabet(self, text: str) -> str:
        kept = (
            c if c.isascii() or c.lower() in self._alphabet else without_accents(c) for c in text
        )
        return "".join(kept)

    @cached_property
    def _doubled(self) -> set[str]:
        """The letters written once or twice as the syllable is open or closed: hug, hugged;
        maken, maak. Between vowels, as in kukka, kukan, the difference is one of sound."""
        lemmas, attested = defaultdict(set), self._attested
        for lemma, form in set(zip(attested.lemma_words, attested.form_words, strict=True)):
            before, old, new, after = difference(lemma, form)
            letter = before[-1:]
            for once, twice in ((old + after, new + after), (new + after, old + after)):
                goes_on_alike = once and once[0] == twice[1:2] and not is_vowel(once[0])
                if (
                    letter
                    and twice[:1] == letter
                    and (goes_on_alike if is_vowel(letter) else not once)
                ):
                    lemmas[letter].add(lemma)
        return {letter for letter, uses in lemmas.items() if len(uses) > 1}

    def _doubling(self, lemma: str, slip: Difference) -> Misspelling | None:
        letter = slip.old + slip.new
        if len(letter) != 1 or slip.before[-1:] != letter or slip.before[-3:] not in lemma:
            return None
        alike = [other for other in self._doubled if is_vowel(other) == is_vowel(letter)]
        if len(alike) < _DOUBLING_LETTERS or letter not in alike:
            return None
        return Misspelling("doubling", f"Only the doubling of {letter} in the stem differs.")

    def _alternation(self, lemma: str, slip: Difference) -> Misspelling | None:
        """The stem's last consonant is written by the letter after it, as in fungir, funjo."""
        stem, right, wrong, after = slip
        if not right or not wrong:
            extra = right + wrong
            if len(extra) > 1 or not is_vowel(after[:1]) or not (extra == "h" or is_vowel(extra)):
                return None  # elsewhere than in gue, che and cia, a further letter can be heard
            stem, right, wrong = stem[:-1], stem[-1:] + right, stem[-1:] + wrong
        ending = lemma.removeprefix(stem)
        if not (0 < len(ending) <= _LONGEST_ENDING and ending != lemma):
            return None
        if is_vowel(right[:1]) or is_vowel(wrong[:1]) or not ending.startswith((right, wrong)):
            return None
        key = ending, right, wrong, _sound_class(after)
        if key not in self._alternations:
            self._alternations[key] = self._is_automatic(*key)
        if not self._alternations[key]:
            return None
        place = f"before {after[0]}" if after else "at the end"
        return Misspelling(
            "alternation", f"Lemmas in -{ending} have {right}, not {wrong}, {place}."
        )

    def _is_automatic(self, ending: str, right: str, wrong: str, following: str) -> bool:
        """Whether, in the lemmas that end alike, the kind of letter that follows decides alone."""
        suffixes: dict[str, Counter[str]] = {right: Counter(), wrong: Counter()}
        spellings = sorted(suffixes, key=len, reverse=True)
        for text in self._outcomes_of(ending):
            if letters := next((letters for letters in spellings if text.startswith(letters)), ""):
                suffixes[letters][_sound_class(text.removeprefix(letters))] += 1
        ours, theirs = suffixes[right], suffixes[wrong]
        return (
            ours[following] > theirs[following]
            and min(ours.total(), theirs.total()) >= _LEAST_SUFFIXES
            and (ours & theirs).total() <= min(ours.total(), theirs.total()) // 10
        )

    def _outcomes_of(self, ending: str) -> set[str]:
        """All that stands in the forms where their lemmas have this ending."""
        if ending not in self._outcomes:
            lemmas, forms = self._attested.lemma_words, self._attested.form_words
            self._outcomes[ending] = {
                forms[at].removeprefix(stem)
                for at in self._attested.ending_in(ending)
                if forms[at].startswith(stem := lemmas[at].removesuffix(ending))
            }
        return self._outcomes[ending]

    @cached_property
    def _pairs(self) -> Counter[str]:
        """How often the forms have each letter, and each two letters in a row."""
        text = " ".join(set(self._attested.form_words))
        return Counter(text) + Counter(map(str.__add__, text, text[1:])) + Counter({"": len(text)})

    def _sequence(self, slip: Difference) -> Misspelling | None:
        """One vowel letter for another after a consonant that never takes it, as in Russian кы."""
        if not (len(slip.old) == len(slip.new) == 1 and is_vowel(slip.old) and is_vowel(slip.new)):
            return None
        last, counts = slip.before[-1:], self._pairs
        expected = counts[last] * counts[slip.new] / counts[""]
        if not last or is_vowel(last) or counts[last + slip.new] or expected < _EXPECTED_PAIRS:
            return None
        return Misspelling(
            "sequence", f"The language writes {last}{slip.old}, never {last}{slip.new}."
        )


def _sound_class(text: str) -> str:
    if not is_vowel(text[:1]):
        return "other"
    return "front vowel" if without_accents(text[0]) in "eiyеиεηι" else "back vowel"
