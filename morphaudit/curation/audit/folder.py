"""An audit's folder: what users read, and the state that review and release open it from."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

import polars as pl
from xopen import xopen

from morphaudit.curation.audit import check_version_1, parts
from morphaudit.curation.audit.options import DECISIONS_FILE, read_options
from morphaudit.curation.audit.recount import Record, recounted
from morphaudit.curation.audit.result import FORMAT, FORMAT_VERSION, Audit
from morphaudit.errors import InputError
from morphaudit.schema.dataset import Dataset, Source
from morphaudit.schema.frames import FINDINGS, conform, without_empty_fixes
from morphaudit.sources.compression import open_compressed, unpacked_name
from morphaudit.sources.unimorph.read import FIRST_READING, parse_dataset
from morphaudit.system.folder_swap import recover
from morphaudit.system.parquet import read_frame, write_frame

SUGGESTIONS_FILE = "suggestions.jsonl"
SUGGESTIONS_LOCK = "state/suggestions.lock"


def save_audit(audit: Audit, folder: Path) -> None:
    """Writes into a staging folder, and notes the checksums of all the parts that are there."""
    (folder / parts.INPUT).parent.mkdir(parents=True, exist_ok=True)
    with (folder / parts.CORRECTED).open("wb") as stream:
        stream.writelines(audit.rewrite.corrected())
    with (folder / parts.PATCH).open("wb") as stream:
        stream.writelines(audit.rewrite.patch(unpacked_name(audit.dataset.path)))
    shown = audit.findings.drop("cause", "title", "support", "against", "new_text")
    for name, frame in {parts.FINDINGS_LIST: shown, parts.PATTERNS_LIST: audit.patterns}.items():
        with (folder / name).open("wb") as stream:
            frame.write_ndjson(stream)
    summary = json.dumps(audit.summary | {"sealed": True}, ensure_ascii=False, indent=2)
    (folder / parts.SUMMARY).write_text(f"{summary}\n", "utf-8", "backslashreplace")
    with xopen(folder / parts.INPUT, "wb", compresslevel=1, threads=0) as packed:
        packed.write(audit.dataset.content)
    write_frame(audit.found, folder / parts.FOUND, compression="lz4", statistics=False)
    if audit.p_right is not None:
        write_frame(audit.p_right, folder / parts.P_RIGHT, compression="lz4", statistics=False)
    for number, source in enumerate(audit.sources):
        write_frame(
            source.attestations, folder / parts.ATTESTATIONS.format(number), compression="lz4"
        )
    parts.seal(folder)


def read_summary(folder: Path) -> dict[str, Any] | None:
    """The summary of the data set audited into `folder`, or None where it holds no audit."""
    try:
        summary = json.loads((folder / parts.SUMMARY).read_bytes())
    except (FileNotFoundError, NotADirectoryError, ValueError):
        return None
    if not isinstance(summary, dict) or summary.get("format") != FORMAT:
        return None
    if summary["format_version"] > FORMAT_VERSION:
        raise InputError(f"{folder} was written by a newer morphaudit; upgrade to open it")
    return summary


def is_ours(folder: Path) -> bool:
    """Whether an audit wrote here, even one that was killed before its summary landed."""
    return (folder / parts.FOUND).is_file() or read_summary(folder) is not None


def audit_folders(out: Path) -> list[Path]:
    """The data sets' folders in an audit's output folder, which may itself be one of them."""
    if not out.is_dir():
        raise InputError(f"{out}: no such folder")
    recover(out)
    folders = [folder for folder in (out, *sorted(out.glob("[!.]*"))) if read_summary(folder)]
    if not folders:
        raise InputError(f"{out} holds no audit; make one with: morphaudit audit FILE --out {out}")
    return folders


def decisions_used(folder: Path, summary: dict[str, Any]) -> Path | None:
    """The file that an audit was given, or the default one if that had decisions on it."""
    path = read_options(folder, summary).decisions
    is_default = path == folder.resolve().with_name(DECISIONS_FILE)
    if path is None or (is_default and not summary.get("review", {}).get("decisions")):
        return None
    return path.resolve()


def decisions_path(out: Path) -> Path:
    """The decisions file of an audit's folder: the one it was audited with, or else its own."""
    audits = ((folder, read_summary(folder) or {}) for folder in audit_folders(out))
    used = sorted({path for audit in audits if (path := decisions_used(*audit))})
    if len(used) > 1:
        names = " and ".join(map(str, used))
        raise InputError(f"{out} was audited with {names}; choose one with --decisions")
    if used and not used[0].exists():
        raise InputError(
            f"the audit's decisions, {used[0]}, are gone; "
            "put the file back, or audit again and name its new place with --decisions"
        )
    own = (out.resolve().parent if read_summary(out) else out) / DECISIONS_FILE
    return used[0] if used and used[0] != own.resolve() else own


