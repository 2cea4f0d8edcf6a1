"""Options of the commands that pull."""

import argparse


def whole_number(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number")
    return int(text)


def add_pull_options(
    parser: argparse.ArgumentParser, sample: str = "300, or 50 with no MORPHAUDIT_CONTACT set"
) -> None:
    parser.add_argument(
        "--sample",
        type=whole_number,
        metavar="N",
        help=f"Wiktionary pages to fetch for a pulled language (default: {sample})",
    )
    parser.add_argument("--offline", action="store_true", help="use the download cache alone")
