"""What a data set is called, and which language it is in, by its file's path."""

import re
from collections import Counter
from itertools import count
from pathlib import Path

from morphaudit.errors import InputError
from morphaudit.schema.profile import known_languages
from morphaudit.sources.compression import unpacked_name

OTHER_FORMAT = r"(?i)\.(csv|xls[xmb]?|ods)$"
# Names that the files at the top of an output folder have.
_RESERVED = {"index.html", "decisions.jsonl"}


def table_name(path: Path) -> str:
    """A name for the file's rows as tab-separated text, which claims no other format."""
    return re.sub(OTHER_FORMAT, ".tsv", unpacked_name(path))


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


def unique_names(files: list[Path]) -> dict[str, Path]:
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
