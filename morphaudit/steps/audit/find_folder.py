"""Finds each file's own folder among the audits in the output folder.

A folder belongs to the file at the path that it was audited from, however that has been edited.
Once no file is there, it belongs to a file with mostly the same forms.
"""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from itertools import count
from pathlib import Path

import polars as pl

from morphaudit.curation.audit.folder import load_input
from morphaudit.curation.audit.options import lasting
from morphaudit.curation.audit.parts import SUMMARY
from morphaudit.errors import InputError
from morphaudit.schema.dataset import Dataset
from morphaudit.sources.unimorph.names import dataset_name, language_of
from morphaudit.steps.audit.job import Job, SavedAudit, checkout_of
from morphaudit.system.files import is_inside

_SHARED_WHEN_MOVED = 0.5  # of the forms of the larger version


@dataclass(eq=False)
class _FileToAudit:
    job: Job
    folders: list[SavedAudit] = field(default_factory=list)

    @cached_property
    def file(self) -> Path | None:
        return self.job.path.resolve() if lasting(self.job.path) else None

    @cached_property
    def lang(self) -> str | None:
        return self.job.lang or language_of(self.job.path)

    @cached_property
    def content(self) -> "_Content":
        return _describe(self.job.read)


@dataclass(frozen=True)
class _Content:
    sha256: str
    rows: int  # a checksum that ignores their order
    forms: pl.Series


def find_folders(
    jobs: Sequence[Job], audits: Sequence[SavedAudit]
) -> list[tuple[Job, list[SavedAudit]]]:
    """Each job under the name of its folder, with the earlier audits of its data set."""
    files = [_FileToAudit(_buffered(job) if audits else job) for job in jobs]
    asking = {new.job.name: new for new in files}
    # A folder that the user has renamed or copied is theirs.
    free = [each for each in audits if each.folder.name in {each.summary["name"], *asking}]
    free.sort(key=lambda each: -(each.folder / SUMMARY).stat().st_mtime_ns)
    stored = cache(lambda each: _describe(lambda: load_input(each.folder, each.summary)))

    def is_own_file(new: _FileToAudit, old: SavedAudit) -> bool:
        """With `ron` and `ron@REF` in one run, the folder `ron` follows the former."""
        namesake = asking.get(old.folder.name, new)
        return _is_same_file(new, old) and (namesake is new or not _is_other_commit(namesake, old))

    def is_copy(new: _FileToAudit, old: SavedAudit) -> bool:
        return (
            _same_file_name(new.job, old)
            and _same_language(new, old)
            and new.content.rows == stored(old).rows != 0
        )

    def is_edited_and_moved(new: _FileToAudit, old: SavedAudit) -> bool:
        # A flow's settings list all its data, so they no longer name the file of a free folder.
        is_succeeded = new.job.keep == "decisions" and _same_file_name(new.job, old)
        if not (_same_language(new, old) and (is_succeeded or _is_vacated(new, old))):
            return False
        now, then = new.content.forms, stored(old).forms
        shared = now.is_in(then.implode()).sum()
        return bool(shared > _SHARED_WHEN_MOVED * max(len(now), len(then)))

    def is_duplicate(new: _FileToAudit, old: SavedAudit) -> bool:
        if new.job.origin or old.input.get("commit"):  # two refs may name one commit
            return False
        return (
            _is_same_file(new, old)
            or any(is_older_duplicate(old, own) for own in new.folders)
            or (_same_language(new, old) and _is_moved(new, old))
        )

    def assign(
        belongs: Callable[[_FileToAudit, SavedAudit], bool], among: list[_FileToAudit]
    ) -> None:
        for namesakes in (True, False):
            for new in among:
                for old in list(free):
                    may_take = not new.folders or belongs is is_duplicate
                    is_turn = (old.folder.name == new.job.name) == namesakes
                    if may_take and is_turn and belongs(new, old):
                        new.folders.append(old)
                        free.remove(old)

    for belongs in (is_own_file, _is_other_commit, _is_moved, is_copy, is_edited_and_moved):
        assign(belongs, [new for new in files if not new.folders])
    assign(is_duplicate, files)
    return _named(files, audits)


