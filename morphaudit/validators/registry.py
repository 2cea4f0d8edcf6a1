"""Finds the rules, so that adding one means adding one file."""

import inspect
import pkgutil
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib import import_module

import polars as pl

from morphaudit.validators.rule import Subject

GROUPS = ("row", "paradigm", "source")


@dataclass(frozen=True)
class Rule:
    name: str
    group: str
    explanation: str
    find: Callable[[Subject], pl.DataFrame]


@cache
def rules(*groups: str) -> tuple[Rule, ...]:
    """The rules of these groups, or all of them."""
    found = []
    for group in groups or GROUPS:
        package = import_module(f"morphaudit.validators.rules.{group}")
        for entry in pkgutil.iter_modules(package.__path__):
            module = import_module(f"{package.__name__}.{entry.name}")
            name = entry.name.replace("_", "-")
            found.append(Rule(name, group, inspect.getdoc(module) or "", module.find))
    return tuple(found)
