"""Each count, worked out again from `findings.jsonl` and looked for wherever it is shown."""

import json
import re
import shutil
from collections import defaultdict
from pathlib import Path

import polars as pl
import pytest

from morphaudit.curation.audit.counts import with_settled
from morphaudit.curation.audit.folder import load_audit, read_patterns
from morphaudit.curation.decisions.record import DecisionsFile, decision
from morphaudit.reports.history.news import dataset_markdown
from morphaudit.review.filters import Filters
from morphaudit.review.reviewed_folder import ReviewedFolder
from morphaudit.review.views.pattern import pattern_view
from morphaudit.review.views.queue import queue_view
from morphaudit.schema.frames import FINDINGS

VERSION_1 = Path(__file__).with_name("counts-version-1")
ROWS = [
    ("cat ", "cats ", "N;PL"),  # two findings of one rule
    ("dog ", "dogs ", "N;PL"),
    ("dog ", "dogs ", "N;PL"),  # and a third, which drops the row
    ("hen", "*hens", "N;PL"),
    ("hen", "*hens", "N;PL"),  # a suggestion for a row that is dropped
    ("ox", "*oxen", "N;PL"),
    ("ox", "*oxen", "N;;PL"),  # and for one that repeats another once it is fixed
    *((f"{stem}at", f"{stem}ats", "N;PL") for stem in "bfhmprv"),
]


def records(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def text_of(page):
    return " ".join(re.sub(r"<[^>]+>", " ", page.read_text("utf-8")).split())


def rows_of(findings):
    return len({finding["line"] for finding in findings} - {None})


def awaits(finding):
    return not (finding["applied"] or finding["settled"] or finding["status"] == "accepted")


def assert_counts_match(cli, data, out, *options):
    terminal = cli("audit", data, "--out", out, *options).out
    (folder,) = (path.parent for path in out.glob("*/summary.json"))
    findings = records(folder / "findings.jsonl")
    summary = json.loads((folder / "summary.json").read_bytes())
    faults = [f for f in findings if f["severity"] != "info"]
    dropped = {f["line"] for f in findings if f["applied"] and f["action"] == "drop"}
    assert not any(awaits(f) for f in findings if f["line"] in dropped)

    flagged, applied = rows_of(faults), sum(f["applied"] for f in findings)
    suggested = sum(awaits(f) for f in faults if f["action"])
    keys = ("findings", "flagged_rows", "applied", "suggested")
    assert [summary[key] for key in keys] == [len(findings), flagged, applied, suggested]
    for category, rows in summary["categories"].items():
        among = findings if category == "free-variation" else faults
        assert rows == rows_of(f for f in among if f["category"] == category)
    assert re.search(rf": {flagged:,} of .* {applied:,} fix\w* made, {suggested:,} sugg", terminal)
    tiles = rf" {flagged:,} rows? flagged \S+ {applied:,} fix\w* made {suggested:,} fix\w* await"
    report = text_of(folder / "report.html")
    assert re.search(tiles, report) and re.search(tiles, text_of(out / "index.html"))

    members = defaultdict(list)
    for finding in findings:
        members[finding["pattern"]].append(finding)
    patterns = records(folder / "patterns.jsonl")
    assert len(patterns) == len(members) == summary["patterns"]
    for pattern in patterns:
        own = members[pattern["pattern"]]
        assert [pattern[key] for key in ("rows", "findings", "fixable", "applied", "open")] == [
            rows_of(own),
            len(own),
            rows_of(f for f in own if f["action"]),
            rows_of(f for f in own if f["applied"]),
            rows_of(filter(awaits, own)),
        ]

    largest = patterns[0]
    assert f"{largest['rows']:,}  {largest['severity']}" in terminal
    assert f"{largest['rows']:,} row" in report
    assert f"| {largest['rows']:,} |" in dataset_markdown(summary, read_patterns(folder, 1))
    reviewed = ReviewedFolder(out, out / "decisions.jsonl", "Ana")
    queue = queue_view(reviewed, Filters(), 1)["patterns"]
    assert [(p["pattern"], p["row_count"], p["count"]) for p in queue] == [
        (p["pattern"], p["rows"], p["findings"]) for p in patterns[: len(queue)]
    ]
    view = pattern_view(reviewed, Filters(), folder.name, largest["pattern"], "file", 1, 0)
    assert (view["total_rows"], view["total"]) == (largest["rows"], largest["findings"])
    return summary, findings


@pytest.mark.parametrize(("apply", "suggested"), [("safe", [4, 6]), ("all", [])])
def test_a_dropped_row_awaits_no_review(cli, write_rows, tmp_path, apply, suggested):
    data = write_rows(ROWS, "eng")
    summary, findings = assert_counts_match(cli, data, tmp_path / "out", "--apply", apply)
    assert [f["line"] for f in findings if awaits(f)] == suggested
    assert summary["flagged_rows"] == 7


def test_an_accepted_fix_awaits_no_review_even_if_it_is_not_made(cli, write_rows, tmp_path):

    data, out = write_rows(ROWS, "eng"), tmp_path / "out"
    before, _ = assert_counts_match(cli, data, out, "--apply", "none")
    audit = load_audit(out / "eng")
    marked = audit.found.filter(rule="stray-mark")
    DecisionsFile(out / "decisions.jsonl").write(
        "Ana", [decision(audit.dataset, marked, "pattern", "accept")]
    )
    after, _ = assert_counts_match(cli, data, out, "--apply", "none")
    assert before["suggested"] - after["suggested"] == marked.height == 4


@pytest.mark.parametrize(
    ("made", "other", "is_settled"),
    [
        (("extraction", "new_form"), ("format", "form", "replace"), True),
        (("extraction", "new_form"), ("unattributed", "form", None), True),
        (("format", "new_form"), ("unattributed", "form", "replace"), False),
        (("extraction", "new_lemma"), ("unattributed", "form", "replace"), False),
        (("extraction", "new_form"), ("free-variation", "form", "add"), False),
        (("extraction", "new_features"), ("schema", "features", None), False),
    ],
)
def test_only_a_verdict_on_the_same_field_settles_a_finding(made, other, is_settled):
    fix = {"category": made[0], made[1]: "x", "field": "form", "action": "replace", "applied": True}
    doubt = dict(zip(("category", "field", "action"), other, strict=True)) | {"applied": False}
    findings = pl.DataFrame([fix | {"line": 1}, doubt | {"line": 1}, doubt | {"line": 2}], FINDINGS)
    settled = with_settled(findings, findings["line"].clear())["settled"]
    assert settled.to_list() == [False, is_settled, False]


def test_the_overview_counts_a_folder_of_version_1_anew(cli, write_rows, tmp_path):
    out = tmp_path / "out"
    shutil.copytree(VERSION_1, out / "kir")
    assert records(VERSION_1 / "patterns.jsonl")[0]["rows"] == 6
    assert cli("audit", write_rows(ROWS[-2:], "eng"), "--out", out).status == 0
    overview = text_of(out / "index.html")
    assert "Audit of 2 data sets" in overview
    assert "0 fixes await review" in overview
    assert re.search(r"Fix kir 3 \D+ format fixed ", overview)


@pytest.mark.parametrize("name", ["kir/kir", "kaz/kaz.sm", "ady/ady", "mag/mag", "est/est"])
def test_real_data(cli, corpus, tmp_path, name):
    assert_counts_match(cli, corpus / "unimorph" / name, tmp_path / "out")
