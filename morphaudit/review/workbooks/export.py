"""A queue as an .xlsx workbook, with empty columns for a reviewer to fill in."""

import re
from collections.abc import Iterable, Iterator, Sequence
from hashlib import blake2b
from typing import IO, Any

import polars as pl
from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Font, PatternFill
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.datavalidation import DataValidation

from morphaudit.curation.decisions.keys import IDENTITY
from morphaudit.errors import InputError
from morphaudit.review.decide import scope_of
from morphaudit.review.filters import Filters
from morphaudit.review.reviewed_folder import ReviewedFolder
from morphaudit.review.views.finding_rows import decided_rows
from morphaudit.review.views.queue import ranked_patterns
from morphaudit.schema.enums import Action, Category, Verdict
from morphaudit.schema.frames import FIELDS, NEW_FIELDS

MAX_ROWS = 200_000
FORMAT_VERSION = 1
ANSWER_COLUMNS = ("decision", *(f"your {name}" for name in FIELDS), "your category", "note")

CHECKED_COLUMNS = (*FIELDS, "proposed fix", "status", "category")

# Each sheet's columns, with their widths.
_PATTERNS = {
    **{"data set": 10, "pattern": 26, "rows": 8, "cause": 70, "decision": 11},
    **{"your category": 15, "note": 30, "category": 14, "evidence": 60, "against": 60, "id": 9},
}
_ROWS = {
    **{"lemma": 18, "form": 20, "features": 24, "proposed fix": 32},
    **dict(zip(ANSWER_COLUMNS, (11, 16, 16, 20, 15, 24), strict=True)),
    **{"status": 10, "category": 14, "message": 60, "evidence": 60},
    **{"data set": 10, "pattern": 26, "line": 8, "id": 9},
}
CHOICES = {"decision": (*Verdict, Action.DROP), "your category": tuple(Category)}
_HELP = (
    "Fill in the yellow columns, save as .xlsx, and import the file in morphaudit review.",
    "decision: accept, reject or defer. Write drop to remove the row instead of fixing it.",
    "A decision on the Patterns sheet covers that pattern's rows on the Rows sheet.",
    "A decision on the Rows sheet is an exception to it.",
    "your lemma, your form, your features: fill in only what should differ from the proposed fix.",
    "Sort and filter freely, but keep the id column.",
)
_UNWRITABLE = re.compile("[\x00-\x1f\ufffe\uffff]")


def digests(findings: pl.DataFrame) -> pl.Series:
    """A short name for each finding's content, the same in every release."""
    texts = findings.select(IDENTITY.struct.json_encode()).to_series()
    return pl.Series(
        "digest", [blake2b(t.encode(), digest_size=8).hexdigest() for t in texts], pl.String
    )


def _writable(text: str) -> str:
    return _UNWRITABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def checksum(values: Iterable[object]) -> str:
    """Tells whether a row's `CHECKED_COLUMNS` were typed over, which would go unnoticed."""
    texts = (_writable(str(value or ""))[:1000].strip() for value in values)
    return blake2b("\t".join(texts).encode(), digest_size=3).hexdigest()


def export_queue(folder: ReviewedFolder, filters: Filters, stream: IO[bytes]) -> int:
    """Writes the findings that pass the filters, and returns how many."""
    patterns = ranked_patterns(filters.tally(folder).filter(filters.passes_facets()))
    count = int(patterns["count"].sum())
    if count > MAX_ROWS:
        raise InputError(
            f"a workbook takes {MAX_ROWS:,} findings, and this queue has {count:,}; filter it"
        )
    rows: dict[tuple[str, str], pl.DataFrame] = {}
    for name in patterns["dataset"].unique():
        listed = filters.findings_of(folder.dataset(name), None, "id", "line")
        decided = decided_rows(folder.dataset(name), listed)
        decided = decided.with_columns(digests(folder.dataset(name).findings(decided["id"])))
        rows |= {(name, pattern): part for (pattern,), part in decided.group_by("pattern")}
    queue = [(name, rows[name, id_]) for name, id_ in patterns.select("dataset", "pattern").rows()]
    book = Workbook(write_only=True)
    heads = (_pattern_row(folder, filters, name, part) for name, part in queue)
    _add_sheet(book, "Patterns", _PATTERNS, heads, len(queue))
    lines = (line for name, part in queue for line in _finding_rows(name, part))
    _add_sheet(book, "Rows", _ROWS, lines, count)
    _add_sheet(book, "Help", {"how to": 100}, ({"how to": line} for line in _HELP), len(_HELP))
    book.save(stream)
    return count


