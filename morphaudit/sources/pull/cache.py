"""The download cache, which several runs may share.

An entry is `<kind>/<name>/<version>/`. It is built as `<version>.partial/`, under a lock on its
name, and renamed once whole. After that it changes only where a Git LFS pointer gives way to its
content, in one step, so reading takes no lock.
"""

import math
import os
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from morphaudit.system.files import cache_folder

VERSIONED = ("unimorph", "dumps", "samples")
DERIVED = ("pages", "readings", "checksums")  # kept only to save time
_PARTIAL = ".partial"
_DAY = 86400
# How long an unused entry is kept. A run may still be reading or resuming one of the last day.
_KEPT_DAYS = {"current": math.inf, "derived": 60, "superseded": 1, "partial": 1}


@dataclass(frozen=True)
class CacheEntry:
    path: Path
    state: str  # current, superseded, partial or derived

    @property
    def name(self) -> str:
        return self.path.relative_to(cache_folder()).as_posix()

    @property
    def used(self) -> float:
        return self.path.stat().st_mtime

    @property
    def size(self) -> int:
        total = 0
        for path in (self.path, *self.path.rglob("*")):
            with suppress(FileNotFoundError):  # another run may be renaming it
                total += path.stat().st_size if path.is_file() else 0
        return total


def versions_folder(kind: str, name: str) -> Path:
    """The folder that holds the versions of one thing."""
    return cache_folder().absolute() / kind / name


def lock(folder: Path) -> FileLock:
    folder.mkdir(parents=True, exist_ok=True)
    return FileLock(folder / ".lock")


def get_or_build(entry: Path, build: Callable[[Path], None]) -> Path:
    """The entry, built if need be. `build` finds in its folder what an interrupted one left."""
    if not entry.exists():
        with lock(entry.parent):
            if not entry.exists():
                partial = entry.with_name(entry.name + _PARTIAL)
                partial.mkdir(exist_ok=True)
                build(partial)
                partial.rename(entry)
    return mark_used(entry)


def mark_used(entry: Path) -> Path:
    with suppress(OSError):  # a read-only cache still serves
        os.utime(entry)
    return entry


def versions(folder: Path) -> list[Path]:
    """The whole entries in a folder of versions, the one used last at the end."""
    found = (path for path in folder.glob("[!.]*") if path.is_dir() and path.suffix != _PARTIAL)
    return sorted(found, key=lambda path: path.stat().st_mtime_ns)


def entries() -> Iterator[CacheEntry]:
    for kind in VERSIONED:
        for folder in sorted((cache_folder() / kind).glob("*/")):
            whole = versions(folder)
            for path in whole:
                yield CacheEntry(path, "current" if path == whole[-1] else "superseded")
            yield from (CacheEntry(path, "partial") for path in sorted(folder.glob(f"*{_PARTIAL}")))
    for kind in DERIVED:
        folder = cache_folder() / kind
        yield from (CacheEntry(path, "derived") for path in sorted(folder.glob("[!.]*")))
        yield from (CacheEntry(path, "partial") for path in sorted(folder.glob(f"{_PARTIAL}-*")))


def prune(unused_days: float | None = None) -> Iterator[tuple[str, int]]:
    """Removes the entries unused for so long, and yields each one's name and size."""
    for entry in list(entries()):
        days = _KEPT_DAYS[entry.state] if unused_days is None else unused_days
        with suppress(Timeout, FileNotFoundError), lock(entry.path.parent).acquire(timeout=0):
            if entry.used <= time.time() - days * _DAY:
                size = entry.size
                _remove(entry.path)
                yield entry.name, size


def _remove(path: Path) -> None:
    """Moves the entry out of sight first, so that half of one is never taken for all of it."""
    bin_folder = path.parent / ".removed"
    shutil.rmtree(bin_folder, ignore_errors=True)
    bin_folder.mkdir()
    path.rename(bin_folder / path.name)
    shutil.rmtree(bin_folder)
