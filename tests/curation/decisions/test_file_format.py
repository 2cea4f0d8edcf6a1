import errno
import random
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from morphaudit.curation.decisions.agreement import agreement
from morphaudit.curation.decisions.file_format import as_decision_log, packed_rows, read_decisions
from morphaudit.curation.decisions.record import DecisionsFile
from morphaudit.schema.models.decisions import PROPOSAL

VERSION_1 = Path(__file__).with_name("decisions-v1.jsonl").read_bytes()
LINES = VERSION_1.splitlines(keepends=True)


@pytest.mark.parametrize(
    "content",
    [
        VERSION_1,
        b"\xef\xbb\xbf" + VERSION_1.replace(b"\n", b"\r\n\r\n"),
        b"".join(random.Random(1).sample(LINES * 2, 10)),
        b"<<<<<<< HEAD\n%b=======\n%b>>>>>>> other\n" % (LINES[0], b"".join(LINES[1:])),
        VERSION_1 + b"\0" * 100,
        VERSION_1.decode().replace("\n", "\r\n").encode("utf-16"),
        VERSION_1.replace(b"10:01:00.000000Z", b"12:01+02:00").replace(
            b"2027-01-02T10:02:00.000000Z", b"20270102T050200,1234567-0500"
        ),
    ],
    ids=["frozen", "windows", "shuffled", "conflict", "power-cut", "powershell", "offsets"],
)
def test_version_1_reads_however_it_was_saved_or_merged(project, tmp_path, content):
    (tmp_path / "old.jsonl").write_bytes(content)
    assert project.audit("--decisions", tmp_path / "old.jsonl").relabelled == ["casă", "țară"]
    assert ("școală", "școli", "N;PL;INDF") in project.corrected


def test_the_later_verdict_prevails_across_time_zones(project):
    later = LINES[1].replace(b"10:01:00.000000Z", b"06:00:00-05:00").replace(b"reject", b"accept")
    project.audit().decisions.write_bytes(later + LINES[1].replace(b".000000Z", b"+00:00"))
    assert project.audit().relabelled == ["masă"]


def test_a_file_in_utf_16_can_be_added_to(project):
    project.audit().decisions.write_text(VERSION_1.decode(), "utf-16")
    project.decide("reject", lemma="casă", by="A")
    assert project.audit().relabelled == ["țară"]


@settings(max_examples=15)
@given(st.integers(1, len(LINES[0]) - 2))
def test_a_line_cut_anywhere_is_ignored_and_harms_no_later_one(tmp_path_factory, size):
    path = tmp_path_factory.mktemp("torn") / "decisions.jsonl"
    path.write_bytes(LINES[1] + LINES[0][:size])
    DecisionsFile(path).write("A", [{"undoes": "a2"}])
    log = read_decisions(path)
    assert (log.decisions["undoes"].to_list(), log.torn) == ([None, "a2"], (2,))
    assert path.read_bytes().startswith(LINES[1] + LINES[0][:size])


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (b'"reject"', b'"maybe"', '`verdict` is "maybe", but must be one of accept, reject, defer'),
        (b'"reviewer":"A",', b"", ":2: not a valid decision: `reviewer`"),
        (b'"scope":"rows",', b"", ":2: not a valid decision: `scope` is missing"),
        (b'"N;SG;DEF"', b'"N\\tSG"', "but must be text without a tab or a line break"),
        (b'"reject",', b'"reject"', ":2: not a decision"),
        (b"2027-01", b"2027-13", ":2: not a valid decision: `time`"),
        (b".000000Z", b"", 'is "2027-01-02T10:01:00", but must be a time with Z or its offset'),
        ("masă".encode(), b"mas\xe3", ":2: not a decision: the line is not in UTF-8"),
        (b'"masa"', b"7", ":2: not a valid decision: `form` is 7, but must be text"),
        (b'"masa"', b'[["a"]]', "must be text"),
        (b'"masa","features":"N;PL;DEF"', b'["a"],"features":["b","c"]', "differ in length"),
        (b'_decision":1', b'_decision":2', "newer morphaudit"),
        (LINES[1], b"[1]\n", ":2: not a decision"),
    ],
)
def test_a_spoilt_line_stops_the_audit_and_is_named(project, cli, old, new, cause):
    project.audit().decisions.write_bytes(LINES[0] + LINES[1].replace(old, new))
    run = cli("audit", project.input, "--out", project.out)
    assert run.status == 2
    assert cause in run.err


FIELD = st.none() | st.text(st.characters(codec="utf-8", exclude_characters="\t\n"), max_size=3)


@settings(max_examples=25)
@given(st.lists(st.tuples(FIELD, FIELD, FIELD), min_size=1, max_size=4, unique=True))
def test_rows_are_read_as_they_were_packed(rows):
    values = [
        (lemma, form, "N", "form", "replace", None, new, None, None) for lemma, form, new in rows
    ]
    findings = pl.DataFrame(values, dict.fromkeys(PROPOSAL, pl.String), orient="row")
    head = {"morphaudit_decision": 1, "id": "a", "reviewer": "A", "undoes": "b"}
    record = head | {"time": "2027-01-02T10:00:00.000000Z", "rows": packed_rows(findings)}
    assert as_decision_log({1: record}, "test").proposals.select(PROPOSAL).rows() == values


def test_two_branches_merge_in_git_without_a_conflict(project):
    def git(*args):
        identity = ["-c", "user.name=A", "-c", "user.email=a@example.org"]
        subprocess.run(["git", *identity, *args], cwd=project.out, check=True, capture_output=True)

    project.audit().decide("accept", lemma="casă")
    git("init", "-b", "main")
    git("add", "decisions.jsonl", ".gitattributes")
    git("commit", "-m", "start")
    git("branch", "other")
    for branch, lemma in [("other", "masă"), ("main", "țară")]:
        git("checkout", branch)
        project.decide("accept", lemma=lemma, by=branch)
        git("commit", "-am", branch)
    git("merge", "other")
    assert project.audit().relabelled == ["casă", "masă", "țară"]


def test_writers_side_by_side_lose_nothing(tmp_path):
    path = tmp_path / "decisions.jsonl"
    with ThreadPoolExecutor(4) as pool:
        list(
            pool.map(
                lambda n: DecisionsFile(path).write(f"R{n}", [{"undoes": "x" * 50_000}]), range(12)
            )
        )
    assert read_decisions(path).decisions["reviewer"].n_unique() == 12


def test_a_full_disk_is_reported_and_confirms_nothing(project, serve, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    project.audit()
    app = serve()
    key = app.get("pattern", dataset="ron", pattern="swapped")["rows"][0]["key"]
    monkeypatch.setattr("morphaudit.curation.decisions.record.append", full)
    answer = app.post("decide", dataset="ron", pattern="swapped", key=key, verdict="accept")
    assert (answer.status_code, "No space" in answer.text) == (500, True)
    assert app.get("queue")["overview"]["progress"]["accepted"] == 0


def test_alpha_matches_krippendorffs_example_with_four_observers_and_gaps():
    units = [
        "111",
        "2232",
        "3333",
        "3333",
        "2222",
        "1234",
        "4444",
        "1121",
        "2222",
        "555",
        "11",
        "3",
    ]
    measured = agreement((list(labels), 1) for labels in units)
    assert (measured["findings"], round(measured["alpha"], 3)) == (11, 0.743)
    assert agreement([(["a", "a"], 5)]) == {"findings": 5, "raw": 1, "alpha": None}
