"""The columns of the frames that pass between the parts, and helpers for any such frame."""

import json
from collections.abc import Callable
from importlib.resources import files

import polars as pl

from morphaudit.schema import bundle
from morphaudit.schema.enums import Action, Severity

FIELDS = ("lemma", "form", "features")
NEW_FIELDS = ("new_lemma", "new_form", "new_features")
WHOLE_FIELD = r"^[^\t\r\n]*\S[^\t\r\n]*$"  # text that can stand as one field of a row

# Of a finding: whether it is more than a note, whether its fix adds a row, and its row as fixed.
IS_FAULT = pl.col("severity") != Severity.INFO
IS_DOUBT = pl.col("confidence") < 0.5  # the row is still likelier right than wrong
ADDS = pl.col("action").eq_missing(Action.ADD)
FIXED = [pl.coalesce(f"new_{name}", name).alias(name) for name in FIELDS]
HAS_NEW_VALUE = pl.any_horizontal(pl.col(*NEW_FIELDS, "new_text").is_not_null())

# The frames are declared and explained in `models/`. This file is generated from those models, so
# that `check` can have their columns without the wait for pandera.
COLUMNS_FILE = files(__package__) / "columns.json"
_COLUMNS = json.loads(COLUMNS_FILE.read_bytes())


def _columns(model: str) -> pl.Schema:
    return pl.Schema({name: getattr(pl, dtype) for name, dtype in _COLUMNS[model].items()})


ROWS = _columns("Rows")
ATTESTATIONS = _columns("Attestations")
LEXEMES = _columns("Lexemes")
CLAIMS = _columns("Claims")
FINDINGS = _columns("Findings")


def conform(frame: pl.DataFrame, schema: pl.Schema) -> pl.DataFrame:
    """The frame with exactly the schema's columns; those that it lacks are null."""
    absent = (pl.lit(None).alias(name) for name in schema if name not in frame.columns)
    return frame.with_columns(absent).select(pl.col(n).cast(t) for n, t in schema.items())


def without_empty_fixes(findings: pl.DataFrame) -> pl.DataFrame:
    """A fix that would leave its row as it is, whoever proposed it, is no fix."""
    is_fix = pl.col("action").ne_missing(Action.REPLACE) | HAS_NEW_VALUE
    return findings.with_columns(pl.when(is_fix).then("action"), safe=pl.col("safe") & is_fix)


def by_distinct(values: pl.Series, function: Callable[[str], str | None]) -> pl.Series:
    """Maps a column of few distinct strings, such as bundles, calling `function` once for each."""
    distinct = values.unique().drop_nulls()
    mapped = pl.Series([function(value) for value in distinct], dtype=pl.String)
    return values.replace_strict(distinct, mapped, default=None, return_dtype=pl.String)


def with_cells(frame: pl.DataFrame) -> pl.DataFrame:
    """Adds `cell`, the bundle as an order-free key, and `pos`, its word class or null."""
    features = frame["features"]
    return frame.with_columns(
        cell=by_distinct(features, bundle.cell), pos=by_distinct(features, bundle.word_class)
    )


def among(column: str | pl.Expr, values: pl.Series) -> pl.Expr:
    return (pl.col(column) if isinstance(column, str) else column).is_in(values.implode())
