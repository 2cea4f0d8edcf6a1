"""The frames that a decisions file is read into, and their pandera models."""

from collections.abc import Iterable
from typing import Any

import pandera.polars as pa
import polars as pl

from morphaudit.schema.enums import Action, Category, Scope, Verdict
from morphaudit.schema.frames import FIELDS, NEW_FIELDS

EDITS = ("edit_action", "edit_lemma", "edit_form", "edit_features")

# A line of the file, without its rows.
DECISIONS = pl.Schema(
    dict.fromkeys(
        (
            "id",  # shared by the lines that one step wrote
            "time",
            "reviewer",
            "undoes",
            "verdict",  # null where the line only gives a category or a note
            "scope",
            "category",
            *EDITS,
            "note",
            "lang",
            "dataset",
            "pattern",
            "rule",
            "title",
            "found_as",  # the category that the rule gave
            "sample",  # lemmas and forms of the data set, a pair a line
        ),
        pl.String,
    )
)

# What a decision is about: a row, and what was proposed for it.
PROPOSAL = (*FIELDS, "field", "action", *NEW_FIELDS, "new_text")

# For each field, its other values in the rows that shared the other two, with tabs between.
NEIGHBOURS = ("other_lemmas", "other_forms", "other_features")

# What every line but an undo must have.
REQUIRED = ("scope", "dataset", "pattern", "rule", "title", "found_as")


# A field's description completes the sentence "It must be ...".
def _one_of(values: Iterable[str], nullable: bool = True) -> Any:
    return pa.Field(
        isin=list(map(str, values)), nullable=nullable, description=f"one of {', '.join(values)}"
    )


def _text_without(characters: str) -> Any:
    description = "text without a tab or a line break"
    return pa.Field(str_matches=f"^[^{characters}]*$", nullable=True, description=description)


class Decisions(pa.DataFrameModel):
    id: str = pa.Field(ne="", description="some text that names the step")
    reviewer: str = pa.Field(ne="", description="a name")
    verdict: str = _one_of(Verdict)
    scope: str = _one_of(Scope)
    category: str = _one_of(Category)
    found_as: str = _one_of(Category)
    edit_action: str = _one_of(Action)
    edit_lemma: str = _text_without(r"\t\r\n")
    edit_form: str = _text_without(r"\t\r\n")
    edit_features: str = _text_without(r"\t\r\n")


class Proposals(pa.DataFrameModel):
    field: str = _one_of((*FIELDS, "row", "file"), nullable=False)
    action: str = _one_of(Action)
    new_lemma: str = _text_without(r"\t\n")
    new_form: str = _text_without(r"\t\n")
    new_features: str = _text_without(r"\t\n")
