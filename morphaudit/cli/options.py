"""Options that several commands share."""

import argparse

from morphaudit.schema.language_codes import iso_code


def language_code(text: str) -> str:
    try:
        return iso_code(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def add_language(parser: argparse.ArgumentParser, *, required: bool = False) -> None:
    default = "" if required else " (default: the code that the file or its folder is named after)"
    parser.add_argument(
        "--lang",
        type=language_code,
        required=required,
        metavar="ISO",
        help=f"the language's ISO 639-3 code{default}",
    )
