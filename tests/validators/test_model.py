"""The learnt model, on an invented language whose faults are planted."""

import json
import random
import re

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from morphaudit.curation.audit.folder import load_audit
from morphaudit.schema.dataset import Dataset, Layout
from morphaudit.schema.frames import with_cells
from morphaudit.schema.profile import load_profile
from morphaudit.sources.lexicons.hunspell import open_hunspell
from morphaudit.sources.unimorph.read import read_dataset
from morphaudit.validators.model.faults import rule_tests
from morphaudit.validators.registry import rules
from morphaudit.validators.rule import Subject
from morphaudit.validators.run import assess
from morphaudit.validators.weighing import weigh
from tests.support.invented_verbs import STEMS, language, marked, paradigm, stripped
from tests.support.made_up_language import attested, dataset

WORD_RULES = rule_tests().keys()


def miswritten(rows, changes):
    assert changes.keys() <= {form for _, form, _ in rows}
    return [(lemma, changes.get(form, form), cell) for lemma, form, cell in rows]


def claims(rows, spell_checker=None, kind="paradigms", lang=None):
    frame = pl.DataFrame(
        rows, schema=dict.fromkeys(("lemma", "form", "features"), pl.String), orient="row"
    ).with_row_index("line", 1)
    dataset = Dataset("test", None, lang, Layout(kind=kind), b"", frame)
    subject = Subject(dataset, with_cells(frame), load_profile(lang), (), spell_checker)
    chosen = (rule for rule in rules("paradigm") if rule.name in WORD_RULES)
    said = pl.concat(rule.find(subject).with_columns(rule=pl.lit(rule.name)) for rule in chosen)
    return [
        {"row": claim["line"] and rows[claim["line"] - 1], **claim}
        for claim in weigh(said, subject).iter_rows(named=True)
    ]


def suggestions(rows, spell_checker=None):
    return {(c["rule"], c["row"][1], c["new_form"]) for c in claims(rows, spell_checker)}


@pytest.fixture
def spell_checker_of(tmp_path):
    def build(words):
        words = sorted(set(words))
        (tmp_path / "xx.aff").write_text("SET UTF-8\n")
        (tmp_path / "xx.dic").write_text("\n".join([str(len(words)), *words, ""]), "utf-8")
        return open_hunspell(tmp_path / "xx.dic")

    return build


def test_a_regular_language_has_no_findings():
    assert claims(language()) == []


@pytest.mark.parametrize(
    ("rule", "right", "wrong"),
    [
        ("damaged-stem", "pristoladamus", "pritoladamus"),
        ("damaged-stem", "pristoladamus", "pritsoladamus"),
        ("damaged-stem", "pristoladamus", "pristuladamus"),
        ("damaged-stem", "pristoladamus", "pristroladamus"),
        ("damaged-stem", "pristoladamus", "pristolkdamus"),
        ("cut-short", "pristoladamus", "pris"),
        ("other-lemma", "pristoladamus", f"{STEMS[0]}amus"),
        ("doubled-ending", "pristoladas", "pristoladass"),
        ("missed-change", "demoloques", "demoloces"),
        ("damaged-ending", "pristoladamus", "pristoladamsu"),
        ("doubled-ending", "pristoladavi", "pristoladavivi"),
        ("doubled-ending", "pristolademus", "pristoladaremus"),
    ],
)
def test_a_slip_is_found_with_the_likely_form(rule, right, wrong):
    rows = miswritten(language("pristolad", "demoloc"), {right: wrong})
    assert suggestions(rows) == {(rule, wrong, right)}
    assert not any(claim["safe"] for claim in claims(rows))


def test_a_slip_is_found_in_a_sparse_sample():
    sample = random.Random(2).sample(language(), 700)
    sample.append(("pristoladar", "pritoladamus", "V;PRS;1;PL"))
    assert suggestions(sample) == {("damaged-stem", "pritoladamus", "pristoladamus")}


def test_a_table_copied_from_another_word_is_found():
    copied = {a[1]: b[1] for a, b in zip(paradigm("pristolad"), paradigm("tavern"), strict=True)}
    found = suggestions(miswritten(language("pristolad"), copied))
    assert {(form, fix) for _, form, fix in found} == {(b, a) for a, b in copied.items()}


def test_a_stem_change_that_a_class_of_lemmas_makes_is_grammar():
    stems = [stem for stem in STEMS if stem[3] == "o"][::2]
    changes = {f"{s}{end}": f"{s[:3]}ue{s[4]}{end}" for s in stems for end in ("o", "as")}
    assert claims(miswritten(language(), changes)) == []


