"""The files that one audit wrote in a data set's folder, and whether they are still those."""

import json
import re
from pathlib import Path

from morphaudit.system.files import checksum

CORRECTED = "corrected.tsv"
PATCH = "changes.diff"
FINDINGS_LIST = "findings.jsonl"
PATTERNS_LIST = "patterns.jsonl"
SUMMARY = "summary.json"
FOUND = "state/findings.parquet"
P_RIGHT = "state/p_right.parquet"
INPUT = "state/input.zst"
ATTESTATIONS = "state/source-{}.parquet"
OPTIONS = "state/options.json"
STAMP = "state/made-from.json"  # a flow's note on the audit, which goes when the audit does
SEAL = "state/checksums.json"
READABLE = (CORRECTED, PATCH, FINDINGS_LIST, PATTERNS_LIST, SUMMARY, "report.html")


def parts_in(folder: Path) -> list[str]:
    """All other files in the folder are someone else's."""
    names = (f"state/{path.name}" for path in folder.glob("state/*"))
    sources = sorted(name for name in names if re.fullmatch(ATTESTATIONS.format(r"\d+"), name))
    known = (*READABLE, FOUND, P_RIGHT, INPUT, *sources, OPTIONS, STAMP, SEAL)
    return [name for name in known if (folder / name).is_file()]


def seal(folder: Path) -> None:
    checksums = {name: checksum(folder / name) for name in parts_in(folder)}
    (folder / SEAL).write_text(json.dumps(checksums, indent=2), "ascii")


def read_seal(folder: Path) -> dict[str, str]:
    """Each part's checksum as it was written. Empty where the list is missing or damaged."""
    try:
        return dict(json.loads((folder / SEAL).read_bytes()))
    except (FileNotFoundError, ValueError, TypeError):
        return {}


def altered(folder: Path, sealed: dict[str, str], names: list[str]) -> list[str]:
    """Those of the named parts that are there, and are not as they were written."""
    present = (name for name in names if (folder / name).is_file())
    return [name for name in present if checksum(folder / name) != sealed.get(name)]
