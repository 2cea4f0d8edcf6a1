"""What the benchmarks share: options, timed processes and large inputs."""

import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import polars as pl

from morphaudit.sources.unimorph.read import read_dataset


@dataclass(frozen=True)
class Options:
    corpus: Path
    scratch: Path  # inputs made here are shared by the benchmarks of a run
    scale: float  # 1 is the size that the targets name
    peers: dict[str, list[str]]  # a peer's name -> the command that starts it

    def rows(self, count: int) -> int:
        return max(int(count * self.scale), 1000)


class Figure(NamedTuple):
    name: str
    value: float
    unit: str
    target: str = ""


class Timing(NamedTuple):
    seconds: float
    peak_gb: float


def timed(*command: object, repeat: int = 1, statuses: tuple[int, ...] = (0,)) -> Timing:
    """Runs a whole process, and gives the quickest of `repeat` runs."""
    timings = []
    for _ in range(repeat):
        with tempfile.TemporaryFile() as errors:
            start = time.perf_counter()
            process = subprocess.Popen(
                list(map(str, command)), stdout=subprocess.DEVNULL, stderr=errors
            )
            _, status, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - start
            process.returncode = os.waitstatus_to_exitcode(status)
            if process.returncode not in statuses:
                errors.seek(0)
                raise RuntimeError(f"{command} failed: {errors.read().decode()[-2000:]}")
        timings.append(Timing(seconds, usage.ru_maxrss / 1e6))
    return min(timings)


def morphaudit(*args: object, repeat: int = 1) -> Timing:
    """Times a command. Exit status 1, errors found, counts as done."""
    return timed(sys.executable, "-m", "morphaudit", *args, repeat=repeat, statuses=(0, 1))


def large_input(options: Options, rows: int, lang: str = "isl") -> Path:
    """A file of `rows` rows: a suffixing language's real paradigms, each copy with new stems."""
    path = options.scratch / f"{lang}-{rows}.tsv"
    if path.exists():
        return path
    real = read_dataset(options.corpus / "unimorph" / lang / lang).rows.drop_nulls("features")
    beginnings = real["lemma"].str.extract(r"^(\p{Ll}{3})").drop_nulls().unique().sort()
    beginnings = beginnings.sample(fraction=1, shuffle=True, seed=1)
    # In a form of several words, the stem is in the last one that begins like the lemma.
    initial = pl.col("lemma").str.head(1).str.escape_regex()
    head = pl.col("form").str.extract("^(.* )" + initial).fill_null("")
    real = real.with_columns(head=head, tail=pl.col("form").str.strip_prefix(head))
    with path.open("wb") as stream:
        for copy in range(-(-rows // real.height)):
            extra, number = divmod(copy, len(beginnings))
            new = pl.lit(beginnings[number] + (beginnings[extra] if extra else ""))
            real.head(rows - copy * real.height).select(
                lemma=new + pl.col("lemma"),
                form=pl.col("head") + new + pl.col("tail"),
                features="features",
            ).write_csv(stream, separator="\t", include_header=False, quote_style="never")
    return path
