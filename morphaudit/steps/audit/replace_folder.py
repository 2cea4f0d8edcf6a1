"""Puts a new audit in the place of the earlier ones, and keeps what is their users'."""

import os
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path

from morphaudit.curation.audit.folder import (
    SUGGESTIONS_FILE,
    SUGGESTIONS_LOCK,
    edited_parts,
    is_ours,
)
from morphaudit.curation.audit.parts import parts_in
from morphaudit.curation.expectations.suite_file import SUITE_FILE, has_suite, read_suite
from morphaudit.errors import InputError
from morphaudit.steps.audit.job import Job
from morphaudit.system.files import (
    LONGEST_RUN_SECONDS,
    refuse_foreign_files,
    refuse_to_overwrite,
    remove_old_scratch,
    scratch_folder,
    uninterrupted,
)
from morphaudit.system.folder_swap import link, locked, swap_in


class FolderChangedError(InputError):
    """Another run has written to the folder since this one looked at it."""


def replace_folder(job: Job, staging: Path) -> list[str]:
    """Returns what the user should know of it."""
    with locked(job.out), uninterrupted():
        if job.expected not in (None, job.folder_state()):
            raise FolderChangedError(
                f"another run wrote to {job.folder} meanwhile; audit {job.path} again"
            )
        own, *duplicates = [job.out / name for name in job.earlier or [job.name]]
        _refuse_others_files(job, own, staging)
        notes = _keep_edits(own, staging, job.folder) if is_ours(own) else []
        _join_suggestions(own, duplicates, staging)
        if own != job.folder:
            own.rename(job.folder)
            notes.insert(0, f"{own} is now {job.folder}, since its file has been renamed")
        suite = read_suite(job.folder)
        swap_in(staging, job.folder, parts_in(job.folder))
        # While the folder was brought up to date, `staging` stood in its place.
        if read_suite(staging) not in (None, suite) and read_suite(job.folder) == suite:
            (staging / SUITE_FILE).replace(job.folder / SUITE_FILE)
        remove_old_scratch(job.folder, older_than=LONGEST_RUN_SECONDS)
        return notes + [note for duplicate in duplicates for note in _retire(duplicate, job)]


def add_suite(folder: Path, proposal: Path) -> bool:
    """Gives the folder a suite, unless it has one. Returns whether it did."""
    with locked(folder.parent):
        try:
            os.link(proposal, folder / SUITE_FILE)  # unlike a rename, it never replaces a file
        except OSError:
            if has_suite(folder):
                return False
            proposal.rename(folder / SUITE_FILE)  # the file system has no links
    return True


def _refuse_others_files(job: Job, own: Path, staging: Path) -> None:
    targets = [own / name for name in parts_in(staging)]
    if not is_ours(own):
        refuse_foreign_files(targets, "an audit")
    for target in targets:
        if target.is_dir():
            raise InputError(f"{target} is a folder, but a file of that name is to be written")
    for folder in (job.out / name for name in (job.name, *job.earlier)):
        for name in parts_in(folder):
            refuse_to_overwrite(folder / name, job.inputs)


def _keep_edits(folder: Path, staging: Path, shown_as: Path) -> list[str]:
    notes = []
    for part in map(Path, edited_parts(folder)):
        names = (f"{part.stem}.edited-{number}{part.suffix}" for number in count(1))
        name = next(name for name in names if not (folder / name).exists())
        link(folder / part, staging / name)
        notes.append(
            f"{shown_as / part} had been edited by hand. That version is kept as {name}, "
            "and the new audit does not have its edits"
        )
    return notes


def _join_suggestions(own: Path, duplicates: list[Path], staging: Path) -> None:
    queues = [path for each in (own, *duplicates) if (path := each / SUGGESTIONS_FILE).is_file()]
    if any(path.parent != own for path in queues):
        lines = dict.fromkeys(line for path in queues for line in path.read_bytes().splitlines())
        (staging / SUGGESTIONS_FILE).write_bytes(b"".join(line + b"\n" for line in lines if line))


def _retire(duplicate: Path, job: Job) -> Iterator[str]:
    """Takes a second audit of the job's data set out of its folder, where all else stays."""
    if has_suite(duplicate) and not has_suite(job.folder):
        (duplicate / SUITE_FILE).rename(job.folder / SUITE_FILE)
    elif not (job.folder / SUITE_FILE).is_symlink() and read_suite(duplicate) == read_suite(
        job.folder
    ):
        (duplicate / SUITE_FILE).unlink(missing_ok=True)
    with scratch_folder(duplicate.resolve().parent) as scratch:
        (staging := scratch / "folder").mkdir()
        edits = _keep_edits(duplicate, staging, duplicate)
        swap_in(staging, duplicate, [*parts_in(duplicate), SUGGESTIONS_FILE, SUGGESTIONS_LOCK])
    for folder in (duplicate / "state", duplicate):
        with suppress(OSError):
            folder.rmdir()
    left = "; your own files are still there" if duplicate.exists() else ""
    yield f"{duplicate} held an older audit of {job.path}, which {job.folder} replaces{left}"
    yield from edits
