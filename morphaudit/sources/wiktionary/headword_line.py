"""Reads a rendered headword line: the lemma, its inherent features and its principal forms."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache

from selectolax.lexbor import LexborNode

from morphaudit.sources.wiktionary.tables import features
from morphaudit.sources.wiktionary.tables.marked_text import plain
from morphaudit.sources.wiktionary.tables.vocabulary import Vocabulary
from morphaudit.sources.wiktionary.terms import joined

_INHERENT = {
    "gender": {"m": "MASC", "f": "FEM", "n": "NEUT", "c": "MASC/FEM"},
    "animacy": {"anim": "ANIM", "animal": "ANIM", "inan": "INAN", "pers": "HUM", "pr": "HUM"},
    "aspect": {"impf": "IPFV", "pf": "PFV"},
}
_CLASS = re.compile(
    r"\b(?:declension|conjugation|indeclinable|class \w+)\b|^(?:strong|weak|mixed)$"
)
# These labels introduce another lexeme: a verb's partner, a noun's feminine.
_RELATIVES = re.compile(r"\b(?:(?:im)?perfective|diminutive|augmentative|frequentative|adverb)\b")
_FORM = re.compile(r"-?\w[^,()\[\]{}]*")
_CHOICE = ("or", "and")


@dataclass(frozen=True)
class HeadwordLine:
    lemmas: list[str]  # several where the macrons or stress vary
    inherent: dict[str, str | None]  # gender, animacy and aspect
    inflection_class: str | None
    listed: list[tuple[str, str, str | None]]  # label, form, qualifier


def _text(node: LexborNode) -> str:
    return unicodedata.normalize("NFC", plain(node.text()))


def read_headword_line(line: LexborNode) -> HeadwordLine:
    """`line` is the element that holds the headword."""
    for mark in reversed(line.css("sup")):
        mark.decompose()
    lemmas, codes, listed = [], [], []
    label = inflection_class = qualifier = None
    for node in line.iter():
        classes = (node.attrs.get("class") or "").split() if node.is_element_node else []
        if "headword" in classes:
            lemmas.append(_text(node))
        elif "gender" in classes and label is None:
            codes += _text(node).split()
        elif "ib-content" in classes:
            qualifier = _text(node)
        elif node.tag == "i" and (text := _text(node)) not in _CHOICE:
            label = text
            if not inflection_class and _CLASS.search(text):
                inflection_class = text
        elif node.tag == "b" and label:
            listed.append((label, _text(node), qualifier))
            qualifier = None
    inherent = {name: joined(map(tags.get, codes)) for name, tags in _INHERENT.items()}
    return HeadwordLine(list(filter(None, lemmas)), inherent, inflection_class, listed)


@lru_cache(1 << 10)
def _label_bundles(
    label: str, vocabulary: Vocabulary, pos: str
) -> list[tuple[str, tuple[str, ...]]]:
    """The bundles that a label names, each with its qualifiers."""
    cells = []
    for part in () if _RELATIVES.search(label) else re.split(r" and (?=.* )", label):
        tags = features.combine([vocabulary.known_tags(part) or features.NOTHING])
        if "=skip" not in tags and not (pos in features.NOUNS and features.on_axis(tags, "gender")):
            cells += [
                (b, features.qualifiers(tags)) for b in features.bundles(tags, pos) if b != pos
            ]
    return cells


def listed_forms(
    headword: HeadwordLine, vocabulary: Vocabulary, pos: str
) -> list[tuple[str, str, str | None]]:
    """The line's forms, each with its bundle and qualifier."""
    return [
        (form, bundle, ", ".join(filter(None, (qualifier, *qualifiers))) or None)
        for label, form, qualifier in headword.listed
        if _FORM.fullmatch(form)
        for bundle, qualifiers in _label_bundles(label, vocabulary, pos)
    ]
