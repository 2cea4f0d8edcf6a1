"""A flow that an earlier version left, run with rules that find more."""

import json
from pathlib import Path

import polars as pl
import pytest

from morphaudit.validators import run as validators
from morphaudit.validators.registry import Rule, rules
from morphaudit.validators.rule import findings

pytestmark = [pytest.mark.xdist_group("prefect"), pytest.mark.usefixtures("prefect")]


def find(subject):
    rows = subject.rows.filter(pl.col("form").str.contains("^(corb|urs)"))
    return findings(rows, message="Odd.", category="format", field="form", severity="error")


def test_only_the_error_in_a_new_row_fails_the_first_run_after_an_upgrade(stored, cli, monkeypatch):
    more = (Rule("odd-form", "row", "", find),)
    monkeypatch.setattr(validators, "rules", lambda *of: rules(*of) + more * ("row" in of))
    settings, data = Path("audit.toml").read_text(), Path("ron.tsv").read_text()
    stored.write("audit.toml", settings.partition("[release]")[0] + '[release]\nout = "releases"\n')

    stored.write("ron.tsv", f"urs\turs\tN;SG\n{data}")
    run = cli("flow", "run", "audit.toml")
    assert (run.status, "ron: 1 new error" in run.out) == (1, True), run.err
    assert "2 found in unchanged rows" in run.out
    record = json.loads(Path("out/history/runs/000003.json").read_bytes())["datasets"]["ron"]
    assert record["newly_found"] == 2

    stored.write("ron.tsv", f"bou\tbou\tN;SG\n{data}")
    run = cli("flow", "run", "audit.toml")
    assert (run.status, "Release: " in run.out) == (0, True), run.err
    assert "Faults are newly found in 2 unchanged rows" in run.out
