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

    @property
    def columns(self) -> dict[str, int]:
        """Each field's column, in the file's order. Clause analyses have two in one column."""
        columns = {"lemma": self.lemma, "form": self.form, "features": self.features}
        return dict(sorted(columns.items(), key=lambda item: item[1]))

    @property
    def has_gaps(self) -> bool:
        """Whether `_` stands for a value that is withheld, as in the in-context shared tasks."""
        return self.kind == "sentences" and self.form < self.lemma

    def with_field(self, line: bytes, name: str, value: str) -> bytes:
        """A line, without its line end, with one field replaced and all else as it was."""
        cells, column, text = line.split(b"\t"), self.columns[name], value.encode()
        cells += [b""] * (column + 1 - len(cells))
        if self.lemma == self.features == column:
            lemma, _, features = cells[column].rpartition(b" ")
            text = b" ".join((text, features) if name == "lemma" else (lemma, text))
        cells[column] = text
        return b"\t".join(cells)


@dataclass(frozen=True)
class Dataset:
    name: str
    path: Path
    lang: str | None
    layout: Layout
    content: bytes = field(repr=False)  # the file's bytes, decompressed and otherwise untouched
    rows: pl.DataFrame = field(repr=False)  # frames.ROWS
    headings: Mapping[int, str] = field(default_factory=dict)  # title and header rows, by line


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
