"""Finds and downloads the newest complete Wiktionary dump of each kind."""

import hashlib
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from rich.filesize import decimal

from morphaudit.errors import InputError
from morphaudit.sources.pull import cache
from morphaudit.sources.pull.download import AS_STORED, download, version_of
from morphaudit.sources.pull.services import Services
from morphaudit.sources.pull.web import Web, host

_CHECKSUM_LINE = re.compile(r"^([0-9a-f]{64})[ \t]+\*?(?:\./)?(\w[\w.-]*)\s*$", re.MULTILINE)


@dataclass(frozen=True)
class RemoteFile:
    url: str
    size: int
    sha256: str | None = None

    @property
    def name(self) -> str:
        return self.url.rpartition("/")[2]


@dataclass(frozen=True)
class Dump:
    kind: str
    version: str
    files: tuple[RemoteFile, ...]

    @property
    def entry(self) -> Path:
        return cache.versions_folder("dumps", self.kind) / self.version

    @property
    def size(self) -> int:
        return sum(file.size for file in self.files)

    @property
    def description(self) -> str:
        return f"The {self.kind} dump {self.version} is {decimal(self.size)}."


def find_dump(kind: str, services: Services) -> Dump:
    with Web(services) as web:
        dump = _FINDERS[kind](web)
    if dump is None:
        raise InputError(f"{host(getattr(services, f'{kind}_url'))} lists no complete {kind} dump")
    return dump


def pull_dump(dump: Dump, services: Services) -> Path:
    def build(entry: Path) -> None:
        with Web(services) as web:
            for file in dump.files:
                download(web, file.url, entry / _folder_name(dump) / file.name, file.sha256)

    return _source_in(cache.get_or_build(dump.entry, build))


def pulled_dump(kind: str) -> Path | None:
    """The dump of this kind that was pulled last."""
    entries = cache.versions(cache.versions_folder("dumps", kind))
    return _source_in(cache.mark_used(entries[-1])) if entries else None


def cached_dump(kind: str) -> Path:
    if path := pulled_dump(kind):
        return path
    raise InputError(f"no {kind} dump is in the cache; pull one while online")


def _folder_name(dump: Dump) -> str:
    return f"wiktionary-{dump.kind}-{dump.version}"  # reports name a source by its file or folder


def _source_in(entry: Path) -> Path:
    """The one file, or the folder of shards."""
    files = list(entry.glob("*/*"))
    if not files:
        raise InputError(f"{entry} has lost its files; delete it and pull again")
    return files[0] if len(files) == 1 else files[0].parent


def _listed(web: Web, url: str, pattern: str) -> list[str]:
    """The names in a folder's listing, newest first."""
    return sorted(set(re.findall(pattern, web.request("GET", f"{url}/").text)), reverse=True)


def _checked_files(web: Web, folder: str, list_name: str) -> tuple[RemoteFile, ...]:
    """The files of a checksum list, or none unless it and all of them are published."""
    listing = web.request("GET", f"{folder}/{list_name}", allow=[404])
    files = []
    for sha256, name in _CHECKSUM_LINE.findall(listing.text) if listing.ok else ():
        url = f"{folder}/{quote(name)}"
        head = web.request("HEAD", url, allow=[404], headers=AS_STORED)
        if not head.ok:
            return ()
        files.append(RemoteFile(url, int(head.headers.get("Content-Length", 0)), sha256))
    return tuple(files)


def _find_zim(web: Web) -> Dump | None:
    url = web.services.zim_url
    for month in _listed(web, url, r"wiktionary_en_all_nopic_(\d{4}-\d\d[a-z]?)\.zim"):
        if files := _checked_files(web, url, f"wiktionary_en_all_nopic_{month}.zim.sha256"):
            return Dump("zim", month, files)
    return None


def _find_xml(web: Web) -> Dump | None:
    url = web.services.xml_url
    for day in _listed(web, url, r'href="(?:[^"]*/)?(\d{4}-\d\d-\d\d)/?"'):
        if files := _checked_files(web, f"{url}/{day}/xml/bzip2", "SHA256SUMS"):
            return Dump("xml", day, files)
    return None


def _find_kaikki(web: Web) -> Dump:
    """kaikki.org keeps one file, replaced in place, with no checksum beside it."""
    url = web.services.kaikki_url
    head = web.request("HEAD", url, headers=AS_STORED)
    size = int(head.headers.get("Content-Length", 0))
    version = hashlib.sha256(f"{version_of(head)} {size}".encode()).hexdigest()[:12]
    return Dump("kaikki", version, (RemoteFile(url, size),))


_FINDERS: dict[str, Callable[[Web], Dump | None]] = {
    "zim": _find_zim,
    "xml": _find_xml,
    "kaikki": _find_kaikki,
}
KINDS = tuple(_FINDERS)
