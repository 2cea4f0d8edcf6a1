"""A word is not in Unicode's normal form NFC.

`é` can be stored as one character or as `e` and an accent, and several marks on a letter can be
stored in different orders. The spellings look alike, but don't match. The fix is safe. A file that
keeps to another form throughout gets one note, and is left as it is. So are variant ideographs.

Wrong:
    café | cafe<U+0301>s | N;PL

Right:
    café | cafés | N;PL
"""

import polars as pl

from morphaudit.validators.evidence.alphabet import alphabet
from morphaudit.validators.evidence.conventions import note
from morphaudit.validators.evidence.mending import FIELD, TEXT, mend_claims, quoted
from morphaudit.validators.rule import Subject


def find(subject: Subject) -> pl.DataFrame:
    if alphabet(subject).unnormalized:
        title = (
            "The file is not in Unicode's normal form NFC: throughout, it stores letters "
            "decomposed (NFD) or their marks in another order."
        )
        return note(None, "file", "not NFC", title)
    return mend_claims(subject, "normalization", _with_wording)


def _with_wording(rows: pl.DataFrame) -> pl.DataFrame:
    fault = (
        pl.when(TEXT.str.normalize("NFC").str.len_chars() < TEXT.str.len_chars())
        .then(pl.lit("a letter and its mark stored apart"))
        .otherwise(pl.lit("marks in an unusual order or encoding"))
    )
    return rows.with_columns(cause=fault).with_columns(
        title=pl.format("Words are not in Unicode's normal form NFC: they have {}.", "cause"),
        message=pl.format("The {} {} is not in NFC: it has {}.", FIELD, quoted(TEXT), "cause"),
    )
