"""Fetches rendered pages from the MediaWiki API: one request at a time, paced, and cached."""

import hashlib
import json
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from morphaudit.errors import InputError
from morphaudit.files import whole_file
from morphaudit.progress import progress
from morphaudit.schema.profile import Profile
from morphaudit.sources.pull import cache
from morphaudit.sources.pull.services import Services
from morphaudit.sources.pull.web import TryAgain, Web, asked_pause, host, json_of, persist

FRESH_SECONDS = 7 * 86400
TITLES_A_QUERY = 50
_PASSING_ERRORS = ("maxlag", "ratelimited", "readonly", "internal_api_error")
_GONE = ("missingtitle", "nosuchrevid")

Page = dict[str, Any]  # as in Wikimedia Enterprise's snapshots


def fetch_pages(
    titles: Sequence[str], wanted: int, profile: Profile, services: Services
) -> list[Page]:
    """The pages of the first `wanted` titles that are lemmas of the language on Wiktionary."""
    pages: list[Page] = []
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
        self.folder = cache.mark_used(cache.shelf("pages", profile.iso))

    def pages(self, titles: Sequence[str]) -> Iterator[Page]:
        offline = self.web.services.offline
        for start in range(0, len(titles), TITLES_A_QUERY):
            notes = {title: self._note(title) for title in titles[start : start + TITLES_A_QUERY]}
            expired = time.time() - FRESH_SECONDS
            due = [title for title, note in notes.items() if note["checked"] < expired]
            versions: dict[str, str] | None = None
            for title, note in notes.items():
                if title in due and not offline:
                    versions = self._versions(due) if versions is None else versions
                    self._refresh(title, note, versions.get(title))
                if note["page"]:
                    yield note["page"]

    def _path(self, title: str) -> Path:
        return self.folder / hashlib.sha256(f"{self.url} {title}".encode()).hexdigest()[:32]

    def _note(self, title: str) -> dict[str, Any]:
        try:
            return dict(json.loads(self._path(title).read_bytes()))
        except FileNotFoundError:
            return {"checked": 0, "version": None, "page": None}

    def _refresh(self, title: str, note: dict[str, Any], version: str | None) -> None:
        if version != note["version"]:
            note["page"] = self._render(title) if version else None
        note |= {"checked": time.time(), "version": version}
        with whole_file(self._path(title)) as staged:
            staged.write_text(json.dumps(note))

    def _versions(self, titles: Sequence[str]) -> dict[str, str]:
        """For each lemma, what changes with its page or, as `touched` does, with its templates."""
        answer = self._call(
            action="query",
            titles="|".join(titles),
            prop="info|categories",
            clcategories=f"Category:{self.profile.name} lemmas",
            cllimit="max",
        )
        return {
            page["title"]: f"{page['lastrevid']} {page['touched']}"
            for page in answer.get("query", {}).get("pages", ())
            if page.get("categories")
        }

    def _render(self, title: str) -> Page | None:
        parsed = self._call(action="parse", page=title, prop="text|revid").get("parse")
        return parsed and {
            "name": title,
            "version": {"identifier": parsed["revid"]},
            "article_body": {"html": parsed["text"]},
        }

    def _call(self, **query: str) -> dict[str, Any]:
        query |= {"format": "json", "formatversion": "2", "maxlag": "5"}
        # Fifty titles may be too long for an address, but only a GET is served from a cache.
        method, place = ("POST", "data") if "titles" in query else ("GET", "params")
        options: dict[str, Any] = {place: query}

        def attempt() -> dict[str, Any]:
            self._await_turn()
            response = self.web.attempt(method, self.url, **options)
            answer = dict(json_of(response))
            error = answer.get("error")
            if error and error["code"].startswith(_PASSING_ERRORS):
                raise TryAgain(f"is busy ({error['code']})", asked_pause(response))
            if error and error["code"] not in _GONE:
                raise InputError(f"{host(self.url)} refused: {error.get('info', error['code'])}")
            return answer

        with cache.lock(self.folder.parent):  # all runs on this cache share one queue
            return persist(self.url, attempt)

    def _await_turn(self) -> None:
        last, interval = self.folder.parent / ".asked", self.web.services.seconds_between_requests
        if last.exists():
            time.sleep(min(interval, max(0, last.stat().st_mtime + interval - time.time())))
        last.touch()