def _pattern_row(
    folder: ReviewedFolder, filters: Filters, name: str, rows: pl.DataFrame
) -> dict[str, Any]:
    first = rows.row(0, named=True)
    scope = scope_of(folder.dataset(name), first["pattern"], filters, rows.height)
    return {
        **{"data set": name, "rows": rows["line"].drop_nulls().n_unique(), "cause": first["title"]},
        **{column: first[column] for column in ("pattern", "category", "against")},
        "evidence": first["support"],
        "id": f"{FORMAT_VERSION}/{scope}/{name}/{first['pattern']}/",
    }


def _finding_rows(name: str, rows: pl.DataFrame) -> Iterator[dict[str, Any]]:
    action = pl.col("action")
    values = pl.concat_str(NEW_FIELDS, separator="  ", ignore_nulls=True)
    kind = pl.when("edited").then(pl.lit("edited")).otherwise(pl.lit("row"))
    id_ = (pl.lit(str(FORMAT_VERSION)), kind, pl.lit(name), "pattern", "digest")
    lines = rows.select(
        *(*FIELDS, "status", "category", "message", "evidence", "pattern", "line"),
        pl.lit(name).alias("data set"),
        pl.when((action == Action.REPLACE) & (values != ""))
        .then(values)
        .otherwise((action + " " + values).str.strip_chars())
        .alias("proposed fix"),
        id=pl.concat_str(id_, separator="/"),
    )
    for line in lines.iter_rows(named=True):
        yield line | {"id": f"{line['id']}.{checksum(line[column] for column in CHECKED_COLUMNS)}"}


def _add_sheet(
    book: Workbook, title: str, widths: dict[str, int], lines: Iterable[dict[str, Any]], count: int
) -> None:
    sheet = book.create_sheet(title)
    sheet.freeze_panes = "A2"
    sheet.auto_filter.ref = f"A1:{get_column_letter(len(widths))}{count + 1}"
    heads, cells = [], {}
    for number, (name, width) in enumerate(widths.items(), 1):
        letter = get_column_letter(number)
        sheet.column_dimensions[letter].width = width
        if name in CHOICES and count:
            choices = DataValidation(
                type="list", formula1=f'"{",".join(CHOICES[name])}"', allow_blank=True
            )
            choices.add(f"{letter}2:{letter}{count + 1}")
            sheet.data_validations.append(choices)
        heads.append(WriteOnlyCell(sheet, name))
        heads[-1].font = Font(bold=True)
        cells[name] = WriteOnlyCell(sheet)
        if name not in ("rows", "line"):
            cells[name].number_format = "@"  # so that what is typed here stays text too
        if name in ANSWER_COLUMNS:
            cells[name].fill = PatternFill("solid", fgColor="FFF8DC")
    sheet.append(heads)
    for line in lines:
        sheet.append(_filled(cells, line))


def _filled(cells: dict[str, Any], line: dict[str, Any]) -> Sequence[Any]:
    for name, cell in cells.items():
        value = line.get(name)
        if isinstance(value, str):
            cell.value = _writable(value)
            cell.data_type = "s"  # openpyxl takes `=n` for a formula and `#N/A` for an error
        else:
            cell.value = value
    return list(cells.values())
