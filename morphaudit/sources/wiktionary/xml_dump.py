"""Streams a MediaWiki XML dump, and reads the pages that have one language."""

import re
from collections.abc import Collection, Iterable, Iterator
from functools import partial
from pathlib import Path
from xml.etree import ElementTree

import indexed_bzip2
import polars as pl

from morphaudit.errors import InputError
from morphaudit.schema.profile import Profile
from morphaudit.sources.compression import explaining_damage, open_compressed
from morphaudit.sources.wiktionary import multistream
from morphaudit.sources.wiktionary.reading import Reading
from morphaudit.sources.wiktionary.revisions import PageCopy, latest_copies
from morphaudit.sources.wiktionary.wikitext.section import SectionReader
from morphaudit.system.progress import file_progress
from morphaudit.system.workers import batches, ordered_map

MAX_PAGE_BYTES = 64 << 20
_BLOCK_BYTES = 4 << 20
_BATCH_BYTES = 4 << 20
_OPEN, _CLOSE = b"<page>", b"</page>"
_DATABASE = re.compile(rb"<dbname>(\w+)</dbname>")
_TITLE = re.compile(rb"<title>([^<]*)</title>")
_REVISION = re.compile(rb"<revision>\s*<id>(\d{1,18})")


def read_xml_dump(
    paths: Iterable[Path], profile: Profile, titles: Collection[str] | None = None
) -> Reading:
    """The language's forms in a dump's shards, of the lemmas with these page titles or of all."""
    runs = (run for path in paths for run in _whole_pages(_wanted_blocks(path, titles), path))
    pages = (page for _, page in latest_copies(_copies(runs, profile)))
    read = partial(_read_pages, profile, titles)
    return Reading.concat(ordered_map(read, batches(pages, len, _BATCH_BYTES)))


def _wanted_blocks(path: Path, titles: Collection[str] | None) -> Iterator[bytes]:
    index = multistream.index_of(path)
    offsets = multistream.wanted_streams(index, titles) if index and titles is not None else None
    return multistream.read_streams(path, offsets) if offsets else _blocks(path)


def _blocks(path: Path) -> Iterator[bytes]:
    with open_compressed(path) as stream:
        with path.open("rb") as raw:
            is_bzip2 = raw.read(3) == b"BZh"
        if not is_bzip2:
            yield from iter(partial(stream.read, _BLOCK_BYTES), b"")
            return
    # Decompression is most of the work, and this library spreads it over the cores.
    with (
        explaining_damage(path),
        path.open("rb") as raw,
        indexed_bzip2.open(raw.fileno(), parallelization=pl.thread_pool_size()) as parallel,
        file_progress(path, lambda: parallel.tell_compressed() / 8) as on_read,
    ):
        while block := parallel.read(_BLOCK_BYTES):
            on_read(len(block))
            yield block


def _whole_pages(blocks: Iterator[bytes], path: Path) -> Iterator[bytes]:
    """Runs of whole pages. In page text, `<` is escaped, so the tags are safe to search for."""
    rest, is_first = b"", True
    for block in blocks:
        text = rest + block
        if is_first and (database := _DATABASE.search(text)) and database[1] != b"enwiktionary":
            raise InputError(
                f"{path}: a dump of {database[1].decode()}, not of the English Wiktionary "
                "(enwiktionary), which has the entries of all languages"
            )
        pages, close, rest = text.rpartition(_CLOSE)
        if len(rest) > MAX_PAGE_BYTES:
            raise InputError(
                f"{path}: a page is over the limit of {MAX_PAGE_BYTES >> 20} MiB; "
                "use a dump of current pages, without their history"
            )
        if close:
            is_first = False
            yield pages + close
    if _OPEN in rest or not rest.rstrip().endswith(b"</mediawiki>"):
        raise InputError(f"{path}: the dump is cut off: it does not end with </mediawiki>")


def _copies(runs: Iterator[bytes], profile: Profile) -> Iterator[PageCopy]:
    """Every page, with its text if it has the language's heading. None is parsed."""
    headings = [re.compile(re.escape(name.encode()) + rb"[ \]]*==") for name in profile.headings]
    for run in runs:
        for page in run.split(_CLOSE)[:-1]:
            title = _TITLE.search(page)
            revision = max(map(int, _REVISION.findall(page)), default=None) if title else None
            text = None
            if any(heading.search(page) for heading in headings):
                text = page[max(page.rfind(_OPEN), 0) :] + _CLOSE
            yield PageCopy(title[1].decode("latin-1") if title else "", revision, text)


def _read_pages(profile: Profile, titles: Collection[str] | None, pages: list[bytes]) -> Reading:
    reader = SectionReader(profile, titles)
    for source in pages:
        try:
            page = ElementTree.fromstring(source if source.startswith(_OPEN) else b"")
            latest = max(reversed(page.findall("revision")), key=lambda each: _number(each) or 0)
        except (ElementTree.ParseError, ValueError):
            reader.builder.coverage.bad_pages += 1
            continue
        if page.findtext("ns", "0") == "0" and (title := page.findtext("title")):
            reader.read(title, latest.findtext("text", ""), _number(latest))
    return reader.builder.finish()


def _number(revision: ElementTree.Element) -> int | None:
    number = revision.findtext("id")
    return int(number[:18]) if number else None
