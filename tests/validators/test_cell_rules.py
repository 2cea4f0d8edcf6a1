"""The cell rules on small invented languages, each with one kind of fault planted in it."""

import json
import random
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from morphaudit.sources.unimorph.read import parse_dataset
from morphaudit.validators.run import validate
from tests.support.invented_nouns import BUILDS, CASES, moved, nouns, stems

RULES = {
    "header-as-form",
    "merged-cells",
    "missing-cells",
    "missing-variant",
    "shifted-cells",
    "wrong-cell",
    "wrong-word-class",
}
NEXT_CASE = dict(zip(CASES, list(CASES)[1:], strict=False))


def shifted(rows, lemmas):
    """Each form of these lemmas slides one case down, and the table's header takes the top."""
    for lemma, form, bundle in rows:
        case = bundle[2:5]
        if lemma not in lemmas:
            yield lemma, form, bundle
        elif case in NEXT_CASE:
            yield lemma, form, bundle.replace(case, NEXT_CASE[case])
            if case == "NOM":
                yield lemma, "plural" if "PL" in bundle else "singular", bundle


@pytest.fixture
def audit(cli, write_rows, tmp_path):
    """Returns the findings of the cell rules, and the corrected rows."""

    def run(rows):
        assert cli("audit", write_rows(rows), "--out", tmp_path / "out").status == 0
        folder = tmp_path / "out" / "data"
        found = map(json.loads, (folder / "findings.jsonl").read_text("utf-8").splitlines())
        lines = (folder / "corrected.tsv").read_text("utf-8").splitlines()
        return [f for f in found if f["rule"] in RULES], [tuple(x.split("\t")) for x in lines]

    return run


@pytest.mark.parametrize("build", BUILDS)
def test_a_shift_is_one_pattern_with_the_right_cells(audit, build):
    lemmas = stems(60)
    right = nouns(lemmas, build)
    assert audit(right)[0] == []

    rows = list(shifted(right, lemmas[:6]))
    found, corrected = audit(rows)
    assert moved(found) == {row for row in right if row[0] in lemmas[:6] and "ABL" not in row[2]}
    assert len({f["pattern"] for f in found if f["rule"] == "shifted-cells"}) == 1
    assert {f["form"] for f in found if f["action"] == "drop"} == {"singular", "plural"}
    assert set(corrected) - set(rows) <= set(right)
    assert audit(corrected)[1] == corrected


def test_a_shift_is_repaired_in_the_files_own_layered_spelling(audit):
    lemmas = stems(60)
    right = nouns(lemmas, bundle="N;{}({})")
    _, corrected = audit(list(shifted(right, lemmas[:6])))
    assert set(corrected) == {row for row in right if row[0] in lemmas[6:] or "ABL" not in row[2]}


def test_a_shift_is_found_in_a_sparse_sample(audit):
    lemmas = stems(1200)
    right = nouns(lemmas)
    rows = random.Random(1).sample(list(shifted(right, set(lemmas[:120]))), 2000)
    wrong = {row[:2] for row in set(rows) - set(right) if row[1] not in ("singular", "plural")}
    found, _ = audit(rows)
    assert moved(found) <= set(right)
    assert {row[:2] for row in moved(found)} == wrong


def test_the_few_right_lemmas_of_a_shifted_file_are_not_changed(audit):
    lemmas = stems(60)
    rows = [
        row for row in shifted(nouns(lemmas), lemmas[6:]) if row[1] not in ("singular", "plural")
    ]
    assert audit(rows)[1] == rows


