"""Two bundles are run together in one row.

The part of speech stands twice, each time with tags of its own. Where the two bundles are the same,
one of them is suggested. Otherwise a row for each is. Where a lost line break has glued the next
row's lemma to the bundle, the two rows are suggested.

Wrong:
    walk | walked | V;PSTV;PST

Right:
    walk | walked | V;PST
"""

import polars as pl

from morphaudit.schema import bundle
from morphaudit.schema.dataset import Layout
from morphaudit.schema.enums import Action, Category, Severity
from morphaudit.schema.frames import by_distinct
from morphaudit.schema.inventory import dimension
from morphaudit.validators.evidence.bundles import bundles, rows_with
from morphaudit.validators.evidence.conventions import together
from morphaudit.validators.evidence.mending import TEXT, quoted
from morphaudit.validators.evidence.suspect_rows import miscounted
from morphaudit.validators.rule import Subject, findings, nothing

_LONGEST_TAG = 12
_COMMON_COLUMNS: dict[str, str | pl.Expr] = {
    "category": Category.FORMAT,
    "field": "features",
    "severity": Severity.ERROR,
}


def find(subject: Subject) -> pl.DataFrame:
    return together(_glued_bundles(subject), _glued_rows(subject))


def _glued_bundles(subject: Subject) -> pl.DataFrame:
    if not (glued := bundles(subject).glued):
        return nothing()
    halves = pl.DataFrame(
        [(text, *two, bundle.cell(two[0]) == bundle.cell(two[1])) for text, two in glued.items()],
        ("text", "first", "second", "is_same"),
        orient="row",
    )
    rows = rows_with(subject, halves).with_columns(
        title=pl.lit("Two bundles are run together as one."),
        message=pl.format(
            "{} is two bundles run together: {} and {}.", quoted(TEXT), "first", "second"
        ),
        **{name: pl.lit(value) for name, value in _COMMON_COLUMNS.items()},
    )
    return together(
        findings(rows, action=Action.REPLACE, new_features=pl.col("first")),
        findings(
            rows.filter(~pl.col("is_same")),
            confidence=0.99,
            action=Action.ADD,
            new_features=pl.col("second"),
        ),
    )


def _before_word(text: str) -> str | None:
    """The bundle in a text whose last tag runs on into a word."""
    start = text.rfind(";") + 1
    ends = range(min(len(text), start + _LONGEST_TAG), start, -1)
    end = next(
        (
            end
            for end in ends
            if text[start:end] == text[start:end].upper() and dimension(text[start:end])
        ),
        0,
    )
    return text[:end] if end and text[end : end + 1].isalpha() else None


def _glued_rows(subject: Subject) -> pl.DataFrame:
    rows = miscounted(subject).filter(pl.col("extra").str.contains(r"^[^\t]+\t[^\t]+$"))
    if not rows.height or subject.dataset.layout != Layout():
        return nothing()
    rest = pl.col("extra").str.splitn("\t", 2).struct
    rows = rows.with_columns(first=by_distinct(rows["features"], _before_word), second=rest[1])
    rows = rows.filter(
        pl.col("first").is_not_null(),
        pl.col("second").is_in(list(filter(bundle.is_bundle, rows["second"].unique()))),
    ).with_columns(
        next_lemma=pl.col("features").str.strip_prefix(pl.col("first")),
        cause=pl.lit("rows"),
        title=pl.lit("Two rows are run together on one line."),
    )
    message = pl.format("The row of “{}” is run together with the row before it.", "next_lemma")
    common = _COMMON_COLUMNS | {"message": message}
    own = pl.concat_str("lemma", "form", "first", separator="\t")
    return together(
        findings(rows, **common, action=Action.REPLACE, new_features=pl.col("first"), new_text=own),
        findings(
            rows,
            **common,
            confidence=0.99,
            action=Action.ADD,
            new_lemma=pl.col("next_lemma"),
            new_form=rest[0],
            new_features=pl.col("second"),
        ),
    )
