import json
import shutil
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from morphaudit.curation.history import History, changes_of, has_news, new_errors
from morphaudit.errors import InputError
from morphaudit.reports.history_page import history_page
from morphaudit.reports.history_text import run_markdown, run_text

VERSION_1 = Path(__file__).with_name("history-version-1")
FIELD = {"tags": "features"}


def record(out, faults, tolerate=False, failures=(), title="Stray space", **inputs):
    """Records a run in which data set `ron` has these faults: pattern, form, severity, line."""
    findings = [
        {
            "line": rest[1] if rest[1:] else line,
            "lemma": "lup",
            "form": form,
            "features": "N;PL",
            "pattern": pattern,
        }
        | {
            "severity": (*rest, "error")[0],
            "rule": "a-rule",
            "field": FIELD.get(pattern, "form"),
            "title": title,
        }
        for line, (pattern, form, *rest) in enumerate(faults or (), 1)
    ]
    patterns = {finding["pattern"]: finding for finding in findings}.values()
    summary = {"format": "morphaudit-audit", "format_version": 1, "rows": 100}
    (out / "ron").mkdir(parents=True, exist_ok=True)
    for name, objects in {
        "findings.jsonl": findings,
        "patterns.jsonl": patterns,
        "summary.json": [summary | {"flagged_rows": len(findings)}],
    }.items():
        (out / "ron" / name).write_text("".join(f"{json.dumps(item)}\n" for item in objects))
    inputs = {"sha256": str(faults), "sources": [], "decisions": "", "program": "1"} | inputs
    datasets = {} if faults is None else {"ron": inputs | {"lang": "ron", "apply": "safe"}}
    return History(out).record(datasets, dict.fromkeys(failures, "it failed"), tolerate)


def kinds(run):
    return {change["pattern"]: change["kind"] for change in changes_of(run)}


def test_tells_each_kind_of_change(tmp_path):
    stays = [("same", "s"), ("grows", "g"), ("shrinks", "1")]
    record(tmp_path, [("returns", "r")])
    record(tmp_path, [*stays, ("shrinks", "2"), ("swaps", "x"), ("ends", "e")])
    added = [
        ("starts", "n"),
        ("grows", "h"),
        ("swaps", "y"),
        ("returns", "r"),
        ("note", "i", "info"),
    ]
    assert list(kinds(record(tmp_path, added + stays)).items()) == [
        ("returns", "back"),
        ("starts", "new"),
        ("grows", "grown"),
        ("swaps", "changed"),
        ("shrinks", "shrunk"),
        ("ends", "fixed"),
    ]
    assert len(list(tmp_path.glob("history/faults/*"))) == 1


FAULTS = st.lists(
    st.tuples(st.sampled_from("pq"), st.sampled_from(["a", "b", "", None])), max_size=6
)


@settings(max_examples=25)
@given(FAULTS, FAULTS)
def test_gains_and_losses_are_the_difference_of_the_rows(tmp_path_factory, before, after):
    out = tmp_path_factory.mktemp("out")
    record(out, before)
    run = record(out, after)
    for side, difference in {
        "gained": Counter(after) - Counter(before),
        "lost": Counter(before) - Counter(after),
    }.items():
        assert sum(change[side]["count"] for change in changes_of(run)) == difference.total()
    assert new_errors(run).get("ron", 0) == (Counter(after) - Counter(before)).total()


def test_known_errors_are_tolerated_and_a_fixed_one_may_not_return(tmp_path):
    known, other, doubt = ("p", "known"), ("p", "other"), ("q", "doubtful", "warning")
    steps = [
        ([known], False, 0),
        ([known, doubt], False, 0),
        ([known, other], False, 1),
        ([known, other], False, 1),
        ([other, known], True, 0),
        ([other], False, 0),
        ([], False, 0),
        ([known], False, 1),
    ]
    for faults, tolerate, count in steps:
        assert new_errors(record(tmp_path, faults, tolerate)).get("ron", 0) == count


def test_mending_a_form_does_not_make_its_rows_other_fault_new(tmp_path):
    record(tmp_path, [("space", "a ", "error", 1), ("tags", "a ", "error", 1), ("tags", "b")])
    run = record(tmp_path, [("tags", "a"), ("tags", "c")])
    assert kinds(run) == {"tags": "changed", "space": "fixed"}
    assert [row["form"] for row in changes_of(run)[0]["gained"]["examples"]] == ["c"]
    assert new_errors(run) == {"ron": 1}


def test_a_failure_is_news_once_and_fixes_nothing(tmp_path):
    record(tmp_path, [("p", "a")])
    failed, again = (record(tmp_path, None, failures=["ron"]) for _ in range(2))
    recovered = record(tmp_path, [("p", "a")])
    assert [has_news(run) for run in (failed, again, recovered)] == [True, False, True]
    assert not (failed["gone"] or changes_of(failed) or changes_of(recovered))
    assert record(tmp_path, None)["gone"] == ["ron"]


def test_says_when_a_change_may_be_ours(tmp_path):
    record(tmp_path, [], sha256="same")
    run = record(tmp_path, [("p", "a")], sha256="same", program="2")
    assert "after a change in morphaudit" in run_text(run)


def test_data_stays_text(tmp_path):
    hostile = "<b>[x](http://x.test) @channel *a*\x1b[2J\n# b"
    record(tmp_path, [])
    run = record(tmp_path, [("p", hostile)], title=hostile)
    for markup in ("<b>", "[x](", "http://", "@channel", " *a*", "\x1b", "\n# b"):
        assert markup not in run_markdown(run)
    assert "\x1b" not in run_text(run)
    assert "<b>[x]" not in history_page(History(tmp_path).runs)


def test_plots_the_rate_and_keeps_the_summary_short(tmp_path):
    record(tmp_path, [("p", "a")])
    run = record(tmp_path, [(f"p{number}", "a") for number in range(50)])
    assert "from 1.0% to 50.0%" in history_page(History(tmp_path).runs)
    assert len(run_markdown(run).splitlines()) < 30 and "and 38 more" in run_markdown(run)


def test_version_1_opens_and_goes_on(tmp_path):
    shutil.copytree(VERSION_1, tmp_path / "history")
    run = record(tmp_path, [("kept", "a"), ("fixed", "b"), ("late", "c")])
    assert (run["run"], kinds(run), new_errors(run)) == (3, {"fixed": "back"}, {"ron": 2})
    assert "Run 2" in history_page(History(tmp_path).runs)


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("runs/000002.json", '{"format": "morphaudit-run", "format_version": 2}', "newer"),
        ("runs/000002.json", "{", "damaged"),
        ("faults/2-ron.parquet", "", "damaged"),
    ],
)
def test_a_history_that_cannot_be_read_is_named(tmp_path, file, content, message):
    shutil.copytree(VERSION_1, tmp_path / "history")
    (tmp_path / "history" / file).write_text(content)
    with pytest.raises(InputError, match=message):
        record(tmp_path, [])
