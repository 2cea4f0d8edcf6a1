"""A tag is not in the schema, but is a slip of the keys away from one that is.

The likely tag is suggested. A short tag counts as misspelt only if the file bears that out.

Wrong:
    walk | walked | V.PCTP;PST

Right:
    walk | walked | V.PTCP;PST
"""

import polars as pl

from morphaudit.validators.evidence.tag_spelling import tag_claims, unknown_tags
from morphaudit.validators.rule import Subject


def find(subject: Subject) -> pl.DataFrame:
    likely = {tag: right for tag, right in unknown_tags(subject).items() if right}
    return tag_claims(
        subject,
        likely,
        "error",
        lambda tag: f"{tag} is not a UniMorph tag; it is probably {likely[tag]}.",
    )
