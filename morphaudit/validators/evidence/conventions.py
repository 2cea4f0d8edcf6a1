"""What a file does throughout is its convention: one note, not a fault in every row."""

import polars as pl

from morphaudit.schema.enums import Category, Severity
from morphaudit.validators.rule import Subject, findings, nothing

# Fewer rows than this can't establish a convention.
CONVENTION_ROWS = 20


def is_convention(subject: Subject, rows: int, share: float) -> bool:
    """Whether so many rows are enough, and at least this share of the file."""
    return rows >= max(CONVENTION_ROWS, share * subject.rows.height)


def note(line: object, field: str, cause: str, title: str, rows: int | None = None) -> pl.DataFrame:
    """The one claim for a convention, at the first line that shows it."""
    counted = "" if rows is None else f" ({rows:,} {'row' if rows == 1 else 'rows'})"
    return findings(
        pl.DataFrame({"line": [line]}),
        cause=f"convention: {cause}",
        title=title,
        message=f"{title.removesuffix('.')}{counted}.",
        category=Category.SCHEMA if field == "features" else Category.FORMAT,
        field=field,
        severity=Severity.INFO,
    )


def together(*claims: pl.DataFrame) -> pl.DataFrame:
    return pl.concat([nothing(), *claims])
