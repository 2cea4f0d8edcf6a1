"""Writing outputs whole or not at all, and naming files by their content."""

import hashlib
import os
import shutil
import signal
import tempfile
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from platformdirs import user_cache_path

from morphaudit.errors import InputError

_SCRATCH = ".partial-morphaudit-"
LONGEST_RUN_SECONDS = 24 * 60 * 60


def cache_folder() -> Path:
    return Path(os.environ.get("MORPHAUDIT_CACHE") or user_cache_path("morphaudit"))


def checksum(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def refuse_to_overwrite(target: Path, inputs: Iterable[Path]) -> None:
    if target.exists() and any(path.exists() and target.samefile(path) for path in inputs):
        raise InputError(f"{target} is an input, and inputs are never written to; change --out")


def is_inside(path: Path, folder: Path) -> bool:
    return path.resolve().is_relative_to(folder.resolve())


def is_scratch(path: Path) -> bool:
    return path.name.startswith(_SCRATCH)


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Holds Ctrl-C and an ordinary `kill` back until the block ends."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    held: list[int] = []
    stops = (signal.SIGINT, signal.SIGTERM)
    previous = [signal.signal(stop, lambda number, _: held.append(number)) for stop in stops]
    try:
        yield
    finally:
        for stop, handler in zip(stops, previous, strict=True):
            signal.signal(stop, handler)
        for number in held:
            signal.raise_signal(number)


def remove_old_scratch(*folders: Path, older_than: float = 0) -> None:
    """Removes the scratch folders that killed runs left, so many seconds ago or more."""
    for scratch in (path for folder in folders for path in folder.glob(f"{_SCRATCH}*")):
        with suppress(OSError):
            if time.time() - scratch.stat().st_mtime >= older_than:
                shutil.rmtree(scratch)


@contextmanager
def scratch_folder(folder: Path) -> Iterator[Path]:
    """An empty, hidden folder inside `folder`, which is removed when the block ends."""
    if folder.is_file():
        raise InputError(f"{folder} is a file, not a folder")
    folder.mkdir(parents=True, exist_ok=True)
    remove_old_scratch(folder, older_than=LONGEST_RUN_SECONDS)
    try:
        scratch = tempfile.TemporaryDirectory(dir=folder, prefix=_SCRATCH)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(folder)) from error
    with scratch as name:
        yield Path(name)


@contextmanager
def whole_files(folder: Path, inputs: Iterable[Path] = ()) -> Iterator[Path]:
    """Yields an empty folder whose files move into `folder` once all of them are written.

    Other files in `folder` stay as they are. A kill while they move may leave some missing, but
    never files from two runs.
    """
    protected = list(inputs)
    with scratch_folder(folder) as scratch:
        yield scratch
        # A JSON file says whose the others are, so it moves first and is never missing.
        staged = sorted(
            (path for path in scratch.rglob("*") if path.is_file()),
            key=lambda path: (path.suffix != ".json", path),
        )
        moves = {path: folder / path.relative_to(scratch) for path in staged}
        for target in moves.values():
            refuse_to_overwrite(target, protected)
            if target.is_dir():
                raise InputError(f"{target} is a folder, but a file of that name is to be written")
            target.parent.mkdir(parents=True, exist_ok=True)
        with uninterrupted():
            for target in list(moves.values())[1:]:
                target.unlink(missing_ok=True)
            for path, target in moves.items():
                path.replace(target)


@contextmanager
def whole_file(target: Path, inputs: Iterable[Path] = ()) -> Iterator[Path]:
    """Yields a path to write to, which becomes `target` when the block ends without error."""
    protected = list(inputs)
    refuse_to_overwrite(target, protected)
    with whole_files(target.parent, protected) as scratch:
        yield scratch / target.name


def refuse_foreign_files(targets: Iterable[Path], maker: str) -> None:
    """For a folder that `maker`, such as "an audit", did not write: its files are someone's."""
    for target in targets:
        if target.exists():
            raise InputError(f"{target} exists and is not from {maker}; choose another --out")
