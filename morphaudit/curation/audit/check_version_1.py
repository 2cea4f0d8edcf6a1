"""Checks a folder that has no checksums of its parts, by what each part says of the others."""

import hashlib
import re
from io import BytesIO
from pathlib import Path
from typing import Any

from morphaudit.curation.audit.parts import (
    ATTESTATIONS,
    FINDINGS_LIST,
    FOUND,
    INPUT,
    PATCH,
    SUMMARY,
)
from morphaudit.curation.audit.recount import read_columns
from morphaudit.curation.audit.result import Audit
from morphaudit.schema.enums import Change, Status
from morphaudit.schema.frames import FIELDS

_CLAIM = ("line", *FIELDS, "rule", "pattern", "message", "action")


def mismatch(folder: Path, summary: dict[str, Any], audit: Audit) -> tuple[str, str] | None:
    """Two parts that can't be from one audit, if there are such."""
    if hashlib.sha256(audit.dataset.content).hexdigest() != summary["input"]["sha256"]:
        return INPUT, SUMMARY
    for number, source in enumerate(summary["sources"]):
        if audit.sources[number].attestations.height != source["attestations"]:
            return ATTESTATIONS.format(number), SUMMARY
    listed = read_columns(folder / FINDINGS_LIST, *_CLAIM, "applied", "status")
    if (listed.height, listed["applied"].sum()) != (summary["findings"], summary["applied"]):
        return FINDINGS_LIST, SUMMARY
    # Review may reject findings, edit their fixes and add its own, but it leaves open ones alone.
    is_open = listed.filter(status=Status.OPEN)
    unfound = is_open.join(audit.found, on=_CLAIM, how="anti", nulls_equal=True)
    if unfound.height or audit.found.height > listed.height + summary["rejected"]:
        return FOUND, FINDINGS_LIST
    if (folder / PATCH).is_file():
        patch = (folder / PATCH).read_bytes()
        if patched(audit.dataset.content, patch) is None:
            return PATCH, INPUT
        changes = summary["changes"]
        growth = sum(patch.count(b"\n" + mark) * sign for mark, sign in ((b"+", 1), (b"-", -1)))
        removed = {line for line, mark, _ in _patch_lines(patch) if mark == b"-"}
        if (
            not removed <= set(listed.filter("applied")["line"])
            or bool(patch) != any(changes.values())
            or growth - bool(patch)
            != changes[Change.ADD] - changes[Change.DROP] - changes[Change.MERGE]
        ):
            return PATCH, FINDINGS_LIST
    return None


def _patch_lines(patch: bytes) -> list[tuple[int, bytes, bytes]]:
    """Each line of the hunks: the input's line that it is at, its mark and its text."""
    lines: list[tuple[int, bytes, bytes]] = []
    number = 0
    for text in BytesIO(patch).readlines()[2:]:
        if start := re.match(rb"@@ -(\d+)", text):
            number = int(start[1])
        elif text.startswith(b"\\") and lines:  # the line before has no line end
            lines[-1] = (*lines[-1][:2], lines[-1][2][:-1])
        else:
            lines.append((number, text[:1], text[1:]))
            number += text[:1] != b"+"
    return lines


def patched(content: bytes, patch: bytes) -> bytes | None:
    """The content with an audit's diff applied, or None where the diff is not of this content."""
    old, new, position = BytesIO(content).readlines(), [], 0
    for number, mark, text in _patch_lines(patch):
        new += old[position : number - 1]
        position = number - (mark == b"+")
        if mark != b"+" and old[number - 1 : number] != [text]:
            return None
        if mark != b"-":
            new.append(text)
    return b"".join(new + old[position:])
