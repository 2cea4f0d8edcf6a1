"""`expectations.json`, which is in Great Expectations' own format and belongs to the maintainer."""

import json
import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn

SUITE_FILE = "expectations.json"
FORMAT = "morphaudit-expectations"
FORMAT_VERSION = 1
# In an expectation's `meta`: it only warns where the input meets it and the fixes then break it.
EXCEPT_FIXES = "except_for_fixes"

Expectation = dict[str, Any]  # as the file has it: description, type, kwargs, perhaps severity


class SuiteError(ValueError):
    """A suite that can't be run. The message says where in the file, but does not name it."""


def has_suite(folder: Path) -> bool:
    """A link counts even if its target is gone, since it too is the maintainer's."""
    return os.path.lexists(folder / SUITE_FILE)


def read_suite(folder: Path) -> bytes | None:
    with suppress(OSError):
        return (folder / SUITE_FILE).read_bytes()
    return None


def suite_bytes(name: str, expectations: Sequence[Expectation]) -> bytes:
    suite = {
        "name": name,
        "meta": {"format": FORMAT, "format_version": FORMAT_VERSION},
        "expectations": expectations,
    }
    return f"{json.dumps(suite, ensure_ascii=False, indent=2)}\n".encode(errors="backslashreplace")


def parse_suite(content: bytes) -> list[Expectation]:
    """A suite that was written elsewhere has no version, and is read as the first."""
    try:
        suite = json.loads(content, parse_constant=_no_number, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise SuiteError(f"it is not valid JSON at {place}: {error.msg}") from None
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise SuiteError(f"line {line} is not UTF-8 text") from None
    except RecursionError:
        raise SuiteError("its brackets are nested too deeply") from None
    match suite:
        case {"meta": {"format_version": version}} if version != FORMAT_VERSION:
            raise SuiteError(f"its format_version is {version!r}, and this morphaudit reads only 1")
        case {"expectations": list(expectations)}:
            return expectations
    raise SuiteError('it has no list called "expectations"')


def _no_number(word: str) -> NoReturn:
    raise SuiteError(f"it has {word}, which is no number")


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Otherwise an expectation that was pasted inside another would replace it in silence."""
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found:
            raise SuiteError(f'it has "{key}" twice within one pair of braces')
        found[key] = value
    return found
