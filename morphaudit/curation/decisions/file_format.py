"""The decisions file: one JSON line a decision, only ever appended to.

Each line stands alone and their order means nothing, so git's `union` driver merges two copies.
"""

import json
import os
from codecs import BOM_UTF8
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path
from typing import Any

import orjson
import pandera.errors
import pandera.polars as pa
import polars as pl
from pydantic_core import from_json

from morphaudit.errors import InputError
from morphaudit.schema.models import columns_of
from morphaudit.schema.models.decisions import NEIGHBOURS, PROPOSAL, REQUIRED, Decisions, Proposals
from morphaudit.system.files import whole_file

FORMAT_KEY = "morphaudit_decision"
FORMAT_VERSION = 1

# Both sides of a conflict are wanted, so a file merged without the union driver still reads.
_CONFLICT_MARKS = (b"<<<<<<<", b"|||||||", b"=======", b">>>>>>>")
_OPENING = b'{"%b"' % FORMAT_KEY.encode()

_KEYS = columns_of(Decisions).names()

Record = Mapping[str, Any]


@dataclass(frozen=True)
class DecisionLog:
    decisions: pl.DataFrame  # Decisions
    proposals: pl.DataFrame  # Proposals
    torn: tuple[int, ...] = ()  # lines whose writing was cut short, and so never confirmed


def stamp(path: Path) -> tuple[int, ...] | None:
    """What tells one state of the file from another; None where there is no file."""
    try:
        status = path.stat()
    except FileNotFoundError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def read_decisions(path: Path) -> DecisionLog:
    """Parses the file once for all the data sets of an audit."""
    return _read_decisions(path, stamp(path))


@lru_cache(1)
def _read_decisions(path: Path, _stamp: object) -> DecisionLog:
    records, torn = {}, []
    for number, raw in enumerate(_in_utf8(path).splitlines(), 1):
        line = raw.removeprefix(BOM_UTF8).strip(b" \t\0")
        if not line or line.startswith(_CONFLICT_MARKS):
            continue
        try:
            records[number] = orjson.loads(line)
        except orjson.JSONDecodeError as error:
            if not _is_cut_short(line):
                raise InputError(
                    f"{path}:{number}: not a decision: {_fault(line, error)}"
                ) from error
            torn.append(number)
    log = as_decision_log(records, str(path))
    return DecisionLog(log.decisions, log.proposals, tuple(torn))


def _encoding(path: Path) -> str:
    with path.open("rb") as stream:
        # A power cut can leave zeros where the first line was to be.
        return json.detect_encoding(stream.read(4).lstrip(b"\0")).removesuffix("-sig")


def _in_utf8(path: Path) -> bytes:
    """PowerShell writes UTF-16 when it joins or copies files."""
    content, encoding = path.read_bytes(), _encoding(path)
    return content if encoding == "utf-8" else content.decode(encoding, "replace").encode()


def _fault(line: bytes, error: orjson.JSONDecodeError) -> str:
    if b"\0" in line or line.decode(errors="ignore").encode() != line:
        return "the line is not in UTF-8; save the file in that encoding"
    return f"each line must be one whole JSON object, and this one fails at character {error.colno}"


def _is_cut_short(line: bytes) -> bool:
    if not _OPENING.startswith(line[: len(_OPENING)]):
        return False
    try:
        from_json(line.decode(errors="ignore"))
    except ValueError as error:
        return str(error).startswith("EOF while parsing")
    return False


def as_decision_log(records: Mapping[int, Record], place: str) -> DecisionLog:
    """Checks records, given by their line numbers, and lays them out as frames."""
    columns: dict[str, list[Any]] = {name: [] for name in ("number", *PROPOSAL, *NEIGHBOURS)}
    for number, record in records.items():
        _check_shape(record, f"{place}:{number}")
        if rows := record.get("rows"):
            sizes = {len(value) for value in rows.values() if isinstance(value, list)} or {1}
            if len(sizes) > 1:
                raise InputError(f"{place}:{number}: the lists in `rows` differ in length")
            size = sizes.pop()
            for name, column in columns.items():
                value = number if name == "number" else rows.get(name)
                column += value if isinstance(value, list) else [value] * size
    heads = {name: [record.get(name) for record in records.values()] for name in _KEYS}
    heads["time"] = [_in_utc(each.get("time"), f"{place}:{n}") for n, each in records.items()]
    return DecisionLog(
        _checked(Decisions, heads | {"number": list(records)}, place),
        _checked(Proposals, columns, place),
    )


