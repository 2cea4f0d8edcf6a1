"""The frames that a decisions file is read into, and their pandera models."""

import pandera.polars as pa
import polars as pl

from morphaudit.schema.frames import CATEGORIES, FIELDS, NEW_FIELDS

VERDICTS = ("accept", "reject", "defer")
SCOPES = ("pattern", "part", "rows")  # from the widest to the narrowest
ACTIONS = ("replace", "drop", "add")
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
        ),
        pl.String,
    )
)

# What a decision is about: a row, and what was proposed for it.
SUBJECT = (*FIELDS, "field", "action", *NEW_FIELDS, "new_text")

_ONE_FIELD = r"^[^\t\r\n]*$"
_UTC = r"^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{6}Z$"


class Decisions(pa.DataFrameModel):
    id: str = pa.Field(ne="")
    time: str = pa.Field(str_matches=_UTC)
    reviewer: str = pa.Field(ne="")
    verdict: str = pa.Field(isin=VERDICTS, nullable=True)
    scope: str = pa.Field(isin=SCOPES, nullable=True)
    category: str = pa.Field(isin=CATEGORIES, nullable=True)
    found_as: str = pa.Field(isin=CATEGORIES, nullable=True)
    edit_action: str = pa.Field(isin=ACTIONS, nullable=True)
    edit_lemma: str = pa.Field(str_matches=_ONE_FIELD, nullable=True)
    edit_form: str = pa.Field(str_matches=_ONE_FIELD, nullable=True)
    edit_features: str = pa.Field(str_matches=_ONE_FIELD, nullable=True)

    @pa.check("time")
    @classmethod
    def is_a_real_time(cls, data: pa.PolarsData) -> pl.LazyFrame:
        parsed = pl.col("time").str.to_datetime("%Y-%m-%dT%H:%M:%S%.fZ", strict=False)
        return data.lazyframe.select(parsed.is_not_null())

    @pa.dataframe_check
    @classmethod
    def names_its_scope_dataset_and_pattern(cls, data: pa.PolarsData) -> pl.LazyFrame:
        named = pl.col("scope", "dataset", "pattern", "rule", "title", "found_as").is_not_null()
        return data.lazyframe.select(pl.col("undoes").is_not_null() | pl.all_horizontal(named))


class Subjects(pa.DataFrameModel):
    field: str = pa.Field(isin=(*FIELDS, "row", "file"))
    action: str = pa.Field(isin=ACTIONS, nullable=True)
    new_lemma: str = pa.Field(str_matches=r"^[^\t\n]*$", nullable=True)
    new_form: str = pa.Field(str_matches=r"^[^\t\n]*$", nullable=True)
    new_features: str = pa.Field(str_matches=r"^[^\t\n]*$", nullable=True)
