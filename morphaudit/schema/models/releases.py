"""What a release records of its changes, and of the findings that are still open."""

import polars as pl

from morphaudit.schema.enums import Action, Category, Change, Severity, Status
from morphaudit.schema.frames import FIELDS
from morphaudit.schema.models.base import always, one_of, optional, share
from morphaudit.schema.models.findings import FAULTY_PARTS, AtRow, NewTriple

_CHANGE = pl.col("change")


class _Grounds(AtRow, NewTriple):
    released_line: pl.UInt32 = optional(ge=1)
    rule: str
    pattern: str
    category: str = one_of(Category)
    message: str
    evidence: str = optional()
    page: str = optional()
    decided_by: str = optional()


class ChangeLog(_Grounds):
    """A record for each changed, dropped or added row."""

    format_version: pl.Int32
    change: str = one_of(Change)
    extra: str = optional()
    basis: str = one_of(("review", "safe", "apply-all"))
    other_fixes: pl.List

    _released = always(
        "just the rows that are gone have no released line",
        _CHANGE.is_in([Change.DROP, Change.MERGE]) == pl.col("released_line").is_null(),
    )
    _added = always(
        "an added row has no old fields",
        (_CHANGE != Change.ADD) | pl.all_horizontal(pl.col(FIELDS).is_null()),
    )


class OpenFindings(_Grounds):
    """The findings that were neither fixed nor rejected."""

    field: str = one_of(FAULTY_PARTS)
    severity: str = one_of(Severity)
    confidence: float = share()
    action: str = one_of(Action, nullable=True)
    status: str = one_of(each for each in Status if each != Status.REJECTED)

    _released = always(
        "a finding's row is in the release",
        pl.col("line").is_null() == pl.col("released_line").is_null(),
    )
