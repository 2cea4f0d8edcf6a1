"""Planting errors, and refitting the scorer on them."""

import gzip
import json
import subprocess
import sys

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from morphaudit.validators.fitting.features import FEATURES, SPELLING_FEATURES
from morphaudit.validators.fitting.planter import Planter
from morphaudit.validators.model.scorer import shipped_scorer
from morphaudit.validators.model.stories import Story
from tests.support.invented_nouns import nouns, stems
from tests.support.invented_verbs import STEMS, language


def planter(rows, seed, shown=1.0):
    triples = pl.DataFrame(rows, schema=["lemma", "form", "features"], orient="row")
    return Planter(triples.with_columns(pos=pl.col("features").str.head(1)), seed, shown)


@settings(max_examples=15)
@given(st.integers(0, 999), st.sampled_from([1.0, 0.4]))
def test_a_row_is_labelled_wrong_just_where_it_is_not_in_the_data(seed, shown):
    truth = language(stems=STEMS[:60]) + nouns(stems(30))
    garden = planter(truth, seed, shown)
    garden.misread_tables()
    planted = garden.plant(0.05)
    is_true = [row in truth for row in planted.select("lemma", "form", "features").iter_rows()]
    assert planted["story"].is_null().to_list() == is_true


def test_every_story_is_planted():
    assert set(planter(language(), 1).plant(0.2)["story"].drop_nulls()) == set(Story)


def test_the_shipped_weights_are_for_todays_features():
    scorer = shipped_scorer()
    assert scorer.wrong.feature_name() == scorer.story.feature_name() == FEATURES
    assert scorer.spelling.feature_name() == SPELLING_FEATURES


def test_the_same_evidence_means_more_in_a_data_set_with_more_errors():
    clean, _ = shipped_scorer().chances(np.array([2.0]), 50_000)
    faulty, _ = shipped_scorer().chances(np.array([2.0] + [9.0] * 2000), 50_000)
    assert clean[0] < 0.5 < faulty[0]


def refit(*args):
    command = [sys.executable, "-m", "morphaudit.validators.fitting", *map(str, args)]
    return subprocess.run(command, capture_output=True, text=True)


def test_a_refit_writes_weights_as_data_and_reports_on_languages_left_out(write_rows, tmp_path):
    files = [write_rows(language(stems=STEMS[:150]), "aaa"), write_rows(nouns(stems(90)), "bbb")]
    done = refit(*files, "--out", tmp_path / "weights.json.gz")
    assert done.returncode == 0, done.stderr
    stored = json.loads(gzip.decompress((tmp_path / "weights.json.gz").read_bytes()))
    assert stored["slope"] > 0 and "feature_names=" in stored["wrong"]
    assert "planted rows flagged" in done.stdout


@pytest.mark.parametrize("names", [["aaa"], ["aaa", "absent"]])
def test_a_refit_on_too_little_is_refused(write_rows, tmp_path, names):
    write_rows(language(stems=STEMS[:9]), "aaa")
    done = refit(*(tmp_path / name for name in names), "--out", tmp_path / "weights.json.gz")
    assert (done.returncode, "Traceback" in done.stderr) == (2, False)
    assert not (tmp_path / "weights.json.gz").exists()
