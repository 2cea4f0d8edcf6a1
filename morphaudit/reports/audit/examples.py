"""Picks the rows and paradigms that illustrate an audit's patterns."""

from collections import defaultdict
from typing import Any

import polars as pl

from morphaudit.curation.audit.result import Audit
from morphaudit.reports.paradigm_table import paradigm_table
from morphaudit.schema.bundle import word_class
from morphaudit.schema.cells import split_bundles
from morphaudit.schema.enums import Action
from morphaudit.schema.frames import FIELDS
from morphaudit.schema.tokens import slot_texts

Record = dict[str, Any]

SAMPLE_ROWS = 6
PARADIGM_ROWS = 24


def sample_rows(findings: pl.DataFrame, patterns: list[str]) -> dict[str, list[Record]]:
    """For each pattern, findings spread evenly over the file rather than its first few."""
    step = (pl.len() - 1) // SAMPLE_ROWS + 1
    picked = (
        findings.select("pattern")
        .with_row_index()
        .filter(pl.col("pattern").is_in(patterns))
        .group_by("pattern")
        .agg(pl.col("index").filter(pl.int_range(pl.len()) % step == 0))
    )
    samples: dict[str, list[Record]] = defaultdict(list)
    for finding in findings[picked["index"].explode().drop_nulls().sort()].to_dicts():
        samples[finding["pattern"]].append(finding)
    return samples


def example_paradigms(audit: Audit, examples: list[Record]) -> dict[str, Record]:
    """For each example's pattern, its lemma's table before and after the pattern's fix."""
    if audit.dataset.layout.kind == "sentences":
        return {}
    examples = [found for found in examples if found["lemma"] and found["features"]]
    lemmas = pl.col("lemma").is_in([found["lemma"] for found in examples])
    rows = audit.dataset.rows.filter(lemmas).select("line", *FIELDS).drop_nulls()
    paradigms = rows.partition_by("lemma", as_dict=True)
    findings = audit.findings.filter(lemmas).select(
        "line", "pattern", "action", "applied", "^new_.*$"
    )
    shown = {}
    for example in examples:
        paradigm = paradigms.get((example["lemma"],))
        if paradigm is not None and paradigm.height > 1:
            near = _near(paradigm, example)
            theirs = findings.filter(pl.col("line").is_in([row["line"] for row in near]))
            shown[example["pattern"]] = _tables(near, theirs.to_dicts(), example)
    return shown


def _near(paradigm: pl.DataFrame, example: Record) -> list[Record]:
    """The rows of the example's paradigm whose bundles are most like its old or its new one."""
    slots = pl.lit(split_bundles(paradigm["features"], slot_texts))
    bundles = [example["features"], example["new_features"] or example["features"]]
    distances = (
        slots.list.set_symmetric_difference(
            pl.lit(list(slot_texts(text)), pl.List(pl.String))
        ).list.len()
        for text in bundles
    )
    is_other = pl.col("line") != example["line"]
    nearest = paradigm.sort(is_other, pl.min_horizontal(distances), "line").head(PARADIGM_ROWS)
    word_classes = {word_class(text) for text in bundles}
    return [
        row
        for row in nearest.sort("line").to_dicts()
        if word_class(row["features"]) in word_classes
    ]


def _tables(rows: list[Record], findings: list[Record], example: Record) -> Record:
    before, after = [], []
    lemma = example["lemma"]
    for row in rows:
        own = [found for found in findings if found["line"] == row["line"]]
        ours = [found for found in own if found["pattern"] == example["pattern"]]
        fixes = [
            f for f in (*ours, *own) if f["action"] != Action.ADD and (f in ours or f["applied"])
        ]
        new = {
            name: next((f[f"new_{name}"] for f in fixes if f[f"new_{name}"]), row[name])
            for name in FIELDS
        }
        dropped = any(found["action"] == Action.DROP for found in fixes)
        entry = {
            "old": row["form"],
            "new": new["form"],
            "flagged": any(found["action"] != Action.ADD for found in ours),
            "whole": dropped or new["features"] != row["features"],
        }
        before.append(entry | {"features": row["features"]})
        if not dropped:
            after.append(entry | {"features": new["features"]})
            lemma = new["lemma"] if row["line"] == example["line"] else lemma
        after += (
            {
                "old": "",
                "new": found["new_form"] or new["form"],
                "features": found["new_features"] or new["features"],
                "flagged": True,
                "whole": True,
            }
            for found in ours
            if found["action"] == Action.ADD
        )
    bundles = {entry["features"] for entry in (*before, *after)}
    return {
        "lemma": example["lemma"],
        "new_lemma": lemma,
        "before": paradigm_table(before, bundles),
        "after": paradigm_table(after, bundles) if example["action"] else None,
    }