def is_older_duplicate(old: SavedAudit, new: SavedAudit) -> bool:
    """Whether two audits are of one file, or `old` is of the same data before it was moved."""
    if old.input.get("commit") or new.input.get("commit") or not (old.file and new.file):
        return False
    is_equal = old.input["sha256"] == new.input["sha256"]
    return old.file == new.file or (is_equal and new.file.exists() and not old.file.exists())


def _buffered(job: Job) -> Job:
    if job.piped is None and not job.path.is_file():
        with suppress(InputError):  # the audit names a file that can't be read
            return replace(job, piped=job.read())
    return job


def _describe(read: Callable[[], Dataset]) -> _Content:
    try:
        dataset = read()
    except InputError:
        return _Content("", 0, pl.Series(dtype=pl.UInt64))
    rows = dataset.rows.drop("line").hash_rows().unique().sum()
    forms = dataset.rows["form"].hash().unique()
    return _Content(hashlib.sha256(dataset.content).hexdigest(), int(rows), forms)


def _is_same_file(new: _FileToAudit, old: SavedAudit) -> bool:
    return new.file is not None and new.file == old.file


def _is_other_commit(new: _FileToAudit, old: SavedAudit) -> bool:
    return _upstream_now(new.job, old) == new.job.path


def _upstream_now(job: Job, old: SavedAudit) -> Path | None:
    """Where a pulled audit's file would be in the job's checkout, if that is of its language."""
    if not job.origin or job.lang != old.summary["lang"]:
        return None
    path = Path(old.input["path"])
    then, now = checkout_of(path, old.input), checkout_of(job.path, job.origin)
    return now / path.relative_to(then) if then and now else None


def _is_vacated(new: _FileToAudit, old: SavedAudit) -> bool:
    """A pulled file is still upstream when the cache has been pruned."""
    if old.input.get("commit"):
        path = _upstream_now(new.job, old)
        return path is not None and not path.exists()
    return old.file is None or not old.file.is_file()


def _is_moved(new: _FileToAudit, old: SavedAudit) -> bool:
    return _is_vacated(new, old) and new.content.sha256 == old.input["sha256"]


def _same_language(new: _FileToAudit, old: SavedAudit) -> bool:
    return new.lang is None or old.summary["lang"] in (None, new.lang)


def _same_file_name(job: Job, old: SavedAudit) -> bool:
    return dataset_name(job.path) == dataset_name(Path(old.input["path"]))


def _named(
    files: Sequence[_FileToAudit], audits: Sequence[SavedAudit]
) -> list[tuple[Job, list[SavedAudit]]]:
    """A data set keeps its folder's name until its file is renamed, whatever else is audited."""
    taken = {each.folder.name.casefold() for each in audits}
    wanted = {new.job.name.casefold() for new in files}
    placed = []
    for new in files:
        job = new.job
        new.folders.sort(key=lambda old: old.folder.name != job.name)
        own = new.folders[0] if new.folders else None
        if own and (
            own.folder.name.casefold() == job.name.casefold()
            or _same_file_name(job, own)
            or any(is_inside(path, own.folder) for path in job.inputs)
        ):
            name = own.folder.name
        else:
            name = next(
                name
                for name in _names(job)
                if name.casefold() not in taken
                and (name == job.name or name.casefold() not in wanted)
                and not ((own or name != job.name) and (job.out / name).exists())
            )
            taken.add(name.casefold())
        job = replace(job, name=name, earlier=tuple(old.folder.name for old in new.folders))
        names = {n for old in new.folders for n in (old.summary["name"], *old.options.formerly)}
        job = replace(job, formerly=tuple(sorted(names - {name})), expected=job.folder_state())
        placed.append((job, new.folders))
    return placed


def _names(job: Job) -> Iterator[str]:
    """Namesakes are told apart by their folders, as they are within one run."""
    yield job.name
    if job.origin:
        yield f"{job.name}@pulled"
    elif lasting(job.path) and (above := job.path.resolve().parent).name:
        yield dataset_name(above.with_name(f"{above.name}-{job.name}.tsv"))
    yield from (f"{job.name}-{number}" for number in count(2))
