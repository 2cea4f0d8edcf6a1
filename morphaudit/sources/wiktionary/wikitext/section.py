"""Reads one language's section of a page: its headwords, definitions and inflection templates."""

import re
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass, field
from itertools import product

from morphaudit.schema.profile import Profile
from morphaudit.sources.wiktionary.reading import FormRow, LexemeRow, ReadingBuilder
from morphaudit.sources.wiktionary.tables.features import NOUNS
from morphaudit.sources.wiktionary.tables.vocabulary import USAGE_WORDS
from morphaudit.sources.wiktionary.terms import WORD_CLASSES, TermReader, is_form, joined
from morphaudit.sources.wiktionary.wikitext import form_of
from morphaudit.sources.wiktionary.wikitext.headword_templates import (
    marked_words,
    read_headword_template,
    variants,
)
from morphaudit.sources.wiktionary.wikitext.templates import (
    KNOWN_TEMPLATES,
    Template,
    language_section,
    template_at,
)

# A heading, a definition (not its examples and quotations), or a template that begins a line.
_LINE = re.compile(
    r"\n(?:={3,6}(?P<heading>[^=\n]+)=|#+(?![#:*])(?P<sense>[^\n]*)|\{\{(?P<name>[^|{}\n]+))"
)
_FORM_OF = re.compile(r"\{\{\s*([^|{}\n]{1,80}[ -]of)\s*\|")
_LABELS = re.compile(r"\{\{(?:lb|lbl|label|cx|context|q|qualifier)\|([^{}]*)")
_TABLE_NAME = re.compile(r"decl|conj|infl|table|-pos-")


@dataclass
class _WordEntry:
    """What stands under one headword line."""

    pos: str
    head: Template
    words: list[str]  # empty where the template leaves the word to the title
    senses: int = 0
    links: int = 0  # senses that make it a form of another word
    tables: list[Template] = field(default_factory=list)


class SectionReader:
    def __init__(self, profile: Profile, titles: Collection[str] | None = None) -> None:
        self.builder = ReadingBuilder()
        self._coverage = self.builder.coverage
        self._profile = profile
        self._own_prefixes = tuple(f"{code}-" for code in profile.codes)
        self._terms = TermReader(profile, titles, self._coverage)

    def read(self, title: str, text: str, revision: int | None = None) -> None:
        """A page with broken markup is counted, and gives nothing."""
        section = language_section(text, *self._profile.headings)
        if section is None:
            return
        self._title, self._revision = unicodedata.normalize("NFC", title), revision
        is_wanted = self._terms.is_wanted(self._title)
        if not is_wanted and not _FORM_OF.search(section):
            return
        self._rows: list[FormRow] = []
        try:
            entries = self._entries(section)
        except (ValueError, RecursionError):
            self._coverage.bad_pages += 1
            return
        lemmas = [e for e in entries if is_wanted and (e.tables or not _is_a_form(e))]
        lexemes = [self._lexeme(entry, number) for number, entry in enumerate(lemmas)]
        self._coverage.pages += is_wanted or bool(self._rows)
        self.builder.add(dict.fromkeys(self._rows), lexemes)

    def _entries(self, section: str) -> list[_WordEntry]:
        entries: list[_WordEntry] = []
        pos = entry = None
        for line in _LINE.finditer(section):
            if line["heading"]:
                heading = line["heading"].strip().lower()
                pos = WORD_CLASSES.get(heading.removesuffix(" form"))
                if heading in WORD_CLASSES or heading.startswith("etymology"):
                    entry = None
            elif line["name"]:
                name = line["name"].strip()
                if name.startswith(self._own_prefixes) and _TABLE_NAME.search(name):
                    if entry:
                        entry.tables.append(template_at(section, line.start() + 1))
                elif pos and (name == "head" or name.startswith(self._own_prefixes)):
                    if entry and not entry.senses and entry.pos == pos:
                        continue  # a box beside the headword, or its second line
                    head = template_at(section, line.start() + 1)
                    entry = _WordEntry(pos, head, marked_words(head, self._title, self._profile))
                    entries.append(entry)
            elif pos and entry:
                entry.senses += 1
                if "of" in line["sense"]:
                    self._definition(entry, section, line)
        return entries

    def _definition(self, entry: _WordEntry, section: str, line: re.Match[str]) -> None:
        if (link := _FORM_OF.search(section, line.start(), line.end())) is None:
            return
        name = link[1]
        is_own = name.startswith(self._own_prefixes) and "form" in name
        names_cells = self._terms.read(form_of.terms_in_name(name), entry.pos)[0]
        if not (is_own or names_cells or form_of.is_inflectional(name)):
            return  # such as "synonym of"
        entry.links += 1
        lemma, terms = form_of.lemma_and_terms(template_at(section, link.start()), self._profile)
        if not self._terms.is_wanted(lemma):
            return
        before = len(self._rows)
        if is_form(lemma) and (not is_own or form_of.is_inflectional(name)):
            labels = "|".join(_LABELS.findall(line["sense"])).split("|")
            usage = joined((label for label in labels if label in USAGE_WORDS), ", ")
            for word in entry.words or [self._title]:
                self._attest(lemma, word, terms, entry.pos, None, "form-of", usage)
        if len(self._rows) > before:
            self._coverage.templates_read += 1
        else:
            self._coverage.unread_templates[name] += 1

    def _lexeme(self, entry: _WordEntry, number: int) -> LexemeRow:
        lemma = entry.words[0] if entry.words else self._title
        is_stated = bool(entry.words) or not self._profile.title_drops
        head = read_headword_template(entry.head, lemma, is_stated)
        self._coverage.templates_read += 1
        for form, terms, qualifier in head.forms:
            self._attest(lemma, form, terms, entry.pos, number, "headword", qualifier)
        for table in entry.tables:
            self._table(table, lemma, entry.pos, number)
        of_noun = (head.gender, head.animacy) if entry.pos in NOUNS else (None, None)
        aspect = head.aspect if entry.pos == "V" else None
        return (lemma, entry.pos, *of_noun, aspect, head.inflection_class, self._title, number)

    def _table(self, table: Template, lemma: str, pos: str, number: int) -> None:
        shape = KNOWN_TEMPLATES["tables"].get(table.name, {"outer": "", "inner": ""})
        cells = list(product(shape["outer"].split(), shape["inner"].split()))
        values = table.numbered
        while len(values) > len(cells) and not values[-1]:
            values.pop()
        if not cells or len(values) != len(cells):
            self._coverage.tables_unread += 1
            self._coverage.unread_templates[table.name] += 1
            return
        self._coverage.tables_read += 1
        self._coverage.templates_read += 1
        for cell, value in zip(cells, values, strict=True):
            forms = [(form, qualifier) for form, qualifier in variants(value) if is_form(form)]
            self._coverage.forms_left_out += not forms and any(map(str.isalpha, value))
            for form, qualifier in forms:
                self._attest(lemma, form, list(cell), pos, number, "table", qualifier)

    def _attest(
        self,
        lemma: str,
        form: str,
        terms: list[str],
        pos: str,
        number: int | None,
        origin: str,
        usage: str | None,
    ) -> None:
        place = (self._title, self._revision, number, origin)
        self._rows += [
            (lemma, form, bundle, *place, joined((usage, qualifier), ", "))
            for term_set in form_of.term_sets(terms)
            for bundle, qualifier in self._terms.bundles(term_set, pos)
        ]


def _is_a_form(entry: _WordEntry) -> bool:
    category = entry.head.args.get("2", "") if entry.head.name == "head" else entry.head.name
    return category.endswith(("form", "forms")) or 0 < entry.links == entry.senses
