"""The stem that each row's lemma and form have in common."""

import polars as pl

from morphaudit.text.edits import align
from morphaudit.validators.rule import Subject, shared


@shared
def aligned(subject: Subject) -> pl.DataFrame:
    """`subject.rows`, in their order, with the columns of `align`."""
    return subject.rows.hstack(align(subject.rows["lemma"], subject.rows["form"]))
