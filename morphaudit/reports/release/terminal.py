"""A release's short summary for the terminal."""

import sys
from collections.abc import Sequence
from pathlib import Path

from morphaudit.curation.release.manifest import Manifest
from morphaudit.reports.release.licence_terms import licence_names
from morphaudit.reports.wording import counted, printable


def print_failures(failures: Sequence[str]) -> None:
    print("morphaudit: the gate failed, and nothing was published.", file=sys.stderr)
    for failure in failures:
        print(f"  {printable(failure)}", file=sys.stderr)


def print_release(folder: Path, manifest: Manifest, notes: Sequence[str]) -> None:
    lines = []
    for entry in manifest["datasets"]:
        counts = entry["metrics"]
        made = ", ".join(f"{counts[n]:,} {n}" for n in ("changed", "dropped", "merged", "added"))
        rows = counted(counts["rows"], "row")
        lines.append(f"{entry['name']}: {rows} ({made}); licence {licence_names(entry)}")
    lines += (f"Note: {note}" for note in notes)
    previous = manifest["previous"]
    against = f", also against {previous['version']}" if previous else ""
    lines.append(f"The gate passed{against}. Release: {folder}")
    print(*map(printable, lines), sep="\n")
