"""The frames' models: what they refuse, and that what is stored keeps to them."""

import json
import subprocess
import sys
from importlib.resources import files

import pandera.errors
import pandera.polars as pa
import polars as pl
import pytest

import morphaudit
from morphaudit.schema import frames, models
from morphaudit.schema.models.__main__ import columns_file

EXAMPLE = files("morphaudit") / "example"
NO_TEXT = pl.lit(None, pl.String)


@pytest.fixture(scope="module")
def result():
    return morphaudit.audit(EXAMPLE / "eng.tsv")


def test_the_generated_columns_are_those_of_the_models():
    assert frames.COLUMNS_FILE.read_text("utf-8") == columns_file(), (
        "run: python -m morphaudit.schema.models"
    )


@pytest.mark.parametrize("command", [("check",), ("diff", EXAMPLE / "eng.tsv")])
def test_quick_commands_do_not_wait_for_pandera(command):
    program = [sys.executable, "-X", "importtime", "-m", "morphaudit"]
    ran = subprocess.run([*program, *command, EXAMPLE / "eng.tsv"], capture_output=True, text=True)
    assert "eng" in ran.stdout
    assert " polars" in ran.stderr
    assert not {"pandera", "fastapi", "loky", "prefect"} & set(ran.stderr.split())


@pytest.mark.parametrize(
    ("change", "check"),
    [
        (dict.fromkeys((*frames.NEW_FIELDS, "new_text"), NO_TEXT), "a replace has a new value"),
        ({"action": pl.lit("drop")}, "a drop has no new value"),
        ({"action": NO_TEXT, "safe": False}, "an applied fix has an action"),
        ({"action": NO_TEXT, "applied": False}, "a safe fix has an action"),
        ({"line": pl.lit(None, pl.UInt32)}, "an applied fix has a line"),
        ({"status": pl.lit("deferred")}, "an applied fix is open or accepted"),
        ({"status": pl.lit("rejected"), "applied": False}, "a rejected finding is left out"),
        ({"settled": True}, "an applied fix is not settled"),
        ({"new_form": pl.lit("a\tb")}, "new_form is a\tb"),
        ({"severity": pl.lit("fatal")}, "severity is fatal"),
        ({"votes": 1}, "column 'votes' not in DataFrameSchema$"),
    ],
)
def test_findings_whose_columns_disagree_are_refused(result, change, check):
    fixes = result.findings.filter("applied", "safe", action="replace")
    with pytest.raises(morphaudit.InputError, match=check):
        models.enforce(models.AuditFindings, fixes.with_columns(**change))


def test_a_fix_that_changes_nothing_is_not_offered(write_rows):
    rows = [("actor", "actor", "N;N{{{2}}}OM/ACC;SG"), ("actor", "actori", "N;NOM/ACC;PL")]
    findings = morphaudit.audit(write_rows(rows)).findings
    assert findings.filter(rule="malformed-bundle").height == 1
    assert findings.filter(action="replace").is_empty()


def test_a_pattern_cannot_have_more_fixes_than_rows(result):
    with pytest.raises(morphaudit.InputError, match="no count of rows is above"):
        models.enforce(models.Patterns, result.patterns.with_columns(fixable=pl.col("rows") + 1))


@pytest.mark.parametrize(
    "row",
    [
        ("", "b", "N"),
        ("a", None, "N"),
        ("a", "b\tc", "N"),
        ("a", "b\n", "N"),
        ("a", "b", "N;X("),
        ("a", "b\r", "N"),
        (" ", "b", "N"),
        ("a", "b", ";"),
    ],
)
def test_triples_refuses_a_malformed_row(row):
    rows = pl.DataFrame([("a", "b", "N;SG"), row], schema=frames.FIELDS, orient="row")
    with pytest.raises(pandera.errors.SchemaErrors) as refused:
        morphaudit.Triples.validate(rows, lazy=True)
    assert refused.value.failure_cases["index"].unique().to_list() == [1]


def test_users_can_extend_triples():
    class Counted(morphaudit.Triples):
        count: int = pa.Field(ge=1)

    rows = morphaudit.read(EXAMPLE / "ron.tsv")
    assert Counted.validate(rows.with_columns(count=pl.lit(1, pl.Int64))).height == rows.height
    with pytest.raises(pandera.errors.SchemaError, match="count"):
        Counted.validate(rows.with_columns(count=pl.lit(0, pl.Int64)))


def test_stored_findings_that_break_the_model_are_named_as_damage(cli, tmp_path):
    cli("audit", EXAMPLE / "eng.tsv", "--out", tmp_path / "out")
    (stored,) = (tmp_path / "out").glob("eng/state/f*.parquet")
    pl.read_parquet(stored).with_columns(category=pl.lit("other")).write_parquet(stored)
    refused = cli("release", tmp_path / "out", "--version", "1", "--out", tmp_path / "releases")
    assert refused.status == 2
    assert "is damaged" in refused.err
    assert "category is other" in refused.err


def test_the_files_of_an_audit_have_their_models_keys(cli, tmp_path):
    cli("audit", EXAMPLE / "eng.tsv", "--out", tmp_path)
    keys = {
        name: set(json.loads((tmp_path / f"eng/{name}.jsonl").read_bytes().splitlines()[0]))
        for name in ("findings", "patterns")
    }
    assert keys["patterns"] == set(models.columns_of(models.Patterns))
    assert keys["findings"] < set(models.columns_of(models.AuditFindings))
