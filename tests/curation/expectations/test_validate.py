import json

import polars as pl
import pytest
from selectolax.lexbor import LexborHTMLParser

from morphaudit.curation.expectations.suite_table import suite_table
from morphaudit.curation.expectations.validate import run_suite
from morphaudit.reports.release.data_docs import validation_page
from morphaudit.reports.release.suite_result import in_words

MARKUP = "<b>$column</b> &amp; $$"
ROWS = pl.DataFrame(
    [(2, "Țară", "Țări", "N;PL;NOM/ACC"), (3, "fi", MARKUP, "V.PTCP"), (5, "fi", None, None)],
    ["line", "lemma", "form", "features"],
    orient="row",
)


def expect(kind, **kwargs):
    return {"type": f"expect_{kind}", "kwargs": kwargs}


def where(column, value):
    return {"type": "comparison", "column": {"name": column}, "operator": "==", "parameter": value}


SOUND = expect("table_row_count_to_be_between", min_value=1)
REGEX = "column_values_to_match_regex"


def suite(*expectations):
    return json.dumps({"name": "ron", "expectations": [SOUND, *expectations]}, indent=2).encode()


def test_the_table_is_as_the_manual_has_it():
    first, _, last = suite_table(ROWS).drop("line", "lemma", "form", "features").rows()
    assert first == ("N", "ACC/NOM;N;PL", "ACC;N;NOM;PL", "țarățări")
    assert last == ("", "", "", "fi")
    older = suite_table(ROWS.with_columns(features=pl.lit("N;NDEF"))).row(0, named=True)
    assert (older["cell"], older["tags"]) == ("INDF;N", "N;NDEF")


@pytest.mark.parametrize(
    ("expectation", "words"),
    [
        (
            expect(
                "column_distinct_values_to_contain_set",
                column="cell",
                value_set=["pl;NOM/ACC;N", "N;SG;DAT"],
            ),
            "missing N;SG;DAT.",
        ),
        (expect(REGEX, column="form", regex="."), "in 1 row: corrected line 5 (fi /  / )."),
        (
            expect(REGEX, column="form", regex="x", row_condition=where("cell", "PL;NOM/ACC;N")),
            "in 1 row: corrected line 2 (Țară / Țări / N;PL;NOM/ACC).",
        ),
        (expect("column_values_to_not_match_regex", column="tags", regex="PL"), "found PL in 1"),
        (expect("column_distinct_values_to_be_in_set", column="lemma", value_set=["fi"]), "Țară."),
        (
            expect("column_unique_value_count_to_be_between", column="lemma", min_value=1000),
            "expected at least 1,000, but found 2.",
        ),
        (
            expect("column_proportion_of_unique_values_to_be_between", column="lemma", min_value=1),
            "expected at least 1, but found 0.6667.",
        ),
        (
            expect("column_distinct_values_to_equal_set", column="lemma", value_set=["fi", "da"]),
            "found Țară, and missing da.",
        ),
        (expect("column_pair_values_to_be_equal", column_A="lemma", column_B="form"), "in 3 rows"),
        (expect("column_values_to_be_unique", column="lemma"), "in 2 rows: corrected line 3"),
        (expect("table_columns_to_match_set", column_set=["lemma"]), "found"),
    ],
)
def test_a_failure_says_what_departs(engine, expectation, words):
    result = run_suite(engine, suite(expectation), ROWS)
    assert not result.passed
    assert "failed" in validation_page("ron", {}, result.validation, result)
    (unmet,) = result.unmet
    assert in_words(unmet).startswith("Expectation 2, “expect_") and words in in_words(unmet)


@pytest.mark.parametrize(
    ("content", "error"),
    [
        (b"", "not valid JSON at line 1, column 1"),
        (suite().replace(b"1\n", b"1,\n"), "not valid JSON at line"),
        (suite().replace(b"1\n", b"NaN\n"), "NaN, which is no number"),
        (suite().replace(b"1\n", b'9, "min_value": 1'), '"min_value" twice'),
        (suite().replace(b"ron", b"r\xe9"), "line 2 is not UTF-8"),
        (b"[]", 'no list called "expectations"'),
        (b'{"meta": {"format_version": 2}, "expectations": []}', "format_version is 2"),
        (suite("text"), 'expectation 2: it needs a "type"'),
        (suite(expect("nothing")), "expectation 2: Great Expectations has no type expect_nothing"),
        (suite(expect(REGEX, column="fom", regex=".")), "2: there is no column fom; use lemma"),
        (suite(expect(REGEX, column="form", regex=".", mostli=1)), "expectation 2: mostli"),
        (suite(expect(REGEX, column="form", regex="[") | {"severity": "warning"}), "2: unterm"),
        (suite(expect("column_mean_to_be_between", column="form", min_value=1)), "expectation 2"),
        (suite(expect("table_row_count_to_equal", value={"$PARAMETER": "n"})), "expectation 2"),
        (suite(SOUND | {"severity": "grave"}), "expectation 2"),
        (suite(SOUND | {"descripton": "Size."}), "descripton"),
        (suite(expect(REGEX, column="form", regex="", row_condition=where("pos", "N"))), "pos"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_suite_that_cannot_be_run_fails_and_names_the_place(engine, content, error):
    result = run_suite(engine, content, ROWS)
    assert not result.passed and error in result.error


QUERY = {"type": "pass_through", "pass_through_filter": "lemma == 'fi'"}


@pytest.mark.parametrize(
    "condition",
    [
        {"row_condition": "lemma == 'fi'", "condition_parser": "pandas"},
        {"row_condition": QUERY},
        {"row_condition": {"type": "and", "conditions": [where("lemma", "fi"), QUERY]}},
    ],
)
def test_no_condition_is_run_as_a_program(engine, condition):
    result = run_suite(engine, suite(expect(REGEX, column="form", regex="", **condition)), ROWS)
    assert "expectation 2: pandas would run" in result.error


def test_nothing_passes_in_silence_for_want_of_rows(engine):
    content = suite(expect(REGEX, column="form", regex="x", row_condition=where("lemma", "Fi")))
    (unmet,) = run_suite(engine, content, ROWS).unmet
    assert not unmet.is_failure and "tested nothing" in in_words(unmet)
    assert run_suite(engine, content, ROWS.clear()).error == "the data set has no rows"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_that_windows_saved_is_read(engine, encoding):
    content = suite().decode().replace("\n", "\r\n").encode(encoding)
    assert run_suite(engine, content, ROWS).passed


def test_data_and_descriptions_stay_text_in_the_data_docs(engine):
    described = expect(REGEX, column="form", regex="^Ț") | {"description": f"No {MARKUP}"}
    bare = expect("column_values_to_be_in_set", column="lemma", value_set=[f"In {MARKUP}"])
    result = run_suite(engine, suite(described, bare), ROWS)
    page = LexborHTMLParser(validation_page("ron", {}, result.validation, result))
    assert not page.css("main b")
    texts = [cell.text().strip() for cell in page.css("td")]
    assert MARKUP in texts
    assert all(any(f"{word} {MARKUP}" in text for text in texts) for word in ("No", "In"))


def test_a_maintainer_may_expect_nothing(engine):
    result = run_suite(engine, b'{"expectations": []}', ROWS)
    assert result.passed and "passed" in validation_page("ron", {}, result.validation, result)
