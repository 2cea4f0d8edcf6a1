"""Reads the decisions typed into an exported workbook."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from typing import IO, Any, NamedTuple
from zipfile import BadZipFile, ZipFile
from zlib import error as ZlibError

import polars as pl
from openpyxl import load_workbook
from openpyxl.utils import get_column_letter

from morphaudit.curation.decisions_file import Record
from morphaudit.curation.decisions_journal import Edit
from morphaudit.errors import InputError
from morphaudit.reports.review.actions import as_shown
from morphaudit.reports.review.desk import Desk
from morphaudit.reports.review.sheet_export import FORMAT_VERSION, SEALED, TYPED, digests, seal
from morphaudit.schema.decision_model import SCOPES, VERDICTS
from morphaudit.schema.frames import CATEGORIES, FIELDS

MAX_BYTES = 100 << 20
_MAX_UNPACKED_BYTES = 1 << 30
_SYNONYMS = {"accepted": "accept", "rejected": "reject", "deferred": "defer", "dropped": "drop"}


class Said(NamedTuple):
    verdict: str | None
    category: str | None
    note: str | None
    edit: Edit | None


class Line(NamedTuple):
    place: str
    kind: str  # row, edited (a row shown with a reviewer's edit), or a pattern's scope
    dataset: str
    pattern: str
    digest: str
    said: Said | None


def import_decisions(desk: Desk, stream: IO[bytes], reviewer: str) -> dict[str, Any]:
    """Records all of a workbook's decisions as one step or, where one can't be read, none."""
    lines = list(_read(stream))
    by_pattern = defaultdict(list)
    for line in lines:
        if line.digest:
            by_pattern[line.dataset, line.pattern].append(line)
    # Rows that got the same answer become one record.
    groups: defaultdict[tuple[str, Said, str], list[Line]] = defaultdict(list)
    for line in lines:
        if line.said and line.digest:
            groups["rows", line.said, line.dataset].append(line)
        elif line.said:
            if not (rows := by_pattern[line.dataset, line.pattern]):
                raise InputError(f"{line.place}: the Rows sheet has no row of this pattern")
            groups[line.kind, line.said, line.dataset] += rows

    known = {name: _findings(desk, name) for name in {dataset for _, _, dataset in groups}}
    records: list[Record] = []
    found: set[str] = set()
    missing: set[str] = set()
    for (scope, said, dataset), group in groups.items():
        matched = defaultdict(list)
        for line in group:
            if patterns := known[dataset].get(line.digest):
                pattern = line.pattern if line.pattern in patterns else min(patterns)
                id_, edit = patterns[pattern]
                matched[pattern].append((id_, edit if line.kind == "edited" else None))
            (found if patterns else missing).add(line.place)
        for ids in matched.values():
            chosen = pl.DataFrame(ids, {"id": pl.UInt32, "edit": pl.UInt32}, orient="row")
            try:
                records += as_shown(desk.binder(dataset), chosen, scope, *said)
            except InputError as error:
                raise InputError(f"{group[0].place}: {error}") from error
    step = desk.record(reviewer, records) if records else None
    unmatched = [line.place for line in lines if line.place in missing]
    return {"step": step, "count": len(found), "unmatched": unmatched}


def _findings(desk: Desk, dataset: str) -> dict[str, dict[str, tuple[int, int | None]]]:
    """For each digest and pattern, the finding's id and the decision whose edit it shows."""
    found: defaultdict[str, dict[str, tuple[int, int | None]]] = defaultdict(dict)
    if binder := desk.binders.get(dataset):
        named = binder.listed.with_columns(digests(binder.findings(binder.listed["id"])))
        for digest, pattern, id_, edit in named.select(
            "digest", "pattern", "id", "edit"
        ).iter_rows():
            found[digest][pattern] = id_, edit
    return found


def _read(stream: IO[bytes]) -> Iterator[Line]:
    tables = 0
    try:
        with ZipFile(stream) as archive:
            if sum(member.file_size for member in archive.infolist()) > _MAX_UNPACKED_BYTES:
                raise InputError("the workbook unpacks to more than 1 GiB")
        with closing(load_workbook(stream, read_only=True)) as book:
            for sheet in book.worksheets:
                sheet.reset_dimensions()
                rows = enumerate(sheet.iter_rows(), 1)
                # Anything may stand above the header, and columns may have been moved.
                for _, cells in rows:
                    names = [str(cell.value).strip().lower() for cell in cells]
                    if "decision" in names:
                        if "id" not in names:
                            raise InputError(f"the sheet {sheet.title} has lost its id column")
                        tables += 1
                        yield from _lines(sheet.title, names, rows)
    except (BadZipFile, ZlibError, KeyError, ValueError, SyntaxError, OSError) as error:
        raise InputError(f"not an .xlsx workbook ({error}); save it in that format") from error
    if not tables:
        raise InputError("no sheet has a decision column; export a queue and fill that in")


def _lines(title: str, names: list[str], rows: Iterator[tuple[int, Any]]) -> Iterator[Line]:
    columns = {name: names.index(name) for name in (*TYPED, "id") if name in names}
    for number, cells in rows:
        texts = {
            name: text
            for name, column in columns.items()
            if column < len(cells)
            and (
                text := _text(
                    cells[column], name, f"{title}!{get_column_letter(column + 1)}{number}"
                )
            )
        }
        if not texts:
            continue
        place = f"{title} row {number}"
        version, *parts = texts.pop("id", "").split("/")
        if version.isdecimal() and int(version) > FORMAT_VERSION:
            raise InputError("the workbook is from a newer morphaudit; upgrade to import it")
        if len(parts) != 4 or parts[0] not in (("row", "edited") if parts[3] else SCOPES):
            raise InputError(f"{place} has no id from an export; correct other rows in the app")
        kind, dataset, pattern, _ = parts
        digest, _, sealed = parts[3].partition(".")
        shown = {name: cell.value for name, cell in zip(names, cells, strict=False)}
        if sealed and {*SEALED} <= {*names} and sealed != seal(map(shown.get, SEALED)):
            raise InputError(
                f"{place} was changed outside the yellow columns, or sorted apart from its id; "
                "put corrections under your lemma, your form or your features"
            )
        yield Line(place, kind, dataset, pattern, digest, _said(texts, place) if texts else None)


def _text(cell: Any, name: str, place: str) -> str:
    if cell.value is None:
        return ""
    if cell.data_type != "s" and name != "note":
        raise InputError(
            f"{place} is a number, date or formula ({cell.value}); format it as text and retype it"
        )
    return str(cell.value).strip()


def _said(texts: dict[str, str], place: str) -> Said:
    verdict, category = (texts.get(name, "").lower() for name in ("decision", "your category"))
    verdict, category = _SYNONYMS.get(verdict, verdict), category.replace(" ", "-")
    for value, choices in ((verdict, (*VERDICTS, "drop")), (category, CATEGORIES)):
        if value and value not in choices:
            raise InputError(f"{place}: {value!r} is none of {', '.join(choices)}")
    values = [texts.get(f"your {name}") for name in FIELDS]
    edit = Edit(None, *values) if any(values) else None
    if verdict == "drop":
        if edit:
            raise InputError(f"{place}: a row can't be both dropped and corrected")
        verdict, edit = "accept", Edit("drop")
    return Said(verdict or None, category or None, texts.get("note"), edit)
