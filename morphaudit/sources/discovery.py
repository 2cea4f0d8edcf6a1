"""Which files to read, what to call them, and which language they are in."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from morphaudit.errors import InputError
from morphaudit.schema.profile import known_languages

_SIDE_FILE = re.compile(r"(?i)^(readme|licen[cs]e)|\.(derivations|segmentations|gloss|md)\b")


@dataclass
class Discovery:
    files: dict[str, Path] = field(default_factory=dict)  # by a unique data set name
    skipped: dict[Path, str] = field(default_factory=dict)  # with the reason


def dataset_name(path: Path) -> str:
    return re.sub(r"(\.(tsv|txt))?(\.(gz|xz|bz2|zst|zip))?$", "", path.name) or "data"


def language_of(path: Path) -> str | None:
    names = (path.name, *(folder.name for folder in path.resolve().parents[:2]))
    codes = (re.split("[^a-z]", name.lower())[0] for name in names)
    return next((code for code in codes if code in known_languages()), None)


def discover(paths: Iterable[Path]) -> Discovery:
    found = Discovery()
    for given in paths:
        if not given.exists():
            raise InputError(f"{given}: no such file or folder")
        for path in sorted(given.rglob("*")) if given.is_dir() else [given]:
            if path != given and _SIDE_FILE.search(path.name):
                found.skipped[path] = "a side file"
            elif path.is_file():
                name = dataset_name(path)
                while name in found.files:
                    name = f"{path.parent.name}-{name}"
                found.files[name] = path
    return found
