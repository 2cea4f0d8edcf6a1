"""Cuts a language's section out of a rendered page, before any HTML is parsed."""

import html
import re
import unicodedata
from itertools import accumulate

MAX_TABLES = 500  # in one language's section
MAX_DEPTH = 500  # of elements in elements, where the HTML parser's time grows by the square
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


def _heading(markup: str) -> str:
    markup = re.split(r"<span[^<>]*mw-editsection", markup, maxsplit=1)[0]
    text = html.unescape(re.sub("<[^<>]*>", "", markup)).partition("[")[0]
    return unicodedata.normalize("NFC", " ".join(text.split()))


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


def is_past_limits(section: str) -> bool:
    if len(section) < _SURELY_SMALL:
        return False
    depths = accumulate(-1 if closes else 1 for closes in _NESTING_TAG.findall(section))
    return section.count("<table") > MAX_TABLES or max(depths, default=0) > MAX_DEPTH


def entries_only(section: str) -> str:
    """The section without the etymology before its first entry and the lists after its last."""
    first = _ENTRY_HEADING.search(section)
    start = first.start() if first else 0
    after = _SUBHEADING.search(section, max(section.rfind("<table"), section.rfind("headword"), 0))
    return section[start : after.start() if after else None]
