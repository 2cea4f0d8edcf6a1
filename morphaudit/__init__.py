"""Audit and curation pipeline for UniMorph: `read`, `audit`, `diff` and `evaluate`."""

from importlib import import_module

from morphaudit.errors import InputError

__version__ = "0.1.0"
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


# The API loads on first use, so that the command line starts without polars.
# Type checkers find it in __init__.pyi.
def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.api"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
