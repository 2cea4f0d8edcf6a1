import json
import random
from dataclasses import replace
from pathlib import Path

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from morphaudit.curation.audit.folder import read_back
from morphaudit.curation.audit.result import Audit
from morphaudit.curation.expectations.propose import propose_suite
from morphaudit.curation.expectations.validate import run_suite
from morphaudit.sources.unimorph.read import parse_dataset, read_dataset
from morphaudit.steps.audit.outside_sources import SourcePaths
from morphaudit.steps.audit.run import audit_dataset
from morphaudit.validators.run import check
from tests.support.project import OTHER_WORDS, WORDS, nouns

STRAY = "c\u0430l\tc\u0430li\tN;PL\n"  # with a Cyrillic letter


def dataset(text):
    return parse_dataset(text.encode(), Path("ron"), "ron", "ron")


def checked(text):
    found = check(dataset(text))
    return Audit(dataset(text), found, found)


def kwargs(suite):
    return [each["kwargs"] for each in json.loads(suite)["expectations"]]


def outcomes(audit, seed):
    """The rows that each `--apply` gives, and those of a review that tosses a coin for each fix."""
    statuses = random.Random(seed).choices(["accepted", "rejected"], k=audit.found.height)
    reviewed = audit.found.with_columns(status=pl.Series(statuses, dtype=pl.String))
    audits = [replace(audit, apply=apply) for apply in ("none", "safe", "all")]
    for each in (*audits, replace(audit, decided=reviewed)):
        yield read_back(b"".join(each.rewrite.corrected()), audit.dataset).rows


def test_it_describes_the_sound_data_and_names_the_exceptions():
    text = nouns() + STRAY + "coș\tcoș\tN;sg\ncoș\tcoși\tN;PLL\nlup\tlupe\tN;VOC\n"
    size, alphabet, tags, cells = kwargs(suite := propose_suite(checked(text)))
    assert (size, cells["value_set"]) == ({"min_value": 10}, ["N;PL", "N;SG"])
    assert (alphabet["regex"], tags["regex"]) == ("^[a-zș]*$", "^((N|PL|SG|VOC)(;|$))*$")
    words = [each["parameter"] for each in alphabet["row_condition"]["conditions"]]
    assert words == [[word] for word in STRAY.split()[:2]]
    assert tags["row_condition"]["parameter"] == ["N;PLL", "N;sg"]
    assert "ș" in suite.decode()
    assert propose_suite(replace(checked(text), apply="none")) == suite


def test_a_letter_that_the_sample_misses_is_in_the_alphabet(monkeypatch):
    monkeypatch.setattr("morphaudit.curation.expectations.propose._PART_ROWS", 5)
    assert kwargs(propose_suite(checked(nouns() + "cos\tcoȘi\tN;PL\n")))[1]["regex"] == "^[a-zș]*$"


def test_an_indic_alphabet_has_all_its_signs_and_writes_marks_by_number(engine):
    suite = propose_suite(
        checked(
            nouns(
                ("কলম", "বাড়ি", "নদী"),
            )
        )
    )
    assert "\\u0981-\\u09cd" in kwargs(suite)[1]["regex"]
    assert run_suite(engine, suite, dataset(nouns(("দুঃখ", "বৈঠক", "নদী"))).rows).passed


def test_a_stray_letter_in_many_words_is_a_warning_and_no_list(engine):
    audit = checked(nouns() + "".join(f"lup\tlup\u0430{'i' * n}\tN;PL\n" for n in range(60)))
    suite = propose_suite(audit)
    result = run_suite(engine, suite, audit.dataset.rows)
    assert result.passed and b"row_condition" not in suite
    assert [each.departure.named for each in result.unmet] == [
        ("а (U+0430 CYRILLIC SMALL LETTER A)",)
    ]


@pytest.mark.parametrize(
    ("text", "departures"),
    [
        (nouns(WORDS + OTHER_WORDS + ("Quiz",)), []),
        (nouns(WORDS[:4]), []),
        (nouns().replace("N;PL", "PL;N"), []),
        (nouns().replace("N;PL", "N;SG"), [("N;PL",)]),
        (nouns() + "lup\tlupe\tN;VOC\n", [("VOC",)]),
        (nouns() + "lup\tlüpi\tN;PL\n", [("ü (U+00FC LATIN SMALL LETTER U WITH DIAERESIS)",)]),
        (nouns() + "f\u0430g\tfagi\tN;PL\n", [("а (U+0430 CYRILLIC SMALL LETTER A)",)]),
        (nouns(WORDS[:3]), [()]),
    ],
)
def test_growth_passes_and_damage_fails(engine, text, departures):
    result = run_suite(engine, propose_suite(checked(nouns() + STRAY)), dataset(text).rows)
    assert [each.departure.named for each in result.unmet] == departures
    assert result.passed == (not departures)


PIECES = ["lup", "i", "\u0430", "s\u0326", "É", " ", "'", '"', "`", "@x", "\\", "{{{1}}}", "$", "/"]
WORD = st.lists(st.sampled_from(PIECES), max_size=3).map("".join)
BUNDLE = st.sampled_from(["N;SG", "PL;N", "n;pl", "N;PLL", "N;XYZ", "N;(", "", "N SG", "V;[\\`"])


@settings(max_examples=15)
@given(st.lists(st.tuples(WORD, WORD, BUNDLE).map("\t".join), max_size=12), st.integers())
def test_any_data_passes_its_own_proposal(engine, lines, seed):
    audit = checked(nouns(WORDS[:3]) + "\n".join(lines))
    suite = propose_suite(audit)
    for rows in outcomes(audit, seed):
        result = run_suite(engine, suite, rows)
        assert (result.error, result.unmet) == (None, ())


@pytest.mark.parametrize("name", ["ady", "bel", "chu", "kir", "mlt"])
def test_real_data_passes_its_own_proposal(engine, corpus, name):
    audit = audit_dataset(read_dataset(corpus / "unimorph" / name / name), SourcePaths())
    suite = propose_suite(audit)
    assert all(run_suite(engine, suite, rows).passed for rows in outcomes(audit, 1))


def test_great_expectations_loads_the_file_as_it_is(engine):
    import great_expectations as gx
    from great_expectations.core.expectation_suite import expectationSuiteSchema

    written = json.loads(propose_suite(checked(nouns() + STRAY)))
    for suite in (written, expectationSuiteSchema.load(written)):
        descriptions = [each.description for each in gx.ExpectationSuite(**suite).expectations]
        assert descriptions == [each["description"] for each in written["expectations"]]
