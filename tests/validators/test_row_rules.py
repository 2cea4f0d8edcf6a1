import re
import tomllib
import unicodedata
from pathlib import Path

import polars as pl
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from morphaudit.curation.audit.result import Audit
from morphaudit.schema import models
from morphaudit.sources.unimorph.read import parse_dataset, read_dataset
from morphaudit.validators.registry import rules
from morphaudit.validators.run import check

CASES = tomllib.loads(Path(__file__).with_name("row_cases.toml").read_text(encoding="utf-8"))
STEMS = [f"{onset}ă{coda}" for onset in "bdfgklmnpr" for coda in "lmnprt"]
CLEAN = [f"{stem}|{stem}m|V;PRS" for stem in STEMS]


def as_bytes(rows):
    text = "".join(f"{row}\n" for row in rows).replace("|", "\t").replace("¦", "|")
    return re.sub(r"<U\+(\w{4})>", lambda found: chr(int(found[1], 16)), text).encode()


def audited(content, lang=None, apply="safe"):
    dataset = parse_dataset(content, Path("data.tsv"), lang, "data")
    found = check(dataset)
    return Audit(dataset, found, found, apply=apply)


def corrected(audit):
    return b"".join(audit.rewrite.corrected())


def listed(findings):
    rows = findings.select("line", "rule", "severity").iter_rows()
    return sorted(" ".join(map(str, row)) for row in rows)


@pytest.mark.parametrize("name", CASES)
def test_case(name):
    case = CASES[name]
    rest, lang = CLEAN if case.get("among") else [], case.get("lang")
    content = as_bytes(case["rows"] + rest)
    audit = audited(content, lang)
    assert listed(audit.findings) == case["found"]
    assert corrected(audit) == as_bytes(case.get("safe", case["rows"]) + rest)
    assert not audited(corrected(audit), lang).findings["applied"].any()
    if "all" in case:
        assert corrected(audited(content, lang, "all")) == as_bytes(case["all"] + rest)


def test_every_rule_has_a_case():
    covered = {found.split()[1] for case in CASES.values() for found in case["found"]}
    assert covered == {rule.name for rule in rules("row")}


@pytest.mark.parametrize("rule", rules("row"), ids=lambda rule: rule.name)
def test_a_rules_own_example(rule):
    def found_in(label):
        block = re.search(rf"{label}:\n((?:    .*\n?)+)", rule.explanation)[1]
        rows = [re.sub(r" ?\| ", "|", row.strip()) for row in block.splitlines()]
        lang = "ron" if rule.name == "look-alike-letter" else None
        return set(audited(as_bytes([*rows, "is|is|V"]), lang).findings["rule"])

    assert rule.name in found_in("Wrong")
    assert found_in("Right") == set()


@pytest.mark.parametrize(
    ("habit", "rule"),
    [
        (lambda row: unicodedata.normalize("NFD", row), "unicode-normalization"),
        (str.lower, "tag-case"),
        (lambda row: f"{row}||", "column-count"),
        (lambda row: row.replace("V;", ""), "missing-part-of-speech"),
        (lambda row: f"{row};STRONG", "unknown-tag"),
        (lambda row: f"{row};1;3", "conflicting-tags"),
        (lambda row: row.replace("|", "|*", 1), "stray-mark"),
        (lambda row: row.replace("m|V", "m/n|V"), "several-forms"),
        (lambda row: row.replace("ă", "ь"), "mixed-script"),
        (lambda row: re.sub(r"\|.*\|", "|?|", row), "placeholder"),
    ],
)
def test_a_convention_is_one_note(habit, rule):
    content = as_bytes(map(habit, CLEAN))
    audit = audited(content)
    assert audit.findings.select("rule", "severity").rows() == [(rule, "info")]
    assert corrected(audit) == content


def test_a_file_full_of_latin_twins_is_mended_whole():
    rows = [f"{onset}а{coda}|{onset}а{coda}ор|N;PL" for onset in "бдгжзл" for coda in "лмнпт"]
    rows.append("ара|арар|N;PL")
    mistyped = [row.translate(str.maketrans("аор", "aop")) for row in rows]
    loans = ["Apex|Apexтер|N;PL", "XX|XX|NUM"]
    assert corrected(audited(as_bytes(mistyped + loans))) == as_bytes(rows + loans)


def test_a_damaged_byte_is_reported_and_kept():
    content = as_bytes(CLEAN) + b"walk\twal\xffked \tV;PST\t\nwalk\twal\xfeked \tV;PST\t\n"
    audit = audited(content)
    assert "61 damaged-text error" in listed(audit.findings)
    assert corrected(audit) == content


def test_marks_that_are_common_still_get_normalized():
    rows = [f"{stem}|{stem}<U+025B><U+0301>|V;PRS" for stem in STEMS] + ["a|dé|N", "b|de<U+0301>|N"]
    assert listed(audited(as_bytes(rows)).findings) == ["62 unicode-normalization error"]


WORD = st.lists(
    st.sampled_from([*'abeoţвод  ,/*-()"#|?_1', "\u0301", "\u200b", "\xa0", "\ufeff", "{{", "\r"]),
    max_size=5,
).map("".join)
BUNDLE = st.lists(
    st.sampled_from([*';;;,:() /+{}"', "V", "n", "PL", "SG", "1", "INST", "PCTP", "non", "\u200b"]),
    max_size=8,
).map("".join)
ROW = st.tuples(WORD, WORD, BUNDLE, st.sampled_from(["", "", "", "\t", "\tx"]))


@settings(max_examples=12, phases=[Phase.generate])
@given(st.lists(ROW, min_size=20, max_size=30))
def test_safe_fixes_agree_and_leave_nothing_more_to_fix(rows):
    lines = "".join("{}\t{}\t{}{}\n".format(*row) for row in rows)
    audit = audited(as_bytes(CLEAN) + lines.encode(), "ron")
    models.enforce(models.AuditFindings, audit.findings)
    assert audit.findings.filter(pl.col("line") <= len(CLEAN)).is_empty()
    values = audit.findings.filter("safe", action="replace").group_by("line", "field")
    assert (values.n_unique().select("new_lemma", "new_form", "new_features") == 1).to_numpy().all()
    again = audited(corrected(audit), "ron").findings.filter("applied")
    assert again.select("rule", "lemma", "form", "features").rows() == []


@pytest.mark.parametrize(
    ("path", "most"),
    [
        ("georgian/kat.tsv", 0),
        ("unimorph/cly/cly", 10),
        ("clauses/inf/tur.dev", 5),
        ("clauses/reinf/eng.dev", 0),
        ("tasks/2018/task2/devsets/es-track1-covered", 0),
        ("tasks/2019/task2/UD_Romanian-RRT/ro_rrt-um-dev.conllu", 0),
    ],
)
def test_real_files_raise_few_alarms(corpus, path, most):
    findings = check(read_dataset(corpus / path))
    assert findings.filter(pl.col("severity") != "info").height <= most
