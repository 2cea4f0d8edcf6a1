"""`audit` with no outside source: rate, growth, memory and awkward shapes."""

import shutil
from collections.abc import Iterator
from pathlib import Path

import polars as pl

from benchmarks.harness import Figure, Options, Timing, large_input, morphaudit, timed
from morphaudit.curation.audit.folder import audit_folders, read_summary
from morphaudit.sources.unimorph.read import read_dataset


def measure(options: Options) -> Iterator[Figure]:
    rows = options.rows(1_000_000)
    small, large = (_audit(large_input(options, n), options) for n in (rows, 10 * rows))
    yield Figure(f"Icelandic, {rows:,} rows", rows / small.seconds, "rows/s", "100,000")
    yield Figure(f"Icelandic, {10 * rows:,} rows", 10 * rows / large.seconds, "rows/s", "100,000")
    yield Figure("time for the tenfold input", large.seconds / small.seconds, "x", "at most 12")
    yield Figure(f"peak memory, {10 * rows:,} rows", large.peak_gb, "GB")
    if peer := options.peers.get("um-canonicalize"):
        # The peer stops at the first tag that it doesn't know, and knows all of Icelandic's.
        theirs = timed(*peer, large_input(options, 10 * rows))
        yield Figure(
            "time over um-canonicalize's", large.seconds / theirs.seconds, "x", "at most 2.5"
        )
    for name, lang in (("Romanian", "ron"), ("Bulgarian", "bul"), ("Catalan", "cat")):
        seconds = _audit(large_input(options, 2 * rows, lang), options).seconds
        yield Figure(f"{name}, {2 * rows:,} rows", 2 * rows / seconds, "rows/s", "100,000")

    out = options.scratch / "corpus-audit"
    whole = morphaudit("audit", options.corpus / "unimorph", "--out", out)
    summaries = [summary for folder in audit_folders(out) if (summary := read_summary(folder))]
    total = sum(summary["rows"] for summary in summaries)
    yield Figure(
        f"the corpus, {len(summaries)} files, {total:,} rows", total / whole.seconds, "rows/s"
    )

    real = read_dataset(large_input(options, rows)).rows.select("lemma", "form", "features")
    for name, shaped in _awkward_shapes(real).items():
        path = options.scratch / "isl-shaped.tsv"
        shaped.write_csv(path, separator="\t", include_header=False, quote_style="never")
        yield Figure(f"{name}, {shaped.height:,} rows", _audit(path, options).seconds, "s")


def _audit(path: Path, options: Options) -> Timing:
    out = options.scratch / "audit"
    timing = morphaudit("audit", path, "--out", out)
    shutil.rmtree(out)
    return timing


def _awkward_shapes(real: pl.DataFrame) -> dict[str, pl.DataFrame]:
    number = pl.int_range(pl.len())

    def bundles(count: int) -> pl.Expr:
        cell = number % count
        return pl.format("N;LGSPEC{};LGSPEC{}", cell % 400 + 1, cell // 400 + 401)

    tenth = real.height // 10
    return {
        "one lemma, a cell a row": real.head(tenth).with_columns(
            lemma=pl.lit("orð"), form="orð" + pl.col("form"), features=bundles(tenth)
        ),
        "a lemma a row": real.with_columns(
            (pl.col("form").shift(977, fill_value="a") + pl.col(name)).alias(name)
            for name in ("lemma", "form")
        ),
        f"{tenth // 2:,} distinct bundles": real.with_columns(features=bundles(tenth // 2)),
        "every row wrong": real.with_columns(
            form=" " + pl.col("form"), features=pl.col("features") + ";"
        ),
    }
