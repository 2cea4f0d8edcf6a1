"""A UniMorph file in memory, and the outside evidence that it is audited against."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Literal, Protocol

import polars as pl

# Version 1 took quotes, R's row names and lines that begin with `# ` literally, and a sparse
# file's first column for its lemmas. Findings that were stored with it need the same rows again.
READING_VERSION = 2
# Which fields a program has wrapped in quotes: `needed` is those that hold a quote or a comma.
Quoting = Literal["none", "needed", "all"]
# How the order of lemma and form is known: a header has `named` it, or the words show that the form
# comes first, either clearly, which is `inferred`, or not clearly enough to act on: `doubted`.
Order = Literal["usual", "named", "inferred", "doubted"]
ORDER_NOTES: Mapping[Order, str] = {
    "inferred": "The form stands before the lemma, and the file is read in that order.",
    "doubted": "The lemmas are longer than the forms, so their columns may be swapped; "
    "a header row settles it.",
}


@dataclass(frozen=True)
class Layout:
    """Which tab-separated column, from 0, holds each field, and what a row stands for."""

    lemma: int = 0
    form: int = 1
    features: int = 2
    kind: Literal["paradigms", "clauses", "sentences"] = "paradigms"
    quoting: Quoting = "none"
    order: Order = "usual"
    is_numbered: bool = False  # the first column only counts the rows, or is empty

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
            lemma, _, features = self._unwrapped(cells[column]).rpartition(b" ")
            text = b" ".join((text, features) if name == "lemma" else (lemma, text))
        if self.quoting == "all" or (self.quoting == "needed" and (b'"' in text or b"," in text)):
            text = b'"%b"' % text.replace(b'"', b'""')
        cells[column] = text
        return b"\t".join(cells)

    def _unwrapped(self, cell: bytes) -> bytes:
        is_wrapped = self.quoting != "none" and cell.startswith(b'"') and cell.endswith(b'"')
        return cell[1:-1].replace(b'""', b'"') if is_wrapped else cell


@dataclass(frozen=True)
class Dataset:
    name: str
    path: Path
    lang: str | None
    layout: Layout
    content: bytes = field(repr=False)  # tab-separated UTF-8: the file's own bytes, if it is that
    rows: pl.DataFrame = field(repr=False)  # frames.ROWS
    headings: Mapping[int, str] = field(default_factory=dict)  # title and header rows, by line
    commented_out: Mapping[int, str] = field(default_factory=dict)  # rows behind a `# `, by line
    saved_as: str | None = None  # in words, where the file is not tab-separated UTF-8
    reading_version: int = READING_VERSION

    @property
    def reading(self) -> dict[str, Any]:
        """What `parse_dataset` needs to read `content` in the same way again, as JSON."""
        layout = asdict(self.layout)
        return {"version": self.reading_version, "saved_as": self.saved_as, "layout": layout}


@dataclass(frozen=True)
class Source:
    """What one outside source says of a language."""

    name: str
    kind: Literal["wiktionary", "treebank", "reference"]
    attestations: pl.DataFrame = field(repr=False)  # frames.ATTESTATIONS
    coverage: Mapping[str, Any] = field(default_factory=dict)  # JSON: what was and wasn't read


class SpellChecker(Protocol):
    """A spell checker: weak evidence that a word exists, and none of its cell."""

    name: str

    def accepts(self, words: pl.Series) -> pl.Series: ...
