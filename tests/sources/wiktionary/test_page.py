import pytest

from tests.support.rendered import entry, latin_noun, read_page, table

DATIVE = table("# | #singular\n#dative | {mālō}")


@pytest.mark.parametrize(
    "heading",
    [
        '<h{0}><span class="mw-headline">{1}</span><b class="mw-editsection">[edit]</b></h{0}>',
        '<div class="mw-heading"><h{0} id="x">{1}</h{0}><span class="mw-editsection">edit</span></div>',  # noqa: E501
        '<section><h{0} id="x"><span typeof="mw:FallbackId"></span>{1}</h{0}>',
        "<details open><summary class='section-heading'><h{0}\n id='x'>{1}</h{0}></summary>",
    ],
    ids=["old", "new", "parsoid", "kiwix"],
)
def test_only_the_languages_own_section_is_read(heading):
    html = "".join(
        heading.format(2, name)
        + heading.format(3, "Noun")
        + heading.format(4, "Declension")
        + table(f"# | #singular\n#dative | {{{form}}}")
        for name, form in (("Ladino", "aa"), ("Latin", "bb"), ("Old Latin", "cc"))
    )
    assert read_page(html).attestations.select("form", "features").rows() == [("bb", "N;DAT;SG")]


def test_lexemes_on_one_page_keep_their_own_macrons_and_features():
    gender = '<span class="gender"><abbr>{}</abbr></span>; <i>second declension</i>'
    form_entry = entry("Verb", "malum").replace(
        "a sense", '<span class="form-of-definition">x</span>'
    )
    html = (
        "<h2>Latin</h2><h3>Etymology 1</h3>"
        + entry("Noun", "malum", table("# | #singular\n#dative | {malō}"), line=gender.format("n"))
        + "<h3>Etymology 2</h3>"
        + form_entry
        + entry("Noun", "mālum", DATIVE, line=gender.format("m or f"))
    )
    result = read_page(html, title="malum")
    assert result.attestations.select("lemma", "form", "where", "lexeme").rows() == [
        ("malum", "malō", "malum", 1),
        ("mālum", "mālō", "malum", 2),
    ]
    assert result.lexemes.select("lemma", "gender", "inflection_class", "lexeme").rows() == [
        ("malum", "NEUT", "second declension", 1),
        ("mālum", "MASC/FEM", "second declension", 2),
    ]


def test_animacy_and_aspect_and_no_partner_verb_as_a_form():
    verb = '<span class="gender">impf</span> (<i>perfective</i> <b lang="pl">umyć</b>)'
    noun = '<span class="gender">m&nbsp;anim</span> (<i>feminine</i> <b lang="pl">kotka</b>)'
    html = (
        "<h2>Polish</h2>"
        + entry("Verb", "myć", "", "pl", verb)
        + entry("Noun", "kot", "", "pl", noun)
    )
    result = read_page(html, "pol")
    assert result.attestations.is_empty()
    assert result.lexemes.select("gender", "animacy", "aspect").rows() == [
        (None, None, "IPFV"),
        ("MASC", "ANIM", None),
    ]


def test_the_headword_line_gives_forms():
    line = """(<i>third-person singular simple present</i> <b lang="en">dreams</b>,
    <i>simple past and past participle</i> <b lang="en">dreamed</b> <i>or</i>
    <span class="ib-content">UK</span> <b lang="en">dreamt</b>)"""
    found = read_page(
        "<h2>English</h2>" + entry("Verb", "dream", "", "en", line), "eng"
    ).attestations
    assert set(found.select("form", "features", "qualifier").rows()) == {
        ("dreams", "V;PRS;3;SG", None),
        ("dreamed", "V;PST", None),
        ("dreamed", "V.PTCP;PST", None),
        ("dreamt", "V;PST", "UK"),
        ("dreamt", "V.PTCP;PST", "UK"),
    }


def test_tables_that_are_not_inflection_are_neither_read_nor_counted():
    html = latin_noun("ros") + "<h4>See also</h4>" + table("#plural | {aa}", attributes="")
    html += "<h3>Mutation</h3>" + table("#plural | {bb}")
    result = read_page(html)
    assert result.attestations.height == 4
    assert (result.coverage.tables_read, result.coverage.tables_unread) == (1, 0)


@pytest.mark.parametrize("excess", ["<div>" * 50_000, DATIVE * 2000], ids=["depth", "tables"])
def test_a_page_past_the_limits_is_a_bad_page(excess):
    result = read_page(latin_noun("ros") + excess)
    assert (result.attestations.height, result.coverage.bad_pages) == (0, 1)
