import bz2
import gzip
import json
from itertools import product
from xml.sax.saxutils import escape

import pytest

from morphaudit.errors import InputError
from morphaudit.schema.profile import load_profile
from morphaudit.sources.wiktionary import xml_dump
from morphaudit.sources.wiktionary.read import read_wiktionary
from morphaudit.sources.wiktionary.xml_dump import read_xml_dump

LATIN = load_profile("lat")
OPENING = b"<mediawiki>\n<siteinfo><dbname>enwiktionary</dbname></siteinfo>\n"
CLOSING = b"</mediawiki>\n"
STEMS = ["".join(letters) for letters in product("bcdfg", "ā", "lmnr", "t")]
ENDINGS = {"a": "nom|s", "am": "acc|s", "ārum": "gen|p", "ās": "acc|p", "īs": "dat//abl|p"}


def page(word, body, namespace=0):
    text = escape(f"==Latin==\n===Noun===\n{body}")
    return (
        f"<page><title>{LATIN.title_of(word)}</title><ns>{namespace}</ns><id>1</id>"
        f"<revision><id>77</id><text>{text}</text></revision></page>\n"
    ).encode()


def pages_of(stem):
    forms = (
        page(stem + end, f"{{{{la-noun-form|{stem}{end}}}}}\n# {{{{infl of|la|{stem}a||{terms}}}}}")
        for end, terms in list(ENDINGS.items())[1:]
    )
    return page(f"{stem}a", f"{{{{la-noun|{stem}a<1>}}}}\n# a thing") + b"".join(forms)


DUMP = OPENING + b"".join(map(pages_of, STEMS)) + CLOSING
PACKED = bz2.compress(DUMP)


@pytest.fixture
def read(tmp_path):
    def run(content, titles=None):
        (tmp_path / "dump").write_bytes(content)
        return read_xml_dump([tmp_path / "dump"], LATIN, titles)

    return run


@pytest.fixture
def multistream(tmp_path):
    packed, index = bz2.compress(OPENING), ""
    for stem in STEMS:
        index += "".join(f"{len(packed)}:1:{LATIN.title_of(stem + end)}\n" for end in ENDINGS)
        packed += bz2.compress(pages_of(stem))
    (tmp_path / "x-multistream-index.txt.bz2").write_bytes(bz2.compress(index.encode()))
    path = tmp_path / "x-multistream.xml.bz2"
    path.write_bytes(packed + bz2.compress(CLOSING))
    return path


def test_a_lemma_comes_with_its_forms_pages_and_revisions(read):
    rows = read(DUMP, {"balta"}).attestations
    assert rows["form", "features", "where", "revision"].rows()[:2] == [
        ("bālta", "N;NOM", "balta", 77),
        ("bāltam", "N;ACC;SG", "baltam", 77),
    ]
    assert set(rows["lemma"]) == {"bālta"}


@pytest.mark.parametrize(
    "content", [PACKED, gzip.compress(DUMP), b"\xef\xbb\xbf" + DUMP.replace(b"\n", b"\r\n")]
)
def test_packing_changes_nothing(read, content):
    assert read(content).attestations.equals(read(DUMP).attestations)


def test_blocks_and_workers_change_nothing(read, monkeypatch):
    whole = read(DUMP).attestations
    monkeypatch.setattr(xml_dump, "_BLOCK_BYTES", 37)
    monkeypatch.setattr(xml_dump, "_BATCH_BYTES", 3000)
    assert read(DUMP).attestations.equals(whole)


def test_shards_in_a_folder_are_one_source(read, tmp_path):
    (folder := tmp_path / "export").mkdir()
    for number, stems in enumerate((STEMS[:7], STEMS[7:])):
        shard = OPENING + b"".join(map(pages_of, stems)) + CLOSING
        (folder / f"{number}.xml.bz2").write_bytes(bz2.compress(shard))
    assert read_wiktionary(folder, LATIN).attestations.equals(read(DUMP).attestations)


def test_the_index_leads_past_streams_that_are_not_wanted(read, multistream):
    content = multistream.read_bytes()
    middle = len(content) // 2
    multistream.write_bytes(content[:middle] + bytes(20) + content[middle + 20 :])
    found = read_xml_dump([multistream], LATIN, {"balta"}).attestations
    assert found.equals(read(DUMP, {"balta"}).attestations)
    with pytest.raises(InputError, match="damaged"):
        read_xml_dump([multistream], LATIN)


@pytest.mark.parametrize("lost", [5, len(bz2.compress(CLOSING)), 2000])
def test_a_cut_dump_is_refused_even_with_an_index(multistream, lost):
    multistream.write_bytes(multistream.read_bytes()[:-lost])
    with pytest.raises(InputError, match="cut off"):
        read_xml_dump([multistream], LATIN, {"balta"})


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (DUMP[:-200], "cut off"),
        (DUMP.removesuffix(CLOSING), "cut off"),
        (PACKED[:-20], "cut off"),
        (PACKED[:300] + b"x" + PACKED[301:], "damaged"),
        (DUMP.replace(b"enwiktionary", b"lawiki"), "a dump of lawiki"),
    ],
    ids=range(5),
)
def test_an_unusable_dump_is_refused(read, content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)


def test_bad_pages_are_counted_and_talk_pages_ignored(read):
    extra = page("a", "{{la-noun|ā") + page("b", "x").replace(b"x", b"\xff")
    reading = read(DUMP.replace(OPENING, OPENING + extra + page("c", "{{la-noun|c}}\n# c", 1)))
    assert (reading.coverage.bad_pages, reading.lexemes.height) == (2, len(STEMS))


def test_an_audit_restores_macrons_and_catches_mislabelled_cells(cli, write_rows, tmp_path):
    cells = {"a": "N;NOM;SG", "am": "N;ACC;SG", "ārum": "N;GEN;PL", "ās": "N;ACC;PL"}
    right = [(f"{stem}a", stem + end, tags) for stem in STEMS for end, tags in cells.items()]
    wrong = [
        (LATIN.title_of(lemma), form, tags.replace("GEN;PL", "GEN;SG"))
        for lemma, form, tags in right
    ]
    (dump := tmp_path / "dump.xml.bz2").write_bytes(PACKED)
    options = ("--wiktionary", dump, "--apply", "all", "--out", tmp_path / "out")
    assert cli("audit", write_rows(wrong, "lat.tsv"), *options).status == 0
    corrected = (tmp_path / "out/lat/corrected.tsv").read_text(encoding="utf-8")
    assert [tuple(line.split("\t")) for line in corrected.splitlines()] == right
    findings = (tmp_path / "out/lat/findings.jsonl").read_text(encoding="utf-8").splitlines()
    assert {json.loads(line)["field"] for line in findings} == {"lemma", "features"}


def test_a_real_multistream_dump(corpus):
    path = corpus / "wiktionary/xml/enwiktionary-20150224-pages-articles-multistream.xml.bz2"
    rows = read_xml_dump([path], load_profile("eng"), {"abide"}).attestations
    assert ("abide", "abode", "V;PST") in rows["lemma", "form", "features"].rows()
