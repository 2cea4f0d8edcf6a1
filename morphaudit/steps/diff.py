"""Finds the data sets that two files, folders, audits or releases hold, and compares them."""

import os
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import polars as pl

from morphaudit.curation.audit.folder import read_summary
from morphaudit.curation.audit.parts import CORRECTED
from morphaudit.curation.diff.compare import Diff, diff_rows
from morphaudit.curation.release.manifest import data_files, read_manifest, releases_in
from morphaudit.errors import InputError
from morphaudit.reports.diff.output import REPORT_FILES, write_reports
from morphaudit.reports.diff.summary import FORMAT, Summary, summarise, whole_report
from morphaudit.schema.frames import ROWS
from morphaudit.sources.unimorph.discovery import discover
from morphaudit.sources.unimorph.names import dataset_name
from morphaudit.sources.unimorph.read import read_dataset
from morphaudit.system.files import refuse_foreign_files, whole_files
from morphaudit.system.progress import progress

CHANGES_FILE = "changes.jsonl"


class Pair(NamedTuple):
    name: str
    old: Path | None
    new: Path | None


def compare(old: Path, new: Path, out: Path | None = None) -> Summary:
    """The report, which `out` gets too. In a folder, an unreadable file stops no other."""
    pairs = pair_files(old, new)
    if out is None:
        return _compare(old, new, pairs, None)
    _refuse_foreign_files(out)
    with whole_files(out, filter(None, (path for pair in pairs for path in pair[1:]))) as staging:
        report = _compare(old, new, pairs, staging / CHANGES_FILE)
        write_reports(report, staging)
    return report


def _compare(old: Path, new: Path, pairs: list[Pair], listing: Path | None) -> Summary:
    datasets, unreadable = [], []
    with progress("Comparing", len(pairs)) as advance:
        for pair in pairs:
            try:
                diff = diff_files(pair.old, pair.new)
            except InputError as error:
                if len(pairs) == 1:
                    raise
                unreadable.append(str(error))
            else:
                only_in = None if pair.old and pair.new else "old" if pair.old else "new"
                datasets.append(summarise(pair.name, diff, only_in))
                if listing:
                    _append_changes(diff, pair.name, listing)
            advance(1)
    return whole_report(*_labels(old, new), datasets, unreadable)


def _append_changes(diff: Diff, name: str, listing: Path) -> None:
    from morphaudit.schema.models import DiffChanges, enforce

    changes = enforce(DiffChanges, diff.changes)
    with listing.open("ab") as stream:
        changes.select(pl.lit(name).alias("dataset"), pl.all()).write_ndjson(stream)


def diff_files(old: Path | None, new: Path | None) -> Diff:
    """A side that is None, or a file of no bytes, has no rows."""
    before, after = (
        read_dataset(path).rows if path and not _is_empty(path) else pl.DataFrame(schema=ROWS)
        for path in (old, new)
    )
    return diff_rows(before, after)


def _is_empty(path: Path) -> bool:
    return path.is_file() and path.stat().st_size == 0


def _refuse_foreign_files(out: Path) -> None:
    *_, ours = (out / name for name in REPORT_FILES)
    if not (ours.is_file() and FORMAT.encode() in ours.read_bytes()):
        refuse_foreign_files((out / name for name in (*REPORT_FILES, CHANGES_FILE)), "a diff")


def _labels(old: Path, new: Path) -> tuple[str, str]:
    """The shortest ends of the two paths that tell them apart."""
    paths = [Path(os.path.normpath(path.absolute())).parts for path in (old, new)]
    size = next((n for n in range(1, len(paths[0])) if paths[0][-n:] != paths[1][-n:]), 1)
    return _text(paths[0][-size:]), _text(paths[1][-size:])


def pair_files(old: Path, new: Path) -> list[Pair]:
    """Files of one name are a pair. Namesakes on one side are told apart by their folders."""
    sides = _data_in(old), _data_in(new)
    if len(sides[0]) == len(sides[1]) == 1 and not (old.is_dir() and new.is_dir()):
        (_, before), (parts, after) = (next(iter(side.items())) for side in sides)
        return [Pair(_text(parts[-1:]), before, after)]
    sizes = dict.fromkeys((*sides[0], *sides[1]), 1)
    for size in range(1, max(map(len, sizes))):
        uses = [Counter(parts[-size:] for parts in side) for side in sides]
        shared = {end for counts in uses for end, count in counts.items() if count > 1}
        sizes |= {parts: size + 1 for parts in sizes if parts[-size:] in shared}
    olds, news = ({_text(k[-sizes[k] :]): path for k, path in side.items()} for side in sides)
    names = olds.keys() | news.keys()
    if not (old.is_dir() and new.is_dir()):
        names = olds.keys() & news.keys()
        if not names:
            file, folder = (new, old) if old.is_dir() else (old, new)
            raise InputError(f"{folder} has no one file named like {file}; name the file in it")
    elif len(olds) == len(news) == 1:
        olds = dict(zip(news, olds.values(), strict=True))
        names = set(news)
    return [Pair(name, olds.get(name), news.get(name)) for name in sorted(names)]


def _text(parts: tuple[str, ...]) -> str:
    return os.fsencode("/".join(parts)).decode(errors="replace")


def _data_in(path: Path) -> dict[tuple[str, ...], Path]:
    """Each data file, by its folders and its name without an extension."""
    if not path.exists():
        raise InputError(f"{path}: no such file or folder")
    if not path.is_dir():
        files = [path]
    elif manifest := read_manifest(path):
        files = list(data_files(path, manifest).values())
    elif releases := releases_in(path):
        raise InputError(f"{path} is a folder of releases; name one, such as {releases[-1]}")
    elif audits := [folder for folder in (path, *sorted(path.iterdir())) if read_summary(folder)]:
        return {(folder.resolve().name,): folder / CORRECTED for folder in audits}
    else:
        files = list(discover([path]).files.values())
    keys = {file: (*file.absolute().parent.parts, dataset_name(file)) for file in files}
    uses = Counter(keys.values())
    return {key if uses[key] == 1 else (*key[:-1], file.name): file for file, key in keys.items()}
