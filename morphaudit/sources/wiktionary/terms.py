"""Reads the grammatical terms of wikitext and of kaikki.org as UniMorph bundles."""

import tomllib
from collections.abc import Collection, Iterable
from functools import lru_cache
from importlib.resources import files

from morphaudit.schema.profile import Profile
from morphaudit.sources.wiktionary.reading import Coverage
from morphaudit.sources.wiktionary.tables import features
from morphaudit.sources.wiktionary.tables.features import NOUNS
from morphaudit.sources.wiktionary.tables.vocabulary import Vocabulary

TERMS = tomllib.loads((files(__package__) / "terms.toml").read_text(encoding="utf-8"))
# By the heading of an entry, in lower case.
WORD_CLASSES = {
    "noun": "N",
    "proper noun": "PROPN",
    "verb": "V",
    "adjective": "ADJ",
    "participle": "V.PTCP",
    "adverb": "ADV",
    "pronoun": "PRO",
    "determiner": "DET",
    "article": "ART",
    "numeral": "NUM",
    "number": "NUM",
    "preposition": "ADP",
    "postposition": "ADP",
    "conjunction": "CONJ",
    "particle": "PART",
    "interjection": "INTJ",
    # These inflect as nouns, adjectives or verbs do; their tables tell which.
    **dict.fromkeys(("suffix", "prefix", "phrase", "idiom", "gerund", "contraction", "letter")),
}
_NOT_INFLECTION = frozenset(TERMS["not-inflection"].split())
# Voice or aspect alone names a derived verb, as in "reflexive of" and "perfective form of".
_INFLECTING = {"number", "case", "tense", "mood", "person", "comparison", "gender", "definiteness"}
_POSSESSED = ("single possession", "multiple possessions")
_CACHED_TERMS = 1 << 14

QualifiedBundles = tuple[tuple[str, str | None], ...]  # each a bundle and its qualifier


class TermReader:
    """One language's terms and spelling, and the page titles that are wanted of it."""

    def __init__(self, profile: Profile, titles: Collection[str] | None, coverage: Coverage):
        self.titles = None if titles is None else frozenset(titles)
        self._coverage = coverage
        self._profile = profile
        self._vocabularies = {verbal: Vocabulary(profile, verbal) for verbal in (False, True)}
        self.read = lru_cache(_CACHED_TERMS)(self._read)

    def is_wanted(self, lemma: str) -> bool:
        return self.titles is None or self._profile.title_of(lemma) in self.titles

    def bundles(self, terms: tuple[str, ...], pos: str) -> QualifiedBundles:
        """The bundles that the terms name. One unknown term, which is counted, leaves none."""
        cells, unknown = self.read(terms, pos)
        if unknown:
            self._coverage.unknown_headers.update(unknown)
            self._coverage.forms_left_out += 1
        return cells

    def _read(self, terms: tuple[str, ...], pos: str) -> tuple[QualifiedBundles, tuple[str, ...]]:
        if _NOT_INFLECTION.intersection(terms):
            return (), ()
        vocabulary = self._vocabularies[pos.partition(".")[0] == "V"]
        words = [TERMS["spelt-out"].get(term, term) for term in terms]
        # Wiktextract capitalises the regions and styles that it takes from a form's label.
        labels = [word for word in words if word[:1].isupper()]
        possessed = [word for word in words if word in _POSSESSED]
        words = [word for word in words if word not in labels and word not in possessed]
        tags = vocabulary.known_tags(" ".join(words))
        if tags is None:
            return (), tuple(word for word in words if vocabulary.known_tags(word) is None)
        owned = [vocabulary.known_tags(word) or frozenset() for word in possessed]
        tags = features.combine([tags - {"=possessor"} if owned else tags, *owned])
        axes = {features.axis(tag) for tag in tags}
        if "=skip" in tags or not axes & _INFLECTING or (pos in NOUNS and "gender" in axes):
            return (), ()
        # Two tenses at once are one compound tense that the vocabulary lacks, not two cells.
        if len(features.on_axis(tags, "tense")) > 1 and "nonpast" not in words:
            return (), (" ".join(words),)
        qualifier = ", ".join((*features.qualifiers(tags), *labels)) or None
        return tuple((bundle, qualifier) for bundle in features.bundles(tags, pos)), ()


def joined(values: Iterable[str | None], separator: str = "/") -> str | None:
    """The distinct values in their order, or None if there are none."""
    return separator.join(dict.fromkeys(filter(None, values))) or None


def is_form(text: str) -> bool:
    """Whether text is a word or a few, and not a dash, a note or left-over markup."""
    return (
        any(map(str.isalpha, text))
        and text.count(" ") < 6
        and not any(sign in text for sign in "{}[]<>()|=/,;+*?#~^!\t\n")
    )
