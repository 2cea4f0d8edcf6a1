"""An audit's short summary for the terminal."""

import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any


def print_outcome(
    out: Path,
    summaries: Sequence[Mapping[str, Any]],
    failures: Mapping[str, str],
    skipped: Mapping[Path, str],
) -> None:
    for summary in summaries:
        print(f"{summary['name']}: {summary['flagged_rows']:,} of {summary['rows']:,} rows flagged")
    for message in failures.values():
        print(f"morphaudit: {message}", file=sys.stderr)
