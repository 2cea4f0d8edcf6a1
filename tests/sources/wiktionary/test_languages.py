"""How Wiktionary names a language, and titles its pages."""

import json
import random

import polars as pl
import pytest

from morphaudit.schema.profile import known_languages, load_profile
from morphaudit.sources.wiktionary.read import read_wiktionary
from tests.sources.wiktionary.test_rendered_dumps import write_zim
from tests.support.rendered import latin_noun


@pytest.mark.parametrize(
    ("iso", "lemma", "title"),
    [
        ("heb", "שָׁמַר", "שמר"),
        ("heb", "בֵּית־סֵפֶר", "בית־ספר"),
        ("arz", "اِتْصَرَّف", "اتصرف"),
        ("afb", "آكِل", "آكل"),
        ("ara", "ٱسْم", "اسم"),
        ("tgl", "batà", "bata"),
        ("tgl", "piñá", "piña"),
        ("mkd", "ќе́рка", "ќерка"),
        ("hbs", "kȕća", "kuća"),
        ("slv", "pə̀s", "pes"),
        ("lit", "mergi̇̀nė", "merginė"),
        ("sga", "do·beir", "dobeir"),
        ("yid", "אַבאָנירן", "אַבאָנירן"),
        ("mao", "kōrero", "kōrero"),
    ],
)
def test_a_title_drops_the_marks_that_wiktionary_drops(iso, lemma, title):
    assert load_profile(iso).title_of(lemma) == title


def test_one_title_and_a_column_of_titles_agree_in_every_language():
    chance = random.Random(0)
    letters = "acisзк·'əëٱبשܐ\u0300\u0301\u0304\u0307\u05b8\u064e\u0730"
    words = ["".join(chance.choices(letters, k=5)) for _ in range(100)]
    for profile in map(load_profile, known_languages()):
        titles = pl.select(profile.title(pl.lit(pl.Series(words)))).to_series().to_list()
        assert titles == list(map(profile.title_of, words)), profile.iso


@pytest.mark.parametrize("kind", ["enterprise", "zim", "xml", "kaikki"])
@pytest.mark.parametrize(
    ("iso", "heading", "code"),
    [
        ("mao", "Māori", "mi"),
        ("mri", "Maori", "mi"),
        ("gup", "Gunwinggu", "gup"),
        ("nds", "German Low German", "nds-de"),
        ("nds", "Low German", "nds"),
        ("ady", "West Circassian", "ady"),
        ("roh", "Romansch", "rm"),
    ],
)
def test_todays_and_older_headings_are_read(tmp_path, kind, iso, heading, code):
    html = latin_noun("ros").replace("Latin", heading).replace('"la"', f'"{code}"')
    text = f"=={heading}==\n===Noun===\n{{{{head|{code}|noun}}}}\n# {{{{plural of|{code}|rosa}}}}"
    page = f"<page><title>rosae</title><revision><text>{text}</text></revision></page>"
    entry = {"word": "rosa", "lang": heading, "lang_code": code, "pos": "noun", "senses": []}
    dumps = {
        "enterprise": json.dumps({"name": "rosa", "article_body": {"html": html}}),
        "xml": f"<mediawiki>{page}</mediawiki>",
        "kaikki": json.dumps(entry | {"forms": [{"form": "rosae", "tags": ["plural"]}]}),
    }
    if kind == "zim":
        write_zim(tmp_path / "dump", {"rosa": html})
    else:
        (tmp_path / "dump").write_text(f"{dumps[kind]}\n", "utf-8")

    said = read_wiktionary(tmp_path / "dump", load_profile(iso), pl.Series(["rosa"])).attestations

    assert ("rosa", "rosae") in said.select("lemma", "form").rows()


def test_a_page_with_two_of_a_languages_headings_gives_both(tmp_path):
    sections = {"German Low German": "ros", "Ido": "rus", "Low German": "rōs"}
    html = "".join(latin_noun(stem).replace("Latin", name) for name, stem in sections.items())
    record = {"name": "rosa", "article_body": {"html": html.replace('"la"', '"nds"')}}
    (tmp_path / "dump").write_text(json.dumps(record))
    said = read_wiktionary(tmp_path / "dump", load_profile("nds")).attestations
    assert {*said["lemma"]} == {"rosa", "rōsa"}
