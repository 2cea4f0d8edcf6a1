"""Reads the decisions typed into an exported workbook."""

from collections import defaultdict
from collections.abc import Iterator
from typing import IO, Any, NamedTuple
from zipfile import is_zipfile

import polars as pl
from openpyxl.utils import get_column_letter

from morphaudit.curation.decisions.carry_over import exported_as
from morphaudit.curation.decisions.file import Record
from morphaudit.curation.decisions.journal import Edit
from morphaudit.errors import InputError
from morphaudit.review.actions import as_shown
from morphaudit.review.reviewed_dataset import Binder
from morphaudit.review.reviewed_folder import Desk
from morphaudit.review.workbooks.export import FORMAT_VERSION, SEALED, TYPED, digests, seal
from morphaudit.review.workbooks.sheets import Cell, Table, tables
from morphaudit.schema.enums import Category, Scope, Verdict
from morphaudit.schema.frames import FIELDS

MAX_BYTES = 100 << 20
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
    row: tuple[str | None, ...]  # the lemma, form and features shown
    said: Said | None


def import_decisions(desk: Desk, stream: IO[bytes], reviewer: str) -> dict[str, Any]:
    """Records all of a workbook's decisions as one step or, where one can't be read, none."""
    is_workbook = is_zipfile(stream)
    lines = list(_read(stream, is_workbook))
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

    known = {name: _findings(desk, name, lines) for name in {dataset for _, _, dataset in groups}}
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
    return {"step": step, "count": len(found), "unmatched": unmatched, "one_sheet": not is_workbook}


def _findings(
    desk: Desk, dataset: str, lines: list[Line]
) -> dict[str, dict[str, tuple[int, int | None]]]:
    """For each digest and pattern, the finding's id and the decision whose edit it shows."""
    found: defaultdict[str, dict[str, tuple[int, int | None]]] = defaultdict(dict)
    if binder := desk.binders.get(dataset):
        findings = binder.findings(binder.listed["id"]).with_columns(binder.listed["edit"])
        named = findings.with_columns(digests(findings))
        earlier = _as_exported(binder, named, [line for line in lines if line.dataset == dataset])
        for part in (named, earlier):
            for digest, pattern, id_, edit in part["digest", "pattern", "id", "edit"].iter_rows():
                found[digest][pattern] = id_, edit
    return found


def _as_exported(binder: Binder, named: pl.DataFrame, lines: list[Line]) -> pl.DataFrame:
    """The findings whose rows have changed since the export, with the digest that they had."""
    shown = pl.DataFrame(
        [(*line.row, line.pattern, line.digest) for line in lines if line.digest],
        dict.fromkeys((*FIELDS, "pattern", "digest"), pl.String),
        orient="row",
    )
    lost = ~pl.col("digest").is_in(named["digest"].implode())
    if shown.filter(lost).is_empty():
        return named.clear()
    earlier = exported_as(shown.with_columns(lost=lost), named, binder.rows)
    return earlier.with_columns(digests(earlier)).filter(lost)


def _read(stream: IO[bytes], is_workbook: bool) -> Iterator[Line]:
    is_found = False
    for table in tables(stream):
        is_found = True
        for line in _lines(table):
            if not is_workbook:
                _check_saved_as_text(line)
            yield line
    if not is_found:
        raise InputError("no sheet has a decision column; export a queue and fill that in")


def _check_saved_as_text(line: Line) -> None:
    if not line.digest:
        raise InputError("this is the Patterns sheet without its rows; save the workbook as .xlsx")
    edit = line.said and line.said.edit
    # Excel's plain CSV has a question mark for each letter that the system's code page lacks.
    if edit and "?" in f"{edit.lemma}{edit.form}":
        raise InputError(f"{line.place} has a ? where a letter may be lost; save it as .xlsx")


def _lines(table: Table) -> Iterator[Line]:
    title, names, rows = table
    if "id" not in names:
        raise InputError(f"the sheet {title} has lost its id column")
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
        if len(parts) != 4 or parts[0] not in (("row", "edited") if parts[3] else tuple(Scope)):
            raise InputError(f"{place} has no id from an export; correct other rows in the app")
        kind, dataset, pattern, _ = parts
        digest, _, sealed = parts[3].partition(".")
        shown = {name: cell.value for name, cell in zip(names, cells, strict=False)}
        if sealed and {*SEALED} <= {*names} and sealed != seal(map(shown.get, SEALED)):
            raise InputError(
                f"{place} was changed outside the yellow columns, or sorted apart from its id; "
                "put corrections under your lemma, your form or your features"
            )
        row = tuple(None if shown.get(name) is None else str(shown[name]) for name in FIELDS)
        yield Line(
            place, kind, dataset, pattern, digest, row, _said(texts, place) if texts else None
        )


def _text(cell: Cell, name: str, place: str) -> str:
    if cell.value is None:
        return ""
    if not cell.is_text and name != "note":
        raise InputError(
            f"{place} is a number, date or formula ({cell.value}); format it as text and retype it"
        )
    return str(cell.value).strip()


def _said(texts: dict[str, str], place: str) -> Said:
    verdict, category = (texts.get(name, "").lower() for name in ("decision", "your category"))
    verdict, category = _SYNONYMS.get(verdict, verdict), category.replace(" ", "-")
    for value, choices in ((verdict, (*Verdict, "drop")), (category, tuple(Category))):
        if value and value not in choices:
            raise InputError(f"{place}: {value!r} is none of {', '.join(choices)}")
    values = [texts.get(f"your {name}") for name in FIELDS]
    edit = Edit(None, *values) if any(values) else None
    if verdict == "drop":
        if edit:
            raise InputError(f"{place}: a row can't be both dropped and corrected")
        verdict, edit = "accept", Edit("drop")
    return Said(verdict or None, category or None, texts.get("note"), edit)
