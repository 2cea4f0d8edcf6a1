"""What is particular to a language. A language with no profile gets the defaults."""

import csv
import re
import tomllib
import unicodedata
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, fields
from functools import cache, cached_property
from importlib.resources import files
from typing import Any
from urllib.parse import quote

import polars as pl

from morphaudit.errors import InputError

_FOLDER = files(__package__) / "languages"
_TABLE_KEYS = {
    "articles",
    "verb_particles",
    "adjectives_conjugate",
    "headers",
    "verb_headers",
    "pronouns",
    "markers",
}


@dataclass(frozen=True)
class Profile:
    iso: str
    name: str
    code: str  # as in Wiktionary's templates and `lang` attributes
    headings: tuple[str, ...] = ()  # on Wiktionary: today's, then those of older dumps
    older_codes: tuple[str, ...] = ()
    title_drops: tuple[str, ...] = ()  # Unicode names of the marks that page titles leave out
    title_keeps: tuple[str, ...] = ()  # letters that keep such a mark, as it is part of them
    title_letters: Mapping[str, str] = field(default_factory=dict)  # letter -> letter in a title
    recurring_tags: tuple[str, ...] = ()  # those that one form can have twice
    look_alikes: Mapping[str, str] = field(default_factory=dict)  # stray letter -> right letter
    tables: Mapping[str, Any] = field(default_factory=dict)  # for the table reader

    @property
    def codes(self) -> tuple[str, ...]:
        return (self.code, *self.older_codes)

    @cached_property
    def _title_marks(self) -> str:
        return "".join(map(unicodedata.lookup, self.title_drops))

    def _mark_regex(self, marks: Collection[str]) -> str:
        """A regex for a mark to drop or else, as its group, a letter to keep."""
        kept = "|".join(unicodedata.normalize("NFD", letter) for letter in self.title_keeps)
        listed = f"[{''.join(sorted(marks))}]"
        return f"({kept})|{listed}" if kept else f"(){listed}"

    def without(self, marks: Collection[str], text: pl.Expr) -> pl.Expr:
        """The text in NFC, without these marks, except in the letters that they are part of."""
        if marks:
            text = text.str.normalize("NFD").str.replace_all(self._mark_regex(marks), "${1}")
        return text.str.normalize("NFC")

    def title(self, lemma: pl.Expr) -> pl.Expr:
        """The title of a lemma's Wiktionary page."""
        lemma = self.without(self._title_marks, lemma)
        for letter, plain in self.title_letters.items():
            lemma = lemma.str.replace_all(letter, plain, literal=True)
        return lemma

    def title_of(self, lemma: str) -> str:
        """`title` for one lemma, in the dump readers' loops, where a call to polars is too slow."""
        if self.title_drops:
            decomposed = unicodedata.normalize("NFD", lemma)
            lemma = re.sub(self._mark_regex(self._title_marks), r"\1", decomposed)
        lemma = unicodedata.normalize("NFC", lemma)
        for letter, plain in self.title_letters.items():
            lemma = lemma.replace(letter, plain)
        return lemma

    def page_url(self, title: str) -> str:
        parts = (title, self.headings[0])
        page, section = (quote(text.replace(" ", "_"), safe="") for text in parts)
        return f"https://en.wiktionary.org/wiki/{page}#{section}"


@cache
def known_languages() -> dict[str, dict[str, str]]:
    lines = (_FOLDER / "names.tsv").read_text(encoding="utf-8").splitlines()
    return {row["iso"]: row for row in csv.DictReader(lines, delimiter="\t")}


@cache
def load_profile(iso: str | None) -> Profile:
    iso = iso or "und"
    settings: dict[str, Any] = {"iso": iso, "name": iso, "code": iso}
    settings |= known_languages().get(iso, {})
    if (_FOLDER / f"{iso}.toml").is_file():
        settings |= _read_settings(iso)
    settings.setdefault("headings", [settings["name"]])
    settings |= {key: tuple(value) for key, value in settings.items() if isinstance(value, list)}
    return Profile(**settings)


def _read_settings(name: str, heirs: tuple[str, ...] = ()) -> dict[str, Any]:
    """A file's settings, laid over those that it inherits. `heirs` are the files that led here."""
    file = _FOLDER / f"{name}.toml"
    if name in heirs:
        raise InputError(f"{file} inherits from itself: {' -> '.join((*heirs, name))}")
    if not file.is_file():
        raise InputError(f"{heirs[-1]}.toml inherits from {name!r}, but there is no {file}")
    try:
        own = tomllib.loads(file.read_text(encoding="utf-8"))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{file}: {error}") from None
    parents = own.pop("inherits", [])
    unknown = own.keys() - {key.name for key in fields(Profile)}
    unknown |= {f"tables.{key}" for key in own.get("tables", {}).keys() - _TABLE_KEYS}
    if unknown:
        raise InputError(f"{file}: a profile has no key named {' or '.join(sorted(unknown))}")
    for key in (key for key in fields(Profile) if key.default == () and key.name in own):
        if not isinstance(own[key.name], list):
            raise InputError(f"{file}: {key.name} must be a list, in square brackets")
    try:
        if "title_drops" in own:
            own["title_drops"] = [mark for each in own["title_drops"] for mark in _names(each)]
    except KeyError as error:
        raise InputError(f"{file}: title_drops has an {error.args[0]}") from None
    settings: dict[str, Any] = {}
    for parent in [parents] if isinstance(parents, str) else parents:
        settings = _merged(settings, _read_settings(parent, (*heirs, name)))
    return _merged(settings, own)


def _merged(inherited: dict[str, Any], own: dict[str, Any]) -> dict[str, Any]:
    """TOML tables are merged key by key. Any other value, a list too, replaces the inherited."""
    return inherited | {
        key: _merged(inherited.get(key, {}), value) if isinstance(value, dict) else value
        for key, value in own.items()
    }


def _names(marks: str) -> list[str]:
    """The Unicode names that one name, or a range such as `FIRST..LAST`, stands for."""
    ends = [ord(unicodedata.lookup(name)) for name in marks.split("..")]
    return [unicodedata.name(chr(point)) for point in range(ends[0], ends[-1] + 1)]
