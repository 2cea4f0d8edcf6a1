"""An audit's folder: what users read, and the state that review and release open it from."""

import json
from itertools import islice
from pathlib import Path
from typing import Any

import polars as pl
from xopen import xopen

from morphaudit.curation.audit import FORMAT, FORMAT_VERSION, Audit
from morphaudit.errors import InputError
from morphaudit.parquet import read_frame, write_frame
from morphaudit.schema.dataset import Witness
from morphaudit.schema.frames import FINDINGS, conform
from morphaudit.sources.discovery import unpacked_name
from morphaudit.sources.unimorph import parse_dataset

DECISIONS_FILE = "decisions.jsonl"
SUGGESTIONS_FILE = "suggestions.jsonl"
_FOUND = "state/findings.parquet"  # lands first, and so marks the folder as an audit's
_INPUT = "state/input.zst"
_ATTESTATIONS = "state/source-{}.parquet"


def save_audit(audit: Audit, folder: Path) -> None:
    """Writes into an empty staging folder."""
    (folder / _INPUT).parent.mkdir(parents=True)
    with (folder / "corrected.tsv").open("wb") as stream:
        stream.writelines(audit.rewrite.corrected())
    with (folder / "changes.diff").open("wb") as stream:
        stream.writelines(audit.rewrite.patch(unpacked_name(audit.dataset.path)))
    shown = audit.findings.drop("cause", "title", "support", "against", "new_text")
    for name, frame in {"findings": shown, "patterns": audit.patterns}.items():
        with (folder / f"{name}.jsonl").open("wb") as stream:
            frame.write_ndjson(stream)
    summary = json.dumps(audit.summary, ensure_ascii=False, indent=2)
    (folder / "summary.json").write_text(f"{summary}\n", "utf-8", "backslashreplace")
    with xopen(folder / _INPUT, "wb", compresslevel=1, threads=0) as packed:
        packed.write(audit.dataset.content)
    write_frame(audit.found, folder / _FOUND, compression="lz4", statistics=False)
    for number, witness in enumerate(audit.witnesses):
        write_frame(witness.attestations, folder / _ATTESTATIONS.format(number), compression="lz4")


def read_summary(folder: Path) -> dict[str, Any] | None:
    """The summary of the data set audited into `folder`, or None where it holds no audit."""
    try:
        summary = json.loads((folder / "summary.json").read_bytes())
    except (FileNotFoundError, NotADirectoryError, ValueError):
        return None
    if not isinstance(summary, dict) or summary.get("format") != FORMAT:
        return None
    if summary["format_version"] > FORMAT_VERSION:
        raise InputError(f"{folder} was written by a newer morphaudit; upgrade to open it")
    return summary


def is_ours(folder: Path) -> bool:
    """Whether an audit wrote here, even one that was killed before its summary landed."""
    return (folder / _FOUND).is_file() or read_summary(folder) is not None


def audit_folders(out: Path) -> list[Path]:
    """The data sets' folders in an audit's output folder, which may itself be one of them."""
    if not out.is_dir():
        raise InputError(f"{out}: no such folder")
    folders = [folder for folder in (out, *sorted(out.iterdir())) if read_summary(folder)]
    if not folders:
        raise InputError(f"{out} holds no audit; make one with: morphaudit audit FILE --out {out}")
    return folders


def decisions_path(out: Path) -> Path:
    """The decisions file of an audit's folder: the one it was audited with, or else its own."""
    summaries = filter(None, map(read_summary, audit_folders(out)))
    used = {Path(review["file"]) for summary in summaries if (review := summary.get("review"))}
    own = (out.resolve().parent if read_summary(out) else out) / DECISIONS_FILE
    # A copied audit folder still names the original's file, which must not be written to.
    others = sorted(path for path in used if not _is_default(path) and path.exists())
    if len(others) > 1:
        names = " and ".join(map(str, others))
        raise InputError(f"{out} was audited with {names}; choose one with --decisions")
    if others:
        return others[0]
    return own if own.exists() else min((path for path in used if path.exists()), default=own)


def _is_default(path: Path) -> bool:
    return path.name == DECISIONS_FILE and path.with_name("index.html").exists()


def load_audit(folder: Path) -> Audit:
    """Opens a saved audit as the rules left it: no decision is applied."""
    summary = read_summary(folder)
    if summary is None:
        raise InputError(f"{folder} holds no audit")
    try:
        with xopen(folder / _INPUT, "rb", threads=0) as packed:
            content = packed.read()
        found = conform(read_frame(folder / _FOUND), FINDINGS)
        witnesses = tuple(
            Witness(
                source["name"],
                source["kind"],
                read_frame(folder / _ATTESTATIONS.format(number)),
                source["coverage"],
            )
            for number, source in enumerate(summary["sources"])
        )
    except (OSError, EOFError, pl.exceptions.PolarsError) as error:
        raise InputError(f"{folder} is damaged ({error}); run the audit again") from error
    path = Path(summary["input"]["path"])
    dataset = parse_dataset(content, path, summary["lang"], summary["name"])
    return Audit(dataset, found, found, witnesses, summary["speller"], summary["apply"])


def read_patterns(folder: Path, count: int) -> list[dict[str, Any]]:
    """A saved audit's first patterns, which are its largest."""
    with (folder / "patterns.jsonl").open("rb") as lines:
        return [json.loads(line) for line in islice(lines, count)]
