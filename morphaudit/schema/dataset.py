"""A UniMorph file in memory, and the outside evidence that it is audited against."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, Protocol

import polars as pl


@dataclass(frozen=True)
class Layout:
    """Which tab-separated column, from 0, holds each field, and what a row stands for."""

    lemma: int = 0
    form: int = 1
    features: int = 2
    kind: Literal["paradigms", "clauses", "sentences"] = "paradigms"


@dataclass(frozen=True)
class Dataset:
    name: str
    path: Path
    lang: str | None
    layout: Layout
    content: bytes = field(repr=False)  # the file's bytes, decompressed and otherwise untouched
    rows: pl.DataFrame = field(repr=False)  # frames.ROWS


@dataclass(frozen=True)
class Witness:
    """What one outside source says of a language."""

    name: str
    kind: Literal["wiktionary", "treebank", "reference"]
    attestations: pl.DataFrame = field(repr=False)  # frames.ATTESTATIONS
    coverage: Mapping[str, Any] = field(default_factory=dict)  # JSON: what was and wasn't read


class Speller(Protocol):
    """A spell checker: weak evidence that a word exists, and none of its cell."""

    name: str

    def accepts(self, words: pl.Series) -> pl.Series: ...
