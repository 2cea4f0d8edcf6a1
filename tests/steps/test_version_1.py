"""What the first version of the formats stored opens whole. Its flow is with the other flows."""

import json
import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from morphaudit.curation.audit.check_version_1 import patched
from morphaudit.curation.audit.folder import load_audit
from morphaudit.curation.audit.result import Audit
from morphaudit.sources.unimorph.read import parse_dataset
from morphaudit.validators.run import check
from tests.support.project import VERSION_1, contents

# In the order in which that version put them in place.
PARTS = (
    *("state/findings.parquet", "state/input.zst", "state/source-0.parquet", "changes.diff"),
    *("corrected.tsv", "findings.jsonl", "patterns.jsonl", "summary.json"),
)


def test_review_has_the_findings_and_the_decisions(stored, cli):
    status = cli("review", "out", "--status", "--reviewer", "a").out
    assert status.startswith("5 findings: ")
    assert "2 accepted" in status and "1 rejected" in status and "Stale" not in status


def test_an_audit_names_the_source_it_would_lose_and_then_gives_the_same_data(stored):
    before = stored.corrected()
    assert "had --reference reference.tsv, which" in stored.refused("ron.tsv")
    assert stored.audit("ron.tsv", "--reference", "reference.tsv") == ""
    assert stored.corrected() == before and "pomi \t" in before and "nuci\t" in before
    assert stored.summary()["review"]["reviewers"] == ["Reviewer A", "Reviewer B"]
    assert stored.folders == ["eng", "ron"]
    assert not list(Path("out").glob("*/*.edited-*"))
    assert "eng/report.html" in Path("out/index.html").read_text()


def test_rows_are_read_as_they_were_then():
    dataset = load_audit(VERSION_1 / "read-literally").dataset
    assert dataset.rows.select("lemma", "form").rows() == [
        ('"walk"', '"walks"'),
        ('"jump"', '"jumps"'),
    ]


def test_a_hand_edit_is_kept(stored):
    edited = "".join(sorted(stored.corrected("eng").splitlines(True)))
    stored.write("out/eng/corrected.tsv", edited)
    assert "corrected.edited-1.tsv" in stored.audit("eng.tsv")
    assert Path("out/eng/corrected.edited-1.tsv").read_text() == edited


def test_evaluate_corrects_the_gold_by_the_audit_and_its_decisions(stored, cli):
    system = stored.write("system.tsv", Path("reference.tsv").read_text())
    assert cli("evaluate", "ron.tsv", system, "--audit", "out", "--out", "scores").status == 0
    report = json.loads(Path("scores/evaluation.json").read_bytes())
    (score,) = report["scores"]
    assert (score["correct"], score["corrected_correct"]) == (15, 16)
    assert [(c["gold"], c["corrected_gold"]) for c in report["corrections"]] == [("nuci?", "nuci")]
    assert report["sources"] == ["reference.tsv"]


def test_diff_reads_the_audit_and_the_release(stored, cli):
    assert "No change in 2 data sets" in cli("diff", "out", "releases/1.0").out
    assert cli("diff", "ron.tsv", "releases/1.0", "--out", "diff").status == 0
    changes = map(json.loads, Path("diff/changes.jsonl").read_text().splitlines())
    assert {change["new_form"] for change in changes} == {"lupi", "nuci"}


def test_a_release_of_the_audit_follows_on_from_the_release(stored):
    before = contents(Path("releases/1.0"))
    run = stored.release("1.1")
    assert "also against 1.0" in run.out, run.err
    after = contents(Path("releases/1.1"))
    assert contents(Path("releases/1.0")) == before
    assert all(after[name] == before[name] for name in ("data/ron/ron", "data/eng/eng"))
    log = map(json.loads, after["log/ron.jsonl"].splitlines())
    assert [(each["new_form"], each["decided_by"]) for each in log] == [
        ("lupi", "morphaudit"),
        ("nuci", "Reviewer B"),
    ]
    stored.audit(stored.write("eng.tsv", "".join(Path("eng.tsv").read_text().splitlines(True)[2:])))
    assert "eng: share of the previous release's rows missing" in stored.release("1.2").err


def test_twins_are_not_released_and_an_audit_makes_them_one(stored):
    twin = Path(shutil.copytree("out/eng", "out/unimorph-eng"), "summary.json")
    twin.write_text(twin.read_text().replace('"name": "eng"', '"name": "unimorph-eng"'))
    assert "audits of one data set" in stored.release("1.1").err
    stored.audit("eng.tsv")
    assert stored.folders == ["eng", "ron"] and not twin.parent.exists()


@pytest.mark.parametrize(
    ("earlier", "landed"),
    # Review changes nothing in `state/`, so a folder with only that much of the new run is whole.
    [*(("before-edit", n) for n in range(1, 8)), *(("before-review", n) for n in range(4, 8))],
)
def test_a_folder_that_a_kill_left_mixed_is_refused(stored, earlier, landed):
    for name in PARTS[landed:]:
        shutil.copy(VERSION_1 / "earlier" / earlier / name, f"out/ron/{name}")
    run = stored.release("1.1")
    assert (run.status, "do not belong together" in run.err) == (2, True)


LINES = ["a\tb\tN;PL", "a\tc \tN;SG", "--\t++ \tN;PL", "", "@@ -1\td\tN;SG", "e\tf\tN;;PL"]


@given(
    st.lists(st.sampled_from(LINES), max_size=30), st.sampled_from(["\n", "\r\n"]), st.booleans()
)
def test_the_diff_rebuilds_the_corrected_file(lines, end, is_ended):
    text = end.join([*(f"x{n}\tx{n}s\tN;PL" for n in "abcd"), *lines]) + end * is_ended
    dataset = parse_dataset(text.encode(), Path("eng"), "eng", "eng")
    found = check(dataset)
    rewrite = Audit(dataset, found, found).rewrite
    assert patched(dataset.content, b"".join(rewrite.patch("eng"))) == b"".join(rewrite.corrected())
