"""`evaluate` on real submissions, and on a tenfold input."""

from collections.abc import Iterator
from pathlib import Path

import polars as pl

from benchmarks.harness import Figure, Options, large_input, morphaudit
from morphaudit.sources.unimorph.read import read_dataset

_SYSTEMS = 3
_WRONG_ONE_IN = 30


def measure(options: Options) -> Iterator[Figure]:
    task, out = options.corpus / "predictions" / "2021", options.scratch / "evaluation"
    systems = sorted(task.glob("submissions/**/rus.test"))
    real = morphaudit("evaluate", task / "ground-truth" / "rus.test", *systems, "--out", out)
    yield Figure(f"evaluate, Russian 2021: {len(systems)} systems, 29,000 rows", real.seconds, "s")

    rows = options.rows(1_000_000)
    small, large = (
        morphaudit("evaluate", gold, *_systems(gold), "--out", out)
        for gold in (large_input(options, rows // 10), large_input(options, rows))
    )
    name = f"evaluate with its audit, {rows:,} rows, {_SYSTEMS} systems"
    yield Figure(name, rows / large.seconds, "rows/s")
    yield Figure("evaluate, peak memory", large.peak_gb, "GB")
    yield Figure(
        "evaluate, time for a tenfold input", large.seconds / small.seconds, "x", "about 10"
    )


def _systems(gold: Path) -> Iterator[Path]:
    """Each gives a neighbouring row's form for some rows and damages others, in shuffled order."""
    rows, form = read_dataset(gold).rows, pl.col("form")
    for system in range(_SYSTEMS):
        chance = (pl.col("line") + system) % (2 * _WRONG_ONE_IN)
        said = (
            pl.when(chance == 0)
            .then(form.shift(fill_value=""))
            .when(chance == 1)
            .then(form.str.head(2) + form.str.slice(3))
            .otherwise(form)
        )
        path = gold.with_suffix(f".system-{system}")
        rows.select("lemma", said.alias("form"), "features").sample(
            fraction=1, shuffle=True, seed=system
        ).write_csv(path, separator="\t", include_header=False, quote_style="never")
        yield path
