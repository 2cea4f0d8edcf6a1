"""A tag is in an older or informal spelling, such as INST for INS.

Both spellings are read as one tag, and the file gets one note. Where a file mostly has today's
spelling, the rows with the other one get a warning.

Wrong:
    ház | házzal | N;INST;SG

Right:
    ház | házzal | N;INS;SG
"""

import polars as pl

from morphaudit.schema.enums import Severity
from morphaudit.schema.inventory import dimension, standard
from morphaudit.validators.evidence.bundles import bundles, tag_note
from morphaudit.validators.evidence.conventions import CONVENTION_ROWS, together
from morphaudit.validators.evidence.tag_spelling import tag_claims
from morphaudit.validators.rule import Subject


def find(subject: Subject) -> pl.DataFrame:
    known = bundles(subject)
    older = {
        tag: standard(tag)
        for tag in known.uses
        if dimension(tag) and standard(tag) != tag.upper() and not tag.upper().startswith("LGSPEC")
    }
    # The schema itself has both NO1S and ARGNO1S.
    older = {tag: right for tag, right in older.items() if right != f"ARG{tag.upper()}"}
    strays = {
        tag: right
        for tag, right in older.items()
        if known.uses[right] >= max(known.uses[tag], CONVENTION_ROWS)
    }
    suggested = tag_claims(
        subject,
        strays,
        Severity.WARNING,
        lambda tag: f"{tag} is an older spelling of {strays[tag]}, which the file mostly uses.",
    )
    usual = {tag: f"{tag} for {right}" for tag, right in older.items() if tag not in strays}
    title = "Tags are in an older spelling"
    return together(suggested, tag_note(subject, usual, "older spellings", title))
