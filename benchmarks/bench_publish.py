"""`diff` beside `check`, and `release` on a tenfold input."""

import shutil
from collections.abc import Iterator
from pathlib import Path

import polars as pl

from benchmarks.harness import Figure, Options, large_input, morphaudit
from morphaudit.schema.frames import FIELDS
from morphaudit.sources.unimorph.read import read_dataset

_ANY_LIMITS = ("--max-open-errors", 10**9, "--max-lemmas-lost", 1, "--max-cells-lost", 1)


def measure(options: Options) -> Iterator[Figure]:
    count = options.rows(1_000_000)
    rows = read_dataset(large_input(options, count)).rows.select(FIELDS)
    every_tenth = pl.int_range(pl.len()) % 10 == 0
    form = pl.when(every_tenth).then(pl.col("form") + "a").otherwise("form")
    old = _shuffled(rows, options.scratch / "isl-old.tsv", seed=1)
    for change, new_rows in (("the same", rows), ("a tenth changed", rows.with_columns(form=form))):
        new = _shuffled(new_rows, options.scratch / "isl-new.tsv", seed=2)
        diff, check = (morphaudit(name, old, new, repeat=3).seconds for name in ("diff", "check"))
        name = f"diff of two shuffled files of {count:,} rows, {change}"
        yield Figure(name, diff, "s")
        yield Figure(f"{name}, against check on both", diff / check, "x", "under 2")

    small, large = (_release(options, size) for size in (count // 10, count))
    yield Figure(f"release of {count:,} Romanian rows", large, "s")
    yield Figure("release, time for a tenfold input", large / small, "x", "at most 10")


def _shuffled(rows: pl.DataFrame, path: Path, seed: int) -> Path:
    rows = rows.sample(fraction=1, shuffle=True, seed=seed)
    rows.write_csv(path, separator="\t", include_header=False, quote_style="never")
    return path


def _release(options: Options, rows: int) -> float:
    audit, out = options.scratch / f"audit-to-release-{rows}", options.scratch / "releases"
    morphaudit("audit", large_input(options, rows, "ron"), "--apply", "all", "--out", audit)
    timing = morphaudit("release", audit, "--version", "1", "--out", out, *_ANY_LIMITS)
    if not (out / "1").is_dir():
        raise RuntimeError(f"the gate refused {audit}, so no whole release was timed")
    shutil.rmtree(out)
    return timing.seconds
