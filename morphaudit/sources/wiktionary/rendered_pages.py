"""Reads a stream of rendered pages, on several cores where there are many pages."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial

from morphaudit.schema.profile import Profile, load_profile
from morphaudit.sources.wiktionary.page import Page, PageReader
from morphaudit.sources.wiktionary.reading import Reading, ReadingBuilder
from morphaudit.system.workers import batches, ordered_map

_BATCH_BYTES = 8 << 20
_BATCH_PAGES = 2000

# A page's title as its container knows it, and its bytes. Decoding them is left to the workers.
RawPage = tuple[str, bytes]
# Gives None for a page that isn't an entry, and raises ValueError for a bad one.
PageDecoder = Callable[[RawPage], Page | None]


@cache
def _reader(iso: str) -> PageReader:
    return PageReader(load_profile(iso))


def _read_batch(decode: PageDecoder, iso: str, batch: list[RawPage]) -> Reading:
    builder = ReadingBuilder()
    for raw in batch:
        try:
            page = decode(raw)
        except ValueError:
            builder.coverage.bad_pages += 1
            continue
        if page is not None:
            _reader(iso).read(page, builder)
    return builder.finish()


def heading_test(profile: Profile) -> Callable[[bytes], bool]:
    """A quick test that every page with the language passes, however its letters are escaped."""
    plain = [max(re.findall("[A-Za-z ]+", name), key=len).encode() for name in profile.headings]
    return lambda page: any(map(page.__contains__, plain))


def read_pages(
    pages: Iterable[RawPage], decode: PageDecoder, profile: Profile
) -> Iterator[Reading]:
    """A reading for each batch of pages, in the pages' order."""
    runs = batches(pages, lambda page: len(page[1]), _BATCH_BYTES, _BATCH_PAGES)
    return ordered_map(partial(_read_batch, decode, profile.iso), runs)