@settings(max_examples=6)
@given(st.sets(st.integers(0, 7), max_size=7))
def test_mending_some_of_a_templates_slip_hides_no_others(mended):
    slips = {f"{stem}amus": f"{stem}amsu" for n, stem in enumerate(STEMS[:8]) if n not in mended}
    found = claims(miswritten(language(), slips))
    assert {c["new_form"]: c["row"][1] for c in found} == slips
    assert len({c["cause"] for c in found}) == 1


def test_the_evidence_counts_what_the_file_has():
    right = language("pristolad")
    (claim,) = claims(miswritten(right, {"pristoladamus": "pritoladamus"}))
    said = re.match(
        r"(\d+) of (\d+) other verbs(?: whose (\S+) ends in -(\w+))? make this cell"
        r"(?: from their (\S+))? as (\w+) gives (\w+); here (\w+) would give pristoladamus\.",
        claim["evidence"],
    )
    count, total, whose, ending, source, model, model_form, own = said.groups()
    cell = {"lemma": "V;NFIN", None: "V;NFIN"}.get(whose or source, whose or source)
    alike = [form for _, form, c in right if c == cell and form.endswith(ending or "")]
    assert own in alike and model in alike
    assert int(count) <= int(total) == len(alike) - 1
    assert model_form in {form for _, form, c in right if c == "V;PRS;1;PL"}


def test_a_lemmas_own_variants_are_no_evidence():
    rows = language() + [(f"{STEMS[0]}ar", f"{STEMS[0]}{e}", "V;PRS;1;SG") for e in ("ox", "oz")]
    found = claims(rows)
    assert found and all(c["evidence"].count(f"{STEMS[0]}o ") == 0 for c in found)
    assert {c["new_form"] for c in found} == {f"{STEMS[0]}o"}


def test_forms_that_lost_their_stem_do_not_empty_the_lemma(spell_checker_of):
    rows = [(a, b.removeprefix("pristolad"), c) for a, b, c in language("pristolad")]
    found = claims(rows, spell_checker_of(form for _, form, _ in rows))
    assert found and all(claim["new_lemma"] is None for claim in found)


def test_every_row_has_a_chance_of_being_right(cli, write_rows, tmp_path):
    rows = miswritten(language("pristolad"), {"pristoladamus": "pritoladamus"})
    assert cli("audit", write_rows(rows), "--out", tmp_path / "out").status == 0
    audit = load_audit(tmp_path / "out" / "data")
    (finding,) = audit.findings.iter_rows(named=True)
    chances = dict(audit.p_right.iter_rows())
    assert chances.pop(finding["line"]) == pytest.approx(1 - finding["confidence"], abs=1e-4)
    assert len(chances) == len(rows) - 1 and all(0.9 < p < 1 for p in chances.values())


def test_a_row_that_a_treebank_clears_is_likely_to_be_right():
    rows = miswritten(language("pristolad"), {"pristolado": "pristolgo"})
    alone, cleared = (assess(dataset(rows), s) for s in ([], [attested(rows[-7:], "treebank")]))
    assert alone.p_right["p_right"].min() < 0.9 < cleared.p_right["p_right"].min()


def test_a_doubt_is_worded_as_one_and_never_applied_unasked(cli, corpus, tmp_path):
    source = corpus / "conll2017/pol.tsv"
    assert cli("audit", source, "--apply", "all", "--out", tmp_path).status == 0
    found = load_audit(tmp_path / "pol").findings.filter(pl.col("rule").is_in(list(WORD_RULES)))
    is_doubt = (found["confidence"] < 0.5).to_list()
    assert set(is_doubt) == {True, False}
    assert found["message"].str.starts_with("In doubt: ").to_list() == is_doubt
    assert (~found["applied"]).to_list() == is_doubt


def test_a_minor_class_that_leaves_its_stem_bare_is_at_most_a_doubt():
    rows = [
        (f"{stem}nutar", stem if cell == "V;PST;1;SG" else form, cell)
        for stem in ("torm", "vird", "prasc")
        for _, form, cell in paradigm(stem)[1:]
    ]
    assert all(claim["confidence"] < 0.5 for claim in claims(language() + rows))


def run_together():
    return {f"{stem}avi": f"{stem}avi{stem[:3]}{stem[4]}avi" for stem in STEMS[:6]}


