"""Layouts from beyond Europe's largest languages, and the newer markup."""

import pytest

from tests.support.rendered import cells, entry, listed, read_page, reading, table

LAYOUTS = {
    "six unknown pronouns across are the persons": (
        "lld Verb",
        """# | #{ie} | #{tu} | #{ël}/{ëila} | #{nëus} | #{vo} | #{ëi}
        #present | {aa} | {bb} | {cc} | {dd} | {ee} | {ff}""",
        """aa V;PRS;1;SG | bb V;PRS;2;SG | cc V;PRS;3;SG | dd V;PRS;1;PL | ee V;PRS;2;PL |
        ff V;PRS;3;PL""",
    ),
    "and so are six down": (
        "tuk Verb",
        "# | #past\n#men | {aa}\n#sen | —\n#ol | —\n#biz | {bb}\n#siz | —\n#olar | {cc}",
        "aa V;PST;1;SG | bb V;PST;1;PL | cc V;PST;3;PL",
    ),
    "a second pronoun after a form is no form": (
        "gle Verb",
        "# | #3rd singular\n#present | {glanann} sé, sí",
        "glanann sé V;PRS;3;SG",
    ),
    "rows of pronouns in ordinary cells": (
        "ben Verb",
        "#r2 | #2nd person\n#familiar\n#singular | {tumi}\n#present | {koro}",
        "koro V;PRS;2;INFM",
    ),
    "an empty cell lends no headers to the next, and a header may have 'of' in it": (
        "sga Verb",
        """# | #2nd sg. | #passive sg.
        #present | {aa} | {bb}
        #future | | {cc}
        #form of wobbling | {dd} | {ee}""",
        "aa V;PRS;2;SG | bb V;PASS;PRS;SG | cc V;PASS;FUT;SG",
    ),
    "a participle with a mood is one cell, and 'adjectival' names participles": (
        "lit Verb",
        """#c2 Adjectival (dalyviai)
        #present | {aa}
        #participle of necessity | {bb}
        #infinitive/imperative | {cc}""",
        "aa V.PTCP;PRS | bb V.PTCP;OBLIG | cc V;NFIN | cc V;IMP",
    ),
    "a voice outlasts the aspects under it, which end each other": (
        "ell Verb",
        """# | #c2 Passive voice
        # | #Imperfective | #Perfective
        #future | {aa}, [{\u2011ee}] | {bb}, {cc}, …
        # | #c2 Perfect aspect
        #past | c2 {dd}
        # | #Imperfective | #Perfective
        #imperative | — | {ff}""",
        "aa V;PASS;FUT;IPFV | dd V;PASS;PST;PRF | ff V;IMP;PASS;PFV",
    ),
    "a short band ends a long one": (
        "zul Verb",
        """ | #c3 Remote future
         | #Positive | #Negative | #Relative
        #Class 2 | {aa} | — | —
         | #c2 Present subjunctive
         | #Positive | #Negative
        #Class 2 | {bb} | —""",
        "aa V;FUT;BANTU2;POS;RMT | bb V;SBJV;PRS;BANTU2;POS",
    ),
    "a past within the future, and the Turkic aorist": (
        "aze Verb",
        "#r2 future | #simple | {aa}\n#past | {bb}\n#c2 aorist | {cc}",
        "aa V;FUT | bb V;PST;PROSP | cc V;PRS;HAB",
    ),
    "a pronoun says more than its gloss": (
        "aze Noun",
        "# | #plural\n#{sənin} (“your”) | {aa}\n#{sizin} (“your”) | {bb}",
        "aa N;PL;PSS2S | bb N;PL;PSS2P",
    ),
    "a predicative noun keeps its own number": (
        "tur Noun",
        "#c3 Predicative forms\n# | #singular | #plural\n#1st singular | {aa} | {bb}",
        "aa N;SG;ARGNO1S [predicative] | bb N;PL;ARGNO1S [predicative]",
    ),
    "a list of labelled forms, and spellings parted by a backslash": (
        "heb Verb",
        """#non-finite forms | <ul><li>to-infinitive: {aa}</li><li>action noun: {bb}</li></ul>
        #present | {cc} \\ {dd}""",
        "aa V;NFIN | bb V.MSDR | cc V;PRS | dd V;PRS",
    ),
    "the number at the edge is the possessed noun's": (
        "heb Noun",
        """#r2 Number | #c2 Isolated forms | #c3 With possessive pronouns
        #State | #Form | #Person | #singular | #plural
        #r2 plural | #indefinite | {aa} | #first | {bb} | {cc}
        #definite | {dd} | #second | — | —""",
        "aa N;PL;INDF | dd N;PL;DEF | bb N;PL;PSS1S | cc N;PL;PSS1P",
    ),
    "a form for both of two genders has none, and a header may be only a gender's mark": (
        "ara Verb",
        """#c2 | #1st singular | #3rd singular
        #r2 past | #<span class="gender">m</span> | r2 {aa} | {bb}
        #<span class="gender">f</span> | {cc}""",
        "aa V;PST;1;SG | bb V;PST;3;SG;MASC | cc V;PST;3;SG;FEM",
    ),
    "a first row that names the tense and its principal parts": (
        "san Verb",
        "#c2 Present: {aa}, {bb}\n# | #dual\n#third | {cc}",
        "cc V;PRS;3;DU",
    ),
    "an aspect among others is not the verb's own": (
        "hin Verb",
        "#c2 Habitual Aspect\n#PST | {aa}\n#c2 Perfective Aspect\n#PST | {bb}",
        "aa V;PST;HAB | bb V;PST;PFV",
    ),
    "unmarked genders beside forms, and a remark that offers another use": (
        "hbs Verb",
        "# | #plural (or polite)\n#past participle | {aa} <i>m</i> / {bb} <i>f</i>",
        "aa V.PTCP;PST;PL;MASC | bb V.PTCP;PST;PL;FEM",
    ),
    "a class in the corner, under a title": (
        "fao Noun",
        "#c3 Declension of {lemma}\nr2 f2 | #c2 plural\n#indefinite | #definite\n#dative | {aa} | {bb}",  # noqa: E501
        "aa N;DAT;PL;INDF | bb N;DAT;PL;DEF",
    ),
    "'noun' in a longer header marks no column of forms": (
        "gle Adjective",
        "# | #singular | #weak noun\n#genitive | {aa} | {bb}",
        "aa ADJ;GEN;SG | bb ADJ;GEN [weak]",
    ),
    "the Arabic imperfect is no past tense": (
        "ara Verb",
        "#non-past (imperfect) indicative | {aa}\n#jussive | {bb}",
        "aa V;IND;IPFV | bb V;LGSPEC1 [jussive]",
    ),
    "adjectives that conjugate, and stems": (
        "jpn Adjective",
        "#Imperfective (未然形) | {aa}\n#Informal negative past | {bb}",
        "bb ADJ;PST;INFM;NEG",
    ),
    "an ablative beside an adessive": (
        "vep Noun",
        "#adessive | {aa}\n#ablative | {bb}",
        "aa N;AT+ESS | bb N;AT+ABL",
    ),
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_layout(name):
    kind, text, expected = LAYOUTS[name]
    assert cells(text, *kind.split()) == listed(expected)


@pytest.mark.parametrize(
    "headers",
    ["ik jo hy wy jim", "wobbly zorky blimpy quaggy snarky gloopy", "c1 c2 c3 c4 c5 c6"],
    ids=["five", "long", "numbered"],
)
def test_other_unknown_headers_are_not_taken_for_persons(headers):
    rows = "".join(f"\n# {word} | {{a{word}}}" for word in headers.split())
    assert not cells(f"# | #past{rows}", "lld", "Verb")


def test_a_corner_whose_mood_is_only_partly_known_leaves_its_cells_out():
    result = reading("#wobbled participles | #aorist\n#plural | {aa}", "mkd", "Verb")
    assert result.attestations.is_empty()
    assert result.coverage.unknown_headers == {"wobbled participles": 1}


def test_a_reading_in_kana_is_not_a_form():
    text = "#Passive | {読まれる} | {よまれる} | yomareru"
    assert cells(text, "jpn", "Verb", "読む") == {"読まれる V;PASS"}


@pytest.mark.parametrize(
    ("caption", "bundle"),
    [
        ("Comparative", "ADJ;DAT;CMPR"),
        ("Declension of lemma (superlative)", "ADJ;DAT;SPRL"),
        ("Declension of lemma (no comparative)", "ADJ;DAT"),
    ],
)
def test_a_caption_that_is_the_title(caption, bundle):
    title = f'<caption class="inflection-table-title">{caption}</caption>'
    html = table("#dative | {aa}").replace("<tr>", f"{title}<tr>")
    wrapped = f'<div class="inflection-table-wrapper">{html}</div>'
    assert cells(wrapped, pos="Adjective") == {f"aa {bundle}"}


def test_parsoids_empty_rows_do_not_count_in_a_span():
    html = table("#r2 subjunctive | #present | {aa}\n#past | {bb}")
    html = html.replace("</tr>", '</tr><tr class="mw-empty-elt"></tr>', 1)
    assert cells(html, pos="Verb") == {"aa V;SBJV;PRS", "bb V;SBJV;PST"}


def test_parsoids_category_links_do_not_hide_that_an_entry_is_a_form():
    html = entry("Noun", "rosae").replace("a sense", '<span class="form-of-definition">x</span>')
    html = html.replace("<ol>", '<link rel="mw:PageProp/Category"><ol>')
    assert read_page(f"<h2>Latin</h2>{html}").lexemes.is_empty()
