"""Finds the data sets among files and folders."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from morphaudit.errors import InputError
from morphaudit.schema.dataset import Layout
from morphaudit.schema.profile import known_languages
from morphaudit.sources.compression import open_compressed, read_whole, unpacked_name
from morphaudit.sources.file_kinds import HEAD_BYTES, skip_reason
from morphaudit.sources.unimorph.first_lines import read_head
from morphaudit.sources.unimorph.formats import as_tab_separated
from morphaudit.sources.unimorph.layout import NoRowsError, NotUniMorphError
from morphaudit.sources.unimorph.names import (
    OTHER_FORMAT,
    unique_names,
)

_WORKBOOK = r"(?i)\.(xls[xmb]?|ods)$"
_SMALL_BYTES = 1 << 10


@dataclass
class DataFiles:
    files: dict[str, Path] = field(default_factory=dict)  # by a unique data set name
    skipped: dict[Path, str] = field(default_factory=dict)  # with the reason


def discover(paths: Iterable[Path]) -> DataFiles:
    """The data files among these files and folders. A file that is named alone is always read."""
    given = list(paths)
    found = DataFiles()
    files: dict[Path, Path] = {}
    for path in given:
        if not path.exists():
            raise InputError(f"{path}: no such file or folder")
        for file in _walk(path, found.skipped) if path.is_dir() else [path]:
            if given != [file] and (reason := skip_reason(file) or _reason_to_skip(file, path)):
                found.skipped[file] = reason
            else:
                files.setdefault(file.resolve(), file)
    if given and not files:
        reasons = ", ".join(sorted(set(found.skipped.values()))) or "nothing"
        raise InputError(f"{given[0]}: no inflection file is there (skipped: {reasons})")
    found.files = unique_names(list(files.values()))
    return found


def layout_of(path: Path) -> Layout:
    """From a file's start alone, where its format allows. Raises InputError as reading would."""
    with open_compressed(path) as stream:
        head = stream.read(HEAD_BYTES)
    try:
        return read_head(as_tab_separated(head)[0])[0]
    except InputError:
        if len(head) < HEAD_BYTES or not re.search(OTHER_FORMAT, unpacked_name(path)):
            raise
    return read_head(as_tab_separated(read_whole(path))[0])[0]


def _reason_to_skip(file: Path, given: Path) -> str | None:
    """Why a file is passed over for what it holds: a repository keeps more than its data."""
    repository, is_found = file.absolute().parent.name, file != given
    is_workbook = bool(re.search(_WORKBOOK, unpacked_name(file)))
    is_small = is_found and file.stat().st_size < _SMALL_BYTES
    is_extra = (
        is_found
        and file.suffix in (".tsv", ".csv")
        and file.stem != repository
        and repository in known_languages()
    )
    if not (is_workbook or is_small or is_extra):
        return None
    try:
        layout_of(file)
    except NoRowsError:
        return "an empty file" if is_found else None
    except NotUniMorphError as error:
        if is_workbook or (is_extra and file.read_bytes().count(b"\n") >= 10):
            return f"not UniMorph: {str(error).removeprefix('not UniMorph: ')}"
    except InputError:
        pass  # reading the file reports it
    return None


def _walk(folder: Path, skipped: dict[Path, str]) -> Iterator[Path]:
    entries = sorted(entry for entry in folder.iterdir() if not entry.name.startswith("."))
    if {"findings.jsonl", "summary.json"} <= {entry.name for entry in entries}:
        skipped[folder] = "an audit's output"
        return
    for entry in entries:
        if entry.is_file():
            yield entry
        elif entry.is_symlink():
            skipped[entry] = "a link that is not followed"
        elif (entry / "manifest.json").is_file() and (entry / "gate").is_dir():
            skipped[entry] = "a release, which is read only if named"
        elif entry.is_dir() and entry.name not in ("__MACOSX", "__pycache__"):
            yield from _walk(entry, skipped)
