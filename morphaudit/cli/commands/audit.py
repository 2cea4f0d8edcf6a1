"""Audit data sets, and write corrected data, a diff and a report."""

import argparse
import sys
from pathlib import Path

from morphaudit.cli.options import add_language
from morphaudit.cli.pull_options import add_pull_options


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "datasets",
        nargs="+",
        metavar="FILE|FOLDER|ISO",
        help="a path, or a language to pull from UniMorph: ron, ron@REF, or all",
    )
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
    add_pull_options(parser)


def run(args: argparse.Namespace) -> int:
    from morphaudit.flows.audit import audit_all, write_index
    from morphaudit.flows.evidence import Sources
    from morphaudit.flows.targets import Request, make_plan
    from morphaudit.reports.audit_terminal import print_outcome
    from morphaudit.sources.pull.services import load_services

    sources = Sources(
        tuple(args.wiktionary), tuple(args.treebank), tuple(args.reference), args.hunspell
    )
    services = load_services(offline=args.offline)
    plan = make_plan(
        Request(
            args.datasets,
            args.out,
            args.lang,
            sources,
            args.decisions,
            args.apply,
            args.sample,
            services,
        )
    )
    for note in plan.notes:
        print(f"morphaudit: {note}", file=sys.stderr)
    outcome = audit_all(plan.jobs, args.out, plan.skipped)
    outcome.failures |= plan.failures
    if plan.failures and outcome.summaries:
        write_index(args.out, outcome)
    print_outcome(args.out, outcome.summaries, outcome.failures, outcome.skipped)
    return 2 if outcome.failures else 0
