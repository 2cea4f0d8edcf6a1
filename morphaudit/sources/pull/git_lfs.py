"""Downloads the large files that a repository's archive has only Git LFS pointers for."""

import re
import shutil
from pathlib import Path
from typing import Any

from morphaudit.errors import InputError
from morphaudit.sources.file_kinds import LFS_POINTER
from morphaudit.sources.pull import cache
from morphaudit.sources.pull.download import download
from morphaudit.sources.pull.services import github_credentials
from morphaudit.sources.pull.web import Web, json_of

_POINTER = re.compile(LFS_POINTER + rb"\S+\s+oid sha256:([0-9a-f]{64})\s+size (\d+)")
_LFS_JSON = "application/vnd.git-lfs+json"


def find_pointers(folder: Path) -> dict[Path, dict[str, Any]]:
    """The files that only point into Git LFS, with the object that each stands for."""
    small = (p for p in sorted(folder.rglob("*")) if p.is_file() and p.stat().st_size < 1024)
    return {
        path: {"oid": pointer[1].decode(), "size": int(pointer[2])}
        for path in small
        if (pointer := _POINTER.match(path.read_bytes()))
    }


def fetch_large_files(web: Web, url: str, folder: Path) -> dict[Path, str]:
    """Puts each pointer's content in its place, and returns why it could not for the others."""
    failures: dict[Path, str] = {}
    if not find_pointers(folder):
        return failures
    downloads = folder.with_name("downloads")
    with cache.lock(folder.parents[1]):
        for path, wanted in find_pointers(
            folder
        ).items():  # another run may have got some meanwhile
            content = downloads / wanted["oid"] / path.name
            try:
                address, headers = _download_link(web, url, wanted)
                download(web, address, content, wanted["oid"], headers=headers)
                content.replace(path)
            except InputError as error:
                failures[path] = str(error)
        if not failures:
            shutil.rmtree(downloads, ignore_errors=True)
    return failures


def _download_link(web: Web, url: str, wanted: dict[str, Any]) -> tuple[str, dict[str, str]]:
    response = web.request(
        "POST",
        f"{url}.git/info/lfs/objects/batch",
        allow=[403, 404, 422],
        json={"operation": "download", "transfers": ["basic"], "objects": [wanted]},
        headers={"Accept": _LFS_JSON, "Content-Type": _LFS_JSON},
        auth=github_credentials(),
    )
    answer = json_of(response)
    try:
        answer = (answer.get("objects") or [answer])[0]
        if link := answer.get("actions", {}).get("download"):
            return link["href"], dict(link.get("header") or {})
        reason = answer.get("error", answer)["message"]
    except (AttributeError, LookupError, TypeError, ValueError):
        reason = "its answer has no address to download from"
    raise InputError(str(reason))
