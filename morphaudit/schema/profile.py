"""What is particular to a language. A language with no profile gets the defaults."""

import csv
import tomllib
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from typing import Any
from urllib.parse import quote

import polars as pl

_FOLDER = files(__package__) / "languages"


@dataclass(frozen=True)
class Profile:
    iso: str
    name: str  # as in Wiktionary's headings
    code: str  # as in Wiktionary's templates and `lang` attributes
    title_drops: tuple[str, ...] = ()  # Unicode names of the marks that page titles leave out
    look_alikes: Mapping[str, str] = field(default_factory=dict)  # stray letter -> right letter
    tables: Mapping[str, Any] = field(default_factory=dict)  # for the table reader

    def title(self, lemma: pl.Expr) -> pl.Expr:
        """The title of a lemma's Wiktionary page."""
        if self.title_drops:
            marks = "".join(map(unicodedata.lookup, self.title_drops))
            lemma = lemma.str.normalize("NFD").str.replace_all(f"[{marks}]", "")
        return lemma.str.normalize("NFC")

    def title_of(self, lemma: str) -> str:
        """`title`, for one lemma."""
        marks = dict.fromkeys(ord(unicodedata.lookup(name)) for name in self.title_drops)
        return unicodedata.normalize("NFC", unicodedata.normalize("NFD", lemma).translate(marks))

    def page_url(self, title: str) -> str:
        page, section = (quote(text.replace(" ", "_"), safe="") for text in (title, self.name))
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
    settings["title_drops"] = tuple(settings.get("title_drops", ()))
    return Profile(**settings)
