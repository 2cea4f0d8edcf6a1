"""Reads the forms in a cell, apart from its pronouns, articles, footnote marks and remarks."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import product

from morphaudit.sources.wiktionary.tables.features import NOTHING, Tags, axis, on_axis
from morphaudit.sources.wiktionary.tables.marked_text import (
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
_NOTED = ("gender", "number", "animacy", "definiteness")  # what a note on a form may give

_PLACEHOLDER = re.compile(r"(?i)[\W_]*|n/a|none|not used|unchanged|unknown|unattested")
_PROSE = re.compile(
    r"(?i)[+=:…]|\.\.\.|\{\{|\w\w\. *$|\b(?:of the|followed by|see the|use the|same as|used"
    r"|forms?|formed|indicative|subjunctive|participle|tense|intransitive|conjugated)\b"
)
_FOOTNOTE = re.compile(rf"[{BREAK}\s]*(?:{NOTE}[^{END_NOTE}]{{1,3}}{END_NOTE}|\d\)|[*†‡]+ )\s*\w")
_SEPARATOR = re.compile(
    rf"({NOTE}[^{END_NOTE}]*{END_NOTE}|\([^()]*\))"
    rf"|[,;~،、{BREAK}]|\s[/\\]|/\s|(?<=[{END_WORD}{END_NOTE})])/"
    rf"|(?<=[\s{END_WORD}{END_NOTE}])or(?=[\s{WORD}{BREAK}])"
)
_REMARK = re.compile(rf"(?<![^\s{END_WORD}{END_NOTE}])\(([^()]*)\)(?![^\s{NOTE}*†])")
_BARE_GENDER = re.compile(rf"(?<={END_WORD})\s+([mfn])(?=\s*(?:[/,{BREAK}]|$))")
_SIGNS = re.compile(r"[*†‡△•➤→¹²³⁴⁵⁶⁷⁸⁹]+(?=\s|$)")
_OPTIONAL = re.compile(r"\(([^()]*)\)")
_RESIDUE = re.compile(r"[()\[\]{}<>|#\\]")


# The text; the tags of a pronoun, gender or qualifier beside it; and its footnote marks.
CellForm = tuple[str, Tags, tuple[str, ...]]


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


class _FormNotes:
    """What stands beside a form."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self.tags: set[str] = set()
        self.footnotes: list[str] = []

    def note(self, text: str) -> None:
        if cited := re.fullmatch(r"(\D+) (\d)", text):  # a note may have a footnote
            text = cited[1]
            self.footnotes.append(cited[2])
        words = words_of(text)
        known = self._vocabulary.known_tags(text) if not text[:1].isdigit() else None
        if text in self._vocabulary.pronouns:
            self.tags |= {tag for tag in self._vocabulary.pronouns[text] if tag[0] == "~"}
        elif known and all(axis(tag) in _NOTED for tag in known):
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


def _marked_by(form: str, vocabulary: Vocabulary) -> Tags:
    """What a form's first words, such as a negation, add to its cell's features."""
    if not vocabulary.markers:
        return NOTHING
    openings = (" ".join(form.split()[:-1][:length]) for length in (2, 1))
    return next(filter(None, map(vocabulary.markers.get, openings)), NOTHING)


def _bracketed_variants(remarks: list[str], form: str) -> list[str]:
    """Forms in brackets: alone, or after a form that they resemble or contract."""
    texts = (plain(remark) for remark in remarks if WORD in remark)
    return [t for t in texts if not form or t.startswith(("’", "'")) or t[:3] == form[:3]]


def _read_piece(piece: str, vocabulary: Vocabulary) -> Iterator[CellForm]:
    """The forms between two separators, with their pronouns still on."""
    beside = _FormNotes(vocabulary)
    for note in NOTES.findall(piece):
        beside.note(note)
    piece = NOTES.sub(f"{NOTE}{END_NOTE}", piece)
    remarks = _REMARK.findall(piece)
    for remark in remarks:
        beside.remark(remark)
    text = plain(_REMARK.sub(" ", piece))
    footnotes = (*beside.footnotes, *_SIGNS.findall(text))
    text = _SIGNS.sub("", text)
    if text.startswith("*"):
        beside.tags.add("~unattested")
    if text.startswith("["):
        beside.tags.add("~in brackets")
    yield (text.lstrip("*[").rstrip("]!?"), frozenset(beside.tags), footnotes)
    for variant in _bracketed_variants(remarks, text):
        if variant not in vocabulary.pronouns and variant not in vocabulary.particles:
            yield (variant, frozenset({*beside.tags, "~in brackets"}), footnotes)


def read_forms(marked: str, vocabulary: Vocabulary, lemma: str = "") -> list[CellForm]:
    marked = _BARE_GENDER.sub(lambda gender: f"{NOTE}{gender[1]}{END_NOTE}", marked)
    # A lemma such as "trick or treat" has a separator in each of its forms.
    pieces = marked.split(BREAK) if _SEPARATOR.search(lemma) else _pieces(marked)
    found = [form for piece in pieces for form in _read_piece(piece, vocabulary)]
    found = [form for form in found if not is_placeholder(form[0])]
    if vocabulary.verbal and any(" " in text for text, _, _ in found):
        # In "hann, hún, það talar" and "molann sé, sí", some pieces are only pronouns.
        found = [form for form in found if form[0] not in vocabulary.pronouns]
    forms = []
    subject: Tags = frozenset()  # holds for the alternatives after it: "thou wert/wast"
    for text, tags, footnotes in found:
        for spelling in _spellings(unicodedata.normalize("NFC", text)):
            form, pronoun = _without_pronouns(spelling, vocabulary)
            if pronoun is not None and vocabulary.verbal:
                subject = pronoun
            if not is_placeholder(form) and not _RESIDUE.search(form):
                forms.append((form, subject | tags | _marked_by(form, vocabulary), footnotes))
    if len(forms) == 1:
        form, tags, footnotes = forms[0]
        return [(form, tags - on_axis(tags, "gender"), footnotes)]  # a verbal noun's own gender
    return list(dict.fromkeys(forms))
