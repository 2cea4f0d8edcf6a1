"""Rows that come as a frame, not as a file."""

from contextlib import suppress
from pathlib import Path

import polars as pl

from morphaudit.errors import InputError
from morphaudit.schema.dataset import Dataset, Layout
from morphaudit.schema.frames import FIELDS, ROWS, conform
from morphaudit.schema.models import InvalidFrameError, Rows, enforce
from morphaudit.sources.unimorph.layout import find_layout

_SAMPLED_ROWS = 1000


def checked_rows(frame: pl.DataFrame, name: str) -> pl.DataFrame:
    """The frame as frames.ROWS. Unless its `line` ascends from 1 or more, rows count from 1."""
    if not isinstance(frame, pl.DataFrame):
        raise TypeError(f"{name} must be a polars DataFrame or a path, not {type(frame).__name__}")
    if absent := [column for column in FIELDS if column not in frame.columns]:
        raise InputError(f"{name} lacks the columns {absent}; it needs lemma, form and features")
    for column in FIELDS:
        if (dtype := frame[column].dtype) not in (pl.String, pl.Categorical, pl.Enum, pl.Null):
            raise InputError(f"{name}: the column {column} holds {dtype}, not text")
    rows = frame.select(FIELDS)
    if "line" in frame.columns and frame["line"].dtype.is_integer():
        with suppress(InvalidFrameError):
            lines = frame["line"].cast(pl.UInt32, strict=False)
            return enforce(Rows, conform(rows.with_columns(lines), ROWS))
    return enforce(Rows, conform(rows.with_row_index("line", 1), ROWS))


def frame_dataset(rows: pl.DataFrame, name: str, lang: str | None) -> Dataset:
    """Takes frames.ROWS. The data set has no file behind it, and so no bytes to rewrite."""
    if rows.is_empty():
        raise InputError(f"{name} has no rows")
    breaks = pl.any_horizontal(pl.col(FIELDS).str.contains("[\t\n]"))
    if (broken := rows.filter(breaks)["line"]).len():
        raise InputError(f"{name}: line {broken[0]} has a tab or a line break inside a field")
    # Sentences are told by the blank lines between them.
    gap = pl.when(pl.col("line").diff() > 1).then(pl.lit("\n")).otherwise(pl.lit(""))
    text = gap + pl.concat_str(pl.col(FIELDS).fill_null(""), separator="\t")
    sample = rows.head(_SAMPLED_ROWS).select(text.str.join("\n")).item().split("\n")
    kind = find_layout(["\t".join(FIELDS), *sample], [])[0].kind
    layout = Layout(1, 0, 2, kind) if kind == "sentences" else Layout(kind=kind)
    return Dataset(name, Path(name), lang, layout, b"", rows)
