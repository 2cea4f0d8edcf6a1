"""Check files for format and schema faults, quickly enough for every commit."""

import argparse
import os
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from morphaudit.cli.options import add_language

if TYPE_CHECKING:
    import polars as pl

    from morphaudit.steps.check import CheckRun


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", type=Path, metavar="FILE|FOLDER")
    add_language(parser)
    parser.add_argument(
        "--format",
        choices=("text", "json", "github"),
        default="text",
        help="github writes annotations and a step summary for GitHub Actions (default: text)",
    )
    parser.add_argument(
        "--limit",
        type=_count,
        default=5,
        metavar="N",
        help="findings to show of each kind, or 0 for all; JSON always has all (default: 5)",
    )
    parser.add_argument(
        "--ignore",
        action="append",
        default=[],
        metavar="RULE",
        help="a rule to leave out; may be repeated",
    )
    parser.add_argument("--strict", action="store_true", help="exit with 1 on warnings too")


def _count(text: str) -> int:
    if not (text.isascii() and text.isdigit() and len(text) < 10):
        raise argparse.ArgumentTypeError(f"{text!r} is not a count, such as 0 or 20")
    return int(text)


def run(args: argparse.Namespace) -> int:
    from morphaudit.steps.check import CheckRun

    check = CheckRun(args.paths, args.lang, args.ignore)
    if args.format == "json":
        _print_json(check)
    elif args.format == "github":
        _print_for_github(check, args.limit)
    else:
        _print_text(check, args.limit)
    return 2 if check.unreadable else int(check.has_failed(args.strict))


def _print(lines: Iterable[str]) -> None:
    sys.stdout.writelines(f"{line}\n" for line in lines)


def _tell_unreadable(path: Path, reason: str) -> None:
    from morphaudit.reports.wording import printable

    sys.stdout.flush()
    print(f"morphaudit: {printable(reason)}", file=sys.stderr)


def _print_text(check: "CheckRun", limit: int) -> None:
    from morphaudit.reports.check import output

    for dataset, findings in check.results(_tell_unreadable):
        _print(output.as_text(dataset, findings, limit))
    _print(output.closing_lines(check.files, check.rows, check.counts, check.skipped))


def _print_json(check: "CheckRun") -> None:
    from morphaudit.reports.check import output

    print('{"format_version": 1, "findings": [', end="")
    separator = "\n"
    for dataset, findings in check.results(_tell_unreadable):
        for items in output.as_json(dataset, findings):
            print(separator, items, sep="", end="")
            separator = ",\n"
    print(output.json_end(check.files, check.rows, check.counts, check.unreadable, check.skipped))


def _print_for_github(check: "CheckRun", limit: int) -> None:
    from morphaudit.reports.check import output
    from morphaudit.reports.check.github_actions import Step

    summary = os.environ.get("GITHUB_STEP_SUMMARY")
    step = Step(Path(summary), limit) if summary else None

    def annotate(path: Path, findings: "pl.DataFrame") -> None:
        if step:
            step.add(path, findings)
        else:
            _print(output.as_annotations(path, findings, limit))

    def annotate_unreadable(path: Path, reason: str) -> None:
        _tell_unreadable(path, reason)
        annotate(path, output.unreadable_file(reason))

    for dataset, findings in check.results(annotate_unreadable):
        annotate(dataset.path, findings)
    closing = list(output.closing_lines(check.files, check.rows, check.counts, check.skipped))
    if step:
        _print(step.finish(closing[-1]))
    _print(closing)
