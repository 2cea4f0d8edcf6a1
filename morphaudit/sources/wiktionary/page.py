"""Reads one language's lexemes and tables from a rendered page."""

import html
import re
import unicodedata
from dataclasses import dataclass, field
from itertools import accumulate
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from morphaudit.schema.profile import Profile
from morphaudit.sources.wiktionary.headword_line import Headword, listed_forms, read_headword
from morphaudit.sources.wiktionary.reading import Coverage, FormRow, LexemeRow, ReadingBuilder
from morphaudit.sources.wiktionary.tables.marked_text import plain
from morphaudit.sources.wiktionary.tables.table import TableReading, read_table
from morphaudit.sources.wiktionary.tables.vocabulary import Vocabulary

MAX_PAGE_BYTES = 32 << 20
MAX_TABLES = 500  # in one language's section
MAX_DEPTH = 500  # of elements in elements, where the HTML parser's time grows by the square

PARTS_OF_SPEECH = {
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
_INFLECTION_HEADING = re.compile("inflection|declension|conjugation")
_LANGUAGE_HEADING = re.compile(r"<h2\b[^<>]*>(.{0,2000}?)</h2\s*>", re.DOTALL)
_SURELY_SMALL = 1 << 17
_NESTING_TAG = re.compile(
    r"(?i)<(/?)(?=[a-z])"
    r"(?!(?:[bh]r|wbr|img|link|meta|input|source|track|col|p|li|t[drh]|d[dt])\b)"
)
_SUBHEADING = re.compile(r"<h[3-6]\b")
_ENTRY_HEADING = re.compile(
    r"<h[3-6]\b(?![^<>]*>(?:<[^<>]*>){0,3}(?:Etymology|Pronunciation|Alternative))"
)
_UNSEEN_ELEMENTS = ("link", "meta", "style", "span")  # Parsoid's categories and markers
_VERB_HEADERS = re.compile(r"(?i)\b(?:indicative|infinitive|imperative)")


class Page(NamedTuple):
    title: str
    html: str
    revision: int | None = None


@dataclass
class _Lexeme:
    pos: str | None
    headword: Headword | None = None
    is_form: bool = False  # the entry only points to its lemma
    tables: list[TableReading] = field(default_factory=list)


def _heading(markup: str) -> str:
    markup = re.split(r"<span[^<>]*mw-editsection", markup, maxsplit=1)[0]
    text = html.unescape(re.sub("<[^<>]*>", "", markup)).partition("[")[0]
    return unicodedata.normalize("NFC", " ".join(text.split()))


def _subheading(node: LexborNode) -> str:
    """`noun`, for "Noun 2" with its edit link."""
    text = " ".join(node.text().partition("[")[0].lower().split())
    return text.removesuffix("edit").rstrip(" 0123456789")


def language_section(page: str, *headings: str) -> str | None:
    """Cuts the headings' sections out as text, because most of a large page is other languages."""
    sections: list[str] = []
    start = None
    for heading in _LANGUAGE_HEADING.finditer(page):
        if start is not None:
            sections.append(page[start : heading.start()])
        start = heading.end() if _heading(heading[1]) in headings else None
        if start is None and len(sections) >= len(headings):
            break
    sections += [] if start is None else [page[start:]]
    return "".join(sections) if sections else None


def _is_past_limits(section: str) -> bool:
    if len(section) < _SURELY_SMALL:
        return False
    depths = accumulate(-1 if closes else 1 for closes in _NESTING_TAG.findall(section))
    return section.count("<table") > MAX_TABLES or max(depths, default=0) > MAX_DEPTH


def _entries(section: str) -> str:
    """The section without the etymology before its first entry and the lists after its last."""
    first = _ENTRY_HEADING.search(section)
    start = first.start() if first else 0
    after = _SUBHEADING.search(section, max(section.rfind("<table"), section.rfind("headword"), 0))
    return section[start : after.start() if after else None]


def _is_nested(table: LexborNode) -> bool:
    node = table.parent
    while node is not None and node.tag != "table":
        node = node.parent
    return node is not None


def _points_to_lemma(line: LexborNode) -> bool:
    node = (line.parent if line.tag == "span" and line.parent else line).next
    while node is not None and (not node.is_element_node or node.tag in _UNSEEN_ELEMENTS):
        node = node.next
    sense = node.css_first("li") if node is not None and node.tag == "ol" else None
    return sense is not None and sense.css_first(".form-of-definition") is not None


class PageReader:
    def __init__(self, profile: Profile) -> None:
        self._profile = profile
        self._nominal, self._verbal = Vocabulary(profile, False), Vocabulary(profile, True)
        self._conjugated = ("V", "ADJ") if profile.tables.get("adjectives_conjugate") else ("V",)

    def _vocabulary(self, pos: str) -> Vocabulary:
        return self._verbal if pos in self._conjugated else self._nominal

    def read(self, page: Page, into: ReadingBuilder) -> None:
        is_too_large = len(page.html) > MAX_PAGE_BYTES
        section = None if is_too_large else language_section(page.html, *self._profile.headings)
        if is_too_large or (section and _is_past_limits(section)):
            into.coverage.bad_pages += 1
        elif section is not None:
            into.coverage.pages += 1
            page = page._replace(title=unicodedata.normalize("NFC", plain(page.title)))
            lexemes = self._lexemes(section, page.title, into.coverage)
            real = (
                found for found in lexemes if found.tables or (found.headword and not found.is_form)
            )
            for number, lexeme in enumerate(real, 1):
                into.add(*self._rows(lexeme, number, page))

    def _lexemes(self, section: str, title: str, coverage: Coverage) -> list[_Lexeme]:
        lexemes = [_Lexeme(None)]
        heading, last_line = "", None
        nodes = LexborHTMLParser(_entries(section)).css("h3, h4, h5, h6, .headword, table")
        # Reading a table changes the tree, so all that is wanted of the rest is taken first.
        tables: list[tuple[LexborNode, _Lexeme, bool]] = []
        for node in nodes:
            if node.tag == "table":
                classes = node.attrs.get("class") or ""
                expected = "inflection" in classes or bool(_INFLECTION_HEADING.search(heading))
                wanted = expected or (heading in PARTS_OF_SPEECH and "translations" not in classes)
                if wanted and heading != "mutation" and not _is_nested(node):
                    tables.append((node, lexemes[-1], expected))
            elif node.tag in ("h3", "h4", "h5", "h6"):
                heading = _subheading(node)
                if heading in PARTS_OF_SPEECH or heading == "etymology":
                    lexemes.append(_Lexeme(PARTS_OF_SPEECH.get(heading)))
            elif (line := node.parent) is not None and line.mem_id != last_line:
                last_line = line.mem_id
                if lexemes[-1].headword:
                    lexemes.append(_Lexeme(PARTS_OF_SPEECH.get(heading)))
                lexemes[-1].headword = read_headword(line)
                lexemes[-1].is_form = _points_to_lemma(line)
        for node, lexeme, expected in tables:
            pos = lexeme.pos or _guess_pos(node)
            reading = read_table(node, self._vocabulary(pos), self._profile.code, pos, title)
            if reading.forms:
                lexeme.pos = pos
                lexeme.tables.append(reading)
                coverage.tables_read += 1
            elif expected and reading.cells_left_out:
                coverage.tables_unread += 1
            if reading.forms or expected:
                coverage.forms_left_out += reading.cells_left_out
                coverage.unknown_headers.update(set(reading.unknown_headers))
        return lexemes

    def _rows(
        self, lexeme: _Lexeme, number: int, page: Page
    ) -> tuple[list[FormRow], list[LexemeRow]]:
        headword, title, revision = lexeme.headword, page.title, page.revision
        spellings = headword.lemmas if headword else []
        rows: list[FormRow] = []
        lemmas = [self._lemma(table, spellings, title) for table in lexeme.tables]
        for lemma, table in zip(lemmas, lexeme.tables, strict=True):
            rows += [
                (lemma, form, bundle, title, revision, number, "table", qualifier)
                for form, bundle, qualifier in table.forms
            ]
        lemma = (*lemmas, *spellings, title)[0]
        if headword and lexeme.pos:
            listed = listed_forms(headword, self._vocabulary(lexeme.pos), lexeme.pos)
            # The line names cells less fully than a table does, so a table's reading stands alone.
            tabled = {row[1] for row in rows} if listed else ()
            rows += [
                (lemma, form, bundle, title, revision, number, "headword", qualifier)
                for form, bundle, qualifier in listed
                if form not in tabled
            ]
        inherent = headword.inherent if headword else {}
        classes = (source.inflection_class for source in (headword, *lexeme.tables) if source)
        entry = (
            lemma,
            lexeme.pos,
            inherent.get("gender"),
            inherent.get("animacy"),
            inherent.get("aspect"),
            next(filter(None, classes), None),
            title,
            number,
        )
        return rows, [entry]

    def _lemma(self, table: TableReading, spellings: list[str], title: str) -> str:
        """The lemma with its macrons or stress: from the table's title, headword or own forms."""
        if table.lemma and (table.lemma != title or not self._profile.title_drops):
            return unicodedata.normalize("NFC", table.lemma)
        forms = [row[0] for row in table.forms]
        if spellings:
            return next((spelling for spelling in spellings if spelling in forms), spellings[0])
        if table.lemma:
            return table.lemma
        return next((form for form in forms if self._profile.title_of(form) == title), title)


def _guess_pos(table: LexborNode) -> str:
    headers = " ".join(header.text() for header in table.css("th"))
    if _VERB_HEADERS.search(headers):
        return "V"
    return "ADJ" if "masc" in headers.lower() else "N"
