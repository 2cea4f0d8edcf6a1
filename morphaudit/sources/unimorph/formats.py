"""Turns a file, however it was saved, into tab-separated UTF-8 with the same line numbers."""

import re
from codecs import BOM_UTF8

from morphaudit.errors import InputError
from morphaudit.sources.encodings import in_utf8
from morphaudit.sources.file_kinds import HEAD_BYTES, LFS_POINTER, TAR_ARCHIVE
from morphaudit.sources.unimorph.first_lines import ROW_LIKE, head_of, read_head
from morphaudit.sources.unimorph.separators import SEPARATORS, find_separator, separated_rows
from morphaudit.sources.unimorph.sheet_rows import is_tags, tab_separated

_WORKBOOK = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_NOT_TEXT = {
    rb"\A" + LFS_POINTER: "a Git LFS pointer, not the data; run `git lfs pull`",
    TAR_ARCHIVE.pattern: "a tar archive; unpack it and give the folder",
    rb"(?i)\A\s*<(!doctype|html|\?xml)": "a web page or XML, not the data; get the raw file",
    rb'\A\s*(\[\s*)?\{\s*"': "JSON, not a table; save it as CSV or as tab-separated text",
    rb"\A%PDF|\A([^\0]*\0){8}": "a binary file, not text",
}
_BARE_CR = rb"\r(?!\r*(\n|\Z))"
# A whole field in quotes, with a tab or a line break inside it. A quote alone is a token.
_BROKEN_FIELD = re.compile(
    rb'"(?<![^\t\n]")(?!\s)(?:[^"\t\n]++|"")*+[\t\n](?:[^"]++|"")*+"(?![^\t\r\n])'
)


def as_tab_separated(content: bytes) -> tuple[bytes, str | None]:
    """The text, and in words how it was saved: None, with the same bytes, if it was so already."""
    if content.startswith(_WORKBOOK):
        from morphaudit.sources.unimorph.workbook import workbook_rows

        return tab_separated(workbook_rows(content)), "a workbook"
    content, encoding = in_utf8(content)
    head = content[:HEAD_BYTES].removeprefix(BOM_UTF8)
    for signature, cause in _NOT_TEXT.items():
        if re.search(signature, head[:4096]):
            raise InputError(cause)
    saved_as = encoding and f"{encoding} text"
    if _has_bare_line_ends(head):
        content = re.sub(rb"\r\n?", b"\n", content)
        saved_as = saved_as or "text with bare CR line ends"
    if separator := find_separator(head_of(content)):
        saved_as = f"text separated by {SEPARATORS[separator]}"
    elif _has_broken_fields(content.removeprefix(BOM_UTF8)):
        separator, saved_as = "\t", saved_as or "text with tabs or line breaks in quoted fields"
    elif saved_as and read_head(content)[0].quoting != "none":
        separator = "\t"
    if separator:
        content = tab_separated(
            separated_rows(content.decode("utf-8-sig", "surrogateescape"), separator)
        )
    return content, saved_as


def _has_bare_line_ends(head: bytes) -> bool:
    """Among other line ends, a CR is a stray character unless it parts two whole rows."""
    if not (bare := len(re.findall(_BARE_CR, head))):
        return False
    parted = (line.split("\r") for line in head_of(head).split("\n"))
    rows = (sum(bool(re.search(ROW_LIKE, part)) for part in parts) for parts in parted)
    return bare > head.count(b"\n") or max(rows) > 1


def _has_broken_fields(content: bytes) -> bool:
    """Two stray quotes may look like such a field, but they swallow a bundle or columns."""
    fields = [field[1:-1].decode(errors="replace") for field in _BROKEN_FIELD.findall(content)]
    cells = (cell for field in fields for cell in re.findall(r"\t([^\t\r\n]*)", field))
    if not fields or any(map(is_tags, cells)) or any(field.count("\t") > 1 for field in fields):
        return False
    rows = re.findall(rb"(?m)^.*\v.*", _BROKEN_FIELD.sub(b"\v", content))
    return all(row.count(b"\t") > 1 for row in rows)
