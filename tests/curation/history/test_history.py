import json
import re
import shutil
from collections import Counter
from pathlib import Path

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from morphaudit.curation.audit.folder import save_audit
from morphaudit.curation.audit.result import Audit
from morphaudit.curation.history.runs import History, changes_of, has_news, new_errors, newly_found
from morphaudit.errors import InputError
from morphaudit.reports.history.news import run_markdown, run_text
from morphaudit.reports.history.page import history_page
from morphaudit.schema.frames import FINDINGS
from morphaudit.sources.unimorph.read import parse_dataset

VERSION_1 = Path(__file__).with_name("history-version-1")
FIELD = {"tags": "features"}


def record(
    out, faults, tolerate=False, failures=(), title="Stray space", rows=(), rejected=(), **inputs
):
    """Records a run in which data set `ron` has these faults: pattern, form, severity, line.

    It has 100 rows: those of the faults, the forms in `rows`, and others.
    """
    claims = [
        {"line": rest[1] if rest[1:] else line, "severity": (*rest, "error")[0]}
        | {"lemma": "lup", "form": form, "features": "N;PL", "pattern": pattern}
        | {"rule": "a-rule", "field": FIELD.get(pattern, "form"), "title": title}
        | {"category": "format", "safe": False, "applied": False}
        | {"cause": "", "message": title, "confidence": 1.0}
        | {"status": "rejected" if form in rejected else "open"}
        for line, (pattern, form, *rest) in enumerate(faults or (), 1)
    ]
    forms = {claim["line"]: claim["form"] for claim in claims} | dict(enumerate(rows, 80))
    shown = (re.sub(r"[\n\x1b]", "", forms.get(line, f"lup{line}")) for line in range(1, 101))
    text = "".join(f"lup\t{form}\tN;PL\n" for form in shown)
    dataset = parse_dataset(text.encode(), out / "ron.tsv", "ron", "ron")
    found = pl.DataFrame(claims, FINDINGS)
    shutil.rmtree(out / "ron", ignore_errors=True)
    save_audit(Audit(dataset, found, found, apply="none"), out / "ron")
    checksum = str(sorted(forms.values()))
    inputs = {
        "sha256": checksum,
        "sources": [],
        "decisions": str(rejected or ""),
        "program": "1",
    } | inputs
    datasets = {} if faults is None else {"ron": inputs | {"lang": "ron", "apply": "safe"}}
    return History(out).record(datasets, dict.fromkeys(failures, "it failed"), tolerate, ["ron"])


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
    assert [len(list(tmp_path.glob(f"history/{kept}/*"))) for kept in ("faults", "inputs")] == [
        1,
        1,
    ]


FAULTS = st.lists(st.tuples(st.sampled_from("pq"), st.sampled_from(["a", "b", ""])), max_size=6)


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
    old, now = (Counter(form for _, form in faults) for faults in (before, after))
    assert new_errors(run).get("ron", 0) == (now - old).total()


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


def fates(run):
    (change,) = changes_of(run)
    names = ("changed", "rejected", "regrouped", "unflagged")
    return change["kind"], {name: change["lost"][name] for name in names if change["lost"][name]}


A, B, C = (("p", form) for form in "abc")


@pytest.mark.parametrize(
    ("faults", "more", "expected"),
    [
        ([], {}, ("fixed", {"changed": 3})),
        ([], {"rows": "abc", "program": "2"}, ("unflagged", {"unflagged": 3})),
        ([], {"rows": "abcd"}, ("unflagged", {"unflagged": 3})),
        ([], {"rows": "a"}, ("unflagged", {"changed": 2, "unflagged": 1})),
        ([A, B, C], {"rejected": ["a", "b", "c"]}, ("rejected", {"rejected": 3})),
        ([A, B], {"rejected": ["b"]}, ("shrunk", {"changed": 1, "rejected": 1})),
        ([A, B, (*C, "info")], {"program": "2"}, ("shrunk", {"unflagged": 1})),
    ],
)
def test_a_pattern_is_fixed_only_when_its_rows_changed(tmp_path, faults, more, expected):
    record(tmp_path, [A, B, C])
    run = record(tmp_path, faults, **more)
    assert fates(run) == expected
    page = history_page(History(tmp_path).runs)
    for said in (run_text(run).lower(), run_markdown(run).lower(), page[page.index("<main") :]):
        assert ("fixed" in said) == (expected[0] == "fixed")


def test_rows_that_new_rules_group_otherwise_are_not_fixed(tmp_path):
    record(tmp_path, [A])
    run = record(tmp_path, [("q", "a")], program="2")
    assert kinds(run) == {"q": "new", "p": "unflagged"}
    assert "1 unchanged and now in another pattern" in run_text(run)
    assert new_errors(run) == {}


