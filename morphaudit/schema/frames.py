"""The columns of the frames that pass between the parts. `models` enforces their values."""

from collections.abc import Callable

import polars as pl

from morphaudit.schema import bundle

FIELDS = ("lemma", "form", "features")
NEW_FIELDS = ("new_lemma", "new_form", "new_features")

# A data line as read. A column that the line lacks is null; `extra` is all after the last field.
ROWS = pl.Schema(
    {
        "line": pl.UInt32,
        "lemma": pl.String,
        "form": pl.String,
        "features": pl.String,
        "extra": pl.String,
    }
)

ATTESTATIONS = pl.Schema(
    {
        "lemma": pl.String,  # as the source writes it, with its macrons or stress
        "form": pl.String,
        "features": pl.String,  # a UniMorph bundle
        "source": pl.String,  # wiktionary, kaikki, treebank or reference
        "where": pl.String,  # a page title, or file:line
        "revision": pl.Int64,
        "lexeme": pl.UInt32,  # tells the lexemes on one page apart
        "origin": pl.String,  # table, headword, form-of, token or row
        "qualifier": pl.String,  # such as rare or archaic
        "count": pl.UInt32,  # occurrences in running text; else 1
    }
)

# What a rule says. `validators.rule.findings` fills in what it leaves out.
CLAIMS = pl.Schema(
    {
        "line": pl.UInt32,  # null where the whole file is meant
        "cause": pl.String,  # the same for all rows of a pattern, from run to run: no counts
        "title": pl.String,  # the pattern in one sentence
        "support": pl.String,  # what the pattern as a whole rests on
        "against": pl.String,  # what speaks against the pattern
        "category": pl.String,
        "field": pl.String,
        "severity": pl.String,
        "message": pl.String,
        "evidence": pl.String,
        "confidence": pl.Float64,  # the chance that the row is wrong as claimed
        "page": pl.String,  # the Wiktionary page that the evidence comes from
        "action": pl.String,  # an added row goes after `line`
        "new_lemma": pl.String,
        "new_form": pl.String,
        "new_features": pl.String,
        "new_text": pl.String,  # the whole line, where its columns themselves need mending
        "safe": pl.Boolean,  # whether the fix is all but certain
    }
)

FINDINGS = pl.Schema(
    [
        ("line", pl.UInt32()),
        *((name, pl.String()) for name in (*FIELDS, "rule", "pattern")),
        *((name, dtype) for name, dtype in CLAIMS.items() if name != "line"),
        ("status", pl.String()),
        ("decided_by", pl.String()),
        ("applied", pl.Boolean()),
    ]
)


def conform(frame: pl.DataFrame, schema: pl.Schema) -> pl.DataFrame:
    """The frame with exactly the schema's columns; those that it lacks are null."""
    absent = (pl.lit(None).alias(name) for name in schema if name not in frame.columns)
    return frame.with_columns(absent).select(pl.col(n).cast(t) for n, t in schema.items())


def by_distinct(values: pl.Series, function: Callable[[str], str | None]) -> pl.Series:
    """Maps a column of few distinct strings, such as bundles, calling `function` once for each."""
    distinct = values.unique().drop_nulls()
    mapped = pl.Series([function(value) for value in distinct], dtype=pl.String)
    return values.replace_strict(distinct, mapped, default=None, return_dtype=pl.String)


def with_cells(frame: pl.DataFrame) -> pl.DataFrame:
    """Adds `cell`, the bundle as an order-free key, and `pos`, its word class or null."""
    features = frame["features"]
    return frame.with_columns(
        cell=by_distinct(features, bundle.cell), pos=by_distinct(features, bundle.part_of_speech)
    )
