"""Checksums of files and folders that are quick to get again."""

import hashlib
from contextlib import suppress
from pathlib import Path

from morphaudit.system.files import cache_folder, checksum, whole_file

_QUICK_TO_HASH = 4 << 20


def content_key(path: Path) -> str:
    """A file's SHA-256, or one over the names and contents of a folder's files.

    A large file is hashed again only once it has been changed or moved.
    """
    if path.is_dir():
        names = sorted(file.relative_to(path) for file in path.rglob("*") if file.is_file())
        kept = (name for name in names if ".git" not in name.parts)
        return digest([(name.as_posix(), content_key(path / name)) for name in kept])
    status = path.stat()
    if status.st_size <= _QUICK_TO_HASH:
        return checksum(path)
    identity = (
        path.resolve(),
        status.st_ino,
        status.st_size,
        status.st_mtime_ns,
        status.st_ctime_ns,
    )
    note = cache_folder() / "checksums" / digest(identity)[:32]
    with suppress(OSError):
        return note.read_text(encoding="ascii")
    key = checksum(path)
    with suppress(OSError), whole_file(note) as scratch:  # the note only saves time
        scratch.write_text(key, encoding="ascii")
    return key


def digest(value: object) -> str:
    """A checksum of plain values: strings, numbers, paths, and lists or tuples of them."""
    return hashlib.sha256(ascii(value).encode()).hexdigest()
