"""Download UniMorph languages and Wiktionary dumps, or list and prune the cache."""

import argparse
import sys
import time
from typing import TYPE_CHECKING

from morphaudit.cli.pull_options import add_pull_options, whole_number
from morphaudit.errors import InputError

if TYPE_CHECKING:
    from morphaudit.sources.pull.dumps import Dump
    from morphaudit.sources.pull.services import Services

_ASK_ABOVE_BYTES = 500 * 10**6


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("languages", nargs="*", metavar="ISO[@REF]", help="language codes, or all")
    parser.add_argument(
        "--wiktionary",
        choices=("zim", "xml", "kaikki"),
        action="append",
        default=[],
        help="the newest complete dump of this kind; may be repeated",
    )
    parser.add_argument("--yes", action="store_true", help="don't ask before a large download")
    add_pull_options(parser, sample="none")
    parser.add_argument("--list", action="store_true", help="show what the cache holds")
    parser.add_argument(
        "--prune", action="store_true", help="remove superseded and unfinished downloads"
    )
    parser.add_argument(
        "--older-than",
        type=whole_number,
        metavar="DAYS",
        help="with --prune: remove everything unused for this long; 0 empties the cache",
    )


def run(args: argparse.Namespace) -> int:
    from morphaudit.sources.pull.services import load_services

    if args.older_than is not None and not args.prune:
        raise InputError("--older-than goes with --prune")
    if not (args.languages or args.wiktionary or args.list or args.prune):
        raise InputError("name a language (ron), all, --wiktionary KIND, --list or --prune")
    services = load_services(offline=args.offline)
    failures = _pull_languages(args.languages, args.sample, services)
    for kind in args.wiktionary:
        _pull_dump(kind, services, args.yes)
    if args.prune:
        _prune(args.older_than)
    if args.list:
        _list()
    return 2 if failures else 0


def _pull_languages(names: list[str], sample: int | None, services: "Services") -> int:
    """Returns the number of failures."""
    from morphaudit.steps.pull import PageSample, PullFailure, pull_languages

    failures = 0
    for language, result in pull_languages(names, sample, services):
        if isinstance(result, PullFailure):
            print(f"morphaudit: {language}: {result.reason}", file=sys.stderr)
            failures += 1
        elif isinstance(result, PageSample):
            print(f"{language}  sample        {result.path or 'no pages found'}", flush=True)
        else:
            print(f"{language}  {result.commit[:12]}  {result.folder}", flush=True)
    return failures


def _pull_dump(kind: str, services: "Services", agreed: bool) -> None:
    from rich.prompt import Confirm

    from morphaudit.steps.pull import pull_wiktionary

    def ask(dump: "Dump") -> None:
        print(dump.description, flush=True)
        if agreed or dump.size <= _ASK_ABOVE_BYTES:
            return
        if not (sys.stdin.isatty() and Confirm.ask("Download it?", default=False)):
            raise InputError("not downloaded; --yes downloads without asking")

    path, version = pull_wiktionary(kind, services, ask)
    print(*filter(None, (kind, version, path)), sep="  ")


def _prune(days: int | None) -> None:
    from rich.filesize import decimal

    from morphaudit.sources.pull.cache import prune

    freed = 0
    for name, size in prune(days):
        print(f"removed {name}")
        freed += size
    print(f"Freed {decimal(freed)}.")


def _list() -> None:
    from rich.filesize import decimal

    from morphaudit.sources.pull.cache import entries
    from morphaudit.system.files import cache_folder

    total = 0
    for entry in entries():
        size, used = entry.size, time.strftime("%Y-%m-%d", time.localtime(entry.used))
        print(f"{decimal(size):>10}  used {used}  {entry.state:<10}  {entry.name}")
        total += size
    print(f"{decimal(total):>10}  in {cache_folder()}")
