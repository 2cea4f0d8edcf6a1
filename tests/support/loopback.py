"""Stand-ins on loopback for GitHub, the dump sites and a webhook, with faults to order.

Refs and archives come from real git repositories, through git's own commands.
"""

import base64
import hashlib
import json
import re
import subprocess
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

import pytest

from morphaudit.sources.pull import web


@dataclass
class Seen:
    method: str
    path: str
    query: dict
    headers: dict
    body: bytes


@dataclass
class Reply:
    status: int = 200
    body: bytes = b""
    headers: dict = field(default_factory=dict)
    cut: int | None = None  # drop the connection after this many bytes


def json_reply(value, **options):
    return Reply(body=json.dumps(value).encode(), **options)


class Site:
    """Serves `files` with ETags and ranges. Each of `faults[suffix]` alters one reply, in turn."""

    def __init__(self):
        self.files, self.faults, self.seen, self.route = {}, {}, [], lambda seen: None
        site = self

        class Handler(BaseHTTPRequestHandler):
            def answer(self):
                url = urlsplit(self.path)
                body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                seen = Seen(self.command, url.path, parse_qs(url.query), dict(self.headers), body)
                reply = site.reply(seen)
                self.send_response(reply.status)
                for name, value in ({"Content-Length": len(reply.body)} | reply.headers).items():
                    self.send_header(name, str(value))
                self.end_headers()
                if self.command != "HEAD":
                    self.wfile.write(reply.body[: reply.cut])

            do_GET = do_HEAD = do_POST = answer

            def log_message(self, *_):
                pass

        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.server.handle_error = lambda *_: None  # clients get killed on purpose
        self.url = f"http://127.0.0.1:{self.server.server_port}"
        threading.Thread(target=self.server.serve_forever, args=[0.01], daemon=True).start()

    def close(self):
        self.server.shutdown()
        self.server.server_close()

    def reply(self, seen):
        self.seen.append(seen)
        reply = self.route(seen) or self.file(seen)
        for suffix, faults in self.faults.items():
            if seen.path.endswith(suffix) and seen.method != "HEAD" and faults:
                fault = faults.pop(0)
                return fault(reply) if callable(fault) else fault
        return reply

    def file(self, seen):
        if seen.path.endswith("/"):
            below = (
                name.removeprefix(seen.path) for name in self.files if name.startswith(seen.path)
            )
            names = sorted({re.match("[^/]*/?", name)[0] for name in below})
            return Reply(body="".join(f'<a href="{name}">{name}</a>\n' for name in names).encode())
        if seen.path not in self.files:
            return Reply(404)
        body = self.files[seen.path]
        tag = f'"{hashlib.sha256(body).hexdigest()[:16]}"'
        asked = re.fullmatch(r"bytes=(\d+)-", seen.headers.get("Range", ""))
        if not asked or seen.headers.get("If-Range", tag) != tag:
            return Reply(200, body, {"ETag": tag})
        start, size = int(asked[1]), len(body)
        if start >= size:
            return Reply(416, b"", {"Content-Range": f"bytes */{size}"})
        content_range = f"bytes {start}-{size - 1}/{size}"
        return Reply(206, body[start:], {"ETag": tag, "Content-Range": content_range})

    def asked(self, part, method="GET"):
        return [seen for seen in self.seen if part in seen.path and seen.method == method]


def cut_at(size):
    return lambda reply: Reply(reply.status, reply.body, reply.headers, cut=size)


