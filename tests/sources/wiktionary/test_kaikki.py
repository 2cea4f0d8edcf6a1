import gzip
import json

import pytest

from morphaudit.errors import InputError
from morphaudit.schema.bundle import cell
from morphaudit.schema.models import Attestations, enforce
from morphaudit.schema.profile import load_profile
from morphaudit.sources.wiktionary.kaikki import read_kaikki


def entry(word, code, pos, table=(), listed=(), senses=()):
    forms = [{"form": form, "tags": tags.split()} for form, tags in listed]
    forms += [{"form": form, "tags": tags.split(), "source": "declension"} for form, tags in table]
    return {"word": word, "lang_code": code, "pos": pos, "forms": forms, "senses": list(senses)}


def lines(*entries):
    return "".join(json.dumps(item) + "\n" for item in entries).encode()


@pytest.fixture
def read(tmp_path):
    def run(lang, content, titles=None):
        path = tmp_path / "words"
        path.write_bytes(content if isinstance(content, bytes) else lines(content))
        reading = read_kaikki(path, load_profile(lang), titles)
        enforce(Attestations, reading.attestations)
        return reading

    return run


def cells(reading):
    return {(form, cell(tags)) for form, tags in reading.attestations["form", "features"].rows()}


ROTA = entry(
    "rota",
    "la",
    "noun",
    listed=[("rōta", "canonical feminine"), ("rotula", "diminutive")],
    table=[("rōtae", "dative genitive singular"), ("rōtāī", "archaic genitive singular")],
    senses=[{"tags": ["declension-1"]}],
)


def test_gives_marked_lemma_alternatives_qualifiers_and_inherent_features(read):
    reading = read("lat", ROTA)
    assert reading.attestations["lemma", "form", "features", "qualifier", "source"].rows() == [
        ("rōta", "rōtae", "N;DAT;SG", None, "kaikki"),
        ("rōta", "rōtae", "N;GEN;SG", None, "kaikki"),
        ("rōta", "rōtāī", "N;GEN;SG", "archaic", "kaikki"),
    ]
    assert reading.lexemes.rows() == [("rōta", "N", "FEM", None, None, "declension-1", "rota", 0)]


def test_keeps_to_the_language_and_titles_and_numbers_lexemes(read):
    content = lines(ROTA, ROTA | {"lang_code": "es"}, ROTA | {"word": "via"}, ROTA)
    assert read("lat", content, {"rota"}).lexemes["page", "lexeme"].rows() == [
        ("rota", 0),
        ("rota", 1),
    ]


@pytest.mark.parametrize(
    ("lang", "code", "pos", "tags", "bundle"),
    [
        ("ron", "ro", "verb", "indicative perfect plural third-person", "V;IND;PST;PFV;3;PL"),
        ("lat", "la", "verb", "future indicative perfect plural", "V;IND;FUT;PRF;PL"),
        ("ita", "it", "verb", "historic indicative past singular", "V;IND;PST;PFV;SG"),
        ("deu", "de", "noun", "definite dative plural", "N;DAT;PL"),
        ("deu", "de", "verb", "formal plural subjunctive subjunctive-ii", "V;SBJV;PST;PL"),
        ("fin", "fi", "noun", "accusative genitive plural", "N;ACC;PL"),
        ("hun", "hu", "noun", "first-person possessed-many possessive singular", "N;PL;PSS1S"),
    ],
)
def test_tags_become_the_cell_that_they_mean(read, lang, code, pos, tags, bundle):
    assert cells(read(lang, entry("w", code, pos, [("x", tags)]))) == {("x", cell(bundle))}


@pytest.mark.parametrize(
    ("lang", "misread"),
    [
        ("hun", entry("vár", "hu", "verb", [("vársz", "first-person present singular")])),
        ("ron", entry("lat", "ro", "adj", [("lata", "error-unrecognized-form"), ("l", "plural")])),
        ("fin", entry("talo", "fi", "noun", [("taloni", "nominative singular")])),
    ],
)
def test_a_misread_table_is_counted_and_attests_nothing(read, lang, misread):
    reading = read(lang, misread)
    assert (cells(reading), reading.coverage.tables_unread) == (set(), 1)


def test_a_headword_line_in_the_canonical_form_is_not_the_lemma(read):
    listed = [("a ara 1st conjugation", "canonical"), ("arat", "participle past")]
    reading = read("ron", entry("ara", "ro", "verb", listed=listed))
    assert reading.attestations["lemma", "origin"].rows() == [("ara", "headword")]


def test_an_unknown_tag_is_counted_and_its_form_left_out(read):
    reading = read("ron", entry("ara", "ro", "verb", [("ar", "plural zigzag"), ("-", "plural")]))
    assert (cells(reading), reading.coverage.unknown_headers) == (set(), {"zigzag": 1})


def test_form_of_senses_count_unless_their_tags_are_flattened(read):
    senses = [
        {"form_of": [{"word": "ara"}], "tags": f"form-of present {tags}".split()}
        for tags in ("first-person singular", "first-person third-person singular plural")
    ]
    reading = read("ron", entry("ar", "ro", "verb", senses=senses), {"ara"})
    assert reading.attestations["lemma", "features", "origin"].rows() == [
        ("ara", "V;PRS;1;SG", "form-of")
    ]
    assert reading.lexemes.is_empty()


def test_bad_lines_are_counted_whatever_the_wrapping(read):
    content = lines(ROTA) + b'{"lang_code": "la", \n\n' + lines(ROTA | {"forms": 3}, ROTA)
    reading = read("lat", gzip.compress(b"\xef\xbb\xbf" + content.replace(b"\n", b"\r\n")))
    assert (reading.coverage.bad_pages, reading.lexemes.height) == (2, 2)


@pytest.mark.parametrize("content", [lines(ROTA, ROTA)[:-40], gzip.compress(lines(ROTA))[:-12]])
def test_a_file_that_is_cut_off_is_refused(read, content):
    with pytest.raises(InputError, match="cut off"):
        read("lat", content)


def test_real_romanian_nouns_have_their_definite_singular(corpus):
    reading = read_kaikki(corpus / "wiktionary/kaikki/ron-nouns.jsonl", load_profile("ron"), {"an"})
    assert ("anul", cell("N;NOM;SG;DEF")) in cells(reading)
