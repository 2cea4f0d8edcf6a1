"""Fetches rendered pages from a wiki: one request at a time, paced, and cached.

As Wikimedia's robot policy asks, the Action API only says which pages there are, and their HTML
comes from the REST API, which is served from a cache.
"""

import hashlib
import json
import re
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import quote, urljoin

from morphaudit.errors import InputError
from morphaudit.schema.profile import Profile
from morphaudit.sources.pull import cache
from morphaudit.sources.pull.services import Services
from morphaudit.sources.pull.web import TryAgain, Web, asked_pause, host, json_of, with_retries
from morphaudit.system.files import whole_file
from morphaudit.system.progress import progress

FRESH_SECONDS = 7 * 86400
TITLES_A_QUERY = 50
_PASSING_ERRORS = ("maxlag", "ratelimited", "readonly", "internal_api_error")
SLOW_SECONDS, PAUSE_AFTER_SLOW = 1, 5
# Relative to api.php: Wikimedia's cached route, and the one that every other MediaWiki has.
_ROUTES = ("/api/rest_v1/page/html/{}", "rest.php/v1/page/{}/html")
_REVISION = re.compile(r'^(?:W/)?"(\d{1,18})/|<html\b[^<>]*/revision/(\d{1,18})')

Result = TypeVar("Result")
PageRecord = dict[str, Any]  # as in Wikimedia Enterprise's snapshots


def fetch_pages(
    titles: Sequence[str], wanted: int, profile: Profile, services: Services
) -> list[PageRecord]:
    """The pages of the first `wanted` titles that are lemmas of the language on Wiktionary."""
    pages: list[PageRecord] = []
    hint = "" if services.contact else " (set MORPHAUDIT_CONTACT to be allowed more, sooner)"
    with Web(services) as web, progress(f"{profile.name} pages{hint}", wanted) as advance:
        for page in _Wiki(web, profile).pages(titles):
            pages.append(page)
            advance(1)
            if len(pages) == wanted:
                break
    return pages


class _Wiki:
    def __init__(self, web: Web, profile: Profile) -> None:
        self.web, self.profile, self.url = web, profile, web.services.mediawiki_url
        self.folder = cache.mark_used(cache.versions_folder("pages", profile.iso))
        self.routes: Sequence[str] = _ROUTES

    def pages(self, titles: Sequence[str]) -> Iterator[PageRecord]:
        offline = self.web.services.offline
        for start in range(0, len(titles), TITLES_A_QUERY):
            by_title = {
                title: self._cached(title) for title in titles[start : start + TITLES_A_QUERY]
            }
            expired = time.time() - FRESH_SECONDS
            due = [title for title, cached in by_title.items() if cached["checked"] < expired]
            versions: dict[str, str] | None = None
            for title, cached in by_title.items():
                if title in due and not offline:
                    versions = self._versions(due) if versions is None else versions
                    self._refresh(title, cached, versions.get(title))
                if cached["page"]:
                    yield cached["page"]

    def _path(self, title: str) -> Path:
        return self.folder / hashlib.sha256(f"{self.url} {title}".encode()).hexdigest()[:32]

    def _cached(self, title: str) -> dict[str, Any]:
        try:
            return dict(json.loads(self._path(title).read_bytes()))
        except FileNotFoundError:
            return {"checked": 0, "version": None, "page": None}

    def _refresh(self, title: str, cached: dict[str, Any], version: str | None) -> None:
        if version != cached["version"]:
            page = cached["page"] = self._render(title) if version else None
            if version and not (page and version.startswith(f"{page['version']['identifier']} ")):
                version = "unsettled"  # the wiki's cache lags behind, so ask again next time
        cached |= {"checked": time.time(), "version": version}
        with whole_file(self._path(title)) as staged:
            staged.write_text(json.dumps(cached))

    def _versions(self, titles: Sequence[str]) -> dict[str, str]:
        """For each lemma, what changes with its page or, as `touched` does, with its templates."""
        answer = self._query(
            titles="|".join(titles),
            prop="info|categories",
            clcategories="|".join(f"Category:{name} lemmas" for name in self.profile.headings),
            cllimit="max",
        )
        return {
            page["title"]: f"{page['lastrevid']} {page['touched']}"
            for page in answer.get("query", {}).get("pages", ())
            if page.get("categories") and not page.get("redirect")
        }

    def _render(self, title: str) -> PageRecord | None:
        """The page's HTML, or None if it has just been deleted or made a redirect."""
        is_gone = False
        for route in self.routes:
            url = urljoin(self.url, route.format(quote(title.replace(" ", "_"), safe="")))
            response = self._in_turn(partial(self.web.attempt, "GET", url, allow=[404]))
            html = response.content.decode(errors="replace")
            revision = _REVISION.search(f"{response.headers.get('ETag', '')}\n{html[:2000]}")
            if response.ok and revision:
                self.routes = [route]
                # A permanent redirect only respells the address; any other leads to another page.
                if not all(step.is_permanent_redirect for step in response.history):
                    return None
                return {
                    "name": title,
                    "version": {"identifier": int(revision[1] or revision[2])},
                    "article_body": {"html": html},
                }
            # A route that isn't there gives the web server's own page, not the API's JSON.
            is_served = len(self.routes) == 1 or "json" in response.headers.get("Content-Type", "")
            is_gone |= is_served and not response.ok
        if not is_gone:
            raise InputError(f"{host(self.url)} gave no rendered page for {title!r} by REST")
        return None

    def _query(self, **query: str) -> dict[str, Any]:
        query |= {"action": "query", "format": "json", "formatversion": "2", "maxlag": "5"}

        def attempt() -> dict[str, Any]:
            # Fifty titles may be too long for an address.
            response = self.web.attempt("POST", self.url, data=query)
            answer = dict(json_of(response))
            error = answer.get("error")
            if error and error["code"].startswith(_PASSING_ERRORS):
                raise TryAgain(f"is busy ({error['code']})", asked_pause(response))
            if error:
                raise InputError(f"{host(self.url)} refused: {error.get('info', error['code'])}")
            return answer

        return self._in_turn(attempt)

    def _in_turn(self, request: Callable[[], Result]) -> Result:
        """All runs on this cache share one queue, and the times of the last and last slow reply."""
        asked, slow = self.folder.parent / ".asked", self.folder.parent / ".slow"
        pauses = {asked: self.web.services.seconds_between_requests, slow: PAUSE_AFTER_SLOW}

        def attempt() -> Result:
            if wait := max(_still_to_wait(mark, pause) for mark, pause in pauses.items()):
                time.sleep(wait)
            asked.touch()
            start = time.monotonic()
            try:
                return request()
            finally:
                if time.monotonic() - start > SLOW_SECONDS:
                    slow.touch()

        with cache.lock(self.folder.parent):
            return with_retries(self.url, attempt)


def _still_to_wait(mark: Path, pause: float) -> float:
    """What is left of a pause that began when `mark` was touched."""
    return min(pause, max(0, mark.stat().st_mtime + pause - time.time())) if mark.exists() else 0
