"""The gate's limits on each data set's figures, as a suite of Great Expectations."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from importlib import import_module
from typing import Any, NamedTuple

import polars as pl

from morphaudit.curation.expectations.engine import Engine
from morphaudit.curation.release.settings import ReleaseSettings

NAME = "release-gate"


class Figure(NamedTuple):
    meaning: str
    setting: str | None  # None where the limit is always 0
    remedy: str

    def limit(self, settings: ReleaseSettings) -> float:
        return float(getattr(settings, self.setting)) if self.setting else 0


_DROPS = "Reject the fixes that drop too much in `morphaudit review`"
_SHRUNK = "See what went with `morphaudit diff`, and audit the whole data"
FIGURES = {
    "is_empty": Figure("data sets with no rows", None, "Take it out of the audit folder"),
    "unaccounted_rows": Figure(
        "rows that the log does not account for",
        None,
        "Run the audit again; if they stay, look for an edit that makes a row blank or a comment",
    ),
    "hand_edits": Figure(
        "rows edited by hand in the audit's corrected.tsv",
        None,
        "Only logged changes are released: make them in `morphaudit review`, and audit again",
    ),
    "open_errors": Figure(
        "open format or schema errors",
        "max_open_errors",
        "Fix, drop or reject them in `morphaudit review`",
    ),
    "rows_lost": Figure("share of the input's rows lost", "max_rows_lost", _DROPS),
    "lemmas_lost": Figure("share of the input's lemmas lost", "max_lemmas_lost", _DROPS),
    "cells_lost": Figure("share of the input's cells lost", "max_cells_lost", _DROPS),
    **{
        f"{name}_shrinkage": Figure(
            f"share of the previous release's {name} missing", "max_shrinkage", _SHRUNK
        )
        for name in ("rows", "lemmas", "cells")
    },
    "new_errors": Figure(
        "format or schema errors beyond the previous release's",
        "max_new_errors",
        "Fix, drop or reject them in `morphaudit review`",
    ),
    "flagged_rise": Figure(
        "rise in the share of rows with open findings",
        "max_flagged_rise",
        "Decide the new findings in `morphaudit review`",
    ),
}
# The figures of a data set that the previous release had and this one lacks.
WITHDRAWN = dict.fromkeys(FIGURES, 0.0) | {"rows_shrinkage": 1.0}


def is_within_limits(figures: Mapping[str, float], settings: ReleaseSettings) -> bool:
    return all(figures[name] <= figure.limit(settings) for name, figure in FIGURES.items())


@dataclass(frozen=True)
class ExceededLimit:
    dataset: str | None  # None where there is no data set at all
    figure: str
    value: float  # NaN where it could not be measured
    limit: float


class FiguresResult(NamedTuple):
    exceeded: list[ExceededLimit]
    suite: Any  # this and the next are Great Expectations' own, for its Data Docs
    validation: Any


def judge_figures(
    engine: Engine, figures: Mapping[str, Mapping[str, float]], settings: ReleaseSettings
) -> FiguresResult:
    names, suite = list(figures), engine.suite(NAME, _expectations(settings))
    columns = {figure: [each.get(figure) for each in figures.values()] for figure in FIGURES}
    table = pl.DataFrame(columns, dict.fromkeys(FIGURES, pl.Float64)).fill_null(math.nan)
    validation = engine.validate(table, suite, every_row=True)
    exceeded: list[ExceededLimit] = []
    for result in (result for result in validation.results if not result.success):
        figure = result.expectation_config.kwargs.get("column")
        limit = FIGURES[figure].limit(settings) if figure else 0
        rows = result.result.get("unexpected_index_list") or []
        exceeded += (ExceededLimit(names[row], figure, table[figure][row], limit) for row in rows)
        if not rows:
            exceeded.append(ExceededLimit(None, figure or "datasets", math.nan, limit))
    return FiguresResult(exceeded, suite, validation)


def _expectations(settings: ReleaseSettings) -> list[Any]:
    expect = import_module("great_expectations.expectations")

    # A range check passes on NaN and on an empty table, so each is ruled out by itself.
    suite: list[Any] = [expect.ExpectTableRowCountToBeBetween(min_value=1)]
    for figure, condition in FIGURES.items():
        limit = condition.limit(settings)
        suite += [
            expect.ExpectColumnValuesToNotBeNull(column=figure),
            expect.ExpectColumnValuesToBeBetween(column=figure, min_value=0, max_value=limit),
        ]
    return suite
