"""Runs the benchmarks and prints their figures as a Markdown table."""

import argparse
import os
import shlex
import tempfile
from importlib import import_module
from pathlib import Path

from benchmarks.harness import Options


def main() -> None:
    topics = sorted(p.stem.removeprefix("bench_") for p in Path(__file__).parent.glob("bench_*.py"))
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("topics", nargs="*", help=f"any of: {', '.join(topics)} (default: all)")
    parser.add_argument("--corpus", type=Path, default=os.environ.get("MORPHAUDIT_CORPUS"))
    parser.add_argument("--scale", type=float, default=1, help="a factor on the inputs' sizes")
    parser.add_argument(
        "--peer",
        action="append",
        default=[],
        metavar="NAME=COMMAND",
        help="how to start a program to time side by side; may be repeated",
    )
    args = parser.parse_args()
    if args.corpus is None:
        parser.error("name the real-data corpus with --corpus or MORPHAUDIT_CORPUS")
    if unknown := set(args.topics) - set(topics):
        parser.error(f"no such benchmark: {', '.join(sorted(unknown))}")
    peers = {name: shlex.split(cmd) for name, _, cmd in (p.partition("=") for p in args.peer)}
    print("| benchmark | what | measured | target |\n| --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["MORPHAUDIT_CACHE"] = str(Path(scratch, "cache"))
        options = Options(args.corpus, Path(scratch), args.scale, peers)
        for topic in args.topics or topics:
            figures = import_module(f"benchmarks.bench_{topic}").measure(options)
            for name, value, unit, target in figures:
                shown = f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
                print(f"| {topic} | {name} | {shown} {unit} | {target} |", flush=True)


if __name__ == "__main__":
    main()
