"""Refits the scorer on the given data sets, and reports on the languages that it held out."""

import argparse
from pathlib import Path

import polars as pl

from morphaudit.errors import InputError
from morphaudit.system.files import whole_file
from morphaudit.system.workers import ordered_map
from morphaudit.validators.fitting.examples import examples_from
from morphaudit.validators.fitting.fit import fit
from morphaudit.validators.fitting.report import report
from morphaudit.validators.model.scorer import WEIGHTS


def main() -> None:
    parser = argparse.ArgumentParser("python -m morphaudit.validators.fitting", description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, help="two or more, each of another language")
    parser.add_argument("--out", type=Path, default=WEIGHTS, help="default: the shipped weights")
    args = parser.parse_args()
    if len({path.name for path in args.files}) < 2:
        parser.error("a fit is checked on languages that it lacks, so it needs two files or more")
    try:
        examples = pl.concat(ordered_map(examples_from, iter(args.files)))
    except InputError as error:
        parser.error(str(error))
    scorer, held_out = fit(examples)
    with whole_file(args.out) as staged:
        staged.write_bytes(scorer.to_bytes())
    print(report(scorer, held_out))


if __name__ == "__main__":
    main()
