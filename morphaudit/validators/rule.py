"""What a rule is given, and how it says what it found."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import wraps
from threading import Lock
from typing import Any, TypeVar, cast

import polars as pl

from morphaudit.schema.dataset import Dataset, Source, SpellChecker
from morphaudit.schema.frames import CLAIMS, conform
from morphaudit.schema.profile import Profile

Result = TypeVar("Result")


@dataclass(frozen=True)
class Subject:
    """The data under audit.

    For a row rule, `rows` is `dataset.rows`. For the other rules it holds only well-formed rows,
    with the row rules' safe fixes made: line, lemma, form, features, cell and pos. `line` then
    numbers them in an order that the file's does not affect. A large file comes in parts, each with
    whole paradigms.
    """

    dataset: Dataset
    rows: pl.DataFrame
    profile: Profile
    sources: tuple[Source, ...] = ()
    spell_checker: SpellChecker | None = None
    analyses: dict[object, Any] = field(default_factory=dict, init=False, repr=False)
    locks: dict[object, Lock] = field(default_factory=dict, init=False, repr=False)


def shared(analysis: Callable[[Subject], Result]) -> Callable[[Subject], Result]:
    """Makes an analysis run once for a subject, however many rules ask for it at once."""

    @wraps(analysis)
    def once(subject: Subject) -> Result:
        with subject.locks.setdefault(analysis, Lock()):
            if analysis not in subject.analyses:
                subject.analyses[analysis] = analysis(subject)
        return cast(Result, subject.analyses[analysis])

    return once


def findings(rows: pl.DataFrame, **columns: pl.Expr | str | float | bool | None) -> pl.DataFrame:
    """One claim for each row, with the columns of `frames.CLAIMS`. Plain values are literals."""
    if unknown := columns.keys() - CLAIMS.keys():
        raise TypeError(f"not columns of a finding: {sorted(unknown)}")
    given = {
        name: value if isinstance(value, pl.Expr) else pl.lit(value)
        for name, value in columns.items()
    }
    return conform(rows.with_columns(**given), CLAIMS).with_columns(
        pl.col("cause").fill_null(""),
        pl.col("title").fill_null(pl.col("message")),
        pl.col("confidence").fill_null(1.0),
        pl.col("safe").fill_null(False) & pl.col("action").is_not_null(),
    )


def nothing() -> pl.DataFrame:
    return pl.DataFrame(schema=CLAIMS)
