"""Reads the decisions typed into an exported workbook."""

from collections import defaultdict
from collections.abc import Iterator
from typing import IO, Any, NamedTuple
from zipfile import is_zipfile

import polars as pl
from openpyxl.utils import get_column_letter

from morphaudit.curation.decisions.carry_over import as_exported
from morphaudit.curation.decisions.file_format import Record
from morphaudit.curation.decisions.record import FixEdit
from morphaudit.errors import InputError
from morphaudit.review.decide import Answer, records_for
from morphaudit.review.reviewed_dataset import ReviewedDataset
from morphaudit.review.reviewed_folder import ReviewedFolder
from morphaudit.review.workbooks.export import (
    ANSWER_COLUMNS,
    CHECKED_COLUMNS,
    CHOICES,
    FORMAT_VERSION,
    checksum,
    digests,
)
from morphaudit.review.workbooks.sheets import Sheet, SheetCell, sheets_with_answers
from morphaudit.schema.enums import Action, Category, Scope, Verdict
from morphaudit.schema.frames import FIELDS

_SYNONYMS = {
    "accepted": Verdict.ACCEPT,
    "rejected": Verdict.REJECT,
    "deferred": Verdict.DEFER,
    "dropped": Action.DROP,
}


class SheetRow(NamedTuple):
    place: str
    kind: str  # row, edited (a row shown with a reviewer's edit), or a pattern's scope
    dataset: str
    pattern: str
    digest: str
    triple: tuple[str | None, ...]  # the lemma, form and features shown
    answer: Answer | None


def import_decisions(folder: ReviewedFolder, stream: IO[bytes], reviewer: str) -> dict[str, Any]:
    """Records all of a workbook's answers as one decision or, if one can't be read, none."""
    is_xlsx = is_zipfile(stream)
    rows = list(_read(stream, is_xlsx))
    by_pattern = defaultdict(list)
    for row in rows:
        if row.digest:
            by_pattern[row.dataset, row.pattern].append(row)
    # Rows that got the same answer become one record.
    groups: defaultdict[tuple[Scope, Answer, str], list[SheetRow]] = defaultdict(list)
    for row in rows:
        if row.answer and row.digest:
            groups[Scope.ROWS, row.answer, row.dataset].append(row)
        elif row.answer:
            if not (members := by_pattern[row.dataset, row.pattern]):
                raise InputError(f"{row.place}: the Rows sheet has no row of this pattern")
            groups[Scope(row.kind), row.answer, row.dataset] += members

    known = {name: _findings(folder, name, rows) for name in {dataset for _, _, dataset in groups}}
    records: list[Record] = []
    found: set[str] = set()
    missing: set[str] = set()
    for (scope, answer, dataset), group in groups.items():
        matched = defaultdict(list)
        for row in group:
            if patterns := known[dataset].get(row.digest):
                pattern = row.pattern if row.pattern in patterns else min(patterns)
                id_, edit = patterns[pattern]
                matched[pattern].append((id_, edit if row.kind == "edited" else None))
            (found if patterns else missing).add(row.place)
        for ids in matched.values():
            chosen = pl.DataFrame(ids, {"id": pl.UInt32, "edit": pl.UInt32}, orient="row")
            try:
                records += records_for(folder.dataset(dataset), chosen, scope, answer)
            except InputError as error:
                raise InputError(f"{group[0].place}: {error}") from error
    step = folder.record(reviewer, records) if records else None
    unmatched = [row.place for row in rows if row.place in missing]
    return {"step": step, "count": len(found), "unmatched": unmatched, "one_sheet": not is_xlsx}


def _findings(
    folder: ReviewedFolder, dataset: str, rows: list[SheetRow]
) -> dict[str, dict[str, tuple[int, int | None]]]:
    """For each digest and pattern, the finding's id and the decision whose edit it shows."""
    found: defaultdict[str, dict[str, tuple[int, int | None]]] = defaultdict(dict)
    if reviewed := folder.datasets.get(dataset):
        findings = reviewed.findings(reviewed.listed["id"]).with_columns(reviewed.listed["edit"])
        named = findings.with_columns(digests(findings))
        earlier = _changed_since_export(
            reviewed, named, [row for row in rows if row.dataset == dataset]
        )
        for part in (named, earlier):
            for digest, pattern, id_, edit in part["digest", "pattern", "id", "edit"].iter_rows():
                found[digest][pattern] = id_, edit
    return found


