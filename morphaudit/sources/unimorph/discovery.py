"""Which files to read, what to call them, and which language they are in."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from morphaudit.errors import InputError
from morphaudit.schema.dataset import Layout
from morphaudit.schema.profile import known_languages
from morphaudit.sources.compression import open_compressed, read_whole
from morphaudit.sources.side_files import COMPRESSED, skip_reason
from morphaudit.sources.unimorph.first_lines import HEAD_BYTES, read_head
from morphaudit.sources.unimorph.formats import as_tab_separated
from morphaudit.sources.unimorph.layout import NoRowsError, NotUniMorphError

OFFICE_DOCUMENT = r"\.(xlsx?|docx?|pptx?|od[stp])$"
_WORKBOOK = r"(?i)\.(xls[xmb]?|ods)$"
_OTHER_FORMAT = r"(?i)\.(csv|xls[xmb]?|ods)$"
# Names that the files at the top of an output folder have.
_RESERVED = {"index.html", "decisions.jsonl"}
_SMALL_BYTES = 1 << 10


@dataclass
class Discovery:
    files: dict[str, Path] = field(default_factory=dict)  # by a unique data set name
    skipped: dict[Path, str] = field(default_factory=dict)  # with the reason


def unpacked_name(path: Path) -> str:
    return re.sub(f"(?i){COMPRESSED}", "", path.name, count=1)


def table_name(path: Path) -> str:
    """A name for the file's rows as tab-separated text, which claims no other format."""
    return re.sub(_OTHER_FORMAT, ".tsv", unpacked_name(path))


def refuse_other_formats(out: Path) -> None:
    """For a file that is to be written as plain tab-separated text."""
    if (name := table_name(out)) != out.name:
        raise InputError(
            f"{out}: the output is plain tab-separated text, which that name would hide; "
            f"write it to {out.parent / name}"
        )


def dataset_name(path: Path) -> str:
    name = re.sub(r"(?i)\.(tsv|txt)$", "", table_name(path))
    return _as_name(name) or "data"


def _as_name(name: str) -> str:
    """A file's name may hold bytes that are no text, and a data set's name may not."""
    return re.sub("[\ud800-\udfff]", "_", name).lstrip(".")


def language_of(path: Path) -> str | None:
    """The language that a file, or a folder close above it, is named after."""
    names = (path.name, *(folder.name for folder in path.resolve().parents[:2]))
    codes = [re.split("[^a-z]", name.lower())[0] for name in names]
    if code := next((code for code in codes if code in known_languages()), None):
        return code
    # Treebanks and some shared tasks use two-letter codes, and others the language's name.
    for iso, language in known_languages().items():
        if codes[0] in (language["code"], language["name"].lower()):
            is_word = len(codes[0]) == 2 and not re.search(r"-(um|ud|track\d|uncovered)", path.name)
            return None if is_word else iso
    return None


def discover(paths: Iterable[Path]) -> Discovery:
    """The data files among these files and folders. A file that is named alone is always read."""
    given = list(paths)
    found = Discovery()
    files: dict[Path, Path] = {}
    for path in given:
        if not path.exists():
            raise InputError(f"{path}: no such file or folder")
        for file in _walk(path, found.skipped) if path.is_dir() else [path]:
            if given != [file] and (reason := skip_reason(file) or _not_data(file, path)):
                found.skipped[file] = reason
            else:
                files.setdefault(file.resolve(), file)
    if given and not files:
        reasons = ", ".join(sorted(set(found.skipped.values()))) or "nothing"
        raise InputError(f"{given[0]}: no inflection file is there (skipped: {reasons})")
    found.files = _named(list(files.values()))
    return found


def layout_of(path: Path) -> Layout:
    """From a file's start alone, where its format allows. Raises InputError as reading would."""
    with open_compressed(path) as stream:
        head = stream.read(HEAD_BYTES)
    try:
        return read_head(as_tab_separated(head)[0])[0]
    except InputError:
        if len(head) < HEAD_BYTES or not re.search(_OTHER_FORMAT, unpacked_name(path)):
            raise
    return read_head(as_tab_separated(read_whole(path))[0])[0]


def _not_data(file: Path, given: Path) -> str | None:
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


def _named(files: list[Path]) -> dict[str, Path]:
    """Files of one name are told apart by their endings and folders, in whatever order."""
    names = {path: dataset_name(path) for path in files}
    # Of namesakes in one folder, the plain text file keeps the name: `ces` and `ces-xz`.
    places = {path: (path.resolve().parent, names[path].lower()) for path in files}
    namesakes, claimed = Counter(places.values()), set()
    for path in sorted(files, key=lambda path: (len(path.name), path.name)):
        if table_name(path) == path.name and places[path] not in claimed:
            claimed.add(places[path])
        elif namesakes[places[path]] > 1:
            names[path] += _as_name(path.name)[len(names[path]) :].replace(".", "-")
    folders = {path: list(path.resolve().parts[1:-1]) for path in files}
    clashing = files
    while clashing:
        # Some file systems don't tell upper case from lower.
        placed = {(names[path].lower(), *folders[path]) for path in files}
        uses = Counter(place[0] for place in placed)
        clashing = [path for path in files if uses[names[path].lower()] > 1 and folders[path]]
        for path in clashing:
            names[path] = f"{_as_name(folders[path].pop())}-{names[path]}"
    taken = set(_RESERVED)
    for path in sorted(files):
        numbered = (names[path] if n == 1 else f"{names[path]}-{n}" for n in count(1))
        names[path] = next(name for name in numbered if name.lower() not in taken)
        taken.add(names[path].lower())
    return {name: path for path, name in names.items()}
