"""The source rules, on a made-up language with regular paradigms."""

import json
import re

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from morphaudit.curation.audit.result import Audit
from morphaudit.schema.profile import load_profile
from morphaudit.validators.registry import rules
from morphaudit.validators.run import validate
from tests.support.made_up_language import (
    NOUN,
    ORIGINS,
    STEMS,
    attested,
    dataset,
    paradigms,
    relabelled,
    subject,
)


def claims(rows, *sources, lang=None):
    """What the source rules say, beside the rows."""
    about = subject(rows, *sources, lang=lang)
    said = [rule.find(about).with_columns(rule=pl.lit(rule.name)) for rule in rules("source")]
    return pl.concat(said).join(about.rows, on="line").sort("line", maintain_order=True)


def corrected(rows, *sources, lang=None):
    data = dataset(rows, lang)
    found = validate(data, sources)
    text = b"".join(Audit(data, found, found).rewrite.corrected()).decode()
    return [tuple(line.split("\t")) for line in text.splitlines()]


@pytest.mark.parametrize("source", ["wiktionary", "kaikki", "treebank"])
def test_a_merged_column_is_mended_beyond_the_lemmas_that_the_source_has(source):
    right = paradigms(STEMS)
    wrong = relabelled(right, {"N;ACC;SG": "N;ACC;PL"})
    partial = attested(paradigms(STEMS[:15]), source)

    found = claims(wrong, partial)

    assert found["cause"].n_unique() == 1
    assert found["title"][0].startswith("N;ACC;PL also holds the forms of N;ACC;SG, in 60 of 60")
    assert found["title"][0].endswith("agrees in 15 of 15.")
    assert found["page"].drop_nulls().len() == (0 if source == "treebank" else 15)
    assert corrected(wrong, partial) == right
    assert corrected(right, partial) == right


def test_a_new_cell_is_written_in_the_files_own_tags_and_layers():
    file = {"V;PRS;NOM(3,SG)": "at", "V;PRS;NOM(2,PL)": "atis", "V;IMP;NOM(3,PL)": "ate"}
    source = {"V;IND;ACT;PRS;3;SG": "at", "V;IND;ACT;PRS;2;PL": "atis", "V;IMP;ACT;2;PL": "ate"}

    found = claims(paradigms(STEMS, file), attested(paradigms(STEMS[:8], source)))

    assert found.height == 60
    assert set(found["new_features"]) == {"V;IMP;NOM(2,PL)"}


def test_articles_decide_where_the_source_has_one_form_for_both_cells():
    rows, table = [], []
    for index, stem in enumerate(STEMS):
        singular, plural = (f"{stem}e", f"{stem}e") if index % 2 else (f"{stem}o", f"{stem}i")
        article = "una" if index % 2 else "uno"
        rows += [(stem, f"{article} {singular}", "N;GEN;SG"), (stem, f"dei {plural}", "N;GEN;SG")]
        rows.append((stem, f"{stem}lor", "N;VOC;PL"))
        table += [(stem, singular, "N;GEN;SG"), (stem, plural, "N;GEN;PL")] * (index < 20)

    found = claims(rows, attested(table))

    assert found["form"].to_list() == [form for _, form, _ in rows if form.startswith("dei ")]


