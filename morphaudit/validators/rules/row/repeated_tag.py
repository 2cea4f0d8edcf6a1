"""A bundle has the same tag twice.

A bundle is a set, so the fix is safe. In a file that lists two arguments' persons or numbers side
by side, a repeated person or number is left alone.

Wrong:
    walk | walked | V;PST;PST

Right:
    walk | walked | V;PST
"""

import re
from collections import Counter

import polars as pl

from morphaudit.schema.frames import by_distinct
from morphaudit.schema.inventory import standard
from morphaudit.validators.evidence.mending import TEXT, mend_claims, quoted
from morphaudit.validators.rule import Subject


def find(subject: Subject) -> pl.DataFrame:
    return mend_claims(subject, "repeats", _say, "schema")


def _say(rows: pl.DataFrame) -> pl.DataFrame:
    def repeated(text: str) -> str | None:
        written = Counter(map(standard, re.findall(r"[\w.]+", text)))
        return ", ".join(sorted(tag for tag, count in written.items() if count > 1)) or "a tag"

    return rows.with_columns(cause=by_distinct(rows["text"], repeated)).with_columns(
        title=pl.format("Bundles repeat {}.", "cause"),
        message=pl.format("The bundle {} repeats {}.", quoted(TEXT), "cause"),
    )
