"""Kiwix ZIM archives, as mwoffliner writes them: an entry a page, its title's spaces as `_`."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from libzim.reader import Archive, Item

from morphaudit.errors import InputError
from morphaudit.schema.profile import Profile
from morphaudit.sources.wiktionary.reading import Reading
from morphaudit.sources.wiktionary.rendered_pages import RawPage, heading_test, read_pages
from morphaudit.sources.wiktionary.saved_pages import decode_html
from morphaudit.system.progress import progress

_MIME_TYPE = "text/html"


@contextmanager
def _opened(path: Path) -> Iterator[Archive]:
    try:
        yield Archive(path)
    except RuntimeError as error:
        raise InputError(f"{path}: the ZIM file is damaged or cut off ({error})") from error


def zim_checksum(path: Path) -> str | None:
    """The checksum that the archive carries, which spares reading all of it."""
    with _opened(path) as archive:
        return f"{archive.uuid}{archive.checksum}" if archive.has_checksum else None


def _items(archive: Archive, titles: Collection[str] | None) -> Iterator[tuple[str, Item]]:
    prefix = "" if archive.has_new_namespace_scheme else "A/"
    if titles is None:
        # libzim has no public way to list entries.
        entries = map(archive._get_entry_by_id, range(archive.entry_count))
    else:
        paths = (prefix + title.replace(" ", "_") for title in sorted(titles) if title)
        entries = map(archive.get_entry_by_path, filter(archive.has_entry_by_path, paths))
    with progress("Pages", archive.entry_count if titles is None else len(titles)) as advance:
        for entry in entries:
            advance(1)
            if not entry.is_redirect and (item := entry.get_item()).mimetype.startswith(_MIME_TYPE):
                yield entry.path.removeprefix(prefix).replace("_", " "), item


def read_zim(path: Path, profile: Profile, titles: Collection[str] | None) -> Iterator[Reading]:
    may_have_language = heading_test(profile)

    def wanted() -> Iterator[RawPage]:
        with _opened(path) as archive:
            for title, item in _items(archive, titles):
                content = bytes(item.content)
                if may_have_language(content):
                    yield title, content

    return read_pages(wanted(), decode_html, profile)
