"""Caching by content: a data set is audited again only when something that it depends on differs.

The note of what an audit was made from lies in the audit's own folder. Prefect's result cache
could not tell that the folder had been deleted, or overwritten by a direct `audit`.
"""

import hashlib
import json
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import morphaudit
from morphaudit.curation.audit.folder import read_summary
from morphaudit.curation.audit.parts import STAMP, parts_in
from morphaudit.curation.expectations.suite_file import has_suite
from morphaudit.curation.history.runs import Inputs
from morphaudit.sources.unimorph.names import language_of
from morphaudit.steps.audit.job import Job
from morphaudit.steps.audit.outside_sources import source_files
from morphaudit.system.files import checksum, whole_file
from morphaudit.system.fingerprints import content_key


class Fingerprints:
    """Checksums for one run, each worked out once."""

    def __init__(self) -> None:
        self._of = cache(content_key)
        self._decisions = cache(_decision_lines)

    def inputs(self, job: Job) -> Inputs:
        lang = job.lang or language_of(job.path)
        decided = self._decisions(job.decisions_file) if job.decisions_file else []
        return {
            "path": str(job.path),
            **job.origin,
            "sha256": self._of(job.path),
            "sources": [
                {"name": path.name, "sha256": self._of(path)} for path in source_files(job.sources)
            ],
            "decisions": _digest(line for of, line in decided if of in (lang, None) or not lang),
            "lang": lang,
            "apply": job.apply,
            "program": program_checksum(),
        }


@cache
def program_checksum() -> str:
    """Of the rules, profiles and all else, so that an edit counts like a new version."""
    root = Path(morphaudit.__file__).parent
    files = sorted(f for f in root.rglob("*") if f.is_file() and f.parent.name != "__pycache__")
    return _digest(f"{file.relative_to(root).as_posix()} {checksum(file)}" for file in files)


def _decision_lines(path: Path) -> list[tuple[str | None, str]]:
    """Each line's language and checksum, since one file holds the decisions on all languages."""
    lines = []
    with path.open("rb") as stream:
        for line in stream:
            lang = None
            with suppress(ValueError, AttributeError):  # the audit itself reports a faulty line
                lang = json.loads(line).get("lang")
            lines.append((lang, hashlib.sha256(line.strip()).hexdigest()))
    return lines


def _digest(parts: Iterable[str]) -> str:
    joined = "\n".join(parts)
    return joined and hashlib.sha256(joined.encode()).hexdigest()


def is_current(job: Job, inputs: Inputs) -> bool:
    stamp = _read_json(job.folder / STAMP)
    if not stamp or stamp["inputs"] != inputs or job.earlier != (job.name,):
        return False
    return has_suite(job.folder) and stamp["outputs"] == _outputs(job.folder)


def made_from(folder: Path) -> set[str]:
    """The checksums of the data audited into a folder: of its file, and of that file unpacked."""
    records = {"inputs": _read_json(folder / STAMP), "input": read_summary(folder)}
    return {record[key]["sha256"] for key, record in records.items() if record}


def stamp(job: Job, inputs: Inputs) -> None:
    with whole_file(job.folder / STAMP) as staged:
        staged.write_text(json.dumps({"inputs": inputs, "outputs": _outputs(job.folder)}))


def _outputs(folder: Path) -> dict[str, str]:
    return {name: content_key(folder / name) for name in parts_in(folder) if name != STAMP}


def _read_json(path: Path) -> Any:
    with suppress(FileNotFoundError, NotADirectoryError, ValueError):
        return json.loads(path.read_bytes())
    return None
