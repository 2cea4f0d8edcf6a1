"""Text whose columns are separated by something other than tabs."""

import csv
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice

from morphaudit.errors import InputError
from morphaudit.schema.bundle import is_bundle
from morphaudit.sources.unimorph.first_lines import HEAD_LINES
from morphaudit.sources.unimorph.layout import Fields, has_tabs, is_numbered, most, named_columns
from morphaudit.sources.unimorph.sheet_rows import is_tags, row_score

SEPARATORS = {",": "commas", "|": "bars", ";": "semicolons", " ": "spaces"}
_SCORED_LINES = 200
_EXCEL_HINT = r'"?sep=(.)"?\W*$'
_REMEDY = "put the fields in quotes, or separate them with tabs"

RowRepair = Callable[[int, Fields], Fields]


def find_separator(head: str) -> str | None:
    """The mark that makes the most lines look like rows. None where it is a tab, or none does."""
    lines = (line for line in head.split("\n") if line.strip() and not line.startswith("# "))
    sample = list(islice(lines, HEAD_LINES))
    if not sample or has_tabs(sample):
        return None
    sample = sample[:_SCORED_LINES]
    scores = {mark: _score([_fields(line, mark) for line in sample]) for mark in SEPARATORS}
    best = max(scores, key=lambda mark: scores[mark])
    return best if scores[best] else None


def _fields(line: str, separator: str) -> Fields:
    """One line alone, read leniently."""
    line = line[: csv.field_size_limit()].replace("\r", "").strip()
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])


def _score(rows: list[Fields]) -> int:
    scores = [row_score(row) for row in rows if len(row) > 2 and any(row)]
    is_table = most([score > 0 for score in scores]) and 10 * len(scores) >= len(rows)
    has_header = any(map(named_columns, rows[:10]))
    return sum(scores) + 2 * has_header if is_table or has_header else 0


def separated_rows(text: str, separator: str) -> Iterator[Fields]:
    """A row for each line of the text, so that line numbers hold."""
    lines = re.split(r"\r*\n|\r", text.rstrip("\r\n"))
    if re.match(_EXCEL_HINT, lines[0]):
        lines[0] = ""
    if separator == " ":
        lines = [line.replace("\t", " ").strip(" ") for line in lines]
    head = [_fields(line, separator) for line in lines[:HEAD_LINES]]
    header = next((row for row in head[:10] if named_columns(row)), [])
    data = [row for row in head if row_score(row)] or head
    kept = _comments_and_titles(lines, head, separator)
    for number in kept:
        lines[number - 1] = ""
    is_padded = separator == " " or most([s.count(f"{separator} ") > 1 for s in lines[:HEAD_LINES]])
    is_quoted = most([line.count('"') > 4 for line in lines[:HEAD_LINES] if line])
    records: list[Fields] = []
    if is_quoted and '\\"' in text:
        # R's write.table puts a backslash before a quote, where all others double it.
        with suppress(InputError):
            records = _records([line.replace('\\"', '""') for line in lines], separator, is_padded)
    records = records or _records(lines, separator, is_padded)
    repair: RowRepair | None = None
    if separator == " " and not is_quoted:
        repair = _repair_for_spaces(lines, header, data)
    elif separator in ",;":
        repair = _repair_for_split_bundles(separator, header, data)
    for number, row in enumerate(records, 1):
        if number in kept:
            yield kept[number]
        elif len(row) > 3 and repair and row != header:
            yield repair(number, row)
        else:
            yield [cell.strip(" ") for cell in row] if is_padded and separator == "|" else row


def _comments_and_titles(lines: list[str], head: list[Fields], separator: str) -> dict[int, Fields]:
    """Comments, and titles in space-separated text, whose words are not columns."""
    kept: dict[int, Fields] = {}
    for number, line in enumerate(lines, 1):
        if line.startswith("# "):
            row = _fields(line[2:], separator)
            if named_columns(row):
                kept[number] = [f"# {row[0]}", *row[1:]]
            elif not (row_score(row) and (separator != " " or is_tags(row[-1]))):
                kept[number] = [line.replace("\t", " ").rstrip(separator)]
            elif separator == " " and "#" not in line[1:]:
                kept[number] = [line]
    if separator == " ":
        for number, row in enumerate(head[:10], 1):
            if row_score(row) or named_columns(row) or (len(row) == 3 and row[2].isupper()):
                break
            kept.setdefault(number, [" ".join(row)])
    return kept


