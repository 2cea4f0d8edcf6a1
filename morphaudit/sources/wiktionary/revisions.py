"""Keeps the latest revision of each page, since a dump may hold a page more than once."""

from array import array
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import polars as pl
from xopen import xopen

from morphaudit.system.files import cache_folder, scratch_folder


class PageCopy(NamedTuple):
    title: str
    revision: int | None
    # None for a page that lacks the language. It still outdates a copy that had the language.
    content: bytes | None


def latest_copies(copies: Iterable[PageCopy]) -> Iterator[tuple[str, bytes]]:
    """The titles and contents that no later revision outdates, in their order.

    Only the end of a dump shows which these are, so until then they wait on disk. Copies that
    state no revision can't be ranked, and are all kept.
    """
    titles, revisions, places = array("q"), array("q"), array("q")
    held: list[tuple[str, int]] = []
    with scratch_folder(cache_folder() / "readings") as scratch:
        with xopen(scratch / "pages.zst", "wb", compresslevel=1, threads=0) as waiting:
            for title, revision, content in copies:
                if revision is not None:
                    titles.append(hash(title))
                    revisions.append(revision)
                    places.append(-1 if content is None else len(held))
                if content is not None:
                    held.append((title, len(content)))
                    waiting.write(content)
        ranked = pl.DataFrame(
            {"title": titles, "revision": revisions, "place": places},
            schema=dict.fromkeys(("title", "revision", "place"), pl.Int64),
        )
        repeated = ranked.filter(pl.col("title").is_duplicated()).sort("revision", "place")
        outdated = set(repeated.filter(~pl.col("title").is_last_distinct())["place"])
        with xopen(scratch / "pages.zst", "rb", threads=0) as waiting:
            for place, (title, size) in enumerate(held):
                content = waiting.read(size)
                if place not in outdated:
                    yield title, content
