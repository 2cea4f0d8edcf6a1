import json

import polars as pl
import pytest


@pytest.fixture
def frame():
    """Rows, each a tuple or `lemma | form | features`, as a frame."""

    def make(rows):
        fields = [row.split(" | ") if isinstance(row, str) else row for row in rows]
        schema = dict.fromkeys(("lemma", "form", "features"), pl.String)
        return pl.DataFrame(fields, schema=schema, orient="row")

    return make


@pytest.fixture
def nouns():
    """Sixty regular nouns of an invented language, in four cells."""
    stems = [
        a + b + c
        for a in ("ta", "mo", "ki", "su", "le")
        for b in "lrnm"
        for c in ("ad", "ep", "iv")
    ]
    endings = {"N;NOM;SG": "", "N;NOM;PL": "ok", "N;DAT;SG": "nu", "N;DAT;PL": "oknu"}
    return [(stem, stem + ending, cell) for stem in stems for cell, ending in endings.items()]


@pytest.fixture
def evaluated(cli, write_rows, tmp_path):
    """Runs the command on rows, and gives its JSON report with what it printed."""

    def run(gold, *options, **systems):
        files = [write_rows(rows, f"systems/{name}.tsv") for name, rows in systems.items()]
        out = tmp_path / "report"
        done = cli("evaluate", write_rows(gold, "gold.tsv"), *files, "--out", out, *options)
        assert (done.status, done.err) == (0, "")
        report = json.loads((out / "evaluation.json").read_bytes())
        return report | {
            "printed": done.out,
            "by_system": {s["system"]: s for s in report["scores"]},
        }

    return run
