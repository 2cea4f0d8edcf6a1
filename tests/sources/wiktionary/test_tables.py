"""Layouts, each written in the manner of a family of Wiktionary's templates."""

import tomllib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.table_agreement import against_markup, against_wiktextract
from morphaudit.schema.inventory import dimension
from morphaudit.schema.profile import known_languages, load_profile
from morphaudit.sources.wiktionary.tables import vocabulary
from morphaudit.sources.wiktionary.tables.grid import MAX_COLUMNS, MAX_ROWS, lay_out
from tests.support.rendered import cells, listed, reading, table

LAYOUTS = {
    "spans": (
        "ron",
        "Noun",
        """#r2 | #c2 singular | #c2 plural
        #indefinite articulation | #definite articulation | #indefinite | #definite
        #nominative/accusative | (un) {lup} | {lupul} | (niște) {lupi} | {lupii}
        #vocative | c2 {lupule} | c2 {lupilor}""",
        """lup N;NOM;SG;INDF | lup N;ACC;SG;INDF | lupul N;NOM;SG;DEF | lupul N;ACC;SG;DEF |
        lupi N;NOM;PL;INDF | lupi N;ACC;PL;INDF | lupii N;NOM;PL;DEF | lupii N;ACC;PL;DEF |
        lupule N;VOC;SG | lupilor N;VOC;PL""",
    ),
    "pronoun rows keep the persons above them, and the corner gives the mood": (
        "fra",
        "Verb",
        """#r2 | #c2 plural
        #first | #second
        #indicative | #nous | #vous
        #present | {filons}<br><span class="IPA">/fi.lɔ̃/</span> | {filez}
        #perfect | #c2 present of {avoir} + past participle
        #subjunctive | #que nous | #que vous
        #present | {filions} | {filiez}""",
        """filons V;IND;PRS;1;PL | filez V;IND;PRS;2;PL | filions V;SBJV;PRS;1;PL |
        filiez V;SBJV;PRS;2;PL""",
    ),
    "pronouns in cells, and two tables side by side": (
        "deu",
        "Verb",
        """#auxiliary | c3 {haben}
        | #indicative | | #subjunctive
        #r2 present | {ich} {lobe} | #r2 i | {ich} {lobe}
        {du} {lobst} | {du} {lobest}""",
        """lobe V;IND;PRS;1;SG | lobe V;SBJV;PRS;1;SG | lobst V;IND;PRS;2;SG |
        lobest V;SBJV;PRS;2;SG""",
    ),
    "columns of articles": (
        "deu",
        "Noun",
        """# | #c3 singular
        # | #indef. | #def. | #noun
        #genitive | eines | des | {Tages},<br>{Tags}""",
        "Tages N;GEN;SG | Tags N;GEN;SG",
    ),
    "bands, and a form that fills all the persons' columns": (
        "por",
        "Verb",
        """#r2 | #singular | #plural
        #first-person | #first-person
        #c3 Gerund
        | c2 {falando}
        #c3 Indicative
        #Imperfect | {falava} | {falávamos}
        #Preterite | {falei} | -""",
        """falando V.CVB | falava V;IND;PST;IPFV;1;SG | falávamos V;IND;PST;IPFV;1;PL |
        falei V;IND;PST;PFV;1;SG""",
    ),
    "a row of headers under merged forms is no new heading": (
        "est",
        "Noun",
        """#c2 | #singular
        #c2 nominative | r2 {maja}
        #r2 accusative | #nom.
        #gen. | r2 {majja}
        #c2 genitive
        #c2 essive | {majana}""",
        "maja N;NOM;SG | maja N;ACC;SG | majja N;ACC;SG | majja N;GEN;SG | majana N;FRML;SG",
    ),
    "nor is a row whose cells are empty": (
        "ces",
        "Noun",
        """# | #singular | #plural
        #dative | {hradu} | {hradům}
        #vocative | |
        #locative | {hradě} | —""",
        "hradu N;DAT;SG | hradům N;DAT;PL | hradě N;LOC;SG",
    ),
    "possessors": (
        "hun",
        "Noun",
        """#c3 Possessive forms of {kert}
        #possessor | #single possession | #multiple possessions
        #1st person plural | {kertünk} | {kertjeink}""",
        "kertünk N;SG;PSS1P | kertjeink N;PL;PSS1P",
    ),
    "headers in ordinary cells": (
        "nld",
        "Verb",
        """ | present tense | past tense
        #plural | {maken} | {maakten}
        #participles | {makend} | {gemaakt}""",
        "maken V;PRS;PL | maakten V;PST;PL | makend V.PTCP;PRS | gemaakt V.PTCP;PST",
    ),
    "genders beside a plural are singular": (
        "ces",
        "Adjective",
        """# | #masculine | #feminine + neuter | #plural
        #dative | {aa} | {bb} | {cc}""",
        "aa ADJ;DAT;SG;MASC | bb ADJ;DAT;SG;FEM | bb ADJ;DAT;SG;NEUT | cc ADJ;DAT;PL",
    ),
    "cells that are their own headers, and genders beside forms": (
        "hbs",
        "Verb",
        """c2 <b>Infinitive</b>: {kopati}
        # | #singular
        #past participle | {kopao} <span class="gender">m</span> / {kopala} <span class="gender">f</span>""",  # noqa: E501
        "kopati V;NFIN | kopao V.PTCP;PST;SG;MASC | kopala V.PTCP;PST;SG;FEM",
    ),
    "qualifiers and footnotes": (
        "lat",
        "Noun",
        """# | #plural
        #genitive | {aa}, {bb}<sup>1</sup><br>{cc}<sup>rare</sup>, {*dd}, {ee} (<i>dated</i>)
        #dative | {f(f)o} <i>or</i> {gg}
        #ablative | See the forms below.
        c2 <sup>1</sup> Archaic or poetic.""",
        """aa N;GEN;PL | bb N;GEN;PL [archaic, poetic] | cc N;GEN;PL [rare] |
        dd N;GEN;PL [unattested] | ee N;GEN;PL [dated] |
        fo N;DAT;PL | ffo N;DAT;PL | gg N;DAT;PL""",
    ),
    "a corner overrides an earlier, wider header": (
        "ara",
        "Noun",
        """#r2 Singular | #c2 basic singular triptote
        #Indefinite | #Definite
        #Genitive | {aa} | {bb} •
        #Dual | #Indefinite | #Definite
        #Genitive | {cc} | {dd}""",
        "aa N;GEN;SG;INDF | bb N;GEN;SG;DEF | cc N;GEN;DU;INDF | dd N;GEN;DU;DEF",
    ),
    "tables side by side that begin on different rows, with numbered headers": (
        "lav",
        "Verb",
        """#c2 INDICATIVE | #c2 PARTICIPLES
        #Present | {aa} | #Present Active 1 | {bb}
        #c2 CONDITIONAL | #Present Active 2 | {cc}
        #Present | {dd} | #Past Active | {ee}""",
        """aa V;IND;PRS | bb V.PTCP;ACT;PRS | cc V.PTCP;ACT;PRS [Present Active 2] |
        dd V;COND;PRS | ee V.PTCP;ACT;PST""",
    ),
    "new columns under a band end the wider headers above it": (
        "zul",
        "Verb",
        """ | #c2 Imperative
         | #Singular | #Plural
        #positive | {aa} | {bb}
         | #c3 Recent past
         | #Positive | #Negative | #Relative
        #Class 2 | {cc} | {dd} | {-ee}""",
        "aa V;IMP;SG;POS | bb V;IMP;PL;POS | cc V;PST;BANTU2;POS;RCT | dd V;PST;BANTU2;NEG;RCT",
    ),
    "separators wider than the table": (
        "swe",
        "Verb",
        """# | #active | #passive
        #c999
        #infinitive | {måla} | {målas}""",
        "måla V;NFIN;ACT | målas V;NFIN;PASS",
    ),
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_layout(name):
    iso, pos, text, expected = LAYOUTS[name]
    assert cells(text, iso, pos) == listed(expected)


def test_transliterations_are_not_forms():
    text = """# | #singular | #plural
    #nominative | {сто́л}<br><span lang="ru-Latn" class="tr">stól</span> | {столы́}<br>stolý"""
    assert cells(text, "rus", lemma="стол") == {"сто́л N;NOM;SG", "столы́ N;NOM;PL"}


def test_collapsed_summary_rows_are_passed_over():
    html = table("#genitive | {talon} | {talojen}\n# | #singular\n#genitive | {talon}", "fi")
    html = html.replace("<tr>", '<tr class="vsShow">', 1)
    assert cells(html, "fin") == {"talon N;GEN;SG"}


def test_a_nested_table_inherits_its_headers():
    inner = table(
        "#c2 second-person plural possessor\n# | #singular\n#elative | {talostanne}", "fi"
    )
    outer = table("#c2 Possessive forms of {talo}\nc2 INNER", "fi").replace("INNER", inner)
    assert cells(outer, "fin") == {"talostanne N;IN+ABL;SG;PSS2P"}


def test_a_footnote_after_the_table_qualifies_its_form():
    text = "# | #singular\n#dative | {aa}, {bb}<sup>2</sup>"
    assert cells(text, after="<p><sup>2</sup>Rare.</p>") == {"aa N;DAT;SG", "bb N;DAT;SG [rare]"}


def test_a_lemma_may_hold_a_separator():
    text = "# | #plural\n#nominative | {trick or treats}"
    assert cells(text, "eng", lemma="trick or treat") == {"trick or treats N;NOM;PL"}


def test_cells_under_an_unknown_header_are_left_out_and_counted():
    result = reading("# | #singular\n#dative | {aa}\n#wobblative | {bb}")
    assert result.attestations["form"].to_list() == ["aa"]
    assert result.coverage.unknown_headers == {"wobblative": 1}
    assert result.coverage.forms_left_out == 1


def test_cells_that_nothing_tells_apart_are_unread():
    result = reading("#r2 present | {mi dormas}\n{vi dormas}", "epo", "Verb")
    assert result.attestations.is_empty()
    assert (result.coverage.tables_read, result.coverage.tables_unread) == (0, 1)


@pytest.mark.parametrize(
    "html",
    [
        table("#dative | {aa}\n" * (MAX_ROWS + 1)),
        table("#dative" + "| {aa}" * MAX_COLUMNS),
        '<table class="inflection-table"><tr><td>' * 6 + "aa",
    ],
    ids=["rows", "columns", "nesting"],
)
def test_a_table_past_the_limits_is_unread(html):
    result = reading(html)
    assert (result.attestations.height, result.coverage.tables_unread) == (0, 1)


def test_every_meaning_in_the_vocabulary_and_profiles_is_a_unimorph_tag():
    general = tomllib.loads(Path(vocabulary.__file__).with_suffix(".toml").read_text("utf-8"))
    tables = [general["any"], general["nominal"], general["verb"]]
    for iso in known_languages():
        tables += [own for own in load_profile(iso).tables.values() if isinstance(own, dict)]
    tags = {tag for table in tables for meaning in table for tag in meaning.split(";") if tag}
    assert {"PSS2S", "NOM"} <= tags
    assert {tag for tag in tags if tag[0] not in "~=?" and not dimension(tag)} <= {"ARGAC2"}


SPAN = st.sampled_from([None, "1", "2", "3", "0", "999", "-1", "x", "2px", "9" * 30])


@given(
    st.lists(st.lists(st.tuples(SPAN, SPAN), max_size=1), max_size=8)
    | st.lists(st.lists(st.tuples(st.sampled_from([None, "2", "3"]), SPAN), max_size=4), max_size=6)
)
def test_cells_never_overlap_nor_leave_the_table(rows):
    try:
        boxes = lay_out(tuple(map(len, rows)), [spans for row in rows for spans in row])
    except ValueError:
        assert any(across not in (None, "1", "2", "3") for row in rows for across, _ in row)
        return
    places = [(row, column) for box in boxes for row in box.rows for column in box.columns]
    assert len(places) == len(set(places))
    assert all(box.rows and box.columns and box.rows.stop <= len(rows) for box in boxes)


CELL = st.tuples(
    st.sampled_from(["", "#"]),
    st.sampled_from(["", "", "c2", "r2", "c3r2"]),
    st.sampled_from(
        [
            *("", "—", "singular", "1st", "past", "possessor", "noun", "dative/genitive", "zork"),
            *(
                "{aa}",
                "{ich} {bb}",
                "{c(c)}, ({dd})",
                "{e}<sup>1</sup>",
                "<sup>1</sup> Rare.",
                "(/)",
            ),
            *("infinitive: {ff}", "{g\tg}", "<table><tr><td>{hh}</table>", "combined forms of"),
        ]
    ),
).map(lambda parts: f"{parts[0]}{parts[1]} {parts[2]}")


@given(
    st.lists(st.lists(CELL, min_size=1, max_size=4).map("|".join), min_size=1, max_size=6),
    st.sampled_from(["Noun", "Verb", "Adjective"]),
)
def test_any_table_gives_clean_rows_or_none(rows, pos):
    found = reading("\n".join(rows), "deu", pos).attestations
    assert found["form"].str.contains(r"^[\w/]+( \w+)*$").all()
    assert found["features"].str.contains(r"^[A-Z0-9.+]+(;[A-Z0-9.+]+)*$").all()


def test_agreement_with_wiktextract(corpus):
    score = against_wiktextract(corpus)
    assert score.cells > 2000
    assert score.compatible / score.cells >= 0.97


def test_agreement_with_the_markups_own_tags(corpus):
    score = against_markup(corpus)
    assert score.cells > 25_000
    assert score.agreeing / score.cells >= 0.99
