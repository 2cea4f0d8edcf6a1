"""Check files for format and schema faults, quickly enough for every commit."""

import argparse
import os
import sys
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from morphaudit.cli.options import add_language
from morphaudit.errors import InputError
from morphaudit.schema.enums import Severity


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


def _print(lines: Iterable[str]) -> None:
    sys.stdout.writelines(f"{line}\n" for line in lines)


def run(args: argparse.Namespace) -> int:
    import polars as pl

    from morphaudit.curation.audit.counts import tally
    from morphaudit.curation.corrections.safeguards import safeguarded
    from morphaudit.reports.check import output
    from morphaudit.reports.check.github_actions import Step
    from morphaudit.reports.rule_reference import rule_named
    from morphaudit.reports.wording import printable
    from morphaudit.sources.unimorph.discovery import discover
    from morphaudit.sources.unimorph.read import read_dataset
    from morphaudit.validators.registry import rules
    from morphaudit.validators.run import check

    ignored = [rule_named(name, rules("row")).name for name in args.ignore]
    found = discover(args.paths)
    counts: Counter[str] = Counter()
    unreadable: dict[str, str] = {}
    rows, separator = 0, "\n"
    summary = os.environ.get("GITHUB_STEP_SUMMARY") if args.format == "github" else None
    step = Step(Path(summary), args.limit) if summary else None

    def annotate(path: Path, findings: pl.DataFrame) -> None:
        if step:
            step.add(path, findings)
        else:
            _print(output.as_annotations(path, findings, args.limit))

    if args.format == "json":
        print('{"format_version": 1, "findings": [', end="")
    for name, path in found.files.items():
        try:
            dataset = read_dataset(path, args.lang, name)
        except InputError as error:
            unreadable[str(path)] = str(error)
            sys.stdout.flush()
            print(f"morphaudit: {printable(str(error))}", file=sys.stderr)
            if args.format == "github":
                annotate(path, output.unreadable_file(str(error)))
            continue
        findings = safeguarded(check(dataset), dataset).filter(~pl.col("rule").is_in(ignored))
        rows += dataset.rows.height
        counts.update(tally(findings["severity"], Severity))
        if args.format == "json":
            for items in output.as_json(dataset, findings):
                print(separator, items, sep="", end="")
                separator = ",\n"
        elif args.format == "github":
            annotate(path, findings)
        else:
            _print(output.as_text(dataset, findings, args.limit))
    files = len(found.files) - len(unreadable)
    if args.format == "json":
        print(output.json_end(files, rows, counts, unreadable, found.skipped))
    else:
        closing = list(output.closing_lines(files, rows, counts, found.skipped))
        if step:
            _print(step.finish(closing[-1]))
        _print(closing)
    if unreadable:
        return 2
    return int(bool(counts[Severity.ERROR] or (args.strict and counts[Severity.WARNING])))
