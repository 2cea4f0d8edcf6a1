"""Opens files that may be compressed, and says clearly what is wrong with one that can't be."""

import io
import re
import zipfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any

from xopen import xopen

from morphaudit.errors import InputError
from morphaudit.sources.file_kinds import COMPRESSED, skip_reason
from morphaudit.system.progress import file_progress

MAX_BYTES = 8 << 30
# Real paradigms shrink by less than 50 times. Small files may expand by any amount.
MAX_EXPANSION = 300
_ALWAYS_ALLOWED = 64 << 20
_BLOCK = 4 << 20
_BUFFER = 1 << 18


def unpacked_name(path: Path) -> str:
    """The file's name without an ending such as `.xz`."""
    return re.sub(f"(?i){COMPRESSED}", "", path.name, count=1)


@contextmanager
def open_compressed(path: Path) -> Iterator[IO[bytes]]:
    """Yields the bytes of a plain, .gz, .xz, .bz2 or .zst file, or of a .zip's one data file.

    An office document counts as plain. A missing, cut-off or damaged file raises InputError,
    also while it is being read.
    """
    with ExitStack() as opened:
        with explaining_damage(path):
            stream: IO[bytes]
            raw = opened.enter_context(path.open("rb"))
            if raw.peek(4).startswith((b"PK\x03\x04", b"PK\x05\x06")):
                archive = opened.enter_context(zipfile.ZipFile(raw))
                if {"[Content_Types].xml", "mimetype"} & set(archive.namelist()):
                    stream = raw
                    raw.seek(0)
                else:
                    stream = opened.enter_context(_data_file(archive, path))
            else:
                stream = opened.enter_context(xopen(raw, "rb", threads=0))
        with file_progress(path, raw.tell) as on_read:
            yield io.BufferedReader(_ReportingStream(stream, path, on_read), _BUFFER)


@contextmanager
def explaining_damage(path: Path) -> Iterator[None]:
    """Turns a failure to read into an InputError. Decompressors' errors have no common base."""
    try:
        yield
    except (InputError, MemoryError):
        raise
    except Exception as error:
        if isinstance(error, OSError) and error.strerror:
            raise InputError(f"{path}: {error.strerror}") from error
        raise InputError(f"{path}: the compressed file is damaged or cut off ({error})") from error


class _ReportingStream(io.RawIOBase):
    """Tells `on_read` the size of each block, and explains a failure to read one."""

    def __init__(self, stream: IO[bytes], path: Path, on_read: Callable[[int], None]) -> None:
        self._stream, self._path, self._on_read = stream, path, on_read

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        with explaining_damage(self._path):
            block = self._stream.read(len(buffer))
        buffer[: len(block)] = block
        self._on_read(len(block))
        return len(block)


def _data_file(archive: zipfile.ZipFile, path: Path) -> IO[bytes]:
    names = [name for name in archive.namelist() if not name.endswith("/")]
    if len(names) > 1:
        names = [
            name
            for name in names
            if not re.search(r"(^|/)(\.|__MACOSX)", name) and not skip_reason(Path(name))
        ]
    if len(names) != 1:
        raise InputError(
            f"{path}: the archive holds {len(names)} data files, not one; "
            "unpack it and give the folder"
        )
    try:
        return archive.open(names[0])
    except RuntimeError as error:  # a password, or an unknown method
        raise InputError(f"{path}: the archive can't be opened ({error})") from error


def check_size(stored: int, expanded: int) -> None:
    if max(stored, expanded) > MAX_BYTES:
        raise InputError(f"over the limit of {MAX_BYTES >> 30} GiB; split the file")
    if expanded > max(_ALWAYS_ALLOWED, stored * MAX_EXPANSION):
        raise InputError(
            f"expands to over {MAX_EXPANSION} times its size, which is the limit; "
            "if you trust it, decompress it first or save it as text"
        )


def read_whole(path: Path) -> bytes:
    """All of a file's bytes, decompressed, within the limits of size and expansion."""
    with open_compressed(path) as stream, io.BytesIO() as content:
        stored = path.stat().st_size if path.is_file() else MAX_BYTES
        while block := stream.read(_BLOCK):
            content.write(block)
            try:
                check_size(stored, content.tell())
            except InputError as error:
                raise InputError(f"{path}: {error}") from None
        return content.getvalue()
