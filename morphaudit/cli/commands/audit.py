"""Audit data sets, and write corrected data, a diff and a report."""

import argparse
from pathlib import Path

from morphaudit.cli.options import add_language


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("datasets", nargs="+", metavar="FILE|FOLDER|ISO")
    add_language(parser)
    for name, meaning in {
        "wiktionary": "a Wiktionary dump, saved pages or kaikki.org file",
        "treebank": "a Universal Dependencies treebank",
        "reference": "another file in UniMorph's format",
    }.items():
        parser.add_argument(
            f"--{name}",
            type=Path,
            action="append",
            default=[],
            metavar="PATH",
            help=f"{meaning}; may be repeated",
        )
    parser.add_argument("--hunspell", type=Path, metavar="PATH.dic", help="a Hunspell dictionary")
    parser.add_argument(
        "--decisions",
        type=Path,
        metavar="FILE",
        help="review decisions to apply (default: decisions.jsonl in the output folder)",
    )
    parser.add_argument(
        "--apply",
        choices=("none", "safe", "all"),
        default="safe",
        help="the fixes to make in corrected.tsv (default: safe, with those accepted in review)",
    )
    parser.add_argument(
        "--out", type=Path, default=Path("out"), metavar="DIR", help="where to write (default: out)"
    )


def run(args: argparse.Namespace) -> int:
    from morphaudit.flows.audit import Job, audit_all
    from morphaudit.flows.evidence import Sources
    from morphaudit.reports.audit_terminal import print_outcome
    from morphaudit.sources.discovery import discover

    sources = Sources(
        tuple(args.wiktionary), tuple(args.treebank), tuple(args.reference), args.hunspell
    )
    found = discover(map(Path, args.datasets))
    jobs = [
        Job(name, path, args.out, args.lang, sources, args.decisions, args.apply)
        for name, path in found.files.items()
    ]
    outcome = audit_all(jobs, args.out, found.skipped)
    print_outcome(args.out, outcome.summaries, outcome.failures, outcome.skipped)
    return 2 if outcome.failures else 0
