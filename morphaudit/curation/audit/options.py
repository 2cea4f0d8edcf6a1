"""What an audit was given, and where those files are now."""

import json
import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from morphaudit.curation.audit.parts import OPTIONS

DECISIONS_FILE = "decisions.jsonl"


@dataclass(frozen=True)
class Options:
    input: Path | None  # None for a pipe, which is nowhere once it has been read
    decisions: Path | None = None
    # Those that the user named, by role; None in a folder that does not record them.
    sources: Mapping[str, Sequence[Path | None]] | None = field(default_factory=dict)
    sample: int | None = None
    formerly: Sequence[str] = ()  # the data set's earlier names


def lasting(path: Path) -> Path | None:
    return None if re.match(r"/dev/(stdin$|fd/)|/proc/", path.as_posix()) else path


def write_options(options: Options, staging: Path, folder: Path) -> None:
    """Each file is also noted as seen from `folder`, so that a project can be moved or copied."""

    def place(path: Path | None) -> list[str] | None:
        if path is None or not lasting(path):
            return None
        whole = path.parent.resolve() / path.name
        return [os.path.relpath(whole, folder.resolve()), str(whole)]

    record = {
        "input": place(options.input),
        "decisions": place(options.decisions),
        "sources": {role: list(map(place, of)) for role, of in (options.sources or {}).items()},
        "sample": options.sample,
        "formerly": options.formerly,
    }
    (staging / OPTIONS).write_text(json.dumps(record, indent=2), "ascii")


def read_options(folder: Path, summary: Mapping[str, Any]) -> Options:
    def found(place: list[str] | None) -> Path | None:
        if place is None:
            return None
        near, far = Path(os.path.normpath(folder.resolve() / place[0])), Path(place[1])
        return near if near.exists() or not far.exists() else far

    if summary.get("sealed"):
        try:
            record = json.loads((folder / OPTIONS).read_bytes())
            sources = {role: list(map(found, of)) for role, of in record["sources"].items()}
            given, decisions = found(record["input"]), found(record["decisions"])
            return Options(given, decisions, sources, record["sample"], record["formerly"])
        except (FileNotFoundError, ValueError, LookupError, TypeError):
            pass
    return Options(lasting(Path(summary["input"]["path"])), _decisions(folder, summary), None)


def _decisions(folder: Path, summary: Mapping[str, Any]) -> Path | None:
    """A copied or moved output folder still names the original's file, and means its own."""
    if "review" not in summary:
        return None
    used, own = Path(summary["review"]["file"]), folder.resolve().with_name(DECISIONS_FILE)
    was_default = used.with_name("index.html").exists() or not used.exists()
    return own if used.name == DECISIONS_FILE and was_default and own.exists() else lasting(used)
