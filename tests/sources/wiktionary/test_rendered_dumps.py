"""Each container of rendered pages, through `extract` and `read_wiktionary`."""

import gzip
import io
import json
import lzma
import os
import subprocess
import sys
import tarfile
from itertools import islice, product

import polars as pl
import pytest
from libzim.writer import Creator, Hint, Item, StringProvider

from morphaudit.schema.profile import load_profile
from morphaudit.sources.wiktionary import read, reading_cache
from morphaudit.sources.wiktionary.read import read_wiktionary
from morphaudit.system import fingerprints
from tests.support.rendered import latin_noun, record

PAGES = {"rosa": latin_noun("ros"), "mensa": latin_noun("mēns"), "via lata": latin_noun("via lāt")}
LINES = "".join(record(*page, version={"identifier": 7}) for page in PAGES.items()).encode()
LATIN = load_profile("lat")


class Article(Item):
    def __init__(self, title, html):
        super().__init__()
        self.title, self.html = title, html

    def get_path(self):
        return self.title.replace(" ", "_")

    def get_title(self):
        return self.title

    def get_mimetype(self):
        return "text/html"

    def get_contentprovider(self):
        return StringProvider(self.html)

    def get_hints(self):
        return {Hint.FRONT_ARTICLE: True}


def whole_page(title, html):
    footer = '<a href="https://en.wiktionary.org/?title=x&amp;oldid=7">Wiktionary</a>'
    return f"<!DOCTYPE html><html><title>{title} - Wiktionary</title>{html}{footer}</html>"


def write_zim(path, pages):
    with Creator(path).config_indexing(False, "eng").config_nbworkers(1) as creator:
        for title, html in pages.items():
            creator.add_item(Article(title, whole_page(title, html)))
        creator.add_redirection("Alias", "Alias", next(iter(pages)).replace(" ", "_"), {})


def tar_of(*members):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for number, content in enumerate(members):
            info = tarfile.TarInfo(f"enwiktionary_namespace_0_{number}.ndjson")
            info.size = len(content)
            archive.addfile(info, io.BytesIO(content))
    return buffer.getvalue()


def write_dump(kind, path):
    first, rest = LINES.split(b"\n", 1)
    if kind == "zim":
        write_zim(path, PAGES)
    elif kind == "folder":
        path.mkdir()
        (path / "notes.txt").write_text("not a page")
        for number, page in enumerate(PAGES.items()):
            (path / f"{number}.html").write_text(whole_page(*page), encoding="utf-8")
    else:
        contents = {
            "ndjson": LINES,
            "windows": b"\xef\xbb\xbf" + LINES.replace(b"\n", b"\r\n\r\n"),
            "xz": lzma.compress(LINES),
            "tar": tar_of(first, rest),
            "tar.gz": gzip.compress(tar_of(first, rest)),
        }
        path.write_bytes(contents[kind])
    return path


@pytest.fixture
def extract(cli, tmp_path):
    def run(dump, lang="lat"):
        return cli("extract", "--lang", lang, "--wiktionary", dump, "--out", tmp_path / "o/lat.tsv")

    return run


@pytest.mark.parametrize("kind", ["ndjson", "windows", "xz", "tar", "tar.gz", "zim", "folder"])
def test_every_container_is_recognised_by_content_and_gives_the_same(kind, tmp_path):
    dump = write_dump(kind, tmp_path / "dump [1]")
    everything = read_wiktionary(dump, LATIN, None).attestations
    assert everything.height == 12
    assert set(everything.select("lemma", "where", "revision").rows()) == {
        ("rosa", "rosa", 7),
        ("mēnsa", "mensa", 7),
        ("via lāta", "via lata", 7),
    }
    some = read_wiktionary(dump, LATIN, pl.Series(["via lāta", "Alias", "absent", ""]))
    assert some.attestations.equals(everything.filter(where="via lata"))
    assert some.coverage["pages"] == 1


def test_extract_writes_triples_lexemes_attestations_and_coverage(extract, tmp_path):
    strange = latin_noun("ōr").replace("ablative", "wobblative")
    dump = tmp_path / "pages"
    dump.write_text(record("rosa", PAGES["rosa"]) + '{"name": "x", "art\n' + record("ora", strange))
    run = extract(dump)
    assert run.status == 0
    assert "Tables: 2 read, 0 unread" in run.out
    assert "wobblative" in run.out
    assert "Bad pages: 1" in run.out
    out = tmp_path / "o"
    assert (out / "lat.tsv").read_text(encoding="utf-8").splitlines()[2] == "rosa\trosā\tN;ABL;SG"
    lexemes = pl.read_csv(out / "lat.lexemes.tsv", separator="\t")
    assert lexemes.select("lemma", "pos", "page").rows() == [
        ("rosa", "N", "rosa"),
        ("ōra", "N", "ora"),
    ]
    assert pl.read_csv(out / "lat.attestations.tsv", separator="\t").height == 6
    coverage = json.loads((out / "lat.coverage.json").read_bytes())
    assert (coverage["forms_left_out"], coverage["unknown_headers"]) == (2, {"wobblative": 1})


