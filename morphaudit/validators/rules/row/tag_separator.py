"""Tags are joined by something other than `;`.

A colon, comma, bar or space between known tags is safely replaced. Where the tags are of one
dimension, or joined by a dot or hyphen, the fix is only suggested.

Wrong:
    cantar | cantàrem | V;IND;PST;1;PL:PFV

Right:
    cantar | cantàrem | V;IND;PST;1;PL;PFV
"""

import polars as pl

from morphaudit.schema.enums import Category, Severity
from morphaudit.schema.inventory import dimension
from morphaudit.validators.evidence.bundles import bundles
from morphaudit.validators.evidence.conventions import together
from morphaudit.validators.evidence.mending import TEXT, mend_claims, quoted
from morphaudit.validators.evidence.tag_spelling import parted, tag_claims
from morphaudit.validators.rule import Subject


def find(subject: Subject) -> pl.DataFrame:
    known = bundles(subject)
    joined = {tag: fix for tag in known.uses if not dimension(tag) and (fix := parted(tag))}
    suggested = tag_claims(
        subject,
        joined,
        Severity.WARNING,
        lambda tag: f"{tag} is not one UniMorph tag; it is probably {joined[tag]}.",
    )
    return together(mend_claims(subject, "separators", _with_wording, Category.SCHEMA), suggested)


def _with_wording(rows: pl.DataFrame) -> pl.DataFrame:
    sign = pl.coalesce(
        TEXT.str.extract(r"([:|])"),
        TEXT.str.replace_all(r"\(.*?\)", "").str.extract("(,)"),
        pl.lit(" "),
    )
    return rows.with_columns(cause=sign).with_columns(
        title=pl.format("Tags are separated by “{}” instead of “;”.", "cause"),
        message=pl.format(
            "In {}, tags are separated by “{}” instead of “;”.", quoted(TEXT), "cause"
        ),
    )
