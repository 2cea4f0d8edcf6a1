"""Reads a UniMorph file as it is, so that rules can report what a CSV parser would hide."""

from pathlib import Path

import polars as pl
from xopen import xopen

from morphaudit.errors import InputError
from morphaudit.schema.dataset import Dataset, Layout
from morphaudit.schema.frames import ROWS, conform
from morphaudit.sources.discovery import dataset_name, language_of


def read_dataset(path: Path, lang: str | None = None, name: str | None = None) -> Dataset:
    """Raises InputError, naming the cause, for a file that isn't UniMorph."""
    with xopen(path, "rb", threads=0) as stream:
        content = stream.read()
    return parse_dataset(content, path, lang or language_of(path), name or dataset_name(path))


def parse_dataset(content: bytes, path: Path, lang: str | None, name: str) -> Dataset:
    text = pl.Series("text", [content.decode("utf-8-sig", errors="replace")])
    lines = text.str.split("\n").explode().str.strip_suffix("\r").to_frame()
    fields = pl.col("text").str.splitn("\t", 4)
    rows = (
        lines.with_row_index("line", 1)
        .filter(pl.col("text").str.strip_chars() != "")
        .select("line", fields.struct.rename_fields(["lemma", "form", "features", "extra"]))
        .unnest("text")
    )
    if rows["features"].null_count() == rows.height:
        raise InputError(f"{path}: no line has three tab-separated columns")
    return Dataset(name, path, lang, Layout(), content, conform(rows, ROWS))