def load_audit(folder: Path) -> Audit:
    """Opens a saved audit as the rules left it: no decision is applied.

    Raises InputError unless its parts are from one run. `corrected.tsv` may have been edited.
    """
    while True:
        sealed = parts.read_seal(folder)
        try:
            return _load(folder, sealed)
        except InputError:
            if parts.read_seal(folder) == sealed:  # or else a new audit landed meanwhile
                raise


def _load(folder: Path, sealed: dict[str, str]) -> Audit:
    from morphaudit.schema import models

    summary = read_summary(folder)
    if summary is None:
        raise InputError(f"{folder} holds no audit")
    with _reading(folder):
        found = without_empty_fixes(conform(read_frame(folder / parts.FOUND), FINDINGS))
        models.enforce(models.Findings, found)
        sources = tuple(
            Source(
                described["name"],
                described["kind"],
                read_frame(folder / parts.ATTESTATIONS.format(number)),
                described["coverage"],
            )
            for number, described in enumerate(summary["sources"])
        )
        for source in sources:
            models.enforce(models.Attestations, source.attestations)
        dataset = load_input(folder, summary)
        p_right = read_frame(folder / parts.P_RIGHT) if parts.P_RIGHT in sealed else None
        speller, apply = summary["speller"], summary["apply"]
        audit = Audit(dataset, found, found, sources, speller, apply, p_right=p_right)
    if summary.get("sealed"):
        names = [name for name in sealed if name != parts.CORRECTED]
        strays = parts.altered(folder, sealed, names) if sealed else [parts.SEAL]
        fault = f"the checksum differs for {', '.join(strays)}" if strays else None
    else:
        pair = check_version_1.mismatch(folder, summary, audit)
        fault = pair and " does not match ".join(pair)
    if fault:
        raise InputError(
            f"the parts of {folder} do not belong together ({fault}); run the audit again"
        )
    return audit


@contextmanager
def _reading(folder: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, InputError, pl.exceptions.PolarsError) as error:
        raise InputError(f"{folder} is damaged ({error}); run the audit again") from error


def _stored_input(folder: Path) -> bytes:
    with open_compressed(folder / parts.INPUT) as packed:
        return packed.read()


def load_input(folder: Path, summary: dict[str, Any]) -> Dataset:
    """The rows that the findings were made on, however the file would be read today."""
    path = Path(summary["input"]["path"])
    reading = summary["input"].get("reading", FIRST_READING)
    return parse_dataset(_stored_input(folder), path, summary["lang"], summary["name"], reading)


def read_back(content: bytes, given: Dataset) -> Dataset:
    """The corrected bytes as a user's reader will see them. Unreadable, they have no rows."""
    if given.layout.quoting == "all" and content != given.content:
        given = replace(given, layout=replace(given.layout, quoting="none"))
    try:
        return parse_dataset(content, given.path, given.lang, given.name, given.reading)
    except InputError:
        return replace(given, content=content, rows=given.rows.clear(), headings={})


def edited_parts(folder: Path) -> list[str]:
    """The files for users to read that are not, or can't be shown to be, as they were written."""
    sealed = parts.read_seal(folder)
    if sealed and (read_summary(folder) or {"sealed": True}).get("sealed"):
        return parts.altered(folder, sealed, list(parts.READABLE))
    if not (folder / parts.CORRECTED).is_file():
        return []
    with suppress(InputError, FileNotFoundError):
        patch = (folder / parts.PATCH).read_bytes()
        written = check_version_1.patched(_stored_input(folder), patch)
        if written == (folder / parts.CORRECTED).read_bytes():
            return []
    return [parts.CORRECTED]


def read_patterns(folder: Path, count: int) -> list[dict[str, Any]]:
    """A saved audit's first patterns, which are its largest."""
    with (folder / parts.PATTERNS_LIST).open("rb") as lines:
        return [json.loads(line) for line in islice(lines, count)]


def saved_counts(folder: Path, summary: Record, most: int) -> tuple[Record, list[Record]]:
    """The summary and the largest patterns of a folder, as they are counted today."""
    if summary["format_version"] == 1:
        return recounted(folder, summary, most)
    return summary, read_patterns(folder, most)
