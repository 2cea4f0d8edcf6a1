import pytest
from hypothesis import given
from hypothesis import strategies as st

from morphaudit.schema.bundle import cell
from morphaudit.schema.models import Attestations, enforce
from morphaudit.schema.profile import load_profile
from morphaudit.sources.wiktionary.wikitext.section import SectionReader


def read(lang, title, heading, body):
    profile = load_profile(lang)
    reader = SectionReader(profile)
    other = "==Ido==\n===Noun===\n{{head|io|noun form}}\n# {{plural of|io|x}}"
    reader.read(title, f"{other}\n=={profile.name}==\n==={heading}===\n{body}\n{other}")
    return reader.builder.finish()


def said(reading):
    rows = reading.attestations["lemma", "form", "features"].rows()
    return {(lemma, form, cell(features)) for lemma, form, features in rows}


def expected(lemma, text):
    pairs = (item.rsplit(" ", 1) for item in text.split(", ") if item)
    return {(lemma, form, cell(features)) for form, features in pairs}


@pytest.mark.parametrize(
    ("lang", "lemma", "heading", "template", "forms"),
    [
        ("lat", "rēx", "Noun", "la-noun|rēx/rēg<3>|g=m", "rēx N;NOM"),
        ("lat", "rēx", "Noun", "la-noun|rēx|rēgis|m|third", "rēx N;NOM, rēgis N;GEN"),
        ("lat", "rēx", "Noun", "la-noun|rēx|regis|rēgis|m|third", "rēx N;NOM, rēgis N;GEN"),
        ("lat", "parō", "Verb", "la-verb|1+|parō", "parō V;IND;PRS"),
        ("rus", "рука́", "Noun", "ru-noun+|f'|рука́", "рука́ N;NOM"),
        ("eng", "ox", "Noun", "en-noun|~|[[oxen]]|es", "oxen N;PL, oxes N;PL"),
        ("eng", "city", "Noun", "en-noun|cit|ies", ""),
        ("eng", "try", "Verb", "en-verb|tr|i|ed", ""),
        ("eng", "go", "Verb", "en-verb|+|+|went|gone", "went V;PST, gone V.PTCP;PST"),
        ("eng", "dig", "Verb", "en-verb|||dug", "dug V;PST, dug V.PTCP;PST"),
        ("deu", "Ast", "Noun", "de-noun|m|Asts|Äste", "Ast N;NOM, Asts N;GEN;SG, Äste N;NOM;PL"),
        ("deu", "Maus", "Noun", "de-noun|f,,^e", "Maus N;NOM, Mäuse N;NOM;PL"),
        ("deu", "Vogel", "Noun", "de-noun|m,,^", "Vogel N;NOM, Vögel N;NOM;PL"),
        ("deu", "Tag", "Noun", "de-noun|m,(e)s", "Tag N;NOM, Tages N;GEN;SG, Tags N;GEN;SG"),
        ("deu", "Hindernis", "Noun", "de-noun|n,es,e", "Hindernis N;NOM"),
        ("spa", "pez", "Noun", "es-noun|m|peces", "peces N;PL"),
        ("ita", "gatto", "Noun", "it-noun|gatt|m|o|i", ""),
    ],
)
def test_headwords(lang, lemma, heading, template, forms):
    title = load_profile(lang).title_of(lemma)
    reading = read(lang, title, heading, f"{{{{{template}}}}}\n\n# a sense")
    assert said(reading) == expected(lemma, forms)
    assert reading.lexemes["lemma"].to_list() == [lemma]
    assert set(reading.attestations["origin"]) <= {"headword"}


@pytest.mark.parametrize(
    ("lang", "heading", "template", "inherent"),
    [
        ("pol", "Noun", "pl-noun|m-pr", ("MASC", "HUM", None, None)),
        ("pol", "Verb", "pl-verb|a=pf", (None, None, "PFV", None)),
        ("lat", "Noun", "la-noun|x<3.I>|g=m|g2=f", ("MASC/FEM", None, None, "3")),
        ("swe", "Noun", "head|sv|noun|g=n-p", ("NEUT", None, None, None)),
    ],
)
def test_inherent_features(lang, heading, template, inherent):
    assert read(lang, "x", heading, f"{{{{{template}}}}}\n# a").lexemes.row(0)[2:6] == inherent


