"""`audit` of one language the size of UniMorph's largest."""

import shutil
from collections.abc import Iterator

from benchmarks.harness import Figure, Options, large_input, morphaudit


def measure(options: Options) -> Iterator[Figure]:
    rows = options.rows(50_000_000)
    path, out = large_input(options, rows), options.scratch / "largest"
    timing = morphaudit("audit", path, "--out", out)
    path.unlink()
    shutil.rmtree(out)
    yield Figure(f"audit, {rows:,} rows", rows / timing.seconds, "rows/s", "100,000")
    yield Figure("peak memory", timing.peak_gb, "GB", "under 12")
