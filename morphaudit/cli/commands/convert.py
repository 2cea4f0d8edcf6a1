"""Convert bundles to the layered or the flat schema, or to canonical tag order.

Exits 1 where some rows can't be converted; they are named, and saved in FILE.refused.
"""

import argparse
import sys
from pathlib import Path

from morphaudit.cli.options import add_language
from morphaudit.schema.enums import Change

_NAMED_ROWS = 10


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE")
    parser.add_argument("--to", choices=("layered", "flat", "canonical"), required=True)
    add_language(parser)
    parser.add_argument("--out", type=Path, required=True, metavar="FILE")


def run(args: argparse.Namespace) -> int:
    from morphaudit.reports.wording import counted, printable
    from morphaudit.steps.convert import convert_file, refused_path

    conversion = convert_file(args.file, args.to, args.lang, args.out)
    rewritten = (conversion.changes["change"] == Change.REPLACE).sum()
    print(f"{args.out}: {counted(int(rewritten), 'bundle')} rewritten")
    refused = conversion.refused
    for line, lemma, form, features, reason in refused.head(_NAMED_ROWS).iter_rows():
        print(
            printable(f"{args.file}:{line}: {lemma} / {form} / {features}: {reason}"),
            file=sys.stderr,
        )
    if refused.height:
        fate = "left as they were" if args.to == "canonical" else "left out"
        listed = refused_path(args.out)
        print(f"{counted(refused.height, 'row')} {fate}, all listed in {listed}", file=sys.stderr)
    return 1 if refused.height else 0
