"""Options that take several paths, as a shell gives them for `--treebank dir/*.conllu`.

Such an option swallows the command's own arguments that follow it, and has to give them back.
"""

import argparse
from collections.abc import Sequence
from typing import Any, NamedTuple


class PathList(NamedTuple):
    """One use of an option."""

    option: str
    first: str
    rest: list[str]
    given: int  # how many of the command's own arguments came before it


def add_path_list(
    parser: argparse.ArgumentParser, option: str, positionals: Sequence[str], **texts: str
) -> None:
    """Each use is added to `path_lists`. `positionals` names the command's own arguments."""

    class Record(argparse.Action):
        def __call__(self, _: Any, args: Any, values: Any, __: Any = None) -> None:
            given = sum(getattr(args, name) is not None for name in positionals)
            args.path_lists = [*args.path_lists, PathList(option, values[0], values[1:], given)]

    arguments: dict[str, Any] = texts
    parser.add_argument(
        f"--{option}", nargs="+", action=Record, dest="path_lists", default=[], **arguments
    )
