"""Audit a small bundled example, to see what morphaudit finds."""

import argparse
from importlib.resources import files
from pathlib import Path


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--out",
        type=Path,
        default=Path("morphaudit-demo"),
        metavar="DIR",
        help="where to write (default: morphaudit-demo)",
    )


def run(args: argparse.Namespace) -> int:
    from morphaudit.steps.audit.earlier_options import with_earlier_options
    from morphaudit.steps.audit.job import Job
    from morphaudit.steps.audit.outside_sources import SourcePaths
    from morphaudit.steps.audit.run import run_plan

    example = Path(str(files("morphaudit") / "example"))
    print("The example is illustrative: written for this demo, with errors of UniMorph's kinds.")
    print(f"Its files are in {example}\n")
    sources = SourcePaths(wiktionary=(example / "wiktionary.ndjson",))
    datasets = sorted(example.glob("*.tsv"))
    jobs = [Job(path.stem, path, args.out, path.stem, sources) for path in datasets]
    return 2 if run_plan(with_earlier_options(jobs, args.out), args.out) else 0
