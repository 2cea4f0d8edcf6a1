"""Wikimedia Enterprise snapshots: a JSON object a line, perhaps compressed or in a tar archive."""

import io
import re
import tarfile
import unicodedata
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import IO

import orjson

from morphaudit.errors import InputError
from morphaudit.schema.profile import Profile
from morphaudit.sources.compression import open_compressed
from morphaudit.sources.file_kinds import TAR_ARCHIVE
from morphaudit.sources.wiktionary.json_lines import json_lines
from morphaudit.sources.wiktionary.page import MAX_PAGE_BYTES, Page
from morphaudit.sources.wiktionary.reading import Reading
from morphaudit.sources.wiktionary.rendered_pages import RawPage, heading_test, read_pages
from morphaudit.sources.wiktionary.revisions import PageCopy, latest_copies

_MAX_LINE_BYTES = 4 * MAX_PAGE_BYTES  # a record also has the wikitext, and JSON's escapes
_BUFFER_BYTES = 1 << 20
_LEADING_NAME = re.compile(rb'\{\s*"name"\s*:\s*("(?:[^"\\]|\\.){0,2000}")')
# Inside a JSON string, quotes are escaped, so this can only be the record's own key.
_REVISION = re.compile(rb'"version"\s*:\s*\{\s*"identifier"\s*:\s*(\d{1,18})\b')


def _stream_lines(stream: IO[bytes], path: Path) -> Iterator[bytes]:
    buffered = io.BufferedReader(stream, _BUFFER_BYTES)  # type: ignore[type-var]
    for line in json_lines(buffered, path, _MAX_LINE_BYTES):
        if not line.endswith(b"\n") and _name(line, whole=True) is None:
            raise InputError(f"{path}: the file is cut off, or its last line is not one page")
        yield line
    buffered.detach()


def _archive_lines(stream: IO[bytes], path: Path) -> Iterator[bytes]:
    try:
        with tarfile.open(fileobj=stream, mode="r|", bufsize=tarfile.RECORDSIZE) as archive:
            for member in archive:
                hidden = Path(member.name).name.startswith(".")
                if member.isfile() and not hidden and (content := archive.extractfile(member)):
                    yield from _stream_lines(content, path)
            # tarfile takes a missing header for the end, where a whole archive has zeros.
            rest = archive.fileobj.read(tarfile.BLOCKSIZE)
            if rest != bytes(tarfile.BLOCKSIZE):
                raise tarfile.ReadError("its end is missing")
    except tarfile.TarError as error:
        raise InputError(f"{path}: the archive is damaged or cut off ({error})") from error
    while stream.read(_BUFFER_BYTES):  # the compression's own checksum comes last
        pass


def _lines(path: Path) -> Iterator[bytes]:
    with open_compressed(path) as stream:
        split = _archive_lines if TAR_ARCHIVE.match(stream.read(512)) else _stream_lines
    with open_compressed(path) as stream:
        yield from split(stream, path)


def _name(line: bytes, whole: bool = False) -> str | None:
    """The page's title, if possible without parsing the rest. None for a bad line."""
    try:
        if not whole and (leading := _LEADING_NAME.match(line)):
            name = orjson.loads(leading[1])
        else:
            name = orjson.loads(line)["name"]
        return unicodedata.normalize("NFC", name)
    except (ValueError, LookupError, TypeError):
        return None


def _revision(line: bytes) -> int | None:
    """The page's revision, if possible without parsing the rest."""
    if found := _REVISION.search(line):
        return int(found[1])
    try:
        revision = orjson.loads(line)["version"]["identifier"]
    except (ValueError, LookupError, TypeError):
        return None
    return revision if isinstance(revision, int) and revision.bit_length() < 64 else None


def _decode(raw: RawPage) -> Page | None:
    try:
        record = orjson.loads(raw[1])
        if (record.get("namespace") or {}).get("identifier"):
            return None
        page = Page(record["name"], record["article_body"]["html"], _revision(raw[1]))
    except (LookupError, TypeError, AttributeError) as error:
        raise ValueError("not a page") from error
    if not (isinstance(page.title, str) and page.title and isinstance(page.html, str)):
        raise ValueError("not a page")
    return page


def read_enterprise(
    paths: Iterable[Path], profile: Profile, titles: Collection[str] | None
) -> Iterator[Reading]:
    """Reads a snapshot that is one file, or several chunks."""
    may_have_language = heading_test(profile)

    def copies() -> Iterator[PageCopy]:
        for line in (line for path in paths for line in _lines(path)):
            name = _name(line)
            if name is None or not line[-4:].rstrip().endswith(b"}"):
                yield PageCopy("", None, line)  # to be counted as a bad page
            elif titles is None or name in titles:
                yield PageCopy(name, _revision(line), line if may_have_language(line) else None)

    return read_pages(latest_copies(copies()), _decode, profile)