def _changed_since_export(
    reviewed: ReviewedDataset, named: pl.DataFrame, rows: list[SheetRow]
) -> pl.DataFrame:
    """The findings whose rows have changed since the export, with the digest that they had."""
    shown = pl.DataFrame(
        [(*row.triple, row.pattern, row.digest) for row in rows if row.digest],
        dict.fromkeys((*FIELDS, "pattern", "digest"), pl.String),
        orient="row",
    )
    lost = ~pl.col("digest").is_in(named["digest"].implode())
    if shown.filter(lost).is_empty():
        return named.clear()
    earlier = as_exported(shown.with_columns(lost=lost), named, reviewed.rows)
    return earlier.with_columns(digests(earlier)).filter(lost)


def _read(stream: IO[bytes], is_xlsx: bool) -> Iterator[SheetRow]:
    is_found = False
    for sheet in sheets_with_answers(stream):
        is_found = True
        for row in _sheet_rows(sheet):
            if not is_xlsx:
                _check_saved_as_text(row)
            yield row
    if not is_found:
        raise InputError("no sheet has a decision column; export a queue and fill that in")


def _check_saved_as_text(row: SheetRow) -> None:
    if not row.digest:
        raise InputError("this is the Patterns sheet without its rows; save the workbook as .xlsx")
    edit = row.answer and row.answer.edit
    # Excel's plain CSV has a question mark for each letter that the system's code page lacks.
    if edit and "?" in f"{edit.lemma}{edit.form}":
        raise InputError(f"{row.place} has a ? where a letter may be lost; save it as .xlsx")


def _sheet_rows(sheet: Sheet) -> Iterator[SheetRow]:
    title, names, numbered = sheet
    if "id" not in names:
        raise InputError(f"the sheet {title} has lost its id column")
    columns = {name: names.index(name) for name in (*ANSWER_COLUMNS, "id") if name in names}
    for number, cells in numbered:
        texts = {}
        for name, column in columns.items():
            address = f"{title}!{get_column_letter(column + 1)}{number}"
            if column < len(cells) and (text := _text(cells[column], name, address)):
                texts[name] = text
        if not texts:
            continue
        place = f"{title} row {number}"
        version, *parts = texts.pop("id", "").split("/")
        if version.isdecimal() and int(version) > FORMAT_VERSION:
            raise InputError("the workbook is from a newer morphaudit; upgrade to import it")
        if len(parts) != 4 or parts[0] not in (("row", "edited") if parts[3] else tuple(Scope)):
            raise InputError(f"{place} has no id from an export; correct other rows in the app")
        kind, dataset, pattern, _ = parts
        digest, _, expected = parts[3].partition(".")
        shown = {name: cell.value for name, cell in zip(names, cells, strict=False)}
        if (
            expected
            and {*CHECKED_COLUMNS} <= {*names}
            and expected != checksum(map(shown.get, CHECKED_COLUMNS))
        ):
            raise InputError(
                f"{place} was changed outside the yellow columns, or sorted apart from its id; "
                "put corrections under your lemma, your form or your features"
            )
        triple = tuple(None if shown.get(name) is None else str(shown[name]) for name in FIELDS)
        yield SheetRow(
            place, kind, dataset, pattern, digest, triple, _answer(texts, place) if texts else None
        )


def _text(cell: SheetCell, name: str, place: str) -> str:
    if cell.value is None:
        return ""
    if not cell.is_text and name != "note":
        raise InputError(
            f"{place} is a number, date or formula ({cell.value}); format it as text and retype it"
        )
    return str(cell.value).strip()


def _answer(texts: dict[str, str], place: str) -> Answer:
    verdict, category = (texts.get(name, "").lower() for name in CHOICES)
    verdict, category = _SYNONYMS.get(verdict, verdict), category.replace(" ", "-")
    for value, choices in zip((verdict, category), CHOICES.values(), strict=True):
        if value and value not in choices:
            raise InputError(f"{place}: {value!r} is none of {', '.join(choices)}")
    values = [texts.get(f"your {name}") for name in FIELDS]
    edit = FixEdit(None, *values) if any(values) else None
    if verdict == Action.DROP:
        if edit:
            raise InputError(f"{place}: a row can't be both dropped and corrected")
        verdict, edit = Verdict.ACCEPT, FixEdit(Action.DROP)
    return Answer(
        Verdict(verdict) if verdict else None,
        Category(category) if category else None,
        texts.get("note"),
        edit,
    )
