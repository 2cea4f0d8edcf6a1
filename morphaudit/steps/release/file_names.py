"""What each data set's files are called in a release."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from morphaudit.sources.unimorph.names import dataset_name, table_name


def data_paths(summaries: Iterable[Mapping[str, Any]]) -> dict[str, str]:
    """Each data set's path in the release: `data/ron/ron`, as in a checkout of UniMorph."""
    paths: dict[str, str] = {}
    # The first of several namesakes has its file's name, and keeps its path when others join it.
    for summary in sorted(summaries, key=lambda s: s["name"] != dataset_name(_path(s))):
        lang = summary["lang"] or "und"
        name = table_name(_path(summary))
        name = lang if name.lower() in (f"{lang}.tsv", f"{lang}.txt") else name
        path = f"data/{lang}/{portable(name)}"
        if path.lower() in map(str.lower, paths.values()):
            path = f"data/{lang}/{portable(summary['name'])}"
        paths[summary["name"]] = _unused(path, paths.values())
    return paths


def file_stem(data: str, taken: Iterable[str]) -> str:
    """The name of a data set's log and other files, given the path of its data."""
    lang, file = data.split("/")[1:]
    return _unused(file if file.startswith(lang) else f"{lang}-{file}", taken)


def _path(summary: Mapping[str, Any]) -> Path:
    return Path(summary["input"]["path"])


def portable(name: str) -> str:
    """A file name that checksum lists, file patterns and every file system take as it is."""
    return re.sub(r"[^\w.@+'-]|\.(?=\.)|^\.", "_", name) or "data"


def _unused(path: str, taken: Iterable[str]) -> str:
    used = set(map(str.lower, taken))
    while path.lower() in used:
        path += "_"
    return path
