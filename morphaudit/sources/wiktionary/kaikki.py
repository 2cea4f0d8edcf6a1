"""Reads kaikki.org's JSONL, and leaves out what wiktextract is known to misread."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

import orjson

from morphaudit.errors import InputError
from morphaudit.schema.profile import Profile
from morphaudit.sources.compression import open_compressed
from morphaudit.sources.wiktionary.json_lines import json_lines
from morphaudit.sources.wiktionary.reading import FormRow, LexemeRow, Reading, ReadingBuilder
from morphaudit.sources.wiktionary.tables.features import NOUNS
from morphaudit.sources.wiktionary.terms import TERMS, QualifiedBundles, TermReader, is_form, joined
from morphaudit.text.letters import without_accents

MAX_LINE_BYTES = 64 << 20
_MAX_ERROR_SHARE = 0.1  # of a table's forms; past it, the tags of the others are in doubt too
_WORD_CLASSES = {
    "noun": "N",
    "name": "PROPN",
    "verb": "V",
    "adj": "ADJ",
    "adv": "ADV",
    "pron": "PRO",
    "det": "DET",
    "article": "ART",
    "num": "NUM",
}
_GENDERS = {"masculine": "MASC", "feminine": "FEM", "neuter": "NEUT"}
_ANIMACIES = {"animate": "ANIM", "animal-not-person": "ANIM", "inanimate": "INAN", "person": "HUM"}
_ASPECTS = {"imperfective": "IPFV", "perfective": "PFV"}
_CLASS = re.compile(r"(?:declension|conjugation|class)-\w+|strong|weak|mixed")
_ABOUT_THE_TABLE = frozenset({"table-tags", "inflection-template", "class"})
_NOT_OF_THE_CELL = frozenset(TERMS["kaikki"]["not-of-the-cell"].split())

JsonObject = dict[str, Any]  # a line of the file, or one of its senses
TaggedForm = tuple[str, tuple[str, ...]]  # a form and its tags


def read_kaikki(path: Path, profile: Profile, titles: Collection[str] | None = None) -> Reading:
    """The language's forms, of the lemmas with these page titles or of all."""
    reader = _EntryReader(profile, titles)
    coverage = reader.builder.coverage
    # A whole dump is mostly other languages, whose lines need no parsing.
    ours = [orjson.dumps(name) for name in (*profile.codes, *profile.headings)]
    line = b""
    with open_compressed(path) as stream:
        for line in json_lines(stream, path, MAX_LINE_BYTES):
            if any(map(line.__contains__, ours)):
                try:
                    reader.read(orjson.loads(line))
                except (ValueError, LookupError, TypeError, AttributeError):
                    coverage.bad_pages += 1
    try:
        orjson.loads(line)
    except ValueError:
        raise InputError(f"{path}: cut off, or not JSON Lines: it ends in no whole entry") from None
    coverage.pages = len(reader.lexemes_on)
    return reader.builder.finish()


def _listed_and_table_forms(entry: JsonObject) -> tuple[list[TaggedForm], list[list[TaggedForm]]]:
    """The forms of the headword line, and those of each table."""
    listed: list[TaggedForm] = []
    tables: list[list[TaggedForm]] = []
    for item in entry.get("forms", ()):
        tags = tuple(item.get("tags", ()))
        if "source" in item and ("table-tags" in tags or not tables):
            tables.append([])
        form = unicodedata.normalize("NFC", item.get("form", ""))
        (tables[-1] if "source" in item else listed).append((form, tags))
    return listed, tables


