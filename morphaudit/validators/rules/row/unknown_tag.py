"""A tag is not in the UniMorph schema.

A language's own distinctions are written LGSPEC1, LGSPEC2 and so on. Tags of its own that a file
uses in 20 rows or more get one note, which then lists all those that it has more than once.

Wrong:
    walk | walked | V;PST;REGULAR

Right:
    walk | walked | V;PST;LGSPEC1
"""

import re

import polars as pl

from morphaudit.schema.enums import Severity
from morphaudit.validators.evidence.bundles import bundles, tag_note
from morphaudit.validators.evidence.conventions import CONVENTION_ROWS, together
from morphaudit.validators.evidence.tag_spelling import tag_claims, unknown_tags
from morphaudit.validators.rule import Subject


def find(subject: Subject) -> pl.DataFrame:
    uses = bundles(subject).uses
    unknown = [tag for tag, likely in unknown_tags(subject).items() if not likely]
    shaped = [tag for tag in unknown if re.fullmatch(r"[A-Z\d][A-Za-z\d._-]*|[a-z\d.]+", tag)]
    # A file that extends the schema has rarer tags of its own too, as treebanks and clauses do.
    if subject.dataset.layout.kind != "paradigms":
        enough = 1
    else:
        is_extended = any(uses[tag] >= CONVENTION_ROWS for tag in shaped)
        enough = 2 if is_extended else CONVENTION_ROWS
    families = {tag[:4] for tag in shaped if uses[tag] >= enough and len(tag) > 5}
    usual = {tag: tag for tag in shaped if uses[tag] >= enough or tag[:4] in families}
    rare = dict.fromkeys(tag for tag in unknown if tag not in usual)
    return together(
        tag_claims(
            subject, rare, Severity.ERROR, lambda tag: f"“{tag[:60]}” is not a UniMorph tag."
        ),
        tag_note(subject, usual, "own tags", "The file has tags of its own, outside the schema"),
    )
