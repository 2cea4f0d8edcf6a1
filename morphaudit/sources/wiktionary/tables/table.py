"""Reads one rendered table as forms with their features."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, lru_cache

from selectolax.lexbor import LexborNode

from morphaudit.sources.wiktionary.tables import features, markup
from morphaudit.sources.wiktionary.tables.cells import (
    Form,
    is_placeholder,
    is_prose,
    read_forms,
    read_simple_forms,
)
from morphaudit.sources.wiktionary.tables.features import Tags
from morphaudit.sources.wiktionary.tables.grid import Table, TableTooLargeError, collect
from morphaudit.sources.wiktionary.tables.layout import Content, Kind
from morphaudit.sources.wiktionary.tables.markup import BREAK, END_NOTE, END_WORD, NOTE, WORD, plain
from morphaudit.sources.wiktionary.tables.plan import Plan, make_plan
from morphaudit.sources.wiktionary.tables.vocabulary import USAGE_WORDS, Vocabulary, words_of

_NOTHING: Tags = frozenset()
_INHERENT = frozenset({"=skip", "=ordinal", "MASC", "FEM", "NEUT"})
_ONE_WORD = re.compile(rf"{WORD}+(-?[^\W\d][\w\u0300-\u036f-]*){END_WORD}+[\s{BREAK}]*")
_TITLE = re.compile(
    rf"(?i)(.*?\b(?:forms?|inflection|declension|conjugation|mutation)s?)\s+of\b(.*)"
)
_NAMED_LEMMA = re.compile(rf"\s*{WORD}+([^{WORD}{END_WORD}]+)")
_FOOTNOTE = re.compile(
    rf"(?:{NOTE}([^{END_NOTE})]{{1,3}})\)?{END_NOTE}|(?:^|(?<={BREAK}))\s*(\d|[*†‡△]+)\)?)"
    rf"([^{NOTE}{BREAK}]*)"
)
_LATIN = re.compile(r"[A-Za-z\u00c0-\u024f\u1e00-\u1eff]")
_OTHER = re.compile(r"(?![\u1e00-\u1eff])(?=\w)[^\x00-\u036f]")
_SHORT_FOOTNOTE = 8  # words


@dataclass
class TableReading:
    forms: list[tuple[str, str, str | None]] = field(default_factory=list)  # + bundle, qualifier
    lemma: str | None = None  # as the title gives it
    inflection_class: str | None = None
    cells_left_out: int = 0
    unknown_headers: list[str] = field(default_factory=list)


@lru_cache(1 << 15)
def _analyses(
    meanings: tuple[Tags, ...], own: Tags, pos: str
) -> tuple[tuple[str, str | None], ...]:
    """The bundles and qualifiers of a form, from its headers and from what stands beside it."""
    found = {}
    for meaning in meanings:
        tags = meaning
        if own:
            filled = {features.axis(tag) for tag in meaning}
            tags = meaning | {tag for tag in own if features.axis(tag) not in filled}
        if pos in features.NOUNS and "CMPR" in tags:
            tags = tags - {"CMPR"} | {"COMPV"}  # on a noun it is a case
        qualifier = ", ".join(features.qualifiers(tags)) or None
        found |= {(bundle, qualifier): None for bundle in features.bundles(tags, pos)}
    # Only the positive degree is a cell without features.
    return tuple(analysis for analysis in found if analysis[0] != pos or pos in ("ADJ", "ADV"))


class _Reader:
    def __init__(
        self, vocabulary: Vocabulary, pos: str, page: str, notes: Callable[[], dict[str, list[str]]]
    ) -> None:
        self._vocabulary, self._pos, self._page, self._notes = vocabulary, pos, page, notes
        self.reading = TableReading()

    def take_title(self, marked: str) -> Tags:
        marked = " ".join(marked.replace(BREAK, " ").split())[:300]
        lead = markup.outside_words(marked)
        if found := _TITLE.match(marked):
            lead = found[1]
            if lemma := _NAMED_LEMMA.match(found[2]):
                self.reading.lemma = self.reading.lemma or plain(lemma[1])
        remark = re.search(r"\((?![Ss]ee )([^()]+)\)", plain(marked))
        if remark and not self.reading.inflection_class:
            self.reading.inflection_class = remark[1]
        return self._vocabulary.title(re.split("[(:]", plain(lead))[0]).options[0]

    def _is_grammar(self, text: str, marked_table: bool) -> bool:
        """Whether unmarked text in an ordinary cell is an English term, and so not a form."""
        if marked_table:
            plausible = len(text) > 3 and text != self._page
        else:
            plausible = len(text) > 5 and text[:4] != self._page[:4]
        return plausible and self._vocabulary.known_tags(text) is not None

    def _content(self, text: str, marked_table: bool) -> Content | list[Form]:
        if forms := read_simple_forms(text, self._vocabulary):
            return forms
        if not (bare := plain(text)):
            return Kind.BLANK
        if len(bare) == 1 and not bare.isalpha():
            return Kind.GAP
        if WORD not in text and self._is_grammar(bare, marked_table):
            return self._vocabulary.header(text)
        if is_placeholder(bare) or is_prose(text):
            return Kind.GAP
        return self._forms(text, marked_table) or Kind.GAP

    def _forms(self, text: str, marked_table: bool) -> list[Form]:
        unmarked = markup.outside_words(text)
        return [
            form
            for form in read_forms(text, self._vocabulary, self._page)
            if form.text not in unmarked
            or not (self._is_grammar(form.text, marked_table) or self._is_romanised(form.text))
        ]

    def _is_romanised(self, form: str) -> bool:
        return (
            bool(_LATIN.search(form)) and not _LATIN.search(self._page) and not _OTHER.search(form)
        )

    def read(self, table: Table, context: tuple[Tags, ...]) -> None:
        contents: list[Content] = []
        forms: dict[int, str | list[Form]] = {}
        marked_table = any(WORD in text for text in table.texts)
        title = self.take_title(table.caption) if _is_title(table.caption) else _NOTHING
        for index, (text, is_header) in enumerate(zip(table.texts, table.is_header, strict=True)):
            content: Content | list[Form] = Kind.FORM
            if index in table.inner:
                pass
            elif not is_header and (word := _ONE_WORD.fullmatch(text)):
                forms[index] = unicodedata.normalize("NFC", word[1])
            elif index == 0 and self._begins_with_title(table):
                title |= self.take_title(text)
                content = Kind.BLANK
            elif ":" in text and self._take_labelled(text, context):
                content = Kind.GAP
            elif is_header:
                content = _header(text, self._vocabulary)
            else:
                content = self._content(text, marked_table)
            if isinstance(content, list):
                forms[index], content = content, Kind.FORM
            contents.append(content)
        context = tuple(tags | title for tags in context)
        plan = make_plan(table.row_lengths, table.spans, tuple(contents), context, self._pos)
        self.reading.unknown_headers += plan.unknown_headers
        self.reading.cells_left_out += len(plan.doubtful)
        self._fill(plan, forms)
        for index, tables in table.inner.items():
            if slot := plan.slots.get(index):
                lead = self.take_title(table.texts[index]) if len(tables) == 1 else _NOTHING
                for inner in tables:
                    self.read(inner, tuple(tags | lead for tags in slot.meanings))

    def _take_labelled(self, text: str, context: tuple[Tags, ...]) -> bool:
        """Reads a cell that is its own header, such as "Infinitive: pisati"."""
        label, _, rest = text.partition(":")
        tags = self._vocabulary.known_tags(plain(label))
        if not tags or "=skip" in tags or not plain(rest) or is_prose(rest):
            return False
        meanings = tuple(features.combine([tags, outer]) for outer in context)
        for form in self._forms(rest, marked_table=False):
            analyses = _analyses(meanings, form.tags, self._pos)
            self.reading.forms += [(form.text, *analysis) for analysis in analyses]
        return True

    def _begins_with_title(self, table: Table) -> bool:
        """Whether the first cell is about the whole table: a title, or a class in the corner."""
        text, length = table.texts[0], table.row_lengths[0]
        if length > 1:
            in_corner = not table.is_header[0] and all(table.is_header[1:length])
            return in_corner and self._vocabulary.header(text).unknown
        if table.spans[0][0] is None and not table.is_header[0]:
            return False
        if _is_title(text):
            return True
        label = self._vocabulary.header(text)
        return label.unknown or bool(label.options[0] & _INHERENT)

    def _usage(self, marks: tuple[str, ...], longest: float) -> set[str]:
        notes = (self._notes().get(mark, []) for mark in marks)
        return {f"~{w}" for words in notes if len(words) <= longest for w in USAGE_WORDS & {*words}}

    def _fill(self, plan: Plan, forms: dict[int, str | list[Form]]) -> None:
        ambiguous = _ambiguous(plan, forms)
        self.reading.cells_left_out += len(ambiguous)
        rows, pos = self.reading.forms, self._pos
        for index, (meanings, marks) in plan.slots.items():
            found = forms.get(index)
            if found is None or index in ambiguous:
                continue
            # A long footnote on a header explains the category, and isn't a label of its forms.
            shared = frozenset(self._usage(marks, _SHORT_FOOTNOTE)) if marks else _NOTHING
            if isinstance(found, str):
                rows += [(found, *analysis) for analysis in _analyses(meanings, shared, pos)]
                continue
            for text, own, footnotes in found:
                if own and len(found) == 1:
                    own -= features.on_axis(own, "gender")  # a verbal noun's own, say
                if shared or footnotes:
                    own = own.union(shared, self._usage(footnotes, float("inf")))
                rows += [(text, *analysis) for analysis in _analyses(meanings, own, pos)]


@lru_cache(1 << 14)
def _header(marked: str, vocabulary: Vocabulary) -> Content:
    bare = plain(marked)
    if not words_of(bare):
        return Kind.BLANK
    if "+" in marked and WORD in marked:
        return Kind.GAP
    label = vocabulary.header(marked)
    # Compound tenses are often described in a header cell, in the place of their forms.
    main = re.sub(r"\([^()]*\)", "", bare)
    describes = re.search(r"\+|\bof\b|\bfollowed by\b", main) and (label.unknown or WORD in marked)
    return Kind.GAP if describes or len(main) > 120 else label


def _is_title(marked: str) -> bool:
    return bool(_TITLE.match(plain(marked)[:300]))


def _ambiguous(plan: Plan, forms: dict[int, str | list[Form]]) -> set[int]:
    """Cells with different forms that neither their headers nor their pronouns tell apart."""
    ambiguous = set()
    for twins in plan.twins:
        by_subject: dict[Tags, dict[int, str]] = {}
        for index in twins:
            if found := forms.get(index):
                first = Form(found) if isinstance(found, str) else found[0]
                subject = frozenset(tag for tag in first.tags if tag[0] != "~")
                by_subject.setdefault(subject, {})[index] = first.text
        for cells in by_subject.values():
            if len(set(cells.values())) > 1:
                ambiguous.update(cells)
    return ambiguous


def _frame_title(node: LexborNode) -> LexborNode | None:
    """The head of the collapsible frame that holds the table."""
    for _ in range(4):
        if node.parent is None:
            break
        node = node.parent
        if "NavFrame" in (node.attrs.get("class") or "" if node.is_element_node else ""):
            return node.css_first(".NavHead")
    return None


def _footnotes(node: LexborNode, table: Table, code: str) -> dict[str, list[str]]:
    """The words of each footnote, in the table or just after it, by its mark."""
    texts = [text for text in table.texts if is_prose(text)]
    after, count = node.next or (node.parent and node.parent.next), 0
    while after is not None and count < 8 and after.tag not in ("table", "h2", "h3", "h4", "h5"):
        if after.is_element_node and not after.css_first("table, h2, h3, h4, h5"):
            markup.mark_up(after, code)
            texts.append(after.text().strip())
        after, count = after.next or (after.parent and after.parent.next), count + 1
    notes: dict[str, list[str]] = {}
    for raised, leading, text in _FOOTNOTE.findall(BREAK.join(texts)):
        notes.setdefault(raised or leading, words_of(plain(text)))
    return notes


def read_table(
    node: LexborNode, vocabulary: Vocabulary, code: str, pos: str, page: str
) -> TableReading:
    """Reads a table and those inside it. `code` is the language's `lang` attribute."""
    markup.mark_up(node, code)
    try:
        table = collect(node)
        reader = _Reader(vocabulary, pos, page, cache(lambda: _footnotes(node, table, code)))
        title = _NOTHING
        if head := _frame_title(node):
            markup.mark_up(head, code)
            title = reader.take_title(head.text())
        reader.read(table, (title,))
    except TableTooLargeError:
        return TableReading(cells_left_out=1, unknown_headers=["(a table past the size limits)"])
    if all(bundle == pos for _, bundle, _ in reader.reading.forms):
        reader.reading.forms.clear()
    return reader.reading
