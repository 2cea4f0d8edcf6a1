"""Streams a MediaWiki XML dump, and reads the pages that have one language."""

import re
from collections.abc import Collection, Iterator
from functools import partial
from pathlib import Path
from xml.etree import ElementTree

import indexed_bzip2
import polars as pl

from morphaudit.errors import InputError
from morphaudit.progress import file_progress
from morphaudit.schema.profile import Profile
from morphaudit.sources.compression import open_compressed
from morphaudit.sources.wiktionary import multistream
from morphaudit.sources.wiktionary.reading import Reading
from morphaudit.sources.wiktionary.wikitext.section import SectionReader
from morphaudit.workers import ordered_map

MAX_PAGE_BYTES = 64 << 20
_BLOCK_BYTES = 4 << 20
_BATCH_BYTES = 4 << 20
_OPEN, _CLOSE = b"<page>", b"</page>"
_DATABASE = re.compile(rb"<dbname>(\w+)</dbname>")


def read_xml_dump(path: Path, profile: Profile, titles: Collection[str] | None = None) -> Reading:
    """The language's forms, of the lemmas with these page titles or of all."""
    index = multistream.index_of(path)
    offsets = multistream.wanted_streams(index, titles) if index and titles is not None else None
    blocks = multistream.read_streams(path, offsets) if offsets else _blocks(path)
    batches = _batches(_whole_pages(blocks, path), profile.name)
    return Reading.concat(ordered_map(partial(_read_pages, profile, titles), batches))


def _blocks(path: Path) -> Iterator[bytes]:
    with open_compressed(path) as stream:
        with path.open("rb") as raw:
            is_bzip2 = raw.read(3) == b"BZh"
        if not is_bzip2:
            yield from iter(partial(stream.read, _BLOCK_BYTES), b"")
            return
    # Decompression is most of the work, and this library spreads it over the cores.
    try:
        with (
            path.open("rb") as raw,
            indexed_bzip2.open(raw.fileno(), parallelization=pl.thread_pool_size()) as parallel,
            file_progress(path, lambda: parallel.tell_compressed() / 8) as on_read,
        ):
            while block := parallel.read(_BLOCK_BYTES):
                on_read(len(block))
                yield block
    except (RuntimeError, ValueError) as error:
        raise InputError(f"{path}: the compressed file is damaged or cut off ({error})") from error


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


def _batches(runs: Iterator[bytes], language: str) -> Iterator[list[bytes]]:
    """The pages that have the language's heading, found without parsing the others."""
    heading = re.compile(re.escape(language.encode()) + rb"[ \]]*==")
    batch: list[bytes] = []
    size = 0
    for run in runs:
        end = 0
        while match := heading.search(run, end):
            start = max(run.rfind(_OPEN, end, match.start()), end)
            end = run.index(_CLOSE, match.end()) + len(_CLOSE)
            batch.append(run[start:end])
            size += end - start
        if size >= _BATCH_BYTES:
            yield batch
            batch, size = [], 0
    yield batch


def _read_pages(profile: Profile, titles: Collection[str] | None, pages: list[bytes]) -> Reading:
    reader = SectionReader(profile, titles)
    for source in pages:
        try:
            page = ElementTree.fromstring(source if source.startswith(_OPEN) else b"")
            latest = page.findall("revision")[-1]
            number = latest.findtext("id")
            revision = int(number[:18]) if number else None
        except (ElementTree.ParseError, IndexError, ValueError):
            reader.builder.coverage.bad_pages += 1
            continue
        if page.findtext("ns", "0") == "0" and (title := page.findtext("title")):
            reader.read(title, latest.findtext("text", ""), revision)
    return reader.builder.finish()
