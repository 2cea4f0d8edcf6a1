"""What is particular to a language. A language with no profile gets the defaults."""

import csv
import re
import tomllib
import unicodedata
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from importlib.resources import files
from typing import Any
from urllib.parse import quote

import polars as pl

_FOLDER = files(__package__) / "languages"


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
    def _dropped(self) -> str:
        return "".join(map(unicodedata.lookup, self.title_drops))

    def _mark(self, marks: Collection[str]) -> str:
        """A pattern for a mark to drop or else, as its group, a letter to keep."""
        kept = "|".join(unicodedata.normalize("NFD", letter) for letter in self.title_keeps)
        listed = f"[{''.join(sorted(marks))}]"
        return f"({kept})|{listed}" if kept else f"(){listed}"

    def without(self, marks: Collection[str], text: pl.Expr) -> pl.Expr:
        """The text in NFC, without these marks, except in the letters that they are part of."""
        if marks:
            text = text.str.normalize("NFD").str.replace_all(self._mark(marks), "${1}")
        return text.str.normalize("NFC")

    def title(self, lemma: pl.Expr) -> pl.Expr:
        """The title of a lemma's Wiktionary page."""
        lemma = self.without(self._dropped, lemma)
        for letter, plain in self.title_letters.items():
            lemma = lemma.str.replace_all(letter, plain, literal=True)
        return lemma

    def title_of(self, lemma: str) -> str:
        """`title`, for one lemma."""
        if self.title_drops:
            lemma = re.sub(self._mark(self._dropped), r"\1", unicodedata.normalize("NFD", lemma))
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
    if (file := _FOLDER / f"{iso}.toml").is_file():
        settings |= tomllib.loads(file.read_text(encoding="utf-8"))
    settings.setdefault("headings", [settings["name"]])
    settings["title_drops"] = [n for each in settings.get("title_drops", ()) for n in _names(each)]
    settings |= {key: tuple(value) for key, value in settings.items() if isinstance(value, list)}
    return Profile(**settings)


def _names(marks: str) -> list[str]:
    """The Unicode names that one name, or a range such as `FIRST..LAST`, stands for."""
    ends = [ord(unicodedata.lookup(name)) for name in marks.split("..")]
    return [unicodedata.name(chr(point)) for point in range(ends[0], ends[-1] + 1)]