def test_variants_run_together_get_a_row_each_and_stay_fixed(cli, write_rows, tmp_path):
    rows = language()
    source = write_rows(miswritten(rows, run_together()))
    assert cli("audit", source, "--out", tmp_path / "first").status == 0
    (corrected,) = tmp_path.glob("first/*/corrected.tsv")
    added = [(f"{stem}ar", f"{stem[:3]}{stem[4]}avi", "V;PST;1;SG") for stem in STEMS[:6]]
    lines = corrected.read_text("utf-8").splitlines()
    assert sorted(tuple(line.split("\t")) for line in lines) == sorted(rows + added)

    assert cli("audit", corrected, "--out", tmp_path / "second").status == 0
    (summary,) = tmp_path.glob("second/*/summary.json")
    assert json.loads(summary.read_text("utf-8"))["applied"] == 0


def test_one_run_together_form_is_only_a_suggestion():
    found = claims(miswritten(language(), dict([next(iter(run_together().items()))])))
    assert [(c["action"], c["safe"]) for c in found] == [("replace", False), ("add", False)]


@pytest.mark.parametrize(
    ("count", "copy"), [(300, "{0}avi{0}ovi"), (6, "{0}avi{0}avi"), (6, "{0}avi-{0}avi")]
)
def test_reduplication_is_not_two_variants(count, copy):
    rows = miswritten(language(), {f"{stem}avi": copy.format(stem) for stem in STEMS[:count]})
    assert "run-together" not in {claim["rule"] for claim in claims(rows)}


def test_a_spell_checker_clears_an_odd_form(spell_checker_of):
    rows = miswritten(language("pristolad"), {"pristolado": "pristolgo"})
    assert len(claims(rows)) == 1
    assert claims(rows, spell_checker_of(form for _, form, _ in rows)) == []


def test_a_dictionary_without_gaps_faults_even_a_regular_form(spell_checker_of):
    rows = language("virdos")
    spell_checker = spell_checker_of(form for _, form, _ in rows if form != "virdoso")
    assert suggestions(rows, spell_checker) == {("rejected-form", "virdoso", None)}


def test_a_spell_checker_tells_that_the_lemma_is_the_misspelt_one(spell_checker_of):
    right = language("pristolad")
    rows = [(a.replace("pristol", "pritol"), b, c) for a, b, c in right]
    found = claims(rows, spell_checker_of(form for _, form, _ in right))
    assert [(c["rule"], c["new_lemma"]) for c in found] == [("misspelt-lemma", "pristoladar")] * 7


def test_a_dictionary_that_overuses_a_vowel_change_is_not_followed(spell_checker_of):
    stems = ["virdos", "prasol", "kastom"]
    rows = miswritten(language("tormol", *stems), {"tormolo": "tormuelo"})
    overused = {f"{stem}as": f"{stem[:4]}ue{stem[5]}as" for stem in stems}
    found = claims(rows, spell_checker_of(form for _, form, _ in miswritten(rows, overused)))
    assert not any(claim["new_form"] for claim in found)


def test_gaps_in_a_dictionary_are_not_errors(spell_checker_of):
    unknown = {f"{stem}ar" for stem in STEMS[:30]}
    words = (b for a, b, c in language() if a not in unknown and c != "V;PST;1;SG")
    assert claims(language(), spell_checker_of(words)) == []


def test_a_dictionary_of_another_language_is_noted_once(spell_checker_of):
    (claim,) = claims(language(), spell_checker_of(["house"]))
    assert (claim["field"], claim["severity"], claim["line"]) == ("file", "info", None)


@pytest.mark.parametrize("kind", ["clauses", "sentences"])
def test_only_paradigms_are_judged(kind):
    rows = miswritten(language("pristolad"), {"pristolado": "pritolado", **run_together()})
    assert claims(rows + stripped(marked("\u0304"), "\u0304"), kind=kind) == []


WORDS = st.text("ab\u0304ā -(\\$", min_size=1, max_size=8)


@settings(max_examples=15)
@given(
    st.lists(st.tuples(WORDS, WORDS, st.sampled_from(["V;NFIN", "V;PST;1;SG", "X"])), max_size=30)
)
def test_any_rows_give_the_same_whole_claims_twice(extra):
    for rows in (extra, stripped(marked("\u0304")[:280], "\u0304") + extra):
        found = claims(rows)
        assert found == claims(rows)
        assert all(c["message"] and c["evidence"] and 0 < c["confidence"] < 1 for c in found)


@pytest.mark.parametrize("path", ["georgian/kat.tsv", "conll2017/por.tsv", "unimorph/amh/amh"])
def test_clean_real_data_is_left_alone(corpus, path):
    rows = read_dataset(corpus / path).rows.select("lemma", "form", "features").drop_nulls().rows()
    assert len(claims(rows)) <= 0.004 * len(rows)
