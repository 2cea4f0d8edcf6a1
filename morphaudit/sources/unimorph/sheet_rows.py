"""Rows of cells, from a sheet or from separated text, and how they become tab-separated lines."""

import io
import re
from collections.abc import Iterable
from itertools import chain, islice
from statistics import mode

from morphaudit.schema.bundle import is_bundle
from morphaudit.sources.unimorph.first_lines import HEAD_LINES
from morphaudit.sources.unimorph.layout import Fields


def tab_separated(rows: Iterable[Fields]) -> bytes:
    """A line a row, without the empty cells that a spreadsheet pads its rows with."""
    rows = iter(rows)
    head = list(islice(rows, HEAD_LINES))
    width = max(mode([_filled_width(row) for row in head if _filled_width(row) > 2] or [3]), 3)
    with io.BytesIO() as content:
        for row in chain(head, rows):
            filled = _filled_width(row)
            cells = row[: max(filled, width)] if filled > 1 else row[:filled]
            line = "\t".join(cells)
            if "\n" in line or "\r" in line or line.count("\t") >= max(len(cells), 1):
                # A field can hold neither, so a control character stands there for a rule to find.
                line = "\t".join(re.sub(r"\r\n|[\t\r\n]", "\v", cell) for cell in cells)
            content.write(f"{line}\n".encode(errors="surrogateescape"))
        return content.getvalue()


def _filled_width(row: Fields) -> int:
    count = len(row)
    while count and not row[count - 1]:
        count -= 1
    return count


def is_tags(cell: str) -> bool:
    """Words such as `in` and `art` are tags too, so one tag alone must be in upper case."""
    if ";" in cell:
        return is_bundle(cell) or bool(re.fullmatch(r"[A-Z\d.;]+", cell))
    return cell == cell.upper() and is_bundle(cell)


def row_score(row: Fields) -> int:
    """1 for two words and a bundle, 2 where none of them could be taken for another, or else 0."""
    bundles = [cell for cell in row[1:] if is_tags(cell)]
    words = [cell for cell in row if not is_tags(cell)]
    if not bundles or len(words) < 2 or not any(words):
        return 0
    plain = [word for word in words if re.search(r"[^\W\dA-Z_]", word) and not is_bundle(word)]
    return 1 + (len(plain) > 1 and any(cell.isupper() for cell in bundles))
