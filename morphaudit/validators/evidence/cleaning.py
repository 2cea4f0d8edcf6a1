"""The safe repairs that any field may need, each as a function of its text."""

import re
from collections.abc import Callable

import polars as pl

from morphaudit.text.letters import in_nfc

Step = Callable[[pl.Expr], pl.Expr]

_NEVER_MEANT = r"[\u00ad\u200e\u200f\u061c\u202a-\u202e\u2060-\u2069\ufeff]"
# Joiners and zero-width spaces are part of the spelling in many Asian scripts, but not in these.
HAS_OTHER_SCRIPT = r"[\p{L}--[\p{Latin}\p{Cyrillic}\p{Greek}\p{Lm}]]|\p{So}"
INVISIBLE = rf"[{_NEVER_MEANT}\u200b-\u200d]"
JOINERS = "\u200c\u200d"
# It joins Mongolian suffixes, and stands before French punctuation.
NARROW_SPACE = "\u202f"
_WHITE_SPACE = "".join(filter(re.compile(r"[^\S\x1c-\x1f]").match, map(chr, range(0x3001))))


def unquoted(text: pl.Expr) -> pl.Expr:
    """As a spreadsheet quotes a cell: wrapped in quotes, with its own quotes doubled."""
    inner = text.str.extract(rf'^[\s{INVISIBLE}]*"((?:[^"]|"")+)"[\s{INVISIBLE}]*$')
    return inner.str.replace_all('""', '"', literal=True).fill_null(text)


def visible(text: pl.Expr, meant: str = "") -> pl.Expr:
    """Without invisible characters, other than those `meant`."""
    return (
        pl.when(text.str.contains(HAS_OTHER_SCRIPT))
        .then(text.str.replace_all(_NEVER_MEANT, "").str.strip_chars("\u200b"))
        .otherwise(text.str.replace_all(_less(INVISIBLE, meant), ""))
    )


def trimmed(text: pl.Expr, meant: str = "") -> pl.Expr:
    """With single, plain spaces between the words only, other than the spaces `meant`."""
    space = _less(r"\p{Zs}", meant + NARROW_SPACE)
    edges = _WHITE_SPACE.replace(NARROW_SPACE, "") if NARROW_SPACE in meant else _WHITE_SPACE
    return text.str.strip_chars(edges).str.replace_all(f"{space}{{2,}}|[{space}-- ]", " ")


def composed(text: pl.Expr) -> pl.Expr:
    """In NFC, unless that would replace the variant ideographs that names are written with."""
    has_variant = text.str.contains(r"[\uf900-\ufaff\x{2f800}-\x{2fa1f}]")
    return pl.when(has_variant).then(text).otherwise(in_nfc(text))


def _less(characters: str, kept: str) -> str:
    return f"[{characters}--[{kept}]]" if kept else characters


def apply_steps(frame: pl.DataFrame, steps: dict[str, Step]) -> pl.DataFrame:
    """Adds `mended`, which is `text` after all steps, and for each step whether it did anything."""
    query = frame.lazy().with_columns(mended="text")
    for name, step in steps.items():
        query = query.with_columns(after=step(pl.col("mended"))).with_columns(
            (pl.col("after") != pl.col("mended")).alias(name), mended="after"
        )
    return query.drop("after").collect()
