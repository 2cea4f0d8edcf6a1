"""Changing what a folder holds in one step, so that a kill leaves the old contents or the new."""

import ctypes
import os
import shutil
import stat
import sys
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from morphaudit.system.files import is_scratch, uninterrupted

_LOCK = ".lock-morphaudit"
_ASIDE = ".aside-morphaudit-"
_AT_FDCWD = -100
_EXCHANGE = 2  # RENAME_EXCHANGE on Linux, RENAME_SWAP on macOS


@contextmanager
def locked(parent: Path) -> Iterator[None]:
    """The sole right to change the folders in `parent`, each of which is then in its place."""
    from filelock import FileLock

    with FileLock(parent / _LOCK):
        for aside in parent.glob(f"{_ASIDE}*"):
            folder = aside.with_name(aside.name.removeprefix(_ASIDE))
            if folder.exists():
                shutil.rmtree(aside)
            else:
                aside.rename(folder)
        yield


def recover(parent: Path) -> None:
    """Puts back a folder that a killed run had set aside."""
    if any(parent.glob(f"{_ASIDE}*")):
        with locked(parent):
            pass


def swap_in(staging: Path, folder: Path, outdated: Collection[str]) -> None:
    """`folder` loses the `outdated` files, gains those of `staging`, and keeps all others.

    A complete stand-in takes the folder's place while the folder itself is brought up to date. A
    shell that stands in it, its permissions and its other files are thus undisturbed.
    """
    if not folder.exists():
        staging.rename(folder)
        return
    folder = folder.resolve()
    new = [path.relative_to(staging) for path in staging.rglob("*") if not path.is_dir()]
    replaced = {*new, *map(Path, outdated)}
    _mirror(folder, staging, {folder / name for name in replaced})
    with uninterrupted():
        _exchange(staging, folder)
        for name in replaced:
            (staging / name).unlink(missing_ok=True)
        for name in new:
            link(folder / name, staging / name)
        _exchange(staging, folder)


def link(source: Path, target: Path) -> None:
    """Gives a file a second name or, where the file system can't, a copy."""
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        os.link(source, target, follow_symlinks=False)
    except (OSError, NotImplementedError):
        shutil.copy2(source, target, follow_symlinks=False)


def _mirror(folder: Path, copy: Path, left_out: set[Path]) -> None:
    copy.mkdir(exist_ok=True)
    copy.chmod(folder.stat().st_mode | stat.S_IRWXU)
    for path in folder.iterdir():
        if path.is_symlink() or not path.is_dir():
            if path not in left_out:
                link(path, copy / path.name)
        elif not is_scratch(path):
            _mirror(path, copy / path.name, left_out)


def _exchange(staging: Path, folder: Path) -> None:
    """Where the system has no exchange, `locked` undoes or finishes these renames after a kill."""
    if _exchange_at_once(os.fsencode(staging), os.fsencode(folder)):
        return
    aside = folder.rename(folder.with_name(_ASIDE + folder.name))
    try:
        staging.rename(folder)
    except OSError:
        aside.rename(folder)
        raise
    aside.rename(staging)


def _exchange_at_once(one: bytes, other: bytes) -> bool:
    system = None if sys.platform == "win32" else ctypes.CDLL(None)
    if renameat2 := getattr(system, "renameat2", None):
        return not renameat2(_AT_FDCWD, one, _AT_FDCWD, other, _EXCHANGE)
    renamex_np = getattr(system, "renamex_np", None)
    return renamex_np is not None and not renamex_np(one, other, _EXCHANGE)