class Upstream:
    """`hub` is github.com and its API; `store` is every other host."""

    def __init__(self, folder):
        self.folder, self.hub, self.store = folder, Site(), Site()
        self.hub.route = self.github
        self.other_repositories = ["unimorph.github.io", "um-canonicalize"]
        self.environment = {
            "MORPHAUDIT_GITHUB_URL": self.hub.url,
            "MORPHAUDIT_GITHUB_API_URL": f"{self.hub.url}/api",
            "MORPHAUDIT_ZIM_URL": f"{self.store.url}/zim",
            "MORPHAUDIT_XML_URL": f"{self.store.url}/xml",
            "MORPHAUDIT_KAIKKI_URL": f"{self.store.url}/kaikki/raw.jsonl.gz",
            "MORPHAUDIT_MEDIAWIKI_URL": f"{self.store.url}/w/api.php",
            "MORPHAUDIT_REQUESTS_PER_MINUTE": "60000",
            "MORPHAUDIT_OFFLINE": "0",
        }

    def git(self, iso, *args):
        identity = ("user.name=test", "user.email=test@example.org", "commit.gpgsign=false")
        options = [part for setting in identity for part in ("-c", setting)]
        command = ["git", "-C", self.folder / iso, *options, *args]
        return subprocess.run(command, capture_output=True, check=True).stdout

    def commit(self, iso, files, branch="master"):
        if not (self.folder / iso).exists():
            (self.folder / iso).mkdir(parents=True)
            self.git(iso, "init", "-b", branch)
        for name, content in files.items():
            path = self.folder / iso / name
            path.parent.mkdir(exist_ok=True)
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        self.git(iso, "add", ".")
        self.git(iso, "commit", "-m", "Change")
        return self.git(iso, "rev-parse", "HEAD").decode().strip()

    def large_file(self, content):
        """Stores the content in Git LFS, and returns the pointer to commit."""
        oid = hashlib.sha256(content).hexdigest()
        self.store.files[f"/lfs/{oid}"] = content
        return (
            f"version https://git-lfs.github.com/spec/v1\noid sha256:{oid}\nsize {len(content)}\n"
        )

    def github(self, seen):
        if seen.path == "/api/users/unimorph/repos":
            names = self.other_repositories + [path.name for path in self.folder.glob("*")]
            page, size = int(seen.query["page"][0]), min(100, int(seen.query["per_page"][0]))
            more = (
                {"Link": f'<{self.hub.url}/next>; rel="next"'} if page * size < len(names) else {}
            )
            return json_reply(
                [{"name": n} for n in names[(page - 1) * size :][:size]], headers=more
            )
        iso, rest = re.search(r"/unimorph/(\w+)(.*)", seen.path).groups()
        if not (self.folder / iso).exists():
            return Reply(401)
        try:
            return self.repository(iso, rest, seen)
        except subprocess.CalledProcessError:
            return Reply(404)

    def repository(self, iso, rest, seen):
        if rest == ".git/info/refs":
            refs = self.git(iso, "upload-pack", "--stateless-rpc", "--advertise-refs", ".")
            return Reply(body=b"001e# service=git-upload-pack\n0000" + refs)
        if rest == ".git/info/lfs/objects/batch":
            assert seen.headers["Accept"] == "application/vnd.git-lfs+json"
            (wanted,) = json.loads(seen.body)["objects"]
            path = f"/lfs/{wanted['oid']}"
            if path not in self.store.files:
                return json_reply({"objects": [wanted | {"error": {"message": "No such object"}}]})
            link = {"href": self.store.url + path, "header": {"X-Signed": "yes"}}
            return json_reply({"objects": [wanted | {"actions": {"download": link}}]})
        ref = rest.rpartition("/")[2].removesuffix(".tar.gz")
        if rest.startswith("/commits/"):
            return json_reply({"sha": self.git(iso, "rev-parse", "--verify", ref).decode().strip()})
        path = f"/codeload/{iso}/{ref}"
        self.store.files[path] = self.git(
            iso, "archive", "--format=tgz", f"--prefix={iso}-{ref}/", ref
        )
        return Reply(302, headers={"Location": self.store.url + path})

    def publish(self, folder, list_name, files):
        """Puts files on the dump site, with their checksum list unless that has no name."""
        self.store.files |= {f"{folder}/{name}": content for name, content in files.items()}
        if list_name:
            lines = (
                f"{hashlib.sha256(data).hexdigest()}  {name}\n" for name, data in files.items()
            )
            self.store.files[f"{folder}/{list_name}"] = "".join(lines).encode()


def password_of(seen):
    basic = seen.headers.get("Authorization", "").removeprefix("Basic ")
    return base64.b64decode(basic).decode().partition(":")[2]


@pytest.fixture
def upstream(tmp_path, monkeypatch, isolated):
    """Points every base address at loopback."""
    upstream = Upstream(tmp_path / "upstream")
    for name in ("GITHUB_TOKEN", "GITHUB_OWNER", "CONTACT", "WEBHOOK"):
        monkeypatch.delenv(f"MORPHAUDIT_{name}", raising=False)
    for name, value in upstream.environment.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr(web, "FIRST_PAUSE", 0.001)
    web._HOSTS.clear()  # ports are used again
    yield upstream
    upstream.hub.close()
    upstream.store.close()
