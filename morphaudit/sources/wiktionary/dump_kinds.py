"""Tells the kinds of Wiktionary dump apart by their content."""

import re
from enum import Enum
from pathlib import Path

from morphaudit.errors import InputError
from morphaudit.sources.compression import open_compressed
from morphaudit.sources.file_kinds import LFS_POINTER, OFFICE_DOCUMENT, TAR_ARCHIVE

_HEAD_BYTES = 1 << 20
_KINDS = (
    "a Kiwix ZIM, an Enterprise snapshot (NDJSON), a saved HTML page, an XML dump "
    "or a kaikki.org file"
)


class DumpKind(Enum):
    ZIM = "zim"
    ENTERPRISE = "enterprise"
    HTML = "html"
    XML = "xml"
    KAIKKI = "kaikki"


def _head(path: Path) -> bytes:
    with open_compressed(path) as stream:
        return stream.read(_HEAD_BYTES)


def _format(head: bytes) -> DumpKind | None:
    text = head.lstrip(b"\xef\xbb\xbf \t\r\n")
    if head.startswith(b"ZIM\x04"):
        return DumpKind.ZIM
    if TAR_ARCHIVE.match(head):
        return DumpKind.ENTERPRISE
    if text.startswith(b"<"):
        if re.search(rb"<mediawiki\b", text[:2000]):
            return DumpKind.XML
        return (
            DumpKind.HTML if re.search(rb"(?i)<(?:!doctype html|html|h2|table)\b", text) else None
        )
    if re.search(rb'(?m)^\{.*"article_body"\s*:', text):
        return DumpKind.ENTERPRISE
    if text.startswith(b"{") and re.search(rb'"(?:lang_code|pos|word)"\s*:', text):
        return DumpKind.KAIKKI
    return None


def _refusal(head: bytes) -> str:
    if not head.strip():
        return "the file is empty"
    if head.startswith((b"\xff\xfe", b"\xfe\xff")):
        return "the file is in UTF-16; save it as UTF-8"
    if head.startswith(LFS_POINTER):
        return "a Git LFS pointer, not the dump itself; run `git lfs pull`"
    if b'"article_body"' in head:
        return "JSON, but not one page a line (NDJSON)"
    return f"not {_KINDS}"


def find_dumps(path: Path) -> dict[Path, DumpKind]:
    """The dumps at a path. In a folder, other files, such as checksum lists, are passed over."""
    if not path.is_dir():
        if path.exists() and not path.is_file():
            raise InputError(f"{path}: a dump is read more than once, so it can't be a pipe")
        head = _head(path)
        if (kind := _format(head)) is None:
            raise InputError(f"{path}: {_refusal(head)}")
        return {path: kind}
    files = (
        file
        for file in sorted(path.rglob("*"))
        if file.is_file()
        and not any(part[0] == "." for part in file.relative_to(path).parts)
        and not re.search(OFFICE_DOCUMENT, file.name.lower())
    )
    found = {file: kind for file in files if (kind := _format(_head(file)))}
    if not found:
        raise InputError(f"{path}: no file in the folder is {_KINDS}")
    return found
