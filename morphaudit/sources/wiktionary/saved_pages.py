"""Pages saved from a browser."""

import html
import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from morphaudit.schema.profile import Profile
from morphaudit.sources.compression import open_compressed
from morphaudit.sources.wiktionary.page import MAX_PAGE_BYTES, Page
from morphaudit.sources.wiktionary.reading import Reading
from morphaudit.sources.wiktionary.rendered_pages import RawPage, read_pages
from morphaudit.sources.wiktionary.revisions import PageCopy, latest_copies

_TITLES = (
    re.compile(rb"<h1\b[^<>]*firstHeading[^<>]*>(.{1,2000}?)</h1", re.DOTALL),
    re.compile(rb"<title\b[^<>]*>([^<>]{1,2000})</title"),
)
_SITE_NAME = re.compile(r" [-–—] Wiktionary\b.*")
# In a page's script, in Parsoid's root element, and in the footer of a ZIM's page.
_REVISION = re.compile(r'(?:"wgRevisionId":\s*|/revision/|[?&;]oldid=)(\d{1,18})')


def decode_html(raw: RawPage) -> Page:
    text = raw[1].decode("utf-8")
    if "<html" in text[:2000] and "</html" not in text[-50_000:] and "</body" not in text:
        raise ValueError("the page is cut off")
    if "\\n" in text[:200]:
        raise ValueError("the page was saved with its line ends and letters as escapes")
    return Page(raw[0], text, revision_of(text))


def revision_of(text: str) -> int | None:
    own = text.find('"wgRevisionId"')
    starts = (own, text.find("/revision/", 0, 2000), text.rfind("oldid=") - 1)
    revision = next(filter(None, (_REVISION.match(text, at) for at in starts if at >= 0)), None)
    return int(revision[1]) if revision else None


def _title(content: bytes, path: Path) -> str:
    found = next(filter(None, (pattern.search(content) for pattern in _TITLES)), None)
    text = found[1].decode("utf-8", "replace") if found else path.name.partition(".htm")[0]
    text = " ".join(html.unescape(re.sub("<[^<>]*>", "", text)).split())
    return unicodedata.normalize("NFC", _SITE_NAME.sub("", text)) or path.stem


def read_saved_pages(
    paths: Iterable[Path], profile: Profile, titles: Collection[str] | None
) -> Iterator[Reading]:
    def copies() -> Iterator[PageCopy]:
        for path in paths:
            with open_compressed(path) as stream:
                content = stream.read(MAX_PAGE_BYTES + 1)
            title = _title(content, path)
            if titles is None or title in titles:
                yield PageCopy(title, revision_of(content.decode("latin-1")), content)

    return read_pages(latest_copies(copies()), decode_html, profile)
