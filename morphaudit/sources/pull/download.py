"""Downloads one file: resumed, verified, and landed whole."""

import re
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import requests

from morphaudit.errors import InputError
from morphaudit.sources.pull.web import CONNECTION_ERRORS, TryAgain, Web, host, with_retries
from morphaudit.system.files import checksum
from morphaudit.system.progress import progress

# Byte offsets must count the file's own bytes, not those of a compressed transfer.
AS_STORED = {"Accept-Encoding": "identity"}


def download(web: Web, url: str, target: Path, sha256: str | None = None, **options: Any) -> None:
    """The caller holds the lock on `target`'s folder. An existing `target` is taken as whole."""
    if target.exists():
        return
    target.parent.mkdir(parents=True, exist_ok=True)
    transfer = _Transfer(web, url, target, sha256, options)
    for _ in range(2):  # a mismatch may come from a stale first half, or from one bad mirror
        with_retries(url, transfer.attempt)
        transfer.version_file.unlink(missing_ok=True)
        if sha256 is None or checksum(transfer.part) == sha256:
            transfer.part.replace(target)
            return
        transfer.part.unlink()
    raise InputError(f"{target.name} from {host(url)} does not match its published checksum")


def version_of(response: requests.Response) -> str:
    """What tells this version of a file from the next. If-Range takes no weak ETag."""
    tag = response.headers.get("ETag", "")
    return tag if tag and not tag.startswith("W/") else response.headers.get("Last-Modified", "")


@dataclass
class _Transfer:
    web: Web
    url: str
    target: Path
    sha256: str | None
    options: dict[str, Any]
    furthest: int = 0

    @property
    def part(self) -> Path:
        return self.target.with_name(f"{self.target.name}.part")

    @property
    def version_file(self) -> Path:
        return self.target.with_name(f"{self.target.name}.version")

    def attempt(self) -> None:
        version = self.version_file.read_text() if self.version_file.exists() else ""
        resumable = self.part.exists() and (self.sha256 or version)
        offset = self.part.stat().st_size if resumable else 0
        headers = AS_STORED | self.options.get("headers", {})
        if offset:
            headers["Range"] = f"bytes={offset}-"
            # Mirrors differ in their ETags, so a checksum, where there is one, is the judge.
            if not self.sha256:
                headers["If-Range"] = version
        options = self.options | {"headers": headers, "stream": True}
        with self.web.attempt("GET", self.url, allow=[416], **options) as response:
            if response.status_code not in (206, 416):
                self.part.write_bytes(b"")
                self.version_file.write_text(version_of(response))
                self._receive(response, 0, int(response.headers.get("Content-Length", 0)))
                return
            content_range = response.headers.get("Content-Range", "")
            if content_range == f"bytes */{offset}":
                return
            rest = re.fullmatch(rf"bytes {offset}-\d+/(\d+)", content_range)
            if not rest or not (self.sha256 or version_of(response) == version):
                self.part.unlink(missing_ok=True)
                raise TryAgain("changed the file during the download")
            self._receive(response, offset, int(rest[1]))

    def _receive(self, response: requests.Response, offset: int, size: int) -> None:
        if size - offset > shutil.disk_usage(self.part.parent).free:
            raise InputError(
                f"{self.target.name} needs {size - offset:,} bytes, more than {self.part.parent} "
                "has free; run `morphaudit pull --prune`, or set MORPHAUDIT_CACHE"
            )
        with progress(self.target.name, size or None) as advance, self.part.open("ab") as stream:
            advance(offset)
            try:
                for chunk in response.iter_content(1 << 16):
                    advance(stream.write(chunk))
            except CONNECTION_ERRORS:
                pass
            else:
                if stream.tell() >= size:
                    return
            progressed = stream.tell() > self.furthest
            self.furthest = max(self.furthest, stream.tell())
        raise TryAgain("dropped the connection", progressed=progressed)