def test_a_new_error_stays_new_in_another_pattern_or_field(tmp_path):
    record(tmp_path, [A])
    record(tmp_path, [A, B])
    assert new_errors(record(tmp_path, [("q", "a"), ("q", "b")])) == {"ron": 1}
    assert new_errors(record(tmp_path, [("tags", "a"), ("tags", "b")])) == {"ron": 1}


def test_errors_found_in_unchanged_rows_are_told_apart_from_new_ones(tmp_path):
    record(tmp_path, [], rows="ab")
    run = record(tmp_path, [A, ("q", "b"), ("q", "c"), ("r", "d")], program="2")
    assert (new_errors(run), newly_found(run)) == ({"ron": 2}, {"ron": 2})
    assert "Patterns: 2 new, 1 found in unchanged rows." in run_text(run)
    assert "(2 rows); 1 found in unchanged rows; now line 3" in run_text(run)
    assert "2 unchanged rows flagged for the first time" in history_page(History(tmp_path).runs)


@pytest.mark.parametrize(
    "second",
    [{"faults": [(*A, "warning")]}, {"faults": [], "rows": "a"}],
    ids=["as a warning", "unflagged"],
)
@pytest.mark.parametrize("pattern", "pq")
def test_a_row_that_once_passed_fails_no_later_run(tmp_path, second, pattern):
    record(tmp_path, [])
    assert new_errors(record(tmp_path, [A])) == {"ron": 1}
    assert new_errors(record(tmp_path, program="2", **second)) == {}
    assert new_errors(record(tmp_path, [(pattern, "a")], program="3")) == {}


def test_undoing_a_rejection_makes_an_error_new_again(tmp_path):
    record(tmp_path, [])
    record(tmp_path, [A])
    assert new_errors(record(tmp_path, [A], rejected=["a"])) == {}
    assert new_errors(record(tmp_path, [A])) == {"ron": 1}


def test_what_was_never_fixed_is_neither_back_nor_a_new_error(tmp_path):
    record(tmp_path, [A, B])
    record(tmp_path, [], rows="ab", sources=["none"])
    run = record(tmp_path, [A, B], rows="c")
    assert (kinds(run), new_errors(run)) == ({"p": "reflagged"}, {})
    assert changes_of(run)[0]["gained"]["count"] == 2


def test_mending_the_last_flagged_row_does_not_fix_those_that_left_earlier(tmp_path):
    record(tmp_path, [A, B])
    record(tmp_path, [A], rows="b", program="2")
    run = record(tmp_path, [], rows="b", program="2")
    assert fates(run) == ("unflagged", {"changed": 1})
    assert "others left it earlier" in run_text(run)


def test_removing_a_repeat_fixes_it_though_its_twin_stays(tmp_path):
    record(tmp_path, [A], rows="a")
    assert fates(record(tmp_path, [], rows="a")) == ("fixed", {"changed": 1})


def test_a_row_with_two_findings_counts_once(tmp_path):
    twice = [(*A, "error", 1), (*A, "error", 1)]
    record(tmp_path, [])
    assert "(1 row)" in run_text(record(tmp_path, twice))
    assert "(−1 finding, now 1 row)" in run_text(record(tmp_path, twice[:1], program="2"))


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
    record(tmp_path, [("p", "b")])
    run = record(tmp_path, [(f"p{number}", "a") for number in range(50)])
    assert "from 1.0% to 50.0%" in history_page(History(tmp_path).runs)
    assert len(run_markdown(run).splitlines()) < 30 and "and 38 more" in run_markdown(run)


def test_version_1_opens_and_goes_on(tmp_path):
    shutil.copytree(VERSION_1, tmp_path / "history")
    run = record(tmp_path, [("kept", "a"), ("fixed", "b"), ("late", "c")])
    assert (run["run"], kinds(run), new_errors(run)) == (3, {"fixed": "back"}, {"ron": 2})
    assert "Run 2" in history_page(History(tmp_path).runs)


def test_version_1_fixed_nothing_in_data_that_stayed_the_same(tmp_path):
    shutil.copytree(VERSION_1, tmp_path / "history")
    path = tmp_path / "history/runs/000002.json"
    run = json.loads(path.read_bytes())
    run["datasets"]["ron"]["because"] = ["sources"]
    path.write_text(json.dumps(run))
    assert kinds(History(tmp_path).runs[1]) == {"late": "new", "fixed": "unflagged"}
    run = record(tmp_path, [("fixed", "b")], rows="a")
    assert kinds(run) == {"fixed": "reflagged", "kept": "unflagged", "late": "fixed"}


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("runs/000002.json", '{"format": "morphaudit-run", "format_version": 3}', "newer"),
        ("runs/000002.json", "{", "damaged"),
        ("faults/2-ron.parquet", "", "damaged"),
    ],
)
def test_a_history_that_cannot_be_read_is_named(tmp_path, file, content, message):
    shutil.copytree(VERSION_1, tmp_path / "history")
    (tmp_path / "history" / file).write_text(content)
    with pytest.raises(InputError, match=message):
        record(tmp_path, [])
