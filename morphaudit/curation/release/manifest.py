"""A release's manifest, and finding releases on disk."""

import json
import re
from pathlib import Path, PurePosixPath
from typing import Any

from morphaudit.errors import InputError

FORMAT = "morphaudit-release"
FORMAT_VERSION = 1
MANIFEST = "manifest.json"

Manifest = dict[str, Any]


def read_manifest(folder: Path) -> Manifest | None:
    """The manifest of the release in `folder`, or None where it holds no release."""
    try:
        content = (folder / MANIFEST).read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        return None
    if FORMAT.encode() not in content:
        return None
    try:
        manifest: Manifest = json.loads(content)
        if manifest["format_version"] > FORMAT_VERSION:
            raise InputError(f"{folder} was written by a newer morphaudit; upgrade to open it")
        intact = isinstance(manifest["version"], str) and all(
            entry["files"]["data"]
            and all(map(_is_inside, entry["files"].values()))
            and entry["name"]
            and entry["metrics"].keys()
            for entry in manifest["datasets"]
        )
    except (ValueError, LookupError, TypeError, AttributeError):
        intact = False
    if not intact:
        raise InputError(f"{folder / MANIFEST} is damaged; restore it from the published release")
    return manifest


def _is_inside(name: str) -> bool:
    path = PurePosixPath(name)
    return not path.is_absolute() and ".." not in path.parts


def data_files(folder: Path, manifest: Manifest) -> dict[str, Path]:
    return {entry["name"]: folder / entry["files"]["data"] for entry in manifest["datasets"]}


def version_order(version: str) -> list[tuple[int, int, str]]:
    """A sort key: 1.9 < 1.10-rc1 < 1.10 < 1.10.1."""
    parts = re.findall(r"\d+|[a-z]+", re.sub(r"^v(?=\d)", "", version.lower()))
    return [*((2, int(part), "") if part.isdigit() else (0, 0, part) for part in parts), (1, 0, "")]


def releases_in(out: Path) -> list[Path]:
    """The releases in an output folder, oldest version first."""
    folders = sorted(out.iterdir()) if out.is_dir() else []
    found = [folder for folder in folders if folder.name[0] != "." and read_manifest(folder)]
    return sorted(found, key=lambda folder: version_order(folder.name))


def previous_release(out: Path, version: str) -> Path | None:
    """The last release before `version` or, where its name sorts before them all, the last one."""
    others = releases_in(out)
    earlier = [folder for folder in others if version_order(folder.name) <= version_order(version)]
    return (earlier or others)[-1] if others else None
