"""Reads one language's lexemes and tables from a rendered page."""

import re
import unicodedata
from dataclasses import dataclass, field
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from morphaudit.schema.profile import Profile
from morphaudit.sources.wiktionary.headword_line import (
    HeadwordLine,
    listed_forms,
    read_headword_line,
)
from morphaudit.sources.wiktionary.html_sections import (
    entries_only,
    is_past_limits,
    language_section,
)
from morphaudit.sources.wiktionary.reading import Coverage, FormRow, LexemeRow, ReadingBuilder
from morphaudit.sources.wiktionary.tables.marked_text import plain
from morphaudit.sources.wiktionary.tables.table import TableReading, read_table
from morphaudit.sources.wiktionary.tables.vocabulary import Vocabulary
from morphaudit.sources.wiktionary.terms import WORD_CLASSES

MAX_PAGE_BYTES = 32 << 20

_INFLECTION_HEADING = re.compile("inflection|declension|conjugation")
_UNSEEN_ELEMENTS = ("link", "meta", "style", "span")  # Parsoid's categories and markers
_VERB_HEADERS = re.compile(r"(?i)\b(?:indicative|infinitive|imperative)")


class Page(NamedTuple):
    title: str
    html: str
    revision: int | None = None


@dataclass
class _Lexeme:
    pos: str | None
    headword: HeadwordLine | None = None
    is_form: bool = False  # the entry only points to its lemma
    tables: list[TableReading] = field(default_factory=list)


def _subheading(node: LexborNode) -> str:
    """`noun`, for "Noun 2" with its edit link."""
    text = " ".join(node.text().partition("[")[0].lower().split())
    return text.removesuffix("edit").rstrip(" 0123456789")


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
        if is_too_large or (section and is_past_limits(section)):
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
        nodes = LexborHTMLParser(entries_only(section)).css("h3, h4, h5, h6, .headword, table")
        # Reading a table changes the tree, so all that is wanted of the rest is taken first.
        tables: list[tuple[LexborNode, _Lexeme, bool]] = []
        for node in nodes:
            if node.tag == "table":
                classes = node.attrs.get("class") or ""
                expected = "inflection" in classes or bool(_INFLECTION_HEADING.search(heading))
                wanted = expected or (heading in WORD_CLASSES and "translations" not in classes)
                if wanted and heading != "mutation" and not _is_nested(node):
                    tables.append((node, lexemes[-1], expected))
            elif node.tag in ("h3", "h4", "h5", "h6"):
                heading = _subheading(node)
                if heading in WORD_CLASSES or heading == "etymology":
                    lexemes.append(_Lexeme(WORD_CLASSES.get(heading)))
            elif (line := node.parent) is not None and line.mem_id != last_line:
                last_line = line.mem_id
                if lexemes[-1].headword:
                    lexemes.append(_Lexeme(WORD_CLASSES.get(heading)))
                lexemes[-1].headword = read_headword_line(line)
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