def _check_shape(record: Record, place: str) -> None:
    if not isinstance(record, dict) or not isinstance(record.get(FORMAT_KEY), int):
        raise InputError(f"{place}: not a decision from `morphaudit review`")
    if record[FORMAT_KEY] > FORMAT_VERSION:
        raise InputError(f"{place}: written by a newer morphaudit; upgrade to read it")
    if not isinstance(record.get("rows") or {}, dict):
        raise InputError(f"{place}: `rows` is not an object")
    for name in REQUIRED if record.get("undoes") is None else ():
        if record.get(name) is None:
            raise InputError(f"{place}: not a valid decision: `{name}` is missing")


def _in_utc(time: object, place: str) -> str:
    """One spelling for every time, in which the later one sorts last."""
    try:
        moment = datetime.fromisoformat(str(time).upper())
        if moment.tzinfo:
            return moment.astimezone(UTC).isoformat(timespec="microseconds").replace("+00:00", "Z")
    except (ValueError, OverflowError):
        pass
    expected = "a time with Z or its offset from UTC, such as 2027-01-02T12:00:00+02:00"
    raise _invalid(place, "time", time, expected)


def _invalid(place: str, name: str, value: object, expected: str | None) -> InputError:
    shown = "missing" if value is None else json.dumps(value, ensure_ascii=False)[:80]
    return InputError(f"{place}: not a valid decision: `{name}` is {shown}, but must be {expected}")


def _checked(
    model: type[pa.DataFrameModel], columns: dict[str, list[Any]], place: str
) -> pl.DataFrame:
    declared = columns_of(model)
    try:
        frame = pl.DataFrame(columns, schema_overrides=declared)
    except (TypeError, pl.exceptions.PolarsError) as error:
        number, name, value = next(
            (number, name, value)
            for name in columns
            for number, value in zip(columns["number"], columns[name], strict=True)
            if name != "number" and not isinstance(value, str | None)
        )
        raise _invalid(f"{place}:{number}", name, value, "text in quotation marks") from error
    try:
        model.validate(frame, lazy=True)
    except pandera.errors.SchemaErrors as errors:
        case = errors.failure_cases.row(0, named=True)
        name, row = case["column"], frame.row(int(case["index"]), named=True)
        expected = model.to_schema().columns[name].description
        raise _invalid(f"{place}:{row['number']}", name, row[name], expected) from errors
    return frame


def packed_rows(findings: pl.DataFrame) -> dict[str, Any]:
    """The `rows` of a record: a list a column, or one value where all rows share it."""
    packed = {}
    for column in findings.select(*PROPOSAL, *(name for name in NEIGHBOURS if name in findings)):
        if column.null_count() < len(column):
            shared = column.eq_missing(column.head(1)).all()
            packed[column.name] = column[0] if shared else column.to_list()
    return packed


def append(path: Path, records: Sequence[Record]) -> None:
    """Returns once the records are on disk. The caller holds the file's lock."""
    is_new = not path.exists()
    if is_new:
        _ask_git_to_merge(path)
    elif _encoding(path) != "utf-8":
        with whole_file(path) as staged:
            staged.write_bytes(_in_utf8(path))
    _append_lines(path, b"".join(orjson.dumps(record) + b"\n" for record in records))
    if is_new and os.name == "posix":
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def _append_lines(path: Path, lines: bytes) -> None:
    with path.open("a+b") as stream:
        if stream.tell():
            stream.seek(-1, os.SEEK_END)
            if stream.read(1) != b"\n":
                stream.write(b"\n")
        stream.write(lines)
        stream.flush()
        os.fsync(stream.fileno())


def _ask_git_to_merge(path: Path) -> None:
    attributes = path.with_name(".gitattributes")
    line = os.fsencode(f"/{path.name.replace(' ', '[[:space:]]')} merge=union")
    if not attributes.exists() or line not in attributes.read_bytes():
        _append_lines(attributes, line + b"\n")
