"""Compare two files, folders or releases by meaning, and group the changes into patterns."""

import argparse
import sys
from pathlib import Path


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("old", type=Path, metavar="OLD", help="a file, folder, audit or release")
    parser.add_argument("new", type=Path, metavar="NEW", help="the same, as it is now")
    parser.add_argument(
        "--out",
        type=Path,
        metavar="DIR",
        help="also write diff.html, diff.md, diff.json and changes.jsonl there",
    )
    parser.add_argument(
        "--format",
        choices=("text", "markdown", "json"),
        default="text",
        help="what to print; markdown fits a pull request (default: text)",
    )


def run(args: argparse.Namespace) -> int:
    from morphaudit.reports.diff import output
    from morphaudit.reports.wording import printable
    from morphaudit.steps.diff import compare

    report = compare(args.old, args.new, args.out)
    draw = {"text": output.as_text, "markdown": output.as_markdown, "json": output.as_json}
    print(draw[args.format](report), end="")
    if args.out and args.format == "text":
        print(printable(f"Report: {args.out / 'diff.html'}"))
    sys.stdout.flush()
    for message in report["unreadable"]:
        print(f"morphaudit: {printable(message)}", file=sys.stderr)
    return 2 if report["unreadable"] else 0
