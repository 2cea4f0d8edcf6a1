"""The audit's HTML pages."""

from collections.abc import Mapping
from pathlib import Path

from morphaudit.curation.audit import Audit

_MARK = '<meta name="generator" content="morphaudit">'


def is_our_page(path: Path) -> bool:
    return path.is_file() and _MARK.encode() in path.read_bytes()[:1024]


def report_page(audit: Audit) -> str:
    return f"<!doctype html>{_MARK}"


def index_page(out: Path, failures: Mapping[str, str], skipped: Mapping[Path, str]) -> str:
    return f"<!doctype html>{_MARK}"
