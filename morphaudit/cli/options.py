"""Options that several commands share."""

import argparse
import re


def language_code(text: str) -> str:
    if not re.fullmatch("[A-Za-z]{3}", text):
        raise argparse.ArgumentTypeError(f"{text!r} is not an ISO 639-3 code, such as ron or lat")
    return text.lower()


def add_language(parser: argparse.ArgumentParser, *, required: bool = False) -> None:
    default = "" if required else " (default: the code that the file or its folder is named after)"
    parser.add_argument(
        "--lang",
        type=language_code,
        required=required,
        metavar="ISO",
        help=f"the language's ISO 639-3 code{default}",
    )
