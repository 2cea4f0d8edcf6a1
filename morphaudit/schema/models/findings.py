"""What the rules say, from a rule's claims to an audit's patterns and their history."""

import pandera.polars as pa
import polars as pl

from morphaudit.schema.enums import Action, Category, Severity, Status
from morphaudit.schema.frames import FIELDS, HAS_NEW_VALUE
from morphaudit.schema.models.base import Model, always, one_field, one_of, optional, share
from morphaudit.schema.models.data import AnyTriple

FAULTY_PARTS = (*FIELDS, "row", "file")

_ACTION, _APPLIED = pl.col("action"), pl.col("applied")


class _AtLine(Model):
    line: pl.UInt32 = optional(ge=1)  # null where the whole file is meant


class AtRow(AnyTriple, _AtLine):
    """A row as it was read, with its line."""


class NewTriple(Model):
    new_lemma: str = one_field()
    new_form: str = one_field()
    new_features: str = one_field()


class _Reasons(_AtLine):
    cause: str  # the same for all rows of a pattern, from run to run: no counts
    title: str = pa.Field(ne="")  # the pattern in one sentence
    support: str = optional()  # what the pattern as a whole rests on
    against: str = optional()  # what speaks against the pattern
    category: str = one_of(Category)
    field: str = one_of(FAULTY_PARTS)
    severity: str = one_of(Severity)
    message: str = pa.Field(ne="")
    evidence: str = optional()
    confidence: float = share()  # the chance that the row is wrong as claimed
    page: str = optional()  # the Wiktionary page that the evidence comes from
    action: str = one_of(Action, nullable=True)  # an added row goes after `line`


class Claims(NewTriple, _Reasons):
    """What a rule says. `validators.rule.findings` fills in what it leaves out."""

    new_text: str = optional()  # the whole line, where its columns themselves need mending
    safe: bool  # whether the fix is all but certain

    _replaces = always("a replace has a new value", (_ACTION != Action.REPLACE) | HAS_NEW_VALUE)
    _drops = always("a drop has no new value", (_ACTION != Action.DROP) | ~HAS_NEW_VALUE)
    _safe = always("a safe fix has an action", ~pl.col("safe") | _ACTION.is_not_null())


class _Named(AtRow):
    rule: str
    pattern: str


class Findings(Claims, _Named):
    """Claims beside their rows. A new value is null where it equals the old."""

    status: str = one_of(Status)
    decided_by: str = optional()
    applied: bool

    _applied = always("an applied fix has an action", ~_APPLIED | _ACTION.is_not_null())
    _placed = always("an applied fix has a line", ~_APPLIED | pl.col("line").is_not_null())
    _wanted = always(
        "an applied fix is open or accepted",
        ~_APPLIED | pl.col("status").is_in([Status.OPEN, Status.ACCEPTED]),
    )


class AuditFindings(Findings):
    """The findings that stand after review, as in `findings.jsonl`."""

    settled: bool  # not applied, but other fixes have left nothing to decide

    _standing = always("a rejected finding is left out", pl.col("status") != Status.REJECTED)
    _settled = always("an applied fix is not settled", ~(_APPLIED & pl.col("settled")))


class Patterns(Model):
    """Findings grouped by their cause. The last three columns count rows."""

    pattern: str = pa.Field(unique=True)
    rule: str
    cause: str
    title: str
    field: str = one_of(FAULTY_PARTS)
    category: str = one_of(Category)
    severity: str = one_of(Severity)
    support: str = optional()
    against: str = optional()
    confidence: float = share()
    rows: pl.UInt32
    findings: pl.UInt32
    lemmas: pl.UInt32
    fixable: pl.UInt32
    applied: pl.UInt32
    open: pl.UInt32

    _applied = always("no more rows are fixed than have a fix", pl.col("fixable") >= _APPLIED)
    _parts = always(
        "no count of rows is above the pattern's",
        pl.max_horizontal("fixable", "open") <= pl.col("rows"),
    )


class Faults(AtRow):
    """The errors and warnings that a history follows from one run to the next."""

    pattern: str
    field: str = one_of(FAULTY_PARTS)
    severity: str = one_of((Severity.ERROR, Severity.WARNING))
    extra: str | None = optional()
    copies: pl.UInt32  # of the row, in the data
    flagged: bool  # false where the row is still there but no longer flagged
    since: pl.UInt32  # the run from which the fault has stood
