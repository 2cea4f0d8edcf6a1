"""Pulls a language's repository.

Anonymous clients get 60 REST calls an hour, so the REST API only lists the languages. A ref is
resolved by git's own HTTP protocol, and the files come as one archive of the commit.
"""

import gzip
import json
import os
import re
import shutil
import tarfile
import zlib
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import quote

from morphaudit.errors import InputError
from morphaudit.sources.pull import cache
from morphaudit.sources.pull.download import download
from morphaudit.sources.pull.languages import ALL, Language
from morphaudit.sources.pull.services import Services
from morphaudit.sources.pull.web import Unavailable, Web, host, json_of
from morphaudit.system.files import whole_file

MAX_UNPACKED_BYTES = 20 * 10**9
MAX_FILES = 100_000
_COMMIT = re.compile("[0-9a-f]{7,40}")
_ADVERTISED = re.compile(r"([0-9a-f]{40}) (HEAD|refs/[^\0\n]+)")
_LFS_POINTER = re.compile(rb"version https://git-lfs\S+\s+oid sha256:([0-9a-f]{64})\s+size (\d+)")
_LFS_JSON = "application/vnd.git-lfs+json"


@dataclass(frozen=True)
class Checkout:
    iso: str
    folder: Path
    repository: str
    commit: str
    # Why each file that Git LFS did not give is missing. Its pointer stands in its place.
    missing: tuple[str, ...] = ()


def list_languages(services: Services) -> list[Language]:
    """The owner's repositories that are named by a language code; offline, those pulled."""
    if services.offline:
        names = [path.name for path in cache.shelf("unimorph", "").glob("*/") if _refs(path)]
        if not names:
            raise InputError("no language has been pulled; run `morphaudit pull all` while online")
    else:
        names, url = [], f"{services.github_api_url}/users/{quote(services.github_owner)}/repos"
        with Web(services) as web:
            for page in range(1, 100):
                query = {"per_page": 100, "page": page}
                response = web.request("GET", url, params=query, auth=_credentials())
                names += (repository["name"] for repository in json_of(response))
                if "next" not in response.links:
                    break
    return [Language(name) for name in sorted({*names} - {ALL}) if re.fullmatch("[a-z]{3}", name)]


def pull_language(language: Language, services: Services) -> Checkout:
    shelf = cache.shelf("unimorph", language.iso)
    path = f"{quote(services.github_owner)}/{language.iso}"
    url = f"{services.github_url}/{path}"
    repository = f"{host(url)}/{path}"
    key = f"{repository}@{language.ref or 'HEAD'}"
    known = _refs(shelf).get(key)
    if services.offline:
        commit = known or _cached_commit(shelf, language.ref)
        if not commit or not (shelf / commit).exists():
            raise InputError(f"{language} is not in the cache; pull it while online")
        entry = cache.mark_used(shelf / commit)
        missing = dict.fromkeys(_pointers(entry / language.iso), "pull it while online")
    else:
        with Web(services) as web:
            try:
                commit = _resolve(web, url, language)
            except Unavailable as error:
                hint = "; --offline uses the copy in the cache" if known else ""
                raise Unavailable(f"{error}{hint}") from None
            if len(commit) < 40:
                commit = _cached_commit(shelf, commit) or _whole_commit(web, path, commit)
            entry = cache.obtain(shelf / commit, lambda to: _fetch(web, url, language, commit, to))
            missing = _fetch_large_files(web, url, entry / language.iso)
        if commit != known:
            with cache.lock(shelf), whole_file(shelf / "refs.json") as staged:
                staged.write_text(json.dumps(_refs(shelf) | {key: commit}))
    folder = entry / language.iso
    notes = (
        f"Git LFS did not give {path.relative_to(folder).as_posix()}: {why}"
        for path, why in missing.items()
    )
    return Checkout(language.iso, folder, repository, commit, tuple(notes))


def _credentials() -> tuple[str, str] | None:
    """Given to GitHub's own addresses only; requests drops them on a redirect to another host."""
    token = os.environ.get("MORPHAUDIT_GITHUB_TOKEN", "").strip()
    return ("x-access-token", token) if token else None


def _refs(shelf: Path) -> dict[str, str]:
    path = shelf / "refs.json"
    return dict(json.loads(path.read_bytes())) if path.exists() else {}


def _cached_commit(shelf: Path, ref: str | None) -> str | None:
    if not ref or not _COMMIT.fullmatch(ref.lower()):
        return None
    matches = [path.name for path in cache.versions(shelf) if path.name.startswith(ref.lower())]
    return matches[0] if len(matches) == 1 else None


