"""The lines of a dump that has a JSON object a line."""

from codecs import BOM_UTF8
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from morphaudit.errors import InputError


def json_lines(stream: IO[bytes], path: Path, max_bytes: int) -> Iterator[bytes]:
    """Those that are not blank, with their line ends. None is parsed."""
    while line := stream.readline(max_bytes):
        if len(line) == max_bytes:
            raise InputError(f"{path}: a line is over the limit of {max_bytes >> 20} MiB")
        if not line.isspace():
            yield line.removeprefix(BOM_UTF8)