def test_a_shift_carries_over_to_a_sibling_cell_that_the_treebank_lacks():
    endings = {
        f"ADJ;{case};{gender};{number}": mark + ending
        for case, ending in {"NOM": "s", "ACC": "m", "GEN": "r"}.items()
        for gender, number, mark in (("MASC", "SG", "u"), ("MASC", "PL", "i"))
    }
    right = paradigms(STEMS, endings)
    labels = {cell: cell.replace("MASC;PL", "FEM;SG") for cell in endings}
    wrong = relabelled(right, labels) + paradigms(["x"], {"ADJ;VOC;MASC;PL": "o"})
    text = [row for row in paradigms(STEMS[:20], endings) if "GEN" not in row[2]]

    found = claims(wrong, attested(text, "treebank"))

    genitives = found.filter(pl.col("features") == "ADJ;GEN;FEM;SG")
    assert set(genitives["new_features"]) == {"ADJ;GEN;MASC;PL"}
    assert genitives.height == 60
    assert "sibling" in genitives["title"][0]


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ({"V;IND;PST;PFV;3;SG": "it"}, {"V;IND;ACT;PRF;3;SG": "it", "V;IND;PASS;PRF;3;SG": "ur"}),
        ({"N;ESS;SG": "e", "N;NOM;SG": "a"}, {"N;LOC;SG": "e", "N;NOM;SG": "a"}),
        ({"N;NOM/ACC;SG": "a"}, {"N;NOM;SG": "a", "N;ACC;SG": "a"}),
        ({"N;GEN(PL)": "um", "N;GEN(SG)": "is"}, {"N;PL;GEN": "um", "N;SG;GEN": "is"}),
        ({"N;VOC;PL": "ae", "N;NOM;PL": "ae"}, {"N;NOM;PL": "ae"}),
        (
            {"V;PRS;2;SG;FORM": "t", "V;PRS;3;SG": "t", "V;PRS;2;SG;INFM": "s"},
            {"V;PRS;3;SG": "t", "V;PRS;2;SG": "s"},
        ),
    ],
)
@pytest.mark.parametrize("source", ["wiktionary", "treebank", "reference"])
def test_a_difference_of_convention_is_no_error(ours, theirs, source):
    assert claims(paradigms(STEMS, ours), attested(paradigms(STEMS, theirs), source)).is_empty()


def test_cells_that_changed_places_are_only_a_suggestion_as_either_side_may_be_wrong():
    right = paradigms(STEMS)
    swapped = relabelled(right, {"N;ACC;SG": "N;ACC;PL", "N;ACC;PL": "N;ACC;SG"})

    found = claims(right, attested(swapped, "kaikki"))

    assert found.height == 120
    assert not found["safe"].any()


def test_a_chain_of_shifts_is_mended_in_one_audit():
    right = paradigms(STEMS)
    wrong = relabelled(right, {"N;NOM;PL": "N;NOM;SG", "N;NOM;SG": "N;GEN;SG"})
    wrong += paradigms(["x"], {"N;GEN;PL": "um"})
    table = attested(paradigms(STEMS[:15], NOUN | {"N;GEN;SG": "is"}))

    once = corrected(wrong, table)

    assert corrected(once, table) == once


def test_sources_that_disagree_give_a_suggestion_and_name_the_page():
    right = paradigms(STEMS)
    wrong = relabelled(right, {"N;ACC;SG": "N;ACC;PL"})
    sources = attested(right[:120], "treebank"), attested(wrong[:60])

    found = claims(wrong, *sources).filter(pl.col("rule") == "attested-elsewhere")

    assert found.height == 60
    assert not found["safe"].any()
    copied = found.filter(pl.col("category") == "wiktionary")
    assert copied["page"].to_list() == [f"{stem}a" for stem in STEMS[:15]]


def test_another_release_never_gives_a_safe_fix():
    right = paradigms(STEMS)
    found = claims(relabelled(right, {"N;ACC;SG": "N;ACC;PL"}), attested(right, "reference"))
    assert found.height == 60
    assert not found["safe"].any()


def test_a_release_with_merged_cells_offers_no_variants():
    right = paradigms(STEMS)
    merged = relabelled(right, {"N;ACC;SG": "N;ACC;PL"})
    assert claims(right, attested(merged, "reference")).is_empty()


def test_a_single_repeated_form_takes_the_tables_form():
    right = paradigms(STEMS)
    wrong = [*right[:2], ("bala", "balas", "N;ACC;SG"), *right[3:]]

    (found,) = claims(wrong, attested(right)).iter_rows(named=True)

    assert (found["new_form"], found["new_features"], found["page"]) == ("balam", None, "bala")
    assert (found["category"], found["severity"]) == ("extraction", "warning")


def test_a_form_that_the_table_lacks_is_flagged_but_partial_sources_prove_nothing():
    right = paradigms(STEMS)
    wrong = [*right[:2], ("bala", "bablam", "N;ACC;SG"), *right[3:]]

    (found,) = claims(wrong, attested(right)).iter_rows(named=True)

    assert (found["rule"], found["new_form"]) == ("unattested-form", "balam")
    assert (found["severity"], found["safe"]) == ("warning", False)
    assert claims(wrong, attested(right, "treebank")).is_empty()
    assert claims(wrong, attested(right, origin=pl.lit("form-of"))).is_empty()


