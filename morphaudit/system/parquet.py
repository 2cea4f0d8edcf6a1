"""Parquet files, which Python opens because polars takes no path that is not UTF-8."""

from io import BytesIO
from pathlib import Path
from typing import Any

import polars as pl


def write_frame(frame: pl.DataFrame, path: Path, **options: Any) -> None:
    # Writing to the file itself, polars would report a full disk as a fault in the format.
    content = BytesIO()
    frame.write_parquet(content, **options)
    path.write_bytes(content.getbuffer())


def scan_frame(path: Path) -> pl.LazyFrame:
    with path.open("rb") as stream:
        return pl.scan_parquet(stream)


def read_frame(path: Path) -> pl.DataFrame:
    return scan_frame(path).collect()
