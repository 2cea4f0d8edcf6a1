"""Where downloads come from, and how we introduce ourselves there."""

import os
from dataclasses import dataclass, fields
from typing import Any
from urllib.parse import urlsplit

from morphaudit import __version__
from morphaudit.errors import InputError

# Wikimedia allows 200 requests a minute to a client that names its operator, and 10 to others.
_NAMED_RATE, _UNNAMED_RATE = 150, 10


@dataclass(frozen=True)
class Services:
    github_url: str = "https://github.com"
    github_api_url: str = "https://api.github.com"
    github_owner: str = "unimorph"
    zim_url: str = "https://download.kiwix.org/zim/wiktionary"
    xml_url: str = "https://dumps.wikimedia.org/other/mediawiki_content_current/enwiktionary"
    kaikki_url: str = "https://kaikki.org/dictionary/raw-wiktextract-data.jsonl.gz"
    mediawiki_url: str = "https://en.wiktionary.org/w/api.php"
    contact: str = ""
    requests_per_minute: int = 0  # to the MediaWiki API; 0 is what Wikimedia allows
    offline: bool = False

    @property
    def user_agent(self) -> str:
        contact = f"; {self.contact}" if self.contact else ""
        return f"morphaudit/{__version__} (UniMorph audit bot{contact})"

    @property
    def seconds_between_requests(self) -> float:
        return 60 / (self.requests_per_minute or (_NAMED_RATE if self.contact else _UNNAMED_RATE))


def load_services(**given: Any) -> Services:
    """The defaults, overridden by MORPHAUDIT_<KEY> variables, overridden by `given`."""
    values = {}
    for key in (field.name for field in fields(Services)):
        variable = f"MORPHAUDIT_{key.upper()}"
        if given.get(key) not in (None, False):
            values[key] = _checked(key, str(given[key]), f"services.{key}")
        elif text := os.environ.get(variable):
            values[key] = _checked(key, text, variable)
    return Services(**values)


def github_credentials() -> tuple[str, str] | None:
    """Given to GitHub's own addresses only; requests drops them on a redirect to another host."""
    token = os.environ.get("MORPHAUDIT_GITHUB_TOKEN", "").strip()
    return ("x-access-token", token) if token else None


def is_web_address(text: str) -> bool:
    try:
        parts = urlsplit(text)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False


def _checked(key: str, text: str, name: str) -> Any:
    text = text.strip()
    if key == "offline":
        return text.lower() not in ("0", "false", "no")
    if key == "requests_per_minute":
        if not text.isdecimal():
            raise InputError(f"{name} must be a whole number")
        return int(text)
    if key.endswith("_url") and not is_web_address(text):
        raise InputError(f"{name} must be an address that starts with https:// or http://")
    if not (text.isascii() and text.isprintable()):
        raise InputError(f"{name} goes into requests, so it must be one line of ASCII")
    return text.rstrip("/")
