"""Reads the first lines of tab-separated text, and tells a comment from a row."""

import re
from codecs import BOM_UTF8
from dataclasses import replace

from morphaudit.schema.dataset import READING_VERSION, Layout
from morphaudit.sources.encodings import refuse_older_encodings
from morphaudit.sources.file_kinds import HEAD_BYTES
from morphaudit.sources.unimorph.layout import CONLLU, NoRowsError, find_layout
from morphaudit.sources.unimorph.quoting import find_quoting, unquoted_line

HEAD_LINES = 1000
# `#` and a space, or `#` on a line without three columns: a word may begin with `#` too.
COMMENT = r"^#( |[^\t]*(\t[^\t]*)?\s*$)"
QUOTED_COMMENT = r'^"#[^\t]*"(\s|"")*$'
# Three columns, with a bundle in the second or a later one.
_TAGS = r'"?[A-Z][A-Z\d.]*([;(][^\t]*)?"?'
ROW_LIKE = rf"\t{_TAGS}\t[^\t\s]|\t[^\t]*\t{_TAGS}(\t|\s*$)"
# A word keeps its `#` when it is inflected, and a row that was commented out has only the one.
SECOND_HASH = r"\t[^\t]*#"


def head_of(content: bytes) -> str:
    return content[:HEAD_BYTES].removeprefix(BOM_UTF8).decode(errors="replace")


def read_head(content: bytes, version: int = READING_VERSION) -> tuple[Layout, dict[int, str]]:
    """The layout, and the title and header rows by line."""
    if not (text := head_of(content)):
        raise NoRowsError("the file is empty")
    found = _layout(content, text, version)
    refuse_older_encodings(content)
    return found


def _layout(content: bytes, text: str, version: int) -> tuple[Layout, dict[int, str]]:
    written: list[str] = []
    comments, filled = [], 0
    for line in text.split("\n"):
        if is_comment := "#" in line[:2] and _is_comment(line, version):
            comments += [line] * (len(written) < 10)
        written.append("" if is_comment else line.rstrip("\r"))
        if (filled := filled + bool(written[-1].strip())) == HEAD_LINES:
            break
    if version == 1:
        return find_layout(written, comments, version)
    lines = list(map(unquoted_line, written))
    layout, headings = find_layout(lines, comments)
    if layout == CONLLU:
        return layout, headings
    data = (written[n] for n in range(len(headings) and max(headings), len(lines)) if lines[n])
    last = max(layout.columns.values())
    rows = [row for line in data if len(row := line.split("\t")) > last]
    columns = ([row[n] for row in rows] for n in (layout.lemma, layout.form, layout.features))
    quoting = find_quoting(content, list(columns))
    return replace(layout, quoting=quoting), headings


def _is_comment(line: str, version: int) -> bool:
    if version > 1 and re.search(ROW_LIKE, line) and re.search(SECOND_HASH, line):
        return False
    return bool(re.match(COMMENT, line) or (version > 1 and re.match(QUOTED_COMMENT, line)))
