"""Tells the data sets that `audit` is given from the paths of its sources."""

import argparse
import re
from functools import partial
from itertools import takewhile
from pathlib import Path

from morphaudit.cli.path_lists import PathList
from morphaudit.errors import InputError

SOURCES = {
    "wiktionary": "Wiktionary dumps, saved pages or kaikki.org files",
    "treebank": "Universal Dependencies treebanks",
    "reference": "other files in UniMorph's format",
}
_NAMES = {
    "wiktionary": r"(?i)\.(zim|html?|xml|ndjson|jsonl?|tar|tgz)\b",
    "treebank": r"(?i)\.conllu?\b",
}


def datasets_and_sources(args: argparse.Namespace) -> tuple[list[str], dict[str, list[Path]]]:
    """The data sets, and each kind of source's paths."""
    datasets: list[str] = list(args.datasets or [])
    sources: dict[str, list[Path]] = {name: [] for name in SOURCES}
    uses: list[PathList] = args.path_lists
    # A reference looks like a data set, so it is settled last, once the others are known.
    for use in sorted(uses, key=lambda use: use.option == "reference"):
        own = takewhile(partial(_is_source, use.option, bool(datasets)), map(Path, use.rest))
        paths = [Path(use.first), *own]
        sources[use.option] += paths
        datasets += use.rest[len(paths) - 1 :]
    if not datasets and (last := next((use for use in reversed(uses) if use.rest), None)):
        datasets = last.rest[-1:]  # such as a shared task's CoNLL-U file
        sources[last.option].remove(Path(datasets[0]))
    if not datasets:
        raise InputError("name a file, a folder or a language to audit")
    return datasets, sources


def _is_source(option: str, has_datasets: bool, path: Path) -> bool:
    """Whether a path that follows a source's first is another such source, or else a data set."""
    from morphaudit.sources.unimorph.discovery import layout_of

    if option == "reference":
        return has_datasets and path.is_file()
    files = [file for file in path.glob("[!.]*") if file.is_file()] if path.is_dir() else [path]
    if any(re.search(_NAMES[option], file.name) for file in files):
        # A folder of data sets may hold a page or a treebank too.
        return has_datasets or not any(file.suffix in ("", ".tsv") for file in files)
    try:
        return has_datasets and path.is_file() and layout_of(path).kind == "sentences"
    except InputError:
        return True
