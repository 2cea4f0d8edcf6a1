"""Tells the quotes that a program put round tab-separated fields from those that spell a word."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

import polars as pl

from morphaudit.schema.quoted_fields import (
    ESCAPED_QUOTE,
    QUOTED_FIELD,
    Quoting,
    needs_quotes,
    unquoted_field,
)
from morphaudit.sources.unimorph.layout import most

_LINES_WITH_QUOTES = 1000


def unquoted_line(line: str) -> str:
    return "\t".join(map(unquoted_field, line.split("\t"))) if '"' in line else line


def unquoted_bytes(line: bytes) -> bytes:
    """A line without its line end. A byte that is not UTF-8 stays as it is."""
    return unquoted_line(line.decode(errors="surrogateescape")).encode(errors="surrogateescape")


def unquoted_column(text: pl.Expr) -> pl.Expr:
    return text.str.extract(QUOTED_FIELD).str.replace_all(ESCAPED_QUOTE, '"').fill_null(text)


def find_quoting(content: bytes, columns: Sequence[Sequence[str]]) -> Quoting:
    """`columns` are the first rows' lemmas, forms and bundles, as they are written."""
    if b'"' not in content:
        return "none"
    # R can be told to quote some columns only, and then it quotes both words.
    lemmas, forms, bundles = (most([bool(re.match(QUOTED_FIELD, t)) for t in c]) for c in columns)
    if bundles or (lemmas and forms):
        return "all"
    lines = islice(_lines_with_quotes(content), _LINES_WITH_QUOTES)
    fields = [field for line in lines for field in line.split("\t") if '"' in field]
    is_needed = (re.match(QUOTED_FIELD, field) and needs_quotes(field[1:-1]) for field in fields)
    return "needed" if fields and all(is_needed) else "none"


def _lines_with_quotes(content: bytes) -> Iterator[str]:
    end = 0
    while (quote := content.find(b'"', end)) >= 0:
        start = content.rfind(b"\n", 0, quote) + 1
        end = content.find(b"\n", quote) + 1 or len(content)
        line = content[start:end].decode("utf-8-sig", "replace").rstrip("\r\n")
        if not line.startswith("# "):
            yield line
