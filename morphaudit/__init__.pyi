from morphaudit.api import AuditResult, Diff, Evaluation, Triples, audit, diff, evaluate, read
from morphaudit.errors import InputError

__version__: str
__all__ = [
    "AuditResult",
    "Diff",
    "Evaluation",
    "InputError",
    "Triples",
    "audit",
    "diff",
    "evaluate",
    "read",
]
