import math

import polars as pl
import pytest

from morphaudit.curation.expectations.engine import Engine
from morphaudit.curation.release.gate import FIGURES, judge_figures
from morphaudit.curation.release.manifest import version_order
from morphaudit.curation.release.metrics import gate_figures, unaccounted
from morphaudit.curation.release.settings import ReleaseSettings
from morphaudit.reports.release.gate_result import explain

SETTINGS = ReleaseSettings()
AT_THE_LIMITS = {name: condition.limit(SETTINGS) for name, condition in FIGURES.items()}


def run_gate(figures):
    return judge_figures(Engine(), figures, SETTINGS).exceeded


def test_figures_at_their_limits_pass():
    assert run_gate({"fin": AT_THE_LIMITS}) == []


@pytest.mark.parametrize("excess", [0.001, math.inf, math.nan, None])
def test_each_expectation_fails_by_itself(excess):
    figures = {"sound": AT_THE_LIMITS}
    for name, limit in AT_THE_LIMITS.items():
        figures[f"bad {name}"] = AT_THE_LIMITS | {name: excess and limit + excess}
    exceeded = run_gate(figures)
    assert sorted((each.dataset, each.figure) for each in exceeded) == sorted(
        (f"bad {name}", name) for name in FIGURES
    )
    assert all(explain(each, figures).startswith(each.dataset) for each in exceeded)


def test_a_data_set_without_figures_fails_every_condition():
    assert {each.figure for each in run_gate({"fin": {}})} == set(FIGURES)


def test_no_data_fails():
    (excess,) = run_gate({})
    assert "no figures" in explain(excess, {})


def metrics(**values):
    zeros = ("dropped", "merged", "lost_lemmas", "lost_cells", "unaccounted_rows", "hand_edits")
    sizes = {
        f"{side}{name}": 100 for side in ("", "input_") for name in ("rows", "lemmas", "cells")
    }
    return dict.fromkeys(zeros, 0) | sizes | {"open_errors": 0, "flagged_rows": 10} | values


@pytest.mark.parametrize(
    ("now", "worse"),
    [
        (metrics(), {}),
        (metrics(rows=95, dropped=5), {"rows_lost": 0.05}),
        (metrics(rows=99, input_rows=99), {"rows_shrinkage": 0.01}),
        (metrics(lemmas=90), {}),  # lemmas that a fix has joined
        (metrics(lemmas=90, input_lemmas=90), {"lemmas_shrinkage": 0.1}),
        (metrics(cells=90, input_cells=90), {"cells_shrinkage": 0.1}),
        (metrics(open_errors=1), {"open_errors": 1, "new_errors": 1}),
        (metrics(flagged_rows=20), {"flagged_rise": 0.1}),
        (metrics(flagged_rows=20, rows=200, input_rows=200), {}),
    ],
)
def test_only_what_is_worse_than_before_counts(now, worse):
    figures = gate_figures(now, metrics())
    assert list(figures) == list(FIGURES)
    assert {name: value for name, value in figures.items() if value} == pytest.approx(worse)


@pytest.mark.parametrize(
    ("forms", "missing"), [("ax", 0), ("xa", 0), ("a", 1), ("axc", 1), ("ab", 1), ("aaxx", 2)]
)
def test_rows_must_be_those_that_the_log_leads_to(forms, missing):
    def rows(forms):
        frame = pl.DataFrame({"lemma": "l", "form": list(forms), "features": "N"})
        return frame.with_row_index("line", 1)

    log = pl.DataFrame({"line": [2, 3], "change": ["replace", "drop"], "new_form": ["x", None]})
    log = log.with_columns(pl.col("line").cast(pl.UInt32), new_lemma=pl.lit("l"))
    log = log.with_columns(new_features=pl.lit("N"))
    assert unaccounted(rows("abc"), log, rows(forms)) == missing


def test_versions_sort_as_people_read_them():
    versions = ["0.9", "v1.2", "1.10-rc1", "1.10-rc2", "1.10", "1.10.1", "2027-01-02"]
    assert sorted(set(versions), key=version_order) == versions
