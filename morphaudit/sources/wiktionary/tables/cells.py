"""Reads the forms in a cell, apart from its pronouns, articles, footnote marks and remarks."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from morphaudit.sources.wiktionary.tables.features import Tags, axis
from morphaudit.sources.wiktionary.tables.markup import (
    BREAK,
    END_NOTE,
    END_WORD,
    NOTE,
    NOTES,
    WORD,
    outside_words,
    plain,
)
from morphaudit.sources.wiktionary.tables.vocabulary import USAGE_WORDS, Vocabulary, words_of

MAX_CELL_LENGTH = 1000
_MAX_SPELLINGS = 16

_PLACEHOLDER = re.compile(r"(?i)[\W_]*|n/a|none|not used|unchanged|unknown|unattested")
_PROSE = re.compile(
    r"(?i)[+=:]|\{\{|\w\w\. *$|\b(?:of the|followed by|see the|use the|same as|used|forms?|formed"
    r"|indicative|subjunctive|participle|tense|intransitive|conjugated)\b"
)
_FOOTNOTE = re.compile(rf"[{BREAK}\s]*(?:{NOTE}[^{END_NOTE}]{{1,3}}{END_NOTE}|\d\)|[*†‡]+ )\s*\w")
_SEPARATOR = re.compile(
    rf"({NOTE}[^{END_NOTE}]*{END_NOTE}|\([^()]*\))"
    rf"|[,;~،、{BREAK}]|\s/|/\s|(?<=[{END_WORD}{END_NOTE})])/"
    rf"|(?<=[{END_WORD}{END_NOTE}])\s+or\b|\bor\s+(?={WORD})"
)
_REMARK = re.compile(rf"(?<![^\s{END_WORD}{END_NOTE}])\(([^()]*)\)(?![^\s{NOTE}*†])")
_SIGNS = re.compile(r"[*†‡△¹²³⁴⁵⁶⁷⁸⁹]+(?=\s|$)")
_OPTIONAL = re.compile(r"\(([^()]*)\)")
_RESIDUE = re.compile(r"[()\[\]{}<>|#]")


class Form(NamedTuple):
    text: str
    tags: Tags = frozenset()  # from a pronoun or gender beside it, and qualifiers
    footnotes: tuple[str, ...] = ()


def is_prose(marked: str) -> bool:
    """Whether the text is a footnote, or describes forms instead of giving them."""
    if len(marked) > MAX_CELL_LENGTH or _FOOTNOTE.match(marked):
        return True
    english = _OPTIONAL.sub("", plain(outside_words(NOTES.sub("", marked))))
    return bool(_PROSE.search(english))


def is_placeholder(text: str) -> bool:
    return bool(_PLACEHOLDER.fullmatch(text))


def _pieces(marked: str) -> Iterator[str]:
    start = 0
    for found in _SEPARATOR.finditer(marked):
        if not found[1]:
            yield marked[start : found.start()]
            start = found.end()
    yield marked[start:]


def _spellings(text: str) -> Iterator[str]:
    """Spells out `wit(e)` and `non essere/esser`."""
    parts = _OPTIONAL.split(text)
    choices = [("", part) if number % 2 else (part,) for number, part in enumerate(parts)]
    for _, chosen in zip(range(_MAX_SPELLINGS), product(*choices), strict=False):
        slots = product(*(word.split("/") for word in "".join(chosen).split()))
        for _, words in zip(range(_MAX_SPELLINGS), slots, strict=False):
            yield " ".join(filter(None, words))


class _Asides:
    """What stands beside a form."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self.tags: set[str] = set()
        self.footnotes: list[str] = []

    def note(self, text: str) -> None:
        words = words_of(text)
        known = self._vocabulary.known_tags(text) if not text[:1].isdigit() else None
        if text in self._vocabulary.pronouns:
            self.tags |= {tag for tag in self._vocabulary.pronouns[text] if tag[0] == "~"}
        elif known and all(axis(tag) in ("gender", "number", "animacy") for tag in known):
            self.tags |= known
        elif any(len(word) > 2 for word in words):
            self.tags.add(f"~{text}")
        else:
            self.footnotes += re.findall(r"\w+|\*+|[^\s,)]", text)

    def remark(self, marked: str) -> None:
        """Takes a parenthesis that stands apart: `(du)`, `(dated)`, `(un)`."""
        text = plain(marked)
        if text in self._vocabulary.pronouns:
            self.tags |= self._vocabulary.pronouns[text]
        elif WORD not in marked and (
            USAGE_WORDS.intersection(words_of(text)) or self._vocabulary.known_tags(text)
        ):
            self.note(text)


def _without_pronouns(text: str, vocabulary: Vocabulary) -> tuple[str, Tags | None]:
    words = text.split(" ")
    subject = None
    while len(words) > 1 and (words[0] in vocabulary.pronouns or words[0] in vocabulary.particles):
        subject = vocabulary.pronouns.get(words.pop(0), subject)
    return " ".join(words), subject


def read_forms(marked: str, vocabulary: Vocabulary) -> list[Form]:
    forms: list[Form] = []
    subject: Tags = frozenset()  # holds for the alternatives after it: "thou wert/wast"
    pieces = [piece for piece in _pieces(marked) if plain(piece)]
    for number, piece in enumerate(pieces, 1):
        asides = _Asides(vocabulary)
        for note in NOTES.findall(piece):
            asides.note(note)
        piece = NOTES.sub(f"{NOTE}{END_NOTE}", piece)
        for remark in _REMARK.findall(piece):
            asides.remark(remark)
        text = plain(_REMARK.sub(" ", piece))
        if not text and not forms and not asides.tags:
            # A form that is all in brackets is a marginal one.
            text = plain(piece).strip("()") if number == len(pieces) else ""
            asides.tags.add("~in brackets")
        asides.footnotes += _SIGNS.findall(text)
        text = _SIGNS.sub("", text)
        if text.startswith("*"):
            asides.tags.add("~unattested")
        if text.startswith("[") and text.endswith("]"):
            asides.tags.add("~in brackets")
        text = unicodedata.normalize("NFC", text.lstrip("*[").rstrip("]!?"))
        if is_placeholder(text) or (
            vocabulary.verbal
            and text in vocabulary.pronouns
            and number < len(pieces)
            and " " in plain(pieces[-1])
        ):
            continue
        for spelling in _spellings(text):
            form, pronoun = _without_pronouns(spelling, vocabulary)
            if pronoun is not None and vocabulary.verbal:
                subject = pronoun
            marker = vocabulary.markers.get(form.partition(" ")[0], ()) if " " in form else ()
            if not is_placeholder(form) and not _RESIDUE.search(form):
                tags = subject.union(asides.tags, marker)
                forms.append(Form(form, tags, tuple(asides.footnotes)))
    return list(dict.fromkeys(forms))
