"""The rules that judge words, on an invented language whose faults are planted."""

import json
import random

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from morphaudit.schema.dataset import Dataset, Layout
from morphaudit.schema.frames import with_cells
from morphaudit.schema.profile import load_profile
from morphaudit.sources.lexicons.hunspell import open_hunspell
from morphaudit.sources.unimorph.read import read_dataset
from morphaudit.validators.registry import rules
from morphaudit.validators.rule import Subject
from morphaudit.validators.weighing import weigh
from tests.support.invented_verbs import STEMS, language, marked, paradigm, stripped

WORD_RULES = {
    "lost-marks",
    "run-together",
    "damaged-stem",
    "missed-change",
    "doubled-ending",
    "cut-short",
    "other-lemma",
    "misspelt-lemma",
    "rejected-form",
}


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
        ("missed-change", "demorquemus", "demorcemus"),
        ("doubled-ending", "pristoladavi", "pristoladavivi"),
        ("doubled-ending", "pristolademus", "pristoladaremus"),
    ],
)
def test_a_slip_is_found_with_the_likely_form(rule, right, wrong):
    rows = miswritten(language("pristolad", "demorc"), {right: wrong})
    assert suggestions(rows) == {(rule, wrong, right)}
    assert not any(claim["safe"] for claim in claims(rows))


def test_a_slip_is_found_in_a_sparse_sample():
    sample = random.Random(2).sample(language(), 700)
    sample.append(("pristoladar", "pritoladamus", "V;PRS;1;PL"))
    assert suggestions(sample) == {("damaged-stem", "pritoladamus", "pristoladamus")}


def test_a_table_copied_from_another_word_is_found():
    copied = {a[1]: b[1] for a, b in zip(paradigm("pristolad"), paradigm("tavern"), strict=True)}
    found = suggestions(miswritten(language("pristolad"), copied))
    assert found == {("other-lemma", wrong, right) for right, wrong in copied.items()}


def test_suppletion_in_part_of_a_paradigm_is_not_another_word():
    changes = {"pristolado": "vado", "pristoladas": "vadas", "pristoladavi": "fuvavi"}
    assert claims(miswritten(language("pristolad"), changes)) == []


def test_a_phrase_with_a_word_cut_short_is_found():
    rows = [*language(), ("tormar vista", "tor vista", "V;PRS;1;SG")]
    rows.append(("tormar vista", "tormas vista", "V;PRS;2;SG"))
    assert suggestions(rows) == {("cut-short", "tor vista", None)}


def test_a_minor_class_may_leave_its_stem_bare():
    rows = [
        (f"{stem}nutar", stem if cell == "V;PST;1;SG" else form, cell)
        for stem in ("torm", "vird", "prasc")
        for _, form, cell in paradigm(stem)[1:]
    ]
    assert claims(language() + rows) == []


def test_irregular_is_not_wrong():
    changes = {"vengo": "fui", "vengas": "fuis", "tormolo": "tormuelo", "tormolas": "tormuelas"}
    changes |= {"prasindavi": "prasandavi", "prasindes": "prasandes"}
    assert claims(miswritten(language("veng", "tormol", "prasind"), changes)) == []


def test_a_change_deep_in_many_stems_is_grammar():
    stems = [f"{stem}ol" for stem in STEMS]
    infixed = {f"{stem}avi": f"{stem[:2]}z{stem[2:]}avi" for stem in stems[:20]}
    assert claims(miswritten(language(stems=stems), infixed)) == []


def test_a_change_that_many_lemmas_skip_is_no_rule():
    skipping = [stem for stem in STEMS if stem.endswith("c")][:8]
    rows = miswritten(language(), {f"{stem[:-1]}ques": f"{stem}es" for stem in skipping})
    assert claims(rows) == []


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


def test_a_spell_checker_finds_what_the_data_alone_allows(spell_checker_of):
    rows = language("pristolad")
    spell_checker = spell_checker_of(form for _, form, _ in rows)
    rows = miswritten(rows, {"pristoladavi": "pristoladuvi"})
    assert suggestions(rows) == set()
    assert suggestions(rows, spell_checker) == {("rejected-form", "pristoladuvi", "pristoladavi")}


def test_a_spell_checker_finds_a_missed_vowel_change(spell_checker_of):
    changes = {"tormolo": "tormuelo", "virdoso": "virdueso"}
    rows = language("tormol", "virdos")
    spell_checker = spell_checker_of(form for _, form, _ in miswritten(rows, changes))
    rows = miswritten(rows, {"tormolo": "tormuelo"})
    assert suggestions(rows, spell_checker) == {("rejected-form", "virdoso", "virdueso")}


def test_a_spell_checker_bears_out_a_slip_or_clears_it(spell_checker_of):
    right = language("pristolad")
    rows = miswritten(right, {"pristoladamus": "pritoladamus"})
    (alone,) = claims(rows)
    (confirmed,) = claims(rows, spell_checker_of(form for _, form, _ in right))
    assert confirmed["rule"] == "damaged-stem"
    assert confirmed["confidence"] > alone["confidence"]
    assert claims(rows, spell_checker_of(form for _, form, _ in rows)) == []


def test_a_spell_checker_tells_that_the_lemma_is_the_misspelt_one(spell_checker_of):
    right = language("pristolad")
    rows = [(a.replace("pristol", "pritol"), b, c) for a, b, c in right]
    found = claims(rows, spell_checker_of(form for _, form, _ in right))
    assert [(c["rule"], c["new_lemma"]) for c in found] == [("misspelt-lemma", "pristoladar")] * 7


def test_a_spell_checker_tells_a_related_words_form(spell_checker_of):
    right = language("pristolad")
    rows = miswritten(right, {"pristoladavi": "pristolstkavi"})
    spell_checker = spell_checker_of(form for _, form, _ in right + paradigm("pristolstk"))
    assert suggestions(rows) == set()
    assert suggestions(rows, spell_checker) == {("other-lemma", "pristolstkavi", "pristoladavi")}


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


@pytest.mark.parametrize("path", ["georgian/kat.tsv", "conll2017/nld.tsv", "unimorph/amh/amh"])
def test_clean_real_data_is_left_alone(corpus, path):
    rows = read_dataset(corpus / path).rows.select("lemma", "form", "features").drop_nulls().rows()
    assert len(claims(rows)) <= len(rows) / 1000
