"""Systems that agree against the gold make a suggestion only where it can be a fix."""

import polars as pl
import pytest

import morphaudit

ITEMS = {"lemma": ["sing", "walk"], "features": "V;PST"}


@pytest.mark.parametrize(
    ("gold", "said", "suggested"),
    [(None, "sang", ["sang"]), ("sung", "sa\nng", []), ("sung", "sa\tng", []), ("sung", " ", [])],
)
def test_a_suggestion_is_one_whole_field(gold, said, suggested):
    rows, system = (pl.DataFrame(ITEMS | {"form": [form, "walked"]}) for form in (gold, said))
    scored = morphaudit.evaluate(rows, {"a": system, "b": system}, lang="eng")
    assert scored.suggestions["new_form"].to_list() == suggested
