"""Audit data sets, and write corrected data, a diff and a report."""

import argparse
from pathlib import Path

from morphaudit.cli.audit_paths import SOURCES, datasets_and_sources
from morphaudit.cli.options import add_language
from morphaudit.cli.path_lists import add_path_list
from morphaudit.cli.pull_options import add_pull_options


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "datasets",
        nargs="+",
        metavar="FILE|FOLDER|ISO",
        help="a path, or a language to pull from UniMorph: ron, ron@REF, or all",
    ).required = False  # they may stand among a source's paths
    add_language(parser)
    for name, meaning in SOURCES.items():
        add_path_list(
            parser, name, ["datasets"], metavar="PATH", help=f"{meaning}; may be repeated"
        )
    parser.add_argument("--hunspell", type=Path, metavar="PATH.dic", help="a Hunspell dictionary")
    parser.add_argument(
        "--decisions",
        type=Path,
        metavar="FILE",
        help="review decisions to apply (default: as before, or DIR/decisions.jsonl)",
    )
    parser.add_argument(
        "--apply",
        choices=("none", "safe", "all"),
        default="safe",
        help="the fixes to make in corrected.tsv (default: safe, with those accepted in review)",
    )
    parser.add_argument(
        "--afresh",
        action="store_true",
        help="keep no source or other option of an earlier audit in the output folder",
    )
    parser.add_argument(
        "--out", type=Path, default=Path("out"), metavar="DIR", help="where to write (default: out)"
    )
    add_pull_options(parser)


def run(args: argparse.Namespace) -> int:
    from morphaudit.sources.pull.services import load_services
    from morphaudit.steps.audit.outside_sources import SourcePaths
    from morphaudit.steps.audit.run import run_plan
    from morphaudit.steps.audit.targets import AuditRequest, make_plan

    datasets, paths = datasets_and_sources(args)
    request = AuditRequest(
        datasets,
        args.out,
        args.lang,
        SourcePaths.from_roles(paths | {"hunspell": [args.hunspell] if args.hunspell else []}),
        args.decisions,
        args.apply,
        args.sample,
        load_services(offline=args.offline),
        keep="nothing" if args.afresh else "all",
    )
    return 2 if run_plan(make_plan(request), args.out) else 0
