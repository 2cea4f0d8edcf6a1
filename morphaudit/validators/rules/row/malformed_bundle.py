"""A bundle can't be read: its brackets don't match, it is a word, or it is past a limit.

A bundle may have 1,000 characters, parentheses 8 deep, and alternatives that give 4,096 readings.

Wrong:
    see | saw | V;PST;NOM(1,SG

Right:
    see | saw | V;PST;NOM(1,SG)
"""

import re

import polars as pl

from morphaudit.schema import bundle
from morphaudit.schema.enums import Category, Severity
from morphaudit.validators.evidence.bundles import bundle_claims, bundles, has_tags, is_word
from morphaudit.validators.rule import Subject


def find(subject: Subject) -> pl.DataFrame:
    claims: list[dict[str, str | None]] = [
        {
            "text": text,
            "cause": fault,
            "title": f"The bundle can't be read: {fault}.",
            "severity": Severity.ERROR,
        }
        for text, mended in bundles(subject).frame.select("text", "mended").iter_rows()
        if (has_tags(mended) or is_word(mended)) and (fault := _fault(mended))
    ]
    # As a format error, it keeps the row from the rules that learn cells.
    return bundle_claims(subject, claims).with_columns(category=pl.lit(Category.FORMAT))


def _fault(text: str) -> str | None:
    if is_word(text):
        return "the column holds a word, not tags"
    try:
        bundle.parse(text)
    except bundle.BundleError as error:
        return str(error)
    if re.search("[{}]", re.sub(r"\{[^{};]*\}", "", text)):
        return "its braces don't match"
    if bundle.count_readings(text) > bundle.MAX_READINGS:
        return f"its alternatives give more than {bundle.MAX_READINGS:,} readings"
    return None
