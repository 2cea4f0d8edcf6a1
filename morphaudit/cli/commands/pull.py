"""Download UniMorph languages and Wiktionary dumps, or list and prune the cache."""

import argparse
import sys
import time
from typing import TYPE_CHECKING

from morphaudit.cli.pull_options import add_pull_options, whole_number
from morphaudit.errors import InputError

if TYPE_CHECKING:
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


def _pull_languages(names: list[str], pages: int | None, services: "Services") -> int:
    from morphaudit.sources.pull.github import list_languages, pull_language
    from morphaudit.sources.pull.languages import ALL, Language
    from morphaudit.sources.pull.sample import pull_sample
    from morphaudit.sources.unimorph.discovery import discover

    languages = []
    for name in names:
        if not (language := Language.parse(name)):
            raise InputError(f"{name!r} is not an ISO 639-3 code, such as ron or ron@master")
        languages += list_languages(services) if language.iso == ALL else [language]
    failures = 0
    for language in dict.fromkeys(languages):
        try:
            checkout = pull_language(language, services)
            print(f"{language}  {checkout.commit[:12]}  {checkout.folder}", flush=True)
            for note in checkout.missing:
                print(f"morphaudit: {language}: {note}", file=sys.stderr)
                failures += 1
            if pages:
                files = discover([checkout.folder]).files.values()
                sample = pull_sample(checkout, files, pages, services)
                print(f"{language}  sample        {sample or 'no pages found'}", flush=True)
        except InputError as error:
            print(f"morphaudit: {language}: {error}", file=sys.stderr)
            failures += 1
    return failures


def _pull_dump(kind: str, services: "Services", agreed: bool) -> None:
    from rich.prompt import Confirm

    from morphaudit.sources.pull.dumps import cached_dump, find_dump, pull_dump

    if services.offline:
        print(f"{kind}  {cached_dump(kind)}")
        return
    dump = find_dump(kind, services)
    if not dump.entry.exists():
        print(dump.description, flush=True)
        agreed = agreed or dump.size <= _ASK_ABOVE_BYTES
        if not (agreed or (sys.stdin.isatty() and Confirm.ask("Download it?", default=False))):
            raise InputError("not downloaded; --yes downloads without asking")
    print(f"{kind}  {dump.version}  {pull_dump(dump, services)}")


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
