"""A tag is not in the schema, but is a slip for one that is, or another name for it.

The likely tag is suggested, as V is for VERB. It must suit the rest of the bundle, and the file
must use it for that part of speech, unless the spelling leaves no doubt. A gloss that linguists
use, such as DISTR, is never taken for a slip.

Wrong:
    walk | walked | V.PCTP;PST

Right:
    walk | walked | V.PTCP;PST
"""

import polars as pl

from morphaudit.schema.enums import Severity
from morphaudit.validators.evidence.tag_spelling import tag_claims, unknown_tags
from morphaudit.validators.rule import Subject


def find(subject: Subject) -> pl.DataFrame:
    likely = {tag: right for tag, right in unknown_tags(subject).items() if right}
    return tag_claims(
        subject,
        likely,
        Severity.ERROR,
        lambda tag: f"{tag} is not a UniMorph tag; it is probably {likely[tag]}.",
    )
