"""Accept, reject or edit an audit's findings in the browser.

With --status, --export, --import or --upstream, do that instead and exit.
"""

import argparse
import re
from collections import defaultdict
from pathlib import Path
from typing import TYPE_CHECKING

from morphaudit.errors import InputError

if TYPE_CHECKING:
    from morphaudit.review.filters import Filters
    from morphaudit.review.reviewed_folder import ReviewedFolder


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise argparse.ArgumentTypeError(f"{text!r} is not a port from 0 to 65535")
    return int(text)


def _name(text: str) -> str:
    if re.search("[\ud800-\udfff]", text):
        raise argparse.ArgumentTypeError("the name is not text in your locale; check LANG")
    return text


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", type=Path, metavar="DIR", help="the folder that `audit` wrote")
    add("--port", type=_port, metavar="N", help="default: 8642, or any free port")
    add("--no-browser", action="store_true", help="only print the app's address")
    add(
        "--reviewer",
        type=_name,
        metavar="NAME",
        help="who decides (default: git's user.name, or your login)",
    )
    add(
        "--decisions",
        type=Path,
        metavar="FILE",
        help="the decisions file (default: the audit's, or else DIR/decisions.jsonl)",
    )
    add("--status", action="store_true", help="print progress, agreement and stale decisions")
    add("--export", type=Path, metavar="FILE.xlsx", help="write the queue as a workbook")
    add(
        "--where",
        action="append",
        default=[],
        metavar="FACET=VALUE",
        help="export only this status, language, category, severity, rule or cell, or q=TEXT; "
        "may be repeated",
    )
    add("--import", dest="filled", type=Path, metavar="FILE.xlsx", help="record its decisions")
    add(
        "--upstream",
        type=Path,
        metavar="DIR",
        help="write accepted patterns' patches and issue texts, and Wiktionary pages to correct",
    )


def _filters(where: list[str]) -> "Filters":
    from morphaudit.review.filters import Filters

    chosen = defaultdict(list)
    for name, _, value in (condition.partition("=") for condition in where):
        if name not in Filters.model_fields or not value:
            names = ", ".join(Filters.model_fields)
            raise InputError(f"--where takes FACET=VALUE, where FACET is one of {names}")
        chosen[name].append(value)
    return Filters.model_validate({**chosen, "q": " ".join(chosen["q"])})


def run(args: argparse.Namespace) -> int:
    from morphaudit.reports.wording import counted
    from morphaudit.review.terminal import import_lines, status_lines
    from morphaudit.steps import review

    if args.where and not args.export:
        raise InputError("--where goes with --export")
    filters = _filters(args.where)
    folder = review.open_review(args.folder, args.decisions, args.reviewer)
    if args.filled:
        result = review.import_workbook(folder, args.filled)
        print(*import_lines(folder.reviewer, result), sep="\n")
    if args.export:
        count = review.export_workbook(folder, args.export, filters)
        print(f"Wrote {counted(count, 'finding')} to {args.export}.")
    if args.upstream:
        print(*review.write_upstream(folder, args.upstream), sep="\n")
    if args.status:
        print(*status_lines(folder), sep="\n")
    if not (args.filled or args.export or args.upstream or args.status):
        _serve(folder, args.port, not args.no_browser)
    return 0


def _serve(folder: "ReviewedFolder", port: int | None, open_browser: bool) -> None:
    from morphaudit.review.terminal import start_lines
    from morphaudit.review.web.server import serve

    def announce(url: str) -> None:
        print(*start_lines(folder, url), sep="\n", flush=True)

    serve(folder, port, open_browser, announce)