def test_headword_lines_that_give_only_some_forms_do_not_condemn_a_whole_cell():
    rows = [
        row
        for stem in STEMS
        for row in (
            (stem, f"un {stem}", "N;NOM;SG;INDF"),
            (stem, f"unei {stem}e", "N;GEN;SG;INDF"),
            (stem, f"{stem}ul", "N;NOM;PL;DEF"),
            (stem, f"{stem}ele", "N;NOM;PL;DEF"),
        )
    ]
    lines = [(stem, f"{stem}e", "N;PL") for stem in STEMS[:12]]
    lines += [(stem, f"{stem}ul", "N;NOM;SG;DEF") for stem in STEMS[:12]]

    found = claims(rows, attested(lines, origin=pl.lit("headword")))

    assert found.filter(~pl.col("form").str.ends_with("ul")).is_empty()


def test_a_mistagged_token_is_no_finding():
    right = paradigms(STEMS)
    text = [*right[4:], ("bala", "balam", "N;ACC;PL"), ("bala", "balas", "N;ACC;SG")]
    assert claims(right, attested(text, "treebank")).is_empty()


LATIN = [
    ("mālus", "mālī", "N;GEN;SG"),
    ("malus", "malum", "N;ACC;SG"),
    ("nāvis", "nāvem", "N;ACC;SG"),
    ("lūx", "lūcem", "N;ACC;SG"),
]


def test_each_row_takes_the_macrons_of_its_own_lexeme():
    rows = [
        ("malus", "mālī", "N;GEN;SG"),
        ("malus", "malum", "N;ACC;SG"),
        ("navis", "nāvem", "N;ACC;SG"),
        ("lux", "lucem", "N;ACC;SG"),
    ]

    found = claims(rows, attested(LATIN, lang="lat"), lang="lat")

    assert set(found["field"]) == {"lemma"}, "a vowel length edited since is no error in the form"
    assert found.select("new_lemma", "safe", "page").rows() == [
        ("mālus", True, "malus"),
        ("nāvis", True, "navis"),
        ("lūx", False, "lux"),
    ]


def test_stress_that_the_file_leaves_out_everywhere_is_a_convention():
    table = [
        ("рука́", "руки́", "N;GEN;SG"),
        ("рука́", "руко́й", "N;INS;SG"),
        ("рука́", "руко́ю", "N;INS;SG"),
    ]
    rows = [("рука", "руки", "N;GEN;SG"), ("рука", "рукой", "N;INS;SG")]

    found = claims(rows, attested(table, lang="rus"), lang="rus")

    assert found.select("category", "action", "new_form", "safe").rows() == [
        ("free-variation", "add", "рукою", False)
    ]


def test_a_variant_comes_from_the_rows_own_lexeme_and_is_no_other_category():
    rows = [("bala", "balam", "N;ACC;SG")]
    table = [*rows, ("bala", "balan", "N;ACC;SG"), ("bala", "balen", "N;ACC;SG")]

    def added(**columns):
        return claims(rows, attested(table, **columns))["new_form"].to_list()

    assert added() == ["balan", "balen"]
    assert added(lexeme=pl.Series([0, 0, 1])) == ["balan"]
    assert added(qualifier=pl.Series([None, "weak", "rare"])) == ["balen"]


def test_an_xml_dump_alone_restores_macrons_and_catches_a_mislabelled_cell(
    cli, write_rows, tmp_path
):
    pages, rows = [], []
    for stem in STEMS[:12]:
        marked = f"{stem}āt"
        title = load_profile("lat").title_of(f"{marked}a")
        pages.append((title, "{{head|la|noun|head=" + marked + "a}}\n# a thing"))
        for ending, tags in (("am", "acc|s"), ("ās", "acc|p")):
            sense = "# {{inflection of|la|" + f"{marked}a||{tags}" + "}}"
            head = "{{head|la|noun form|head=" + marked + ending + "}}"
            pages.append((load_profile("lat").title_of(marked + ending), f"{head}\n{sense}"))
            rows.append((title, marked + ending, "N;ACC;PL"))
        rows.append((title, f"{marked}a", "N;NOM;SG"))
    dump = tmp_path / "dump.xml"
    dump.write_text(
        "<mediawiki>\n"
        + "".join(
            f"<page>\n<title>{title}</title>\n<ns>0</ns>\n<revision><id>1</id>"
            f"<text>==Latin==\n===Noun===\n{text}</text></revision>\n</page>\n"
            for title, text in pages
        )
        + "</mediawiki>\n",
        encoding="utf-8",
    )

    run = cli("audit", write_rows(rows, "lat.tsv"), "--wiktionary", dump, "--out", tmp_path / "out")

    assert run.status == 0, run.err
    (folder,) = (path for path in (tmp_path / "out").iterdir() if (path / "corrected.tsv").exists())
    lines = (folder / "corrected.tsv").read_text(encoding="utf-8").splitlines()
    assert lines[:2] == ["balāta\tbalātam\tN;ACC;SG", "balāta\tbalātās\tN;ACC;PL"]
    found = map(json.loads, (folder / "findings.jsonl").read_text(encoding="utf-8").splitlines())
    assert sum(finding["rule"] == "attested-elsewhere" for finding in found) == 12