def _records(lines: list[str], separator: str, is_padded: bool) -> list[Fields]:
    reader = csv.reader(
        (f"{line}\n" for line in lines),
        delimiter=separator,
        skipinitialspace=is_padded,
        strict=True,
    )
    records: list[Fields] = []
    try:
        for row in reader:
            records.append(row)
            records += [[]] * (reader.line_num - len(records))
    except csv.Error as error:
        raise InputError(
            f"line {len(records) + 1} has a field whose quotes don't pair up ({error}); "
            'wrap such a field in quotes and double those inside it, as in "say ""no"""'
        ) from None
    return records


def _repair_for_spaces(lines: list[str], header: Fields, data: list[Fields]) -> RowRepair:
    numbered = is_numbered(data)
    width = max(3 + numbered, len(header))

    def repair(number: int, row: Fields) -> Fields:
        if len(row) <= width:
            return row
        # Columns that are lined up have wider gaps between them than the words of a phrase.
        if len(aligned := re.split(" {2,}", lines[number - 1])) == width:
            return aligned
        raise InputError(
            f"line {number} has {len(row) - numbered} words separated by spaces, so its lemma, "
            f"form and features can't be told apart; {_REMEDY}"
        )

    return repair


def _repair_for_split_bundles(
    separator: str, header: Fields, data: list[Fields]
) -> RowRepair | None:
    """Joins the cells that an unquoted bundle's own separators have made of it."""
    start = is_numbered(data)
    if named := named_columns(header):
        # R gives its column of row names no heading.
        first = named[2] + (start and min(named) == 0)
        after = len("\t".join(header).rstrip("\t").split("\t")) - 1 - named[2]
    else:
        is_second = most([is_tags("".join(row[start + 1 : start + 2])) for row in data])
        first, after = (start + 1, 1) if is_second else (start + 2, 0)

    def in_parentheses(_: int, row: Fields) -> Fields:
        for end in range(first + 1, len(row) + 1):
            bundle = ",".join(row[first:end])
            if bundle.count("(") <= bundle.count(")"):
                return [*row[:first], bundle, *row[end:]]
        return row

    if separator == ",":
        beyond = ["".join(in_parentheses(0, row)[first + 1 : first + 2]) for row in data]
        if not (header or after) and most([cell.isupper() and is_tags(cell) for cell in beyond]):
            raise InputError(f"commas seem to separate both the columns and the tags; {_REMEDY}")
        return in_parentheses
    if most([";" in "".join(row[first : first + 1]) for row in data]):
        return None
    is_even = len({len(row) for row in data}) == 1
    is_padded = not after and (is_even or most([row[-1:] == [""] for row in data if row]))

    def up_to_the_last_columns(number: int, row: Fields) -> Fields:
        tags = row[first : len(row) - after]
        if len(tags) < 2 or not any(row) or ";" in tags[0]:
            return row
        for cell in tags:
            if re.fullmatch(r"[^A-Z]*[^\W\dA-Z][^A-Z]*", cell) and not is_bundle(cell):
                raise InputError(
                    f"line {number}: semicolons separate both the columns and the tags, so it is "
                    f"unclear whether “{cell}” is a tag; {_REMEDY}"
                )
        bundle = ";".join(tags)
        return [*row[:first], bundle.rstrip(";") if is_padded else bundle, *row[len(row) - after :]]

    if not after and most([bool(re.fullmatch(r"\d\d+|[05-9]", row[-1])) for row in data if row]):
        raise InputError(
            "semicolons separate both the columns and the tags, so it is unclear whether the "
            f"number that ends each row is a tag; {_REMEDY}"
        )
    return up_to_the_last_columns