@pytest.mark.parametrize("kind", ["ndjson", "xz", "tar", "tar.gz", "zim"])
def test_a_dump_that_is_cut_off_is_an_error(kind, extract, tmp_path):
    dump = write_dump(kind, tmp_path / "dump")
    content = dump.read_bytes()
    # A tar archive is cut between its members, where only its missing end shows the loss.
    dump.write_bytes(content[: content.rindex(b"enwiktionary_") if kind == "tar" else -20])
    run = extract(dump)
    assert (run.status, "cut off" in run.err) == (2, True)
    assert not (tmp_path / "o/lat.tsv").exists()
    assert not list((reading_cache.cache_folder() / "readings").glob("*"))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"a\tb\tc\n", "not a Kiwix ZIM"),
        (LINES.decode().encode("utf-16"), "UTF-16"),
        (json.dumps([json.loads(LINES.splitlines()[0])], indent=1).encode(), "one page a line"),
        (record("x", "<h2>Polish</h2>").encode(), "no page"),
    ],
    ids=["empty", "tsv", "utf-16", "array", "another language"],
)
def test_what_is_no_dump_is_refused_with_its_cause(content, cause, extract, tmp_path):
    (tmp_path / "dump").write_bytes(content)
    run = extract(tmp_path / "dump")
    assert (run.status, cause in run.err) == (2, True)


@pytest.mark.parametrize(
    "spoil",
    [lambda page: page[:-200], lambda page: repr(page.replace(b">", b">\n")).encode()[2:-1]],
    ids=["cut off", "saved as escapes"],
)
def test_a_spoilt_saved_page_is_counted_and_passed_over(spoil, tmp_path):
    folder = write_dump("folder", tmp_path / "pages")
    (folder / "1.html").write_bytes(spoil((folder / "1.html").read_bytes()))
    found = read_wiktionary(folder, LATIN, None)
    assert set(found.attestations["where"]) == {"rosa", "via lata"}
    assert found.coverage["bad_pages"] == 1


def test_extract_never_writes_to_its_input(cli, tmp_path):
    dump = write_dump("ndjson", tmp_path / "lat.lexemes.tsv")
    run = cli("extract", "--lang", "lat", "--wiktionary", dump, "--out", tmp_path / "lat.tsv")
    assert (run.status, dump.read_bytes()) == (2, LINES)


def test_the_cache_follows_content_and_not_names(tmp_path, monkeypatch):
    monkeypatch.setattr(fingerprints, "_QUICK_TO_HASH", 0)
    dump = write_dump("ndjson", tmp_path / "dump")
    first = read_wiktionary(dump, LATIN, None)
    with monkeypatch.context() as patched:
        patched.setattr(read, "read_enterprise", None)
        copy = write_dump("ndjson", tmp_path / "copy")
        assert read_wiktionary(copy, LATIN, None).attestations.equals(first.attestations)
        patched.setattr(fingerprints, "checksum", None)
        assert read_wiktionary(dump, LATIN, None).coverage == first.coverage
    before = dump.stat()
    dump.write_bytes(LINES.replace(b"rosae", b"rosai"))
    os.utime(dump, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert "rosai" in read_wiktionary(dump, LATIN, None).attestations["form"]


def test_workers_keep_the_order_and_do_not_run_the_users_script_again(tmp_path):
    stems = ["".join(letters) for letters in islice(product("abcdefgh", repeat=2), 40)]
    (tmp_path / "dump").write_text("".join(record(f"{s}a", latin_noun(s)) for s in stems))
    (tmp_path / "script.py").write_text(
        "from pathlib import Path\n"
        "from morphaudit.schema.profile import load_profile\n"
        "from morphaudit.sources.wiktionary import read, rendered_pages\n"
        "rendered_pages._BATCH_PAGES = 3\n"
        "found = read.read_wiktionary(Path('dump'), load_profile('lat')).attestations\n"
        "print(*found['where'].unique(maintain_order=True))\n"
    )
    environment = os.environ | {"POLARS_MAX_THREADS": "2"}
    run = subprocess.run(
        [sys.executable, "script.py"], cwd=tmp_path, env=environment, capture_output=True, text=True
    )
    assert (run.stdout.split(), run.stderr) == ([f"{stem}a" for stem in stems], "")


def test_a_zim_gives_the_findings_that_the_snapshot_does(corpus, cli, tmp_path):
    with lzma.open(corpus / "wiktionary/latin-2020.ndjson.xz") as stream:
        lines = list(islice(stream, 12_000, 12_600))
    (tmp_path / "ndjson").write_bytes(b"".join(lines))
    pages = {page["name"]: page["article_body"]["html"] for page in map(json.loads, lines)}
    write_zim(tmp_path / "zim", pages)
    findings = []
    for kind in ("ndjson", "zim"):
        out = tmp_path / f"out-{kind}"
        cli("audit", corpus / "conll2017/lat.tsv", "--wiktionary", tmp_path / kind, "--out", out)
        findings.append((out / "lat/findings.jsonl").read_text(encoding="utf-8"))
    assert '"page":"' in findings[0]
    assert findings[0] == findings[1]
