"""Accept, reject or edit an audit's findings in the browser.

With --status, --export, --import or --upstream, do that instead and exit.
"""

import argparse
import getpass
import re
import shutil
import subprocess
from collections import defaultdict
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING

from morphaudit.errors import InputError

if TYPE_CHECKING:
    from morphaudit.review.reviewed_folder import Desk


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
    add("--export", type=Path, metavar="FILE.xlsx", help="write the queue as a spreadsheet")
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


def run(args: argparse.Namespace) -> int:
    from morphaudit.curation.audit.folder import decisions_path
    from morphaudit.review.reviewed_folder import Desk

    if args.where and not args.export:
        raise InputError("--where goes with --export")
    decisions = args.decisions or decisions_path(args.folder)
    desk = Desk(args.folder, decisions, args.reviewer or _usual_name())
    if args.filled:
        _import(desk, args.filled)
    if args.export:
        _export(desk, args.export, args.where)
    if args.upstream:
        _upstream(desk, args.upstream)
    if args.status:
        from morphaudit.review.terminal import print_status

        print_status(desk)
    if not (args.filled or args.export or args.upstream or args.status):
        from morphaudit.reports.wording import printable
        from morphaudit.review.views.other_views import unreached
        from morphaudit.review.web.server import listen, serve

        if notice := unreached(desk):
            print(printable(notice))
        with listen(args.port) as listener:
            serve(desk, listener, not args.no_browser)
    return 0


def _usual_name() -> str:
    if git := shutil.which("git"):
        asked = subprocess.run([git, "config", "user.name"], capture_output=True, check=False)
        if name := asked.stdout.decode(errors="replace").strip():
            return name
    try:
        return getpass.getuser()
    except (KeyError, OSError) as error:
        raise InputError("this account has no name, so pass --reviewer NAME") from error


def _import(desk: "Desk", path: Path) -> None:
    from morphaudit.reports.wording import counted
    from morphaudit.review.workbooks.import_decisions import import_decisions

    with path.open("rb") as stream:
        try:
            result = import_decisions(desk, stream, desk.reviewer)
        except InputError as error:
            raise InputError(f"{path}: {error}; nothing was imported") from error
    print(f"Recorded {desk.reviewer}'s decisions on {counted(result['count'], 'finding')}.")
    if result["one_sheet"]:
        print("A text file holds one sheet. For decisions on whole patterns, import the .xlsx.")
    for place in result["unmatched"]:
        print(f"{place}: skipped, since the audit no longer has this finding")


def _export(desk: "Desk", path: Path, where: list[str]) -> None:
    from morphaudit.reports.wording import counted
    from morphaudit.review.filters import Filters
    from morphaudit.review.workbooks.export import export_queue
    from morphaudit.system.files import whole_file

    if path.suffix.lower() != ".xlsx":
        raise InputError(f"{path}: the spreadsheet's name must end in .xlsx")
    if path.exists():
        raise InputError(f"{path} exists and may hold decisions; remove it or choose another name")
    chosen = defaultdict(list)
    for name, _, value in (condition.partition("=") for condition in where):
        if name not in Filters.model_fields or not value:
            names = ", ".join(Filters.model_fields)
            raise InputError(f"--where takes FACET=VALUE, where FACET is one of {names}")
        chosen[name].append(value)
    filters = Filters.model_validate({**chosen, "q": " ".join(chosen["q"])})
    workbook = BytesIO()  # openpyxl prints tracebacks when a write to a file fails
    if not (count := export_queue(desk, filters, workbook)):
        raise InputError("no finding passes --where" if where else "the audit has no findings")
    with whole_file(path) as staged:
        staged.write_bytes(workbook.getbuffer())
    print(f"Wrote {counted(count, 'finding')} to {path}.")


def _upstream(desk: "Desk", folder: Path) -> None:
    from morphaudit.review.upstream import upstream_files
    from morphaudit.system.files import whole_files

    if folder.exists() and any(folder.iterdir()):
        raise InputError(f"{folder} is not empty, and old patches would pass for current ones")
    names = []
    with whole_files(folder) as staging:
        for name, content in upstream_files(desk):
            (staging / name).parent.mkdir(exist_ok=True)
            (staging / name).write_bytes(content)
            names.append(name)
    for name in names:
        print(folder / name)
