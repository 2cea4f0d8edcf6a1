"""Lays a table's cells out as a browser does, with `rowspan` and `colspan`."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from selectolax.lexbor import LexborNode

MAX_ROWS = 1000
MAX_COLUMNS = 100
MAX_NESTING = 4
_CELLS = ("td", "th")
# A collapsed table's summary repeats other rows, and Parsoid's empty rows don't count in a span.
_HIDDEN_ROW = re.compile("vsShow|mw-empty-elt")


class TableTooLargeError(ValueError):
    """A table past the limits, which no inflection table comes near."""


class CellArea(NamedTuple):
    """The rows and columns that a cell covers."""

    rows: range
    columns: range


# colspan and rowspan, as written
Spans = tuple[str | None, str | None]


class TableCells(NamedTuple):
    """A table's cells in reading order, each list having an item a cell."""

    caption: str
    is_titled: bool  # the caption is marked as the title, and so is no mere remark
    row_lengths: tuple[int, ...]
    spans: tuple[Spans, ...]
    is_header: list[bool]
    texts: list[str]
    inner: dict[int, list["TableCells"]]  # by the index of the cell that holds them


def _rows(node: LexborNode) -> list[LexborNode]:
    rows = [row for part in node.iter() for row in part.iter() if row.tag == "tr"]
    if len(rows) > MAX_ROWS:
        raise TableTooLargeError
    full = [
        row for row in rows if not ((kind := row.attrs.get("class")) and _HIDDEN_ROW.search(kind))
    ]
    return full or rows


def _take_inner(cell: LexborNode, depth: int) -> Iterator[TableCells]:
    while (inner := cell.css_first("table")) is not None:
        yield collect_cells(inner, depth + 1)
        inner.decompose()


def collect_cells(node: LexborNode, depth: int = 1) -> TableCells:
    """Takes the cells out of a table that `marked_text.mark_up` has been through."""
    if depth > MAX_NESTING:
        raise TableTooLargeError
    rows = [[cell for cell in row.iter() if cell.tag in _CELLS] for row in _rows(node)]
    cells = list(chain.from_iterable(rows))
    inner = {}
    if len(node.css("table")) > 1:
        inner = {n: found for n, c in enumerate(cells) if (found := list(_take_inner(c, depth)))}
    caption = next((part for part in node.iter() if part.tag == "caption"), None)
    attributes = [cell.attributes for cell in cells]
    return TableCells(
        caption.text() if caption else "",
        caption is not None and "title" in (caption.attrs.get("class") or ""),
        tuple(map(len, rows)),
        tuple([(found.get("colspan"), found.get("rowspan")) for found in attributes]),
        [cell.tag == "th" for cell in cells],
        [cell.text_lexbor().strip() for cell in cells],
        inner,
    )


def _span(text: str | None) -> int:
    digits = re.match(r"\s*\+?([0-9]{1,9})", text or "")
    return int(digits[1]) if digits else 1


def lay_out(row_lengths: tuple[int, ...], spans: Iterable[Spans]) -> list[CellArea]:
    """Each cell's area. Spans stop at the table's edge, since templates write `colspan="999"`."""
    areas = []
    taken_until = [0] * MAX_COLUMNS
    pending = iter(spans)
    height = len(row_lengths)
    for row, length in enumerate(row_lengths):
        column = 0
        for _ in range(length):
            while column < MAX_COLUMNS and taken_until[column] > row:
                column += 1
            if column == MAX_COLUMNS:
                raise TableTooLargeError
            across, down = map(_span, next(pending))
            bottom = min(row + down, height) if down else height
            right = column + 1
            while right < min(column + across, MAX_COLUMNS) and taken_until[right] <= row:
                right += 1
            taken_until[column:right] = [bottom] * (right - column)
            areas.append(CellArea(range(row, bottom), range(column, right)))
            column = right
    width = max((area.columns.start + 1 for area in areas), default=0)
    return [CellArea(rows, range(across.start, min(across.stop, width))) for rows, across in areas]
