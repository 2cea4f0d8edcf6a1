"""Reads the sheets of a filled-in workbook, or one sheet that was saved as text."""

import csv
import io
from collections.abc import Iterator
from contextlib import closing
from typing import IO, NamedTuple
from zipfile import BadZipFile, ZipFile, is_zipfile
from zlib import error as ZlibError

from openpyxl import load_workbook

from morphaudit.errors import InputError
from morphaudit.sources.encodings import in_utf8

_MAX_UNPACKED_BYTES = 1 << 30
_UNREADABLE = "not an .xlsx workbook, nor text in UTF-8 or UTF-16; save it as .xlsx"


class SheetCell(NamedTuple):
    value: object
    is_text: bool = True


Sheet = tuple[str, list[str], list[tuple[int, list[SheetCell]]]]


def sheets_with_answers(stream: IO[bytes]) -> Iterator[Sheet]:
    """For each sheet with a decision column: its title, its columns' names and the rows below."""
    sheets = _xlsx_sheets(stream) if is_zipfile(stream) else _text_sheets(stream)
    try:
        for title, sheet in sheets:
            rows = enumerate(sheet, 1)
            # Anything may stand above the header, and columns may have been moved.
            for _, cells in rows:
                names = [" ".join(str(cell.value).lower().split()) for cell in cells]
                if "decision" in names:
                    yield title, names, list(rows)
    except (BadZipFile, ZlibError, KeyError, ValueError, SyntaxError, OSError, csv.Error) as error:
        raise InputError(_UNREADABLE) from error


def _xlsx_sheets(stream: IO[bytes]) -> Iterator[tuple[str, Iterator[list[SheetCell]]]]:
    with ZipFile(stream) as archive:
        if sum(member.file_size for member in archive.infolist()) > _MAX_UNPACKED_BYTES:
            raise InputError("the workbook unpacks to more than 1 GiB")
    with closing(load_workbook(stream, read_only=True)) as book:
        for sheet in book.worksheets:
            sheet.reset_dimensions()
            rows = sheet.iter_rows()
            yield (
                sheet.title,
                ([SheetCell(c.value, c.data_type == "s") for c in row] for row in rows),
            )


def _text_sheets(stream: IO[bytes]) -> Iterator[tuple[str, Iterator[list[SheetCell]]]]:
    """One reading for each separator. Only the right one has a decision column."""
    stream.seek(0)
    text = in_utf8(stream.read())[0].decode("utf-8-sig")
    for separator in "\t,;":
        rows = csv.reader(io.StringIO(text, newline=""), delimiter=separator)
        yield "Rows", ([SheetCell(value or None) for value in row] for row in rows)
