"""Reads what stands around a table's cells: its title and its footnotes."""

import re
from functools import lru_cache
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from morphaudit.sources.wiktionary.tables.features import Tags, axis
from morphaudit.sources.wiktionary.tables.marked_text import (
    BREAK,
    END_NOTE,
    END_WORD,
    NOTE,
    WORD,
    mark_up,
    outside_words,
    plain,
)
from morphaudit.sources.wiktionary.tables.vocabulary import USAGE_WORDS, Vocabulary, words_of

_LONGEST_TITLE = 300
_FRAME_DEPTH = 4
_NODES_AFTER = 8
_SHORT_FOOTNOTE = 8  # words
_TITLE = re.compile(r"(?i)\b(?:forms?|inflection|declension|conjugation|mutation)s?(\s+of\b)")
_NAMED_LEMMA = re.compile(rf"\s*{WORD}+([^{WORD}{END_WORD}]+)")
_CLASS = re.compile(r"\((?![Ss]ee )([^()]+)\)")
_FOOTNOTE = re.compile(
    rf"(?:{NOTE}([^{END_NOTE})]{{1,3}})\)?{END_NOTE}|(?:^|{BREAK})\s{{0,9}}(\d|[*†‡△]+)\)?)"
    rf"([^{NOTE}{BREAK}]*)"
)
_BEGINS_NOTES = re.compile(rf"[\s{BREAK}]*+(?:[{NOTE}*†‡△]|\d\W|Notes?\b)")
_OF_A_TABLE = ("comparison", "polarity", "voice")
_NEXT_PART = ("table", "h2", "h3", "h4", "h5")


class TableTitle(NamedTuple):
    tags: Tags
    lemma: str | None
    inflection_class: str | None


def is_title(marked: str) -> bool:
    return bool(_TITLE.search(marked, 0, _LONGEST_TITLE))


def read_title(marked: str, vocabulary: Vocabulary) -> TableTitle:
    """Reads "Possessive forms of talo (type valo)", or "Aorist: ἔλυσα"."""
    marked = " ".join(marked.replace(BREAK, " ").split())[:_LONGEST_TITLE]
    found = _TITLE.search(marked)
    lead = marked[: found.start(1)] if found else outside_words(marked)
    lemma = _NAMED_LEMMA.match(marked, found.end()) if found else None
    remark = _CLASS.search(marked)
    tags = vocabulary.title(lead.partition("(")[0].partition(":")[0])
    # "(comparative)" names this table, where "(strong, passive only)" describes the lexeme.
    if remark and remark[1].isalpha():
        tags |= {tag for tag in vocabulary.title(remark[1]) if axis(tag) in _OF_A_TABLE}
    return TableTitle(
        tags,
        plain(lemma[1]) or None if lemma else None,
        plain(remark[1]) or None if remark else None,
    )


def frame_title(table: LexborNode, code: str) -> str:
    """The marked text at the head of the collapsible frame that holds the table."""
    node = table.parent
    for _ in range(_FRAME_DEPTH):
        if node is None or node.tag in ("body", "section", "details"):
            break
        if "NavFrame" in (node.attrs.get("class") or "") and (head := node.css_first(".NavHead")):
            if WORD not in head.text():  # a frame may hold several tables
                mark_up(head, code)
            return head.text()
        node = node.parent
    return ""


def _following(node: LexborNode) -> LexborNode | None:
    return node.next or (node.parent.next if node.parent else None)


@lru_cache(1 << 10)
def _parse_footnotes(text: str) -> dict[str, tuple[Tags, int]]:
    notes: dict[str, tuple[Tags, int]] = {}
    for raised, leading, note in _FOOTNOTE.findall(text):
        words = words_of(plain(note))
        usage = frozenset(f"~{word}" for word in USAGE_WORDS.intersection(words))
        notes.setdefault(raised or leading, (usage, len(words)))
    return notes


class Footnotes:
    """The footnotes in a table or just after it, which are looked for only when they are cited."""

    def __init__(self, node: LexborNode, texts: list[str], code: str) -> None:
        self._node, self._texts, self._code = node, texts, code
        self._notes: dict[str, tuple[Tags, int]] | None = None

    def usage(self, marks: tuple[str, ...], of_header: bool = False) -> Tags:
        """The qualifiers in the notes. A long note on a header explains it, and labels nothing."""
        if self._notes is None:
            self._notes = _parse_footnotes(self._text())
        notes = filter(None, map(self._notes.get, marks))
        kept = (tags for tags, length in notes if length <= _SHORT_FOOTNOTE or not of_header)
        return frozenset().union(*kept)

    def _text(self) -> str:
        texts = [text for text in self._texts if _BEGINS_NOTES.match(text)]
        after = _following(self._node)
        for _ in range(_NODES_AFTER):
            if after is None or after.tag in _NEXT_PART:
                break
            if after.is_element_node and not after.css_first(", ".join(_NEXT_PART)):
                mark_up(after, self._code)
                texts.append(after.text().strip())
            after = _following(after)
        return BREAK.join(texts)