@pytest.mark.parametrize("size", [None, 4000])
def test_the_few_lemmas_with_the_cell_that_the_rest_lost_are_not_blamed(audit, size):
    lemmas = stems(1200 if size else 60)
    rows = shifted(nouns(lemmas), set(lemmas[len(lemmas) // 10 :]))
    rows = [(a, b, c) for a, b, c in rows if b not in ("singular", "plural")]
    # Without a nominative, the lemma's own form can't show which side is right.
    rows = [(a, b, c.replace("NOM", "VOC")) for a, b, c in rows if "SG" in c]
    found, _ = audit(random.Random(1).sample(rows, size) if size else rows)
    assert not [f for f in found if f["rule"] == "shifted-cells"]


def test_a_swap_is_found_where_no_lemma_shows_both_halves(audit):
    lemmas = stems(1200)
    swap = {"N;DAT;SG": "N;INS;SG", "N;INS;SG": "N;DAT;SG"}
    right = [nouns([lemma])[n % 6] for n, lemma in enumerate(lemmas)]
    rows = [(a, b, swap.get(c, c) if a in lemmas[:90] else c) for a, b, c in right]
    found, corrected = audit(rows)
    assert moved(found) == set(right) - set(rows)
    assert len({f["pattern"] for f in found}) == 1
    assert corrected == rows


def test_two_minor_classes_with_each_others_endings_are_no_shift(audit):
    lemmas = stems(1200)
    endings = dict.fromkeys(lemmas[:50], "mi") | dict.fromkeys(lemmas[50:100], "nak")
    rows = [
        (a, a + endings[a] if a in endings and "NOM" not in c else b, c)
        for a, b, c in nouns(lemmas)
        if "SG" in c
    ]
    rows = random.Random(1).sample(rows, 2400)
    found, corrected = audit(rows)
    assert "shifted-cells" not in {f["rule"] for f in found}
    assert corrected == rows


def test_a_swap_in_one_lemma_is_only_suggested(audit):
    lemmas = stems(30)
    swap = {"N;DAT;SG": "N;INS;SG", "N;INS;SG": "N;DAT;SG"}
    right = nouns(lemmas)
    rows = [(a, b, swap.get(c, c) if a == lemmas[0] else c) for a, b, c in right]
    found, corrected = audit(rows)
    assert moved(found) == set(right) - set(rows)
    assert corrected == rows


def test_a_minor_class_with_its_own_syncretism_is_at_most_a_doubt(audit):
    lemmas = stems(80)
    rows = [
        (lemma, form[:-2] + "ov" if lemma in lemmas[:8] and "ACC" in bundle else form, bundle)
        for lemma, form, bundle in nouns(lemmas)
    ]
    assert all(finding["confidence"] < 0.5 for finding in audit(rows)[0])


def test_verbs_that_invert_their_arguments_are_left_alone(audit):
    subjects, objects = {"1": "v", "2": "x", "3": "l"}, {"1": "me", "2": "ge", "3": "du"}
    lemmas = stems(30)

    def form(lemma, subject, object_):
        if lemma in lemmas[:2]:
            subject, object_ = object_, subject
        return subjects[subject] + lemma + objects[object_]

    rows = [
        (lemma, form(lemma, subject, object_), f"V;PRS;NOM({subject},SG);ACC({object_},SG)")
        for lemma, subject, object_ in product(lemmas, subjects, objects)
    ]
    assert audit(rows)[0] == []


def test_one_form_of_another_cell_is_suggested(audit):
    rows = nouns(stems(30))
    lemma = rows[0][0]
    rows[2] = (lemma, lemma + "mi", "N;DAT;SG")
    found, corrected = audit(rows)
    assert [(f["rule"], f["line"], f["new_form"]) for f in found] == [
        ("wrong-cell", 3, lemma + "nak")
    ]
    assert "N;INS;SG" in found[0]["message"]
    assert corrected == rows


def test_a_form_is_not_moved_to_a_cell_that_the_lemma_fills_with_a_phrase(audit):
    lemmas = stems(120)
    rows = [
        (a, f"bu {b}" if c == "N;DAT;PL" and a in lemmas[:48] else b, c)
        for a, b, c in nouns(lemmas)
    ]
    rows[9] = (lemmas[0], f"{lemmas[0]}lernak", "N;GEN;PL")
    found, _ = audit(rows)
    assert [(f["new_form"], f["new_features"]) for f in found] == [(f"{lemmas[0]}lerov", None)]


def test_a_cell_merged_in_some_lemmas_is_told_by_the_others(audit):
    lemmas = stems(40)
    right = nouns(lemmas)
    rows = [(a, b, c.replace("DAT", "ACC") if a in lemmas[:12] else c) for a, b, c in right]
    found, _ = audit(rows)
    assert moved(f for f in found if f["rule"] == "merged-cells") == set(right) - set(rows)


@settings(max_examples=15)
@given(
    st.lists(
        st.tuples(
            st.sampled_from(stems(12)),
            st.sampled_from(["", "et", "nak", "ov", " plural"]),
            st.sampled_from(["N;NOM;SG", "N;ACC;SG", "N;ACC;PL", "V;NOM(1,SG)", "PL", "N;("]),
        ),
        min_size=1,
        max_size=120,
    )
)
def test_any_rows_give_worded_findings_that_do_not_vary(tmp_path_factory, rows):
    content = "".join(f"{a}\t{a}{b}\t{c}\n" for a, b, c in rows).encode()
    dataset = parse_dataset(content, tmp_path_factory.getbasetemp() / "data.tsv", None, "data")
    found = validate(dataset)
    assert found.equals(validate(dataset))
    assert not found["message"].has_nulls()


@pytest.mark.parametrize("name", ["est/est", "dsb/dsb"])
def test_the_order_of_the_rows_changes_no_finding(corpus, name):
    def found(lines):
        findings = validate(parse_dataset(b"\n".join(lines), corpus / name, name[:3], name[:3]))
        faults = findings.remove(rule="duplicate-row").remove(severity="info")
        return faults.drop("line").sort(faults.columns[1:])

    lines = (corpus / "unimorph" / name).read_bytes().splitlines()
    assert found(lines).equals(found(random.Random(0).sample(lines, len(lines))))