@pytest.mark.parametrize(
    ("template", "bundles"),
    [
        ("inflection of|la|parō||3|p|pres|actv|subj", "V;3;PL;PRS;ACT;SBJV"),
        ("inflection of|parō||3p|fut|perf|ind|lang=la", "V;3;PL;FUT;PRF;IND"),
        ("inflection of|paro|parō|3|p|impf|ind", "V;3;PL;PST;IPFV;IND"),
        ("infl of|la|[[parō]]||1//3|s|pres|;|pres|inf", "V;1;SG;PRS V;3;SG;PRS V;PRS;NFIN"),
        ("inflection of|la|parō||1:s//3:p|pres", "V;1;SG;PRS V;3;PL;PRS"),
        ("inflection of|la|parō\n||1|s\n|;|2|zigzag\n", "V;1;SG"),
        ("present participle of|la|parō", "V.PTCP;PRS"),
        ("present participle of|parō|lang=la", "V.PTCP;PRS"),
        ("inflection of|la|parō||1|s|pres|perf", ""),
        ("inflection of|it|parō||1|s", ""),
        ("alternative form of|la|parō", ""),
        ("reflexive of|la|parō", ""),
    ],
)
def test_form_of_entries(template, bundles):
    body = f"{{{{la-verb-form|pārent}}}}\n# {{{{{template}}}}}\n#: {{{{plural of|la|x}}}}"
    reading = read("lat", "parent", "Verb", body)
    assert said(reading) == {("parō", "pārent", cell(bundle)) for bundle in bundles.split()}
    assert set(reading.attestations["origin"]) <= {"form-of"}
    assert reading.lexemes.is_empty()


def test_a_languages_own_form_of_template():
    body = "{{head|de|verb form}}\n# {{lb|de|archaic}} {{de-verb form of|werden|3|s|v}}"
    reading = read("deu", "ward", "Verb", body)
    assert said(reading) == expected("werden", "ward V;IND;PST;3;SG")
    assert reading.attestations["qualifier"].to_list() == ["archaic"]


def test_a_nouns_feminine_is_another_lexeme():
    assert not said(read("spa", "gata", "Noun", "{{es-noun|f}}\n# {{feminine of|es|gato}}"))


def test_a_table_that_spells_its_forms_out():
    table = "{{pl-decl-noun-sing\n|sen|snu<!-- not sna -->|[[snowi]], {{l|pl|snu}}|-|snem|śnie|}}"
    reading = read("pol", "sen", "Noun", f"{{{{pl-noun|m}}}}\n# a\n====Declension====\n{table}")
    assert said(reading) == expected(
        "sen",
        "sen N;NOM;SG, snu N;GEN;SG, snowi N;DAT;SG, snu N;DAT;SG, snem N;INS;SG, śnie N;ESS;SG",
    )
    assert set(reading.attestations["origin"]) == {"table"}


@pytest.mark.parametrize("table", ["pl-decl-noun-m-in", "pl-decl-noun|sen|sny"])
def test_a_table_that_needs_lua_is_counted_as_unread(table):
    reading = read("pol", "sen", "Noun", f"{{{{pl-noun|m}}}}\n# a\n{{{{{table}}}}}")
    assert not said(reading)
    assert reading.coverage.unread_templates == {table.partition("|")[0]: 1}


SIGNS = "{{ }} [[ ]] | || = ; // : < > <!-- # ^ ! , ~ ā x la 1 p gen head lang= {{l| {{la-ndecl"
PIECES = [*SIGNS.split(), "\n", "\n# {{inflection of|", "\n{{la-noun|"]


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_any_markup_gives_valid_attestations_or_a_bad_page(body):
    reading = read("lat", "x", "Noun", "{{head|la|noun}}\n# {{inflection of|la|x||" + body + "}}")
    enforce(Attestations, reading.attestations)
    assert reading.coverage.pages + reading.coverage.bad_pages == 1
