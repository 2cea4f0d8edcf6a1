"""Split a data set into train, dev and test with no lemma shared, or check existing splits."""

import argparse
from pathlib import Path

from morphaudit.errors import InputError


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", type=Path, nargs="+", metavar="FILE")
    mode = parser.add_mutually_exclusive_group(required=True)
    mode.add_argument(
        "--out", type=Path, metavar="DIR", help="gets train.tsv, dev.tsv and test.tsv"
    )
    mode.add_argument(
        "--check",
        action="store_true",
        help="compare the files named, and exit 1 where they share lemmas (by form: triples)",
    )
    parser.add_argument(
        "--by",
        choices=("lemma", "form"),
        default="lemma",
        help="what to keep apart (default: lemma)",
    )
    parser.add_argument(
        "--shares",
        type=float,
        nargs=3,
        default=(80, 10, 10),
        metavar=("TRAIN", "DEV", "TEST"),
        help="of the rows (default: 80 10 10)",
    )
    parser.add_argument("--seed", type=int, default=0, help="default: 0")


def run(args: argparse.Namespace) -> int:
    return _check(args) if args.check else _split(args)


def _split(args: argparse.Namespace) -> int:
    from morphaudit.evaluation.splits import PARTS
    from morphaudit.reports.wording import counted
    from morphaudit.steps.split import split_file

    if len(args.files) > 1:
        raise InputError("split takes one file; to compare several, pass --check")
    if not (min(args.shares) >= 0 and 0 < sum(args.shares) < float("inf")):
        raise InputError("--shares takes three numbers, none negative and not all 0")
    if not 0 <= args.seed < 2**32:
        raise InputError(f"--seed takes a number from 0 to {2**32 - 1}")
    placed = split_file(args.files[0], args.out, args.shares, args.by, args.seed)
    for part in PARTS:
        lemmas = placed.filter(part=part)["lemma"]
        sizes = f"{counted(len(lemmas), 'row')}, {counted(lemmas.n_unique(), 'lemma')}"
        print(f"{args.out / part}.tsv: {sizes}")
    return 0


def _check(args: argparse.Namespace) -> int:
    from morphaudit.evaluation.splits import overlaps
    from morphaudit.reports.wording import counted, printable
    from morphaudit.sources.unimorph.read import read_dataset

    if len(args.files) < 2:
        raise InputError("--check takes two files or more")
    leaks = False
    for first, second, lemmas, triples in overlaps([read_dataset(path) for path in args.files]):
        common = f"{counted(len(lemmas), 'lemma')} and {counted(triples, 'triple')}"
        examples = f", such as {', '.join(lemmas[:5])}" if lemmas else ""
        print(printable(f"{first.path} and {second.path} share {common}{examples}"))
        leaks |= bool(lemmas if args.by == "lemma" else triples)
    return int(leaks)
