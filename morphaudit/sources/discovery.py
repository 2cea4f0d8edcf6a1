"""Which files to read, what to call them, and which language they are in."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from morphaudit.errors import InputError
from morphaudit.schema.profile import known_languages
from morphaudit.sources.layout import find_layout

_COMPRESSED = r"(\.(gz|xz|bz2|zst|zip))?$"
OFFICE_DOCUMENT = r"\.(xlsx?|docx?|pptx?|od[stp])$"
_NOT_INFLECTION = {
    "a side file": rf"[._-](derivations?|segmentations?|gloss(es)?)(\.\w+)?{_COMPRESSED}"
    r"|\.(attestations\.tsv|lexemes\.tsv|refused)$",  # from extract and convert
    "an office document, not tab-separated text": OFFICE_DOCUMENT,
    "documentation": r"^(readme|licen[cs]e|copying|changelog|citation|contributing)\b"
    r"|\.(md|rst|pdf|html?|bib|tex|cff)$",
    "not a data file": r"^(makefile|(sha\d+|md5)sums)$|~$|\.(py|pyc|sh|ipynb|ya?ml|toml|ini"
    r"|cfg|jsonl?|ndjson|zim|xml|diff|patch|log|lock|bak|png|jpe?g|svg|css|js|parquet)$",
}
# Names that the files at the top of an output folder have.
_RESERVED = {"index.html", "decisions.jsonl"}
_HEAD_CHARACTERS = 1 << 15


@dataclass
class Discovery:
    files: dict[str, Path] = field(default_factory=dict)  # by a unique data set name
    skipped: dict[Path, str] = field(default_factory=dict)  # with the reason


def unpacked_name(path: Path) -> str:
    return re.sub(f"(?i){_COMPRESSED}", "", path.name, count=1)


def dataset_name(path: Path) -> str:
    name = re.sub(r"(?i)\.(tsv|txt)$", "", unpacked_name(path))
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


def skip_reason(path: Path) -> str | None:
    """Why a file's name shows that it holds no inflections, or None if it may."""
    return next(
        (why for why, name in _NOT_INFLECTION.items() if re.search(name, path.name.lower())), None
    )


def discover(paths: Iterable[Path]) -> Discovery:
    """The data files among these files and folders. A file that is named alone is always read."""
    given = list(paths)
    found = Discovery()
    files: dict[Path, Path] = {}
    for path in given:
        if not path.exists():
            raise InputError(f"{path}: no such file or folder")
        for file in _walk(path, found.skipped) if path.is_dir() else [path]:
            if given != [file] and (reason := skip_reason(file) or _other_table(file, path)):
                found.skipped[file] = reason
            else:
                files.setdefault(file.resolve(), file)
    if given and not files:
        reasons = ", ".join(sorted(set(found.skipped.values()))) or "nothing"
        raise InputError(f"{given[0]}: no inflection file is there (skipped: {reasons})")
    found.files = _named(list(files.values()))
    return found


def _other_table(file: Path, given: Path) -> str | None:
    """A repository may keep other tables beside its data. Its own data is never passed over."""
    repository = file.absolute().parent.name
    is_extra = file.suffix in (".tsv", ".csv") and file.stem != repository
    if file == given or not is_extra or repository not in known_languages():
        return None
    with file.open(encoding="utf-8-sig", errors="replace") as stream:
        head = stream.read(_HEAD_CHARACTERS).split("\n")
    try:
        find_layout(["" if line.startswith("#") else line for line in head], [])
    except InputError as error:
        return f"not UniMorph: {error}" if len(head) > 10 and "\0" not in head[0] else None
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
    """Files of one name are told apart by their folders, whatever order they came in."""
    names = {path: dataset_name(path) for path in files}
    folders = {path: list(path.resolve().parts[1:-1]) for path in files}
    clashing = files
    while clashing:
        # Some file systems don't tell upper case from lower.
        places = {(names[path].lower(), *folders[path]) for path in files}
        uses = Counter(place[0] for place in places)
        clashing = [path for path in files if uses[names[path].lower()] > 1 and folders[path]]
        for path in clashing:
            names[path] = f"{_as_name(folders[path].pop())}-{names[path]}"
    taken = set(_RESERVED)
    for path in sorted(files):
        numbered = (names[path] if n == 1 else f"{names[path]}-{n}" for n in count(1))
        names[path] = next(name for name in numbered if name.lower() not in taken)
        taken.add(names[path].lower())
    return {name: path for path, name in names.items()}
