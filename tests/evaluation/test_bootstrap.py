import polars as pl
import pytest

from morphaudit.evaluation.bootstrap import estimate


def scored(lemmas, distances):
    return pl.DataFrame({"lemma": lemmas, "distance": map(int, distances)}).with_columns(
        item=pl.int_range(pl.len()), corrected_distance="distance"
    )


def width(rows):
    scores = estimate({"a": rows}, 4000, 0).scores.row(0, named=True)
    return scores["accuracy_high"] - scores["accuracy_low"]


def test_independent_items_give_the_binomial_interval():
    rows = scored(range(2500), [n % 5 == 0 for n in range(2500)])
    assert width(rows) == pytest.approx(2 * 1.96 * (0.2 * 0.8 / 2500) ** 0.5, rel=0.08)


def test_forms_that_fail_with_their_lemma_count_once():
    rows = scored([n // 25 for n in range(2500)], [n // 25 % 5 == 0 for n in range(2500)])
    assert width(rows) == pytest.approx(2 * 1.96 * (0.2 * 0.8 / 100) ** 0.5, rel=0.08)


def test_systems_are_compared_on_the_same_resamples():
    systems = {
        name: scored(range(1000), [n < wrong for n in range(1000)])
        for name, wrong in {"worse": 510, "better": 500}.items()
    }
    scores, comparisons, _ = estimate(systems, 1000, 0)
    pair = comparisons.row(0, named=True)
    assert scores["accuracy_high"][0] > scores["accuracy_low"][1]
    assert (pair["system"], pair["lead"]) == ("better", pytest.approx(0.01))
    assert pair["lead_low"] > 0
