"""Splits one file."""

from codecs import BOM_UTF8
from collections.abc import Sequence
from pathlib import Path

import polars as pl

from morphaudit.curation.splits import PARTS, Unit, split
from morphaudit.files import whole_files
from morphaudit.sources.unimorph import read_dataset


def split_file(path: Path, out: Path, shares: Sequence[float], by: Unit, seed: int) -> pl.DataFrame:
    """Writes the sets with the file's own lines, and returns each row's `part`."""
    dataset = read_dataset(path)
    placed = split(dataset, shares, by, seed)
    lines = pl.Series(dataset.content.removeprefix(BOM_UTF8).split(b"\n"), dtype=pl.Binary)
    with whole_files(out, [path]) as staging:
        for part in PARTS:
            chosen = lines.gather(placed.filter(part=part)["line"] - 1)
            (staging / f"{part}.tsv").write_bytes(b"\n".join([*chosen.to_list(), b""]))
    return placed
