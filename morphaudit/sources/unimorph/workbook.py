"""The one sheet of a workbook that holds inflections, as rows of text."""

import io
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, time
from itertools import islice

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from morphaudit.errors import InputError
from morphaudit.sources.compression import check_size
from morphaudit.sources.unimorph.layout import Fields, NotUniMorphError, most, named_columns
from morphaudit.sources.unimorph.sheet_rows import row_score

_SCORED_ROWS = 200


def workbook_rows(content: bytes) -> Iterator[Fields]:
    sheets = _sheets(content)
    if {"Patterns", "Rows", "Help"} <= sheets.keys():
        raise NotUniMorphError("a review's queue, which `morphaudit review --import` reads")
    tables = [name for name, sheet in sheets.items() if _holds_inflections(sheet)]
    if not tables:
        raise NotUniMorphError("no sheet has columns of lemmas, forms and features")
    if len(tables) > 1:
        names = ", ".join(f"“{name}”" for name in tables)
        raise InputError(
            f"the workbook has {len(tables)} sheets of inflections ({names}); "
            "save each as a file of its own"
        )
    sheet = sheets[tables[0]]
    yield from [[]] * (sheet.start or (0, 0))[0]
    yield from _rows(sheet)


def _sheets(content: bytes) -> dict[str, CalamineSheet]:
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(io.BytesIO(content)) as archive:
        check_size(len(content), sum(member.file_size for member in archive.infolist()))
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        return {
            sheet.name: book.get_sheet_by_name(sheet.name, load_merged_cells=False)
            for sheet in book.sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
        }
    except CalamineError as error:
        raise NotUniMorphError(
            f"an office document that can't be read as a workbook ({error})"
        ) from None


def _rows(sheet: CalamineSheet, count: int | None = None) -> Iterator[Fields]:
    """From the first row and column that are used."""
    return (list(map(_text, row)) for row in sheet.to_python(nrows=count, preserve_errors=True))


def _holds_inflections(sheet: CalamineSheet) -> bool:
    rows = [row for row in _rows(sheet, _SCORED_ROWS) if sum(map(bool, row)) > 2]
    if any(map(named_columns, islice(rows, 10))):
        return True
    # Small numbers are tags too, and many tables have those.
    return most([row_score([c for c in row if not c.isdigit()]) > 0 for row in rows])


def _text(value: object) -> str:
    """A cell as the spreadsheet shows it, whichever type it took the cell for."""
    match value:
        case str():
            return value
        case bool():
            return str(value).upper()
        case float():
            return f"{value:.15g}"
        case CellError():
            return value.value
        case date() | time():
            return value.isoformat()
    return str(value)
