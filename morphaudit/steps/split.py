"""Splits one file."""

import re
from codecs import BOM_UTF8
from collections.abc import Sequence
from pathlib import Path

import polars as pl

from morphaudit.errors import InputError
from morphaudit.evaluation.splits import PARTS, Unit, split
from morphaudit.schema.dataset import Dataset, Layout
from morphaudit.sources.unimorph.quoting import unquoted_bytes
from morphaudit.sources.unimorph.read import parse_dataset, read_dataset
from morphaudit.system.files import refuse_to_overwrite, whole_files


def split_file(path: Path, out: Path, shares: Sequence[float], by: Unit, seed: int) -> pl.DataFrame:
    """Writes the sets with the file's own lines, and returns each row's `part`."""
    dataset = read_dataset(path)
    placed = split(dataset, shares, by, seed)
    plain = dataset.content.removeprefix(BOM_UTF8)
    if dataset.layout.quoting == "all":
        plain = re.sub(rb"[^\n]*[^\r\n]", lambda line: unquoted_bytes(line[0]), plain)
    lines = pl.Series(plain.split(b"\n"), dtype=pl.Binary)
    # Where the columns are in another order, only a header may tell which is which.
    has_header = dataset.headings or dataset.layout.columns != Layout().columns
    head = lines.head(dataset.rows["line"][0] - 1).to_list() if has_header else []
    with whole_files(out, [path]) as staging:
        for part in PARTS:
            chosen = lines.gather(placed.filter(part=part)["line"] - 1)
            content, target = b"\n".join([*head, *chosen.to_list(), b""]), out / f"{part}.tsv"
            if dataset.layout.order == "inferred" and len(chosen):
                content = _with_clear_order(content, dataset)
            refuse_to_overwrite(target, [path])
            if target.is_file() and target.read_bytes() != content:
                raise InputError(f"{target} holds another split; remove it or change --out")
            (staging / target.name).write_bytes(content)
    return placed


def _with_clear_order(content: bytes, whole: Dataset) -> bytes:
    """A set with too few words to show that its forms come first gets a header that says so."""
    if parse_dataset(content, whole.path, whole.lang, whole.name).layout.order == "inferred":
        return content
    names = {column: name for name, column in whole.layout.columns.items()}
    return "\t".join(names.get(n, "") for n in range(max(names) + 1)).encode() + b"\n" + content
