"""Finds a language's section and its templates. mwparserfromhell gets only what is nested."""

import re
import tomllib
import unicodedata
from collections.abc import Iterator
from importlib.resources import files
from typing import NamedTuple

import mwparserfromhell

KNOWN_TEMPLATES = tomllib.loads((files(__package__) / "templates.toml").read_text(encoding="utf-8"))
MAX_TEMPLATE_CHARS = 8_000
_HIDDEN = re.compile(r"<!--.*?(?:-->|\Z)|<ref\b[^<>]*(?<!/)>[^<]*</ref>", re.DOTALL)
_LANGUAGE_HEADING = re.compile(r"\n==(?!=)([^=\n]*)==")
_BRACES = re.compile(r"\{\{|\}\}")
_NESTED = re.compile(r"\{\{|\[\[|<(?:br|ref|sup|nowiki|small|span)|''|&\w+;")
_BREAK = re.compile(r"<br\s*/?>")


class Template(NamedTuple):
    name: str
    args: dict[str, str]  # numbered from "1", as MediaWiki does

    @property
    def numbered(self) -> list[str]:
        values: list[str] = []
        while (value := self.args.get(str(len(values) + 1))) is not None:
            values.append(value)
        return values

    def values(self, *keys: str) -> Iterator[str]:
        """The non-empty values of the arguments, `g2` and `g3` after `g`."""
        for key in keys:
            for name in (key,) if key.isdigit() else (key, f"{key}2", f"{key}3", f"{key}4"):
                if value := self.args.get(name):
                    yield value


def language_section(text: str, *headings: str) -> str | None:
    parts = _LANGUAGE_HEADING.split("\n" + _HIDDEN.sub("", text))
    bodies = [
        body
        for heading, body in zip(parts[1::2], parts[2::2], strict=True)
        if heading.strip(" \t[]") in headings
    ]
    return "".join(bodies) if bodies else None


def template_at(text: str, start: int) -> Template:
    """The template that opens at `start`. ValueError if it never closes."""
    depth = 0
    for brace in _BRACES.finditer(text, start, start + MAX_TEMPLATE_CHARS):
        depth += 1 if brace[0] == "{{" else -1
        if not depth:
            source = unicodedata.normalize("NFC", text[start : brace.end()])
            return _parse_nested(source) if _NESTED.search(source, 2) else _parse_flat(source)
    raise ValueError("a template is never closed")


def _parse_flat(source: str) -> Template:
    name, *parts = source[2:-2].split("|")
    args, position = {}, 0
    for part in parts:
        key, named, value = part.partition("=")
        if not named:
            position += 1
            key, value = str(position), part
        args[key.strip()] = value.strip()
    return Template(name.strip(), args)


def _parse_nested(source: str) -> Template:
    node = mwparserfromhell.parse(_BREAK.sub(", ", source)).nodes[0]
    if not isinstance(node, mwparserfromhell.nodes.Template):
        raise ValueError("a template is malformed")
    args = {str(arg.name).strip(): _shown_text(arg.value) for arg in node.params}
    return Template(str(node.name).strip(), args)


def _shown_text(code: mwparserfromhell.wikicode.Wikicode) -> str:
    """Links become their text. Other templates stay as markup, so no form is made of them."""
    pieces = []
    for node in code.nodes:
        if isinstance(node, mwparserfromhell.nodes.Template):
            is_link = str(node.name).strip() in ("l", "l-self", "m") and node.has("2")
            key = "3" if node.has("3", ignore_empty=True) else "2"
            pieces.append(_shown_text(node.get(key).value) if is_link else str(node))
        elif not (isinstance(node, mwparserfromhell.nodes.Tag) and node.tag in ("ref", "sup")):
            pieces.append(mwparserfromhell.wikicode.Wikicode([node]).strip_code(collapse=False))
    return "".join(pieces).strip()
