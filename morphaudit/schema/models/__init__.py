"""The pandera model of every frame that is stored, or that the Python API takes or returns.

A model is the one declaration of its frame: the columns, their values, and what holds between them.
pandera takes longer to import than `check` takes to run, so code that `check` or `diff` loads takes
the columns from `schema.frames`, and imports this package only where it validates.
"""

from morphaudit.schema.models.base import InvalidFrameError, columns_of, enforce
from morphaudit.schema.models.data import (
    Attestations,
    CorrectedRows,
    Lexemes,
    RefusedRows,
    ReleasedRows,
    Rows,
    Triples,
)
from morphaudit.schema.models.diffs import DiffChanges, DiffPatterns
from morphaudit.schema.models.evaluations import EVALUATION_FRAMES
from morphaudit.schema.models.findings import AuditFindings, Claims, Faults, Findings, Patterns
from morphaudit.schema.models.releases import ChangeLog, OpenFindings

__all__ = [
    "EVALUATION_FRAMES",
    "Attestations",
    "AuditFindings",
    "ChangeLog",
    "Claims",
    "CorrectedRows",
    "DiffChanges",
    "DiffPatterns",
    "Faults",
    "Findings",
    "InvalidFrameError",
    "Lexemes",
    "OpenFindings",
    "Patterns",
    "RefusedRows",
    "ReleasedRows",
    "Rows",
    "Triples",
    "columns_of",
    "enforce",
]