def _resolve(web: Web, url: str, language: Language) -> str:
    """The commit that the ref names, abbreviated if the ref is an abbreviated commit."""
    ref = language.ref or "HEAD"
    if len(ref) == 40 and _COMMIT.fullmatch(ref.lower()):
        return ref.lower()
    response = web.request(
        "GET",
        f"{url}.git/info/refs?service=git-upload-pack",
        allow=[401, 404],  # GitHub asks for a password rather than say that a repository is absent
        auth=_credentials(),
    )
    if not response.ok:
        doubt = ", or MORPHAUDIT_GITHUB_TOKEN was refused" if _credentials() else ""
        owner = web.services.github_owner
        raise InputError(f"{host(url)} has no repository {owner}/{language.iso}{doubt}")
    advertised = _ADVERTISED.findall(response.content.decode(errors="replace"))
    commits: dict[str, str] = {name: commit for commit, name in advertised}
    for name in (ref, f"refs/tags/{ref}^{{}}", f"refs/tags/{ref}", f"refs/heads/{ref}"):
        if name in commits:
            return commits[name]
    if _COMMIT.fullmatch(ref.lower()):
        return ref.lower()
    branches = [n.removeprefix("refs/heads/") for n in commits if n.startswith("refs/heads/")]
    if not branches:
        raise InputError(f"the repository of {language.iso} is empty")
    raise InputError(f"{language.iso} has no branch or tag {ref!r}; it has {', '.join(branches)}")


def _whole_commit(web: Web, path: str, abbreviated: str) -> str:
    response = web.request(
        "GET",
        f"{web.services.github_api_url}/repos/{path}/commits/{abbreviated}",
        allow=[404, 422],
        auth=_credentials(),
    )
    commit = str(json_of(response).get("sha")) if response.ok else ""
    if not re.fullmatch("[0-9a-f]{40}", commit):
        raise InputError(f"{path} has no branch, tag or commit {abbreviated!r}")
    return commit


def _fetch(web: Web, url: str, language: Language, commit: str, entry: Path) -> None:
    downloads, folder = entry / "downloads", entry / language.iso
    archive = downloads / f"{language.iso}.tar.gz"
    try:
        download(web, f"{url}/archive/{commit}.tar.gz", archive, auth=_credentials())
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        _unpack(archive, folder, commit)
    except (tarfile.TarError, EOFError, zlib.error, gzip.BadGzipFile) as error:
        archive.unlink()
        raise InputError(f"the archive of {language} is damaged ({error}); try again") from None
    shutil.rmtree(downloads)


def _pointers(folder: Path) -> dict[Path, dict[str, Any]]:
    """The files that only point into Git LFS, with the object that each stands for."""
    small = (p for p in sorted(folder.rglob("*")) if p.is_file() and p.stat().st_size < 1024)
    return {
        path: {"oid": pointer[1].decode(), "size": int(pointer[2])}
        for path in small
        if (pointer := _LFS_POINTER.match(path.read_bytes()))
    }


def _fetch_large_files(web: Web, url: str, folder: Path) -> dict[Path, str]:
    """Puts each pointer's content in its place, and returns why it could not for the others."""
    failures: dict[Path, str] = {}
    if not _pointers(folder):
        return failures
    downloads = folder.with_name("downloads")
    with cache.lock(folder.parents[1]):
        for path, wanted in _pointers(folder).items():  # another run may have got some meanwhile
            content = downloads / wanted["oid"] / path.name
            try:
                address, headers = _lfs_link(web, url, wanted)
                download(web, address, content, wanted["oid"], headers=headers)
                content.replace(path)
            except InputError as error:
                failures[path] = str(error)
        if not failures:
            shutil.rmtree(downloads, ignore_errors=True)
    return failures


def _unpack(archive: Path, folder: Path, commit: str) -> None:
    """Writes the plain files, without the archive's top folder. Links are left out."""
    size = 0
    with gzip.open(archive) as stream, tarfile.open(fileobj=stream, mode="r|") as members:
        for count, member in enumerate(members, 1):
            size += member.size
            if size > MAX_UNPACKED_BYTES or count > MAX_FILES:
                raise InputError(f"{folder.name} has over 20 GB or {MAX_FILES:,} files")
            target = folder.joinpath(*PurePosixPath(member.name).parts[1:])
            if not target.resolve().is_relative_to(folder.resolve()):
                raise tarfile.TarError(f"{member.name} lies outside it")
            if member.isfile() and (content := members.extractfile(member)):
                target.parent.mkdir(parents=True, exist_ok=True)
                with target.open("wb") as copy:
                    shutil.copyfileobj(content, copy)
        if members.pax_headers.get("comment", commit) != commit:
            raise tarfile.TarError("it is of another commit")
        stream.seek(0, os.SEEK_END)  # gzip checks its CRC at the end


def _lfs_link(web: Web, url: str, wanted: dict[str, Any]) -> tuple[str, dict[str, str]]:
    response = web.request(
        "POST",
        f"{url}.git/info/lfs/objects/batch",
        allow=[403, 404, 422],
        json={"operation": "download", "transfers": ["basic"], "objects": [wanted]},
        headers={"Accept": _LFS_JSON, "Content-Type": _LFS_JSON},
        auth=_credentials(),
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
