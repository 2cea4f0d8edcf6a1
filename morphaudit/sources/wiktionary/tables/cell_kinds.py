"""Tells what a cell is: a header, forms, a gap where a form could stand, or nothing."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from morphaudit.sources.wiktionary.tables import cell_forms
from morphaudit.sources.wiktionary.tables.cell_forms import CellForm
from morphaudit.sources.wiktionary.tables.features import NOTHING
from morphaudit.sources.wiktionary.tables.headers import CellContent, CellKind
from morphaudit.sources.wiktionary.tables.marked_text import (
    BREAK,
    END_WORD,
    WORD,
    outside_words,
    plain,
)
from morphaudit.sources.wiktionary.tables.vocabulary import DESCRIPTION, Vocabulary, words_of

_CACHED_CELLS = 1 << 14
_LONGEST_HEADER = 120
_WORD = r"-?[^\W\d][\w\u0300-\u036f-]*+"
_ONE_WORD = re.compile(rf"{WORD}++({_WORD}){END_WORD}++[\s{BREAK}]*+")
_PLAIN_WORDS = re.compile(rf"{WORD}({_WORD}(?: {_WORD})*+){END_WORD}")
_STAND_IN = re.compile(r"Zq(\d+)qZ")
_STAND_INS = [f"Zq{number}qZ" for number in range(cell_forms.MAX_CELL_LENGTH)]
_LATIN_LETTER = re.compile(r"[A-Za-z\u00c0-\u024f\u1e00-\u1eff]")
_OTHER_LETTER = re.compile(r"(?![\u1e00-\u1eff])(?=\w)[^\x00-\u036f]")
_KANJI = re.compile(r"[\u4e00-\u9fff]")
_KANA = re.compile(r"[\u3041-\u30ff]")


@lru_cache(_CACHED_CELLS)
def read_header(marked: str, vocabulary: Vocabulary) -> CellContent:
    # Compound tenses are often described in a header cell, in the place of their forms.
    if len(marked) > cell_forms.MAX_CELL_LENGTH or ("+" in marked and WORD in marked):
        return CellKind.GAP
    bare = plain(marked)
    if not words_of(bare):
        return CellKind.BLANK
    main = re.sub(r"\([^()]*\)", "", bare)
    if len(main) > _LONGEST_HEADER or (WORD in marked and DESCRIPTION.search(main)):
        return CellKind.GAP
    return vocabulary.header(marked)


@lru_cache(_CACHED_CELLS)
def _formless(marked: str) -> CellKind | None:
    if not (bare := plain(marked)):
        return CellKind.BLANK
    return CellKind.GAP if cell_forms.is_placeholder(bare) or cell_forms.is_prose(marked) else None


@lru_cache(_CACHED_CELLS)
def _templates(parts: tuple[str, ...], vocabulary: Vocabulary) -> Sequence[CellForm] | None:
    """The forms of a cell whose words are stand-ins, as format strings; None if some have none."""
    shape = "".join(f"{WORD}{part}{END_WORD}" if n % 2 else part for n, part in enumerate(parts))
    forms = () if cell_forms.is_prose(shape) else cell_forms.read_forms(shape, vocabulary)
    if not all(_STAND_IN.search(text) for text, _, _ in forms):
        return None
    return [(_STAND_IN.sub(r"{\1}", text), tags, marks) for text, tags, marks in forms]


class CellReader:
    """Reads the ordinary cells of one table."""

    def __init__(self, vocabulary: Vocabulary, page: str, texts: Sequence[str]) -> None:
        self._vocabulary, self._page = vocabulary, page
        self._has_marks = WORD in "".join(texts)
        self._in_kanji = bool(_KANJI.search(page))

    def read(self, marked: str) -> CellContent | list[CellForm]:
        if self._in_kanji and _KANA.search(marked) and not _KANJI.search(marked):
            return CellKind.GAP  # how the form beside it is read
        if word := _ONE_WORD.fullmatch(marked):
            return [(unicodedata.normalize("NFC", word[1]), NOTHING, ())]
        if len(marked) > cell_forms.MAX_CELL_LENGTH:
            return CellKind.GAP
        if WORD in marked:
            if (forms := self._by_shape(marked)) is not None:
                return forms or CellKind.GAP
        elif len(marked) > 3 and self._is_grammar(plain(marked)):
            return self._vocabulary.header(marked)
        return _formless(marked) or self.forms(marked) or CellKind.GAP

    def _by_shape(self, marked: str) -> list[CellForm] | None:
        """Cells differ in their words far more than in their shape, so a shape is read once."""
        if "(" in marked:  # a variant in brackets is known by its likeness to the form
            return None
        parts = _PLAIN_WORDS.split(unicodedata.normalize("NFC", marked))
        words: list[str] = []
        for index in range(1, len(parts), 2):
            if parts[index].partition(" ")[0] not in self._vocabulary.function_words:
                words.append(parts[index])
                parts[index] = _STAND_INS[len(words) - 1]
        templates = _templates(tuple(parts), self._vocabulary) if words else None
        if templates is None:
            return None
        return [(text.format(*words), tags, marks) for text, tags, marks in templates]

    def forms(self, marked: str) -> list[CellForm]:
        unmarked = outside_words(marked)
        return [
            form
            for form in cell_forms.read_forms(marked, self._vocabulary, self._page)
            if form[0] not in unmarked
            or not (self._is_grammar(form[0]) or self._is_romanised(form[0]))
        ]

    def _is_grammar(self, text: str) -> bool:
        """Whether unmarked text in an ordinary cell is an English term, and so not a form."""
        if self._has_marks:
            plausible = len(text) > 3 and text != self._page
        else:
            plausible = len(text) > 5 and text[:4] != self._page[:4]
        return plausible and self._vocabulary.known_tags(text) is not None

    def _is_romanised(self, form: str) -> bool:
        is_latin = _LATIN_LETTER.search(form) and not _OTHER_LETTER.search(form)
        return bool(is_latin) and not _LATIN_LETTER.search(self._page)
