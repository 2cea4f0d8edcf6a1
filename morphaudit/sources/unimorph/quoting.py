"""Tells the quotes that a program put round tab-separated fields from those that spell a word."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

import polars as pl

from morphaudit.schema.dataset import Quoting
from morphaudit.sources.unimorph.layout import most

# A quote inside is doubled, or follows a backslash as in R.
_WRAPPED = r'^"((?:[^"]|""|\\")*)"$'
_ESCAPED = r'""|\\"'
_LINES_WITH_QUOTES = 1000


def unquoted_line(line: str) -> str:
    if '"' not in line:
        return line
    return "\t".join(
        re.sub(_ESCAPED, '"', cell[1:-1]) if re.match(_WRAPPED, cell) else cell
        for cell in line.split("\t")
    )


def unquoted_bytes(line: bytes) -> bytes:
    """A line without its line end. A byte that is not UTF-8 stays as it is."""
    return unquoted_line(line.decode(errors="surrogateescape")).encode(errors="surrogateescape")


def unquoted(text: pl.Expr) -> pl.Expr:
    return text.str.extract(_WRAPPED).str.replace_all(_ESCAPED, '"').fill_null(text)


def find_quoting(content: bytes, columns: Sequence[Sequence[str]]) -> Quoting:
    """`columns` are the first rows' lemmas, forms and bundles, as they are written."""
    if b'"' not in content:
        return "none"
    # R can be told to quote some columns only, and then it quotes both words.
    lemmas, forms, bundles = (most([bool(re.match(_WRAPPED, t)) for t in c]) for c in columns)
    if bundles or (lemmas and forms):
        return "all"
    lines = islice(_lines_with_quotes(content), _LINES_WITH_QUOTES)
    cells = [cell for line in lines for cell in line.split("\t") if '"' in cell]
    # A spreadsheet wraps each field that holds a quote or a comma, and no other.
    is_needed = (re.match(_WRAPPED, cell) and re.search('[",]', cell[1:-1]) for cell in cells)
    return "needed" if cells and all(is_needed) else "none"


def _lines_with_quotes(content: bytes) -> Iterator[str]:
    end = 0
    while (quote := content.find(b'"', end)) >= 0:
        start = content.rfind(b"\n", 0, quote) + 1
        end = content.find(b"\n", quote) + 1 or len(content)
        line = content[start:end].decode("utf-8-sig", "replace").rstrip("\r\n")
        if not line.startswith("# "):
            yield line
