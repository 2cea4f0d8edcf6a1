"""The frames that a decisions file is read into."""

import pandera.polars as pa
import polars as pl

from morphaudit.schema.enums import Action, Category, Scope, Verdict
from morphaudit.schema.frames import FIELDS, NEW_FIELDS
from morphaudit.schema.models.base import Model, one_field, one_of, optional
from morphaudit.schema.models.data import AnyTriple
from morphaudit.schema.models.findings import FAULTY_PARTS, NewTriple

EDITS = ("edit_action", "edit_lemma", "edit_form", "edit_features")
# What a decision is about: a row, and what was proposed for it.
PROPOSAL = (*FIELDS, "field", "action", *NEW_FIELDS, "new_text")
NEIGHBOURS = ("other_lemmas", "other_forms", "other_features")
# What every line but an undo must have.
REQUIRED = ("scope", "dataset", "pattern", "rule", "title", "found_as")


class Decisions(Model):
    """A line of the file, without its rows."""

    id: str = pa.Field(ne="", description="some text that names the step")  # shared by its lines
    time: str
    reviewer: str = pa.Field(ne="", description="a name")
    undoes: str = optional()
    verdict: str = one_of(Verdict, nullable=True)  # null for a category or a note alone
    scope: str = one_of(Scope, nullable=True)
    category: str = one_of(Category, nullable=True)
    edit_action: str = one_of(Action, nullable=True)
    edit_lemma: str = one_field(r"\t\r\n")
    edit_form: str = one_field(r"\t\r\n")
    edit_features: str = one_field(r"\t\r\n")
    note: str = optional()
    lang: str = optional()
    dataset: str = optional()
    pattern: str = optional()
    rule: str = optional()
    title: str = optional()
    found_as: str = one_of(Category, nullable=True)  # the category that the rule gave
    sample: str = optional()  # lemmas and forms of the data set, a pair a line
    number: pl.UInt32  # the line in the file


class Proposals(NewTriple, AnyTriple):
    """A row that a decision is about, and the fix that was proposed for it."""

    field: str = one_of(FAULTY_PARTS)
    action: str = one_of(Action, nullable=True)
    new_text: str = optional()
    # For each field, its other values in the rows that shared the other two, with tabs between.
    other_lemmas: str = optional()
    other_forms: str = optional()
    other_features: str = optional()
    number: pl.UInt32  # the decision's
