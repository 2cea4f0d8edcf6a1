from morphaudit.api import AuditResult, Diff, Evaluation, audit, diff, evaluate, read
from morphaudit.errors import InputError

__version__: str
__all__ = ["AuditResult", "Diff", "Evaluation", "InputError", "audit", "diff", "evaluate", "read"]
