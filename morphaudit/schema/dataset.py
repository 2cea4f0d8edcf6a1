"""A UniMorph file in memory, and the outside evidence that it is audited against."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, Protocol

import polars as pl

from morphaudit.schema.quoted_fields import Quoting, unquoted_field, written_field

# Version 1 took quotes, R's row names and lines that begin with `# ` literally, and a sparse
# file's first column for its lemmas. Findings that were stored with it need the same rows again.
READING_VERSION = 2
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

    @cached_property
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
        fields, column = line.decode(errors="surrogateescape").split("\t"), self.columns[name]
        fields += [""] * (column + 1 - len(fields))
        if self.lemma == self.features == column:
            both = fields[column] if self.quoting == "none" else unquoted_field(fields[column])
            lemma, _, features = both.rpartition(" ")
            value = f"{value} {features}" if name == "lemma" else f"{lemma} {value}"
        fields[column] = written_field(value, self.quoting)
        return "\t".join(fields).encode(errors="surrogateescape")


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
