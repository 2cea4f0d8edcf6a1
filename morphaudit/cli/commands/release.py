"""Turn an audit and its decisions into a versioned release, if it passes the quality gate."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from morphaudit.errors import InputError

if TYPE_CHECKING:
    from morphaudit.curation.release.settings import ReleaseSettings

_LIMITS = {
    "open-errors": ("N", "format and schema errors left open (default: 0)"),
    "rows-lost": ("SHARE", "of the input's rows (default: 0.1)"),
    "lemmas-lost": ("SHARE", "of the input's lemmas (default: 0.05)"),
    "cells-lost": ("SHARE", "of the input's paradigm cells (default: 0.05)"),
    "shrinkage": ("SHARE", "of the previous release's rows, lemmas or cells (default: 0)"),
    "new-errors": ("N", "open errors beyond the previous release's (default: 0)"),
    "flagged-rise": ("SHARE", "of rows with open findings, over the previous release (default: 0)"),
}


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("audit", type=Path, metavar="AUDIT_DIR", help="the folder that audit wrote")
    add("--version", required=True, metavar="V", help="the release's version, such as 1.0")
    add("--out", required=True, type=Path, metavar="DIR", help="the release is written to DIR/V")
    add(
        "--decisions", type=Path, metavar="FILE", help="(default: the audit's own, as they are now)"
    )
    add("--apply", choices=("none", "safe", "all"), help="which fixes (default: as in the audit)")
    add("--previous", type=Path, metavar="RELEASE", help="(default: the version before V in DIR)")
    add("--title", help="for the data sheet and the citation")
    add("--author", dest="authors", action="append", metavar="NAME", help="may be repeated")
    add(
        "--upstream",
        action="append",
        type=_assignment,
        metavar="NAME=DIR",
        help="the repository whose README and licence cover a data set or language",
    )
    add(
        "--license",
        dest="licenses",
        action="append",
        type=_assignment,
        metavar="NAME=ID",
        help="declare the licence of a data set or language, as in lat=CC-BY-SA-3.0",
    )
    gate = parser.add_argument_group("the gate's limits, for each data set")
    for name, (unit, meaning) in _LIMITS.items():
        kind = int if unit == "N" else share
        gate.add_argument(f"--max-{name}", type=kind, metavar=unit, help=meaning)


def share(text: str) -> float:
    return float(text[:-1]) / 100 if text.endswith("%") else float(text)


def _assignment(text: str) -> tuple[str, str]:
    name, _, value = text.partition("=")
    if not (name and value):
        raise argparse.ArgumentTypeError(f"{text!r} should be a name, = and a value")
    return name, value


def _settings(args: argparse.Namespace) -> "ReleaseSettings":
    from pydantic import ValidationError

    from morphaudit.curation.release.settings import ReleaseSettings

    given = {name: getattr(args, name) for name in ReleaseSettings.model_fields}
    given |= {name: dict(given[name] or ()) for name in ("upstream", "licenses")}
    try:
        return ReleaseSettings(**{name: v for name, v in given.items() if v is not None})
    except ValidationError as errors:
        error = errors.errors()[0]
        option = str(error["loc"][0]).replace("_", "-").replace("authors", "author")
        raise InputError(f"--{option}: {error['msg'].lower()}") from None


def run(args: argparse.Namespace) -> int:
    from morphaudit.reports.release.terminal import print_failures, print_release
    from morphaudit.steps.release.run import release

    settings = _settings(args)
    result = release(args.audit, args.out, args.version, settings, args.decisions, args.previous)
    if not result.passed:
        print_failures(result.failures)
        return 1
    print_release(result.folder, result.manifest, result.notes)
    return 0
