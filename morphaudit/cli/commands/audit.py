"""Audit data sets, and write corrected data, a diff and a report."""

import argparse
import re
import sys
from functools import partial
from itertools import takewhile
from pathlib import Path

from morphaudit.cli.options import add_language
from morphaudit.cli.path_lists import PathList, add_path_list
from morphaudit.cli.pull_options import add_pull_options
from morphaudit.errors import InputError

_SOURCES = {
    "wiktionary": "Wiktionary dumps, saved pages or kaikki.org files",
    "treebank": "Universal Dependencies treebanks",
    "reference": "other files in UniMorph's format",
}
_NAMES = {
    "wiktionary": r"(?i)\.(zim|html?|xml|ndjson|jsonl?|tar|tgz)\b",
    "treebank": r"(?i)\.conllu?\b",
}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "datasets",
        nargs="+",
        metavar="FILE|FOLDER|ISO",
        help="a path, or a language to pull from UniMorph: ron, ron@REF, or all",
    ).required = False  # they may stand among a source's paths
    add_language(parser)
    for name, meaning in _SOURCES.items():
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


def _sorted_paths(args: argparse.Namespace) -> tuple[list[str], dict[str, list[Path]]]:
    """The data sets, and each kind of source's paths."""
    datasets: list[str] = list(args.datasets or [])
    sources: dict[str, list[Path]] = {name: [] for name in _SOURCES}
    uses: list[PathList] = args.path_lists
    # A reference looks like a data set, so it is settled last, once the others are known.
    for use in sorted(uses, key=lambda use: use.option == "reference"):
        own = takewhile(partial(_is_source, use.option, bool(datasets)), map(Path, use.rest))
        paths = [Path(use.first), *own]
        sources[use.option] += paths
        datasets += use.rest[len(paths) - 1 :]
    if not datasets and (last := next((use for use in reversed(uses) if use.rest), None)):
        datasets = last.rest[-1:]  # such as a shared task's CoNLL-U file
        sources[last.option].remove(Path(datasets[0]))
    if not datasets:
        raise InputError("name a file, a folder or a language to audit")
    return datasets, sources


def _is_source(option: str, has_datasets: bool, path: Path) -> bool:
    """Whether a path that follows a source's first is another such source, or else a data set."""
    from morphaudit.sources.unimorph.discovery import layout_of

    if option == "reference":
        return has_datasets and path.is_file()
    files = [file for file in path.glob("[!.]*") if file.is_file()] if path.is_dir() else [path]
    if any(re.search(_NAMES[option], file.name) for file in files):
        # A folder of data sets may hold a page or a treebank too.
        return has_datasets or not any(file.suffix in ("", ".tsv") for file in files)
    try:
        return has_datasets and path.is_file() and layout_of(path).kind == "sentences"
    except InputError:
        return True


def run(args: argparse.Namespace) -> int:
    from morphaudit.reports.audit.terminal import print_outcome
    from morphaudit.sources.pull.services import load_services
    from morphaudit.steps.audit.outside_sources import SourcePaths
    from morphaudit.steps.audit.run import audit_all, write_index
    from morphaudit.steps.audit.targets import AuditRequest, make_plan

    datasets, paths = _sorted_paths(args)
    sources = SourcePaths(
        tuple(paths["wiktionary"]),
        tuple(paths["treebank"]),
        tuple(paths["reference"]),
        args.hunspell,
    )
    services = load_services(offline=args.offline)
    plan = make_plan(
        AuditRequest(
            datasets,
            args.out,
            args.lang,
            sources,
            args.decisions,
            args.apply,
            args.sample,
            services,
            keep="nothing" if args.afresh else "all",
        )
    )
    for note in plan.notes:
        print(f"morphaudit: {note}", file=sys.stderr)
    outcome = audit_all(plan.jobs, args.out, plan.skipped)
    outcome.failures |= plan.failures
    if plan.failures and outcome.summaries:
        write_index(args.out, outcome.failures, outcome.skipped)
    print_outcome(
        args.out, outcome.summaries, outcome.failures, outcome.skipped, outcome.new_suites
    )
    return 2 if outcome.failures else 0