class _EntryReader:
    def __init__(self, profile: Profile, titles: Collection[str] | None) -> None:
        self.builder = ReadingBuilder("kaikki")
        self.lexemes_on: Counter[str] = Counter()
        self._profile = profile
        self._terms = TermReader(profile, titles, self.builder.coverage)
        self._faults = TERMS["kaikki"]["faults"].get(profile.code, {})
        self._known: dict[tuple[tuple[str, ...], str, bool], tuple[str, ...]] = {}

    def read(self, entry: JsonObject) -> None:
        ours = (*self._profile.codes, *self._profile.headings)
        if entry.get("lang_code", entry.get("lang")) not in ours:
            return
        if (pos := _WORD_CLASSES.get(entry["pos"])) is None:
            return
        word = unicodedata.normalize("NFC", entry["word"])
        senses = entry.get("senses", ())
        links = [sense for sense in senses if sense.get("form_of")]
        is_wanted = self._terms.is_wanted(word)
        if not word or not (is_wanted or links):
            return
        listed, tables = _listed_and_table_forms(entry)
        spellings = self._spellings(word, listed, tables)
        rows = [row for sense in links for row in self._form_of(entry, sense, spellings, pos)]
        lexemes = []
        is_a_form = bool(links) and len(links) == len(senses)
        if is_wanted and (tables or not is_a_form):
            if is_a_form and pos == "V":
                pos = "V.PTCP"
            number = self.lexemes_on[word]
            rows += [
                (spellings[0], form, bundle, word, None, number, origin, qualifier)
                for origin, forms in self._trusted_forms(entry, listed, tables)
                for form, cells in self._with_bundles(forms, entry["pos"], pos)
                for bundle, qualifier in cells
            ]
            lexemes.append(_lexeme(entry, spellings[0], pos, listed, tables, number))
        if rows or lexemes:
            self.lexemes_on[word] += len(lexemes)
            self.builder.add(dict.fromkeys(rows), lexemes)

    def _spellings(
        self, word: str, listed: list[TaggedForm], tables: list[list[TaggedForm]]
    ) -> list[str]:
        """The word with its marks. A "canonical" form may also hold the rest of its line."""
        canonical = [form for form, tags in listed if "canonical" in tags]
        if self._profile.title_drops:
            return [form for form in canonical if self._profile.title_of(form) == word] or [word]
        marked = [form for form in canonical if without_accents(form) == without_accents(word)]
        in_tables = {form for table in tables for form, _ in table} if marked else ()
        return [form for form in marked if form in in_tables] or [word]

    def _trusted_forms(
        self, entry: JsonObject, listed: list[TaggedForm], tables: list[list[TaggedForm]]
    ) -> Iterator[tuple[str, list[TaggedForm]]]:
        yield "headword", [(form, tags) for form, tags in listed if "canonical" not in tags]
        coverage = self.builder.coverage
        untrusted = self._faults.get(entry["pos"], {}).get("untrusted")
        for table in tables:
            forms = [(form, tags) for form, tags in table if _ABOUT_THE_TABLE.isdisjoint(tags)]
            sound = [(form, tags) for form, tags in forms if "error-" not in " ".join(tags)]
            doubtful = len(forms) - len(sound) > _MAX_ERROR_SHARE * len(forms)
            if untrusted or doubtful or _lost_its_title(sound, entry["word"]):
                coverage.tables_unread += 1
            elif forms:
                coverage.tables_read += 1
                coverage.forms_left_out += len(forms) - len(sound)
                yield "table", sound

    def _with_bundles(
        self, forms: list[TaggedForm], kind: str, pos: str
    ) -> Iterator[tuple[str, QualifiedBundles]]:
        has_imperfect = any("imperfect" in tags for _, tags in forms)
        for form, tags in forms:
            if form.isalpha() or is_form(form):
                key = (tags, kind, has_imperfect)
                if key not in self._known:
                    self._known[key] = self._as_terms(*key)
                yield form, self._terms.bundles(self._known[key], pos)

    def _as_terms(self, tags: tuple[str, ...], kind: str, has_imperfect: bool) -> tuple[str, ...]:
        faults = self._faults.get(kind, {})
        renamed = faults.get("mistags", {})
        if has_imperfect:
            renamed = renamed | {"preterite": "aorist"}
        terms = set(tags)
        terms = terms.difference(*(faults.get("only", {}).get(tag, ()) for tag in tags))
        for phrase in TERMS["kaikki"]["phrases"]:
            if terms.issuperset(phrase.split()):
                terms = terms.difference(phrase.split()) | {phrase}
        # "form" keeps neighbours in the alphabet from being read as one phrase.
        ordered = filter(None, (renamed.get(term, term) for term in sorted(terms)))
        return tuple(word for term in ordered for word in (term, "form"))

    def _form_of(
        self, entry: JsonObject, sense: JsonObject, spellings: list[str], pos: str
    ) -> Iterator[FormRow]:
        lemma = unicodedata.normalize("NFC", sense["form_of"][0]["word"])
        if not is_form(lemma) or not self._terms.is_wanted(lemma):
            return
        tags = [t for t in sense.get("tags", ()) if t not in _NOT_OF_THE_CELL]
        gloss = " ".join(sense.get("glosses", ()))
        # Tags of the headword line are copied to every sense; the gloss tells which are the cell's.
        inherent = {*_ASPECTS, *((*_GENDERS, *_ANIMACIES) if pos in NOUNS else ())}
        tags = [t for t in tags if t in gloss or not (t in inherent or _CLASS.fullmatch(t))]
        # "1st singular and 3rd plural" is flattened into tags that would name four cells.
        if sum(tag.endswith("-person") for tag in tags) > 1 and {"singular", "plural"} <= {*tags}:
            return
        for form, cells in self._with_bundles(
            [(head, tuple(tags)) for head in spellings], entry["pos"], pos
        ):
            for bundle, qualifier in cells:
                yield lemma, form, bundle, entry["word"], None, None, "form-of", qualifier


def _lost_its_title(forms: list[TaggedForm], word: str) -> bool:
    """Possessive and comparative tables come tagged as plain ones, but lack the word itself."""
    cited = [without_accents(form) for form, tags in forms if tags == ("nominative", "singular")]
    has_plural = any(form == word and "plural" in tags for form, tags in forms)
    return bool(cited) and without_accents(word) not in cited and not has_plural


def _lexeme(
    entry: JsonObject,
    lemma: str,
    pos: str,
    listed: list[TaggedForm],
    tables: list[list[TaggedForm]],
    number: int,
) -> LexemeRow:
    tags = [tag for _, tags in listed if "canonical" in tags for tag in tags]
    tags += [tag for sense in entry.get("senses", ()) for tag in sense.get("tags", ())]
    about = [item for table in tables for item in table if not _ABOUT_THE_TABLE.isdisjoint(item[1])]
    classes = [*tags, *(form for form, _ in about)]
    named = joined((name for name in classes if _CLASS.fullmatch(name)), ", ")
    return (
        lemma,
        pos,
        joined(map(_GENDERS.get, tags)) if pos in NOUNS else None,
        joined(map(_ANIMACIES.get, tags)) if pos in NOUNS else None,
        joined(map(_ASPECTS.get, tags)) if pos == "V" else None,
        named or joined((form for form, tags in about if "class" in tags), ", "),
        entry["word"],
        number,
    )
