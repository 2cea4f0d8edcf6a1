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
from urllib.parse import quote

from morphaudit.errors import InputError
from morphaudit.sources.pull import cache
from morphaudit.sources.pull.download import download
from morphaudit.sources.pull.git_lfs import fetch_large_files, find_pointers
from morphaudit.sources.pull.languages import ALL, LanguageRef
from morphaudit.sources.pull.services import Services, github_credentials
from morphaudit.sources.pull.web import Unavailable, Web, host, json_of
from morphaudit.system.files import is_inside, whole_file

MAX_UNPACKED_BYTES = 20 * 10**9
MAX_FILES = 100_000
_COMMIT = re.compile("[0-9a-f]{7,40}")
_ADVERTISED = re.compile(r"([0-9a-f]{40}) (HEAD|refs/[^\0\n]+)")


@dataclass(frozen=True)
class Checkout:
    iso: str
    folder: Path
    repository: str
    commit: str
    # Why each file that Git LFS did not give is missing. Its pointer stands in its place.
    missing: tuple[str, ...] = ()


def list_languages(services: Services) -> list[LanguageRef]:
    """The owner's repositories that are named by a language code; offline, those pulled."""
    if services.offline:
        names = [
            path.name for path in cache.versions_folder("unimorph", "").glob("*/") if _refs(path)
        ]
        if not names:
            raise InputError("no language has been pulled; run `morphaudit pull all` while online")
    else:
        names, url = [], f"{services.github_api_url}/users/{quote(services.github_owner)}/repos"
        with Web(services) as web:
            for page in range(1, 100):
                query = {"per_page": 100, "page": page}
                response = web.request("GET", url, params=query, auth=github_credentials())
                names += (repository["name"] for repository in json_of(response))
                if "next" not in response.links:
                    break
    return [
        LanguageRef(name) for name in sorted({*names} - {ALL}) if re.fullmatch("[a-z]{3}", name)
    ]


def pull_language(language: LanguageRef, services: Services) -> Checkout:
    versions = cache.versions_folder("unimorph", language.iso)
    path = f"{quote(services.github_owner)}/{language.iso}"
    url = f"{services.github_url}/{path}"
    repository = f"{host(url)}/{path}"
    key = f"{repository}@{language.ref or 'HEAD'}"
    known = _refs(versions).get(key)
    if services.offline:
        commit = known or _cached_commit(versions, language.ref)
        if not commit or not (versions / commit).exists():
            raise InputError(f"{language} is not in the cache; pull it while online")
        entry = cache.mark_used(versions / commit)
        missing = dict.fromkeys(find_pointers(entry / language.iso), "pull it while online")
    else:
        with Web(services) as web:
            try:
                commit = _resolve(web, url, language)
            except Unavailable as error:
                hint = "; --offline uses the copy in the cache" if known else ""
                raise Unavailable(f"{error}{hint}") from None
            if len(commit) < 40:
                commit = _cached_commit(versions, commit) or _whole_commit(web, path, commit)
            entry = cache.get_or_build(
                versions / commit, lambda to: _fetch(web, url, language, commit, to)
            )
            missing = fetch_large_files(web, url, entry / language.iso)
        if commit != known:
            with cache.lock(versions), whole_file(versions / "refs.json") as staged:
                staged.write_text(json.dumps(_refs(versions) | {key: commit}))
    folder = entry / language.iso
    notes = (
        f"Git LFS did not give {path.relative_to(folder).as_posix()}: {why}"
        for path, why in missing.items()
    )
    return Checkout(language.iso, folder, repository, commit, tuple(notes))


def _refs(versions: Path) -> dict[str, str]:
    path = versions / "refs.json"
    return dict(json.loads(path.read_bytes())) if path.exists() else {}


def _cached_commit(versions: Path, ref: str | None) -> str | None:
    if not ref or not _COMMIT.fullmatch(ref.lower()):
        return None
    matches = [path.name for path in cache.versions(versions) if path.name.startswith(ref.lower())]
    return matches[0] if len(matches) == 1 else None


def _resolve(web: Web, url: str, language: LanguageRef) -> str:
    """The commit that the ref names, abbreviated if the ref is an abbreviated commit."""
    ref = language.ref or "HEAD"
    if len(ref) == 40 and _COMMIT.fullmatch(ref.lower()):
        return ref.lower()
    response = web.request(
        "GET",
        f"{url}.git/info/refs?service=git-upload-pack",
        allow=[401, 404],  # GitHub asks for a password rather than say that a repository is absent
        auth=github_credentials(),
    )
    if not response.ok:
        doubt = ", or MORPHAUDIT_GITHUB_TOKEN was refused" if github_credentials() else ""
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
        auth=github_credentials(),
    )
    commit = str(json_of(response).get("sha")) if response.ok else ""
    if not re.fullmatch("[0-9a-f]{40}", commit):
        raise InputError(f"{path} has no branch, tag or commit {abbreviated!r}")
    return commit


def _fetch(web: Web, url: str, language: LanguageRef, commit: str, entry: Path) -> None:
    downloads, folder = entry / "downloads", entry / language.iso
    archive = downloads / f"{language.iso}.tar.gz"
    try:
        download(web, f"{url}/archive/{commit}.tar.gz", archive, auth=github_credentials())
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        _unpack(archive, folder, commit)
    except (tarfile.TarError, EOFError, zlib.error, gzip.BadGzipFile) as error:
        archive.unlink()
        raise InputError(f"the archive of {language} is damaged ({error}); try again") from None
    shutil.rmtree(downloads)


def _unpack(archive: Path, folder: Path, commit: str) -> None:
    """Writes the plain files, without the archive's top folder. Links are left out."""
    size = 0
    with gzip.open(archive) as stream, tarfile.open(fileobj=stream, mode="r|") as members:
        for count, member in enumerate(members, 1):
            size += member.size
            if size > MAX_UNPACKED_BYTES or count > MAX_FILES:
                raise InputError(f"{folder.name} has over 20 GB or {MAX_FILES:,} files")
            target = folder.joinpath(*PurePosixPath(member.name).parts[1:])
            if not is_inside(target, folder):
                raise tarfile.TarError(f"{member.name} lies outside it")
            if member.isfile() and (content := members.extractfile(member)):
                target.parent.mkdir(parents=True, exist_ok=True)
                with target.open("wb") as copy:
                    shutil.copyfileobj(content, copy)
        if members.pax_headers.get("comment", commit) != commit:
            raise tarfile.TarError("it is of another commit")
        stream.seek(0, os.SEEK_END)  # gzip checks its CRC at the end