TRIPLES = st.lists(
    st.tuples(
        st.sampled_from(["ba", "bā", "ko ti", "x"]),
        st.sampled_from(["ba", "bās", "bam", "un ba", "un ko", "kos ti", "y"]),
        st.sampled_from([*NOUN, "N", "V;PRS;NOM(1,SG)", "N;GEN(PL", "NOM/ACC", "V;1;PL;FORM"]),
    ),
    min_size=1,
    max_size=25,
)


@settings(max_examples=20)
@given(TRIPLES, TRIPLES, st.sampled_from(sorted(ORIGINS)))
def test_any_rows_give_the_same_claims_twice_and_none_against_themselves(rows, other, source):
    rows = [*paradigms(STEMS[:2]), *rows]
    said = attested(other, source, "lat")

    assert claims(rows, said, lang="lat").equals(claims(rows, said, lang="lat"))
    own = claims(rows, attested(rows, source, "lat"), lang="lat")
    assert own.filter(pl.col("severity") != "info", pl.col("field") != "lemma").is_empty()


@pytest.mark.parametrize("rule", rules("source"), ids=lambda rule: rule.name)
def test_a_rules_own_example(rule):
    def example(label):
        block = re.search(rf"{label}:\n((?:    .*\n?)+)", rule.explanation)[1]
        return [tuple(row.strip().split(" | ")) for row in block.splitlines()]

    def fixed(rows):
        lang = "lat" if rule.name == "unmarked-lemma" else None
        data = dataset(rows, lang)
        found = validate(data, [attested(right, lang=lang)])
        text = b"".join(Audit(data, found, found, apply="all").rewrite.corrected()).decode()
        return set(found["rule"]), [tuple(line.split("\t")) for line in text.splitlines()]

    wrong, right = example("Wrong"), example("Right")

    assert fixed(wrong) == ({rule.name}, right)
    assert fixed(right) == (set(), right)


def test_a_form_that_text_shows_in_both_cells_is_syncretic_though_the_file_lacks_one():
    rows = paradigms(STEMS)
    text = paradigms(STEMS[:30], {"N;ACC;SG": "ae"}) + paradigms(STEMS[:15], {"N;NOM;PL": "ae"})
    text += paradigms(STEMS[40:43], {"N;NOM;PL": "i"})
    rows = [row for row in rows if row[2] != "N;ACC;SG"]
    assert claims(rows, attested(text, "treebank")).is_empty()


def test_a_whole_column_under_another_case_is_only_a_suggestion():
    rows = paradigms(STEMS, {"N;NOM;SG": "a", "N;GEN;SG": "i", "N;DAT;PL": "is"})
    table = paradigms(STEMS, {"N;NOM;SG": "a", "N;GEN;SG": "ae", "N;DAT;SG": "i", "N;DAT;PL": "is"})

    found = claims(rows, attested(table))

    assert found["new_features"].to_list() == ["N;DAT;SG"] * 60
    assert not found["safe"].any()


def test_one_mood_under_anothers_name_is_no_convention():
    right = paradigms(STEMS, {"V;IND;PRS;3;SG": "at", "V;SBJV;PRS;3;SG": "et"})
    labels = {"V;IND;PRS;3;SG": "V;SBJV;PRS;3;SG", "V;SBJV;PRS;3;SG": "V;IND;PRS;3;SG"}
    assert claims(relabelled(right, labels), attested(right)).height == 120
