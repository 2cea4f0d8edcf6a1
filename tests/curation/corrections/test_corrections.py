import subprocess
import tempfile
from pathlib import Path

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from morphaudit.curation.audit.result import Audit
from morphaudit.schema.frames import FINDINGS, conform
from morphaudit.sources.unimorph.read import parse_dataset

DEFAULTS = {
    "rule": "test",
    "pattern": "test-1",
    "category": "extraction",
    "field": "form",
    "severity": "error",
    "action": "replace",
    "safe": True,
    "status": "open",
    "confidence": 1.0,
}
WALK = b"walk\twalks\tV;PRS;3;SG\nwalk\twalkd\tV;PST\n"


def audited(content, *fixes, apply="safe"):
    dataset = parse_dataset(content, Path("eng.tsv"), "eng", "eng")
    rows = {row["line"]: row for row in dataset.rows.to_dicts()}
    records = [DEFAULTS | rows[fix["line"]] | fix for fix in fixes]
    found = conform(pl.DataFrame(records, schema=FINDINGS), FINDINGS)
    return Audit(dataset, found, found, apply=apply)


def corrected(content, *fixes, apply="safe"):
    return b"".join(audited(content, *fixes, apply=apply).rewrite.corrected())


def patched(content, audit, name):
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, name)
        file.write_bytes(content)
        if patch := b"".join(audit.rewrite.patch(name)):
            subprocess.run(
                ["git", "apply", "--whitespace=nowarn"], input=patch, cwd=folder, check=True
            )
        return file.read_bytes()


@pytest.mark.parametrize(
    ("apply", "fix", "made"),
    [
        ("none", {"status": "accepted"}, False),
        ("safe", {}, True),
        ("safe", {"safe": False}, False),
        ("safe", {"safe": False, "status": "accepted"}, True),
        ("all", {"safe": False}, True),
        ("all", {"status": "rejected"}, False),
        ("all", {"status": "deferred"}, False),
        ("all", {"status": "disputed"}, False),
    ],
)
def test_which_fixes_are_made(apply, fix, made):
    result = corrected(WALK, {"line": 2, "new_form": "walked"} | fix, apply=apply)
    assert result == (WALK.replace(b"walkd", b"walked") if made else WALK)


def test_rival_explanations_are_not_both_applied():
    respell = {"line": 2, "new_form": "walked", "safe": False}
    relabel = {"line": 2, "new_features": "V;NFIN", "field": "features", "safe": False}
    assert corrected(WALK, respell, relabel, apply="all").endswith(b"walked\tV;PST\n")


def test_a_reviewers_fix_beats_a_safe_drop():
    drop = {"line": 2, "action": "drop", "category": "format"}
    edit = {"line": 2, "new_form": "walked", "safe": False, "status": "accepted"}
    assert corrected(WALK, drop, edit).endswith(b"walked\tV;PST\n")


def test_a_variant_follows_the_restored_lemma():
    content = "civis\tcīvēs\tN;ACC;PL\r\n".encode()
    lemma = {"line": 1, "field": "lemma", "new_lemma": "cīvis"}
    variant = {"line": 1, "action": "add", "new_form": "cīvīs", "page": "civis"}
    expected = "cīvis\tcīvēs\tN;ACC;PL\r\ncīvis\tcīvīs\tN;ACC;PL\r\n"
    assert corrected(content, lemma, variant).decode() == expected


def test_a_fix_that_repeats_a_row_merges_with_it():
    audit = audited(WALK + b"walk\twalked\tPST;V\n", {"line": 2, "new_form": "walked"})
    assert audit.changes["change"].to_list() == ["merge"]
    assert b"".join(audit.rewrite.corrected()).count(b"walked") == 1


@pytest.mark.parametrize("name", ["my data.tsv", 'română "1".tsv'])
def test_the_diff_applies_to_any_file_name(name):
    audit = audited(WALK, {"line": 2, "new_form": "walked"})
    assert patched(WALK, audit, name) == WALK.replace(b"walkd", b"walked")


@given(
    st.lists(st.sampled_from(["keep"] * 6 + ["blank", "replace", "drop", "add"]), max_size=40),
    st.sampled_from([b"\n", b"\r\n"]),
    st.sampled_from([b"", b"\xef\xbb\xbf"]),
    st.booleans(),
)
def test_every_row_is_accounted_for_and_the_diff_applies(plan, line_end, bom, ends_whole):
    plan = [*plan, "replace"]
    lines = [b"" if step == "blank" else b"w%d\tf%d\tN;PL" % (n, n) for n, step in enumerate(plan)]
    content = bom + line_end.join(lines) + (line_end if ends_whole else b"")
    fixes = [
        {"line": n + 1, "action": step, "new_form": None if step == "drop" else f"g{n}"}
        | {"status": "accepted"}
        for n, step in enumerate(plan)
        if step in ("replace", "drop", "add")
    ]
    kept = {"keep": "f", "replace": "g", "add": "fg"}
    expected = [f"{form}{n}" for n, step in enumerate(plan) for form in kept.get(step, "")]

    audit = audited(content, *fixes)
    result = b"".join(audit.rewrite.corrected())
    assert parse_dataset(result, Path("x"), "eng", "x").rows["form"].to_list() == expected
    assert result.count(b"\n") == result.count(line_end)
    assert patched(content, audit, "eng.tsv") == result
    assert corrected(content, *fixes, apply="none") == content
