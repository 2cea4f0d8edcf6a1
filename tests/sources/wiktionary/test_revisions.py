"""A page that a dump holds more than once is read in its latest revision."""

import json
import random
from xml.sax.saxutils import escape

import pytest

from morphaudit.schema.profile import load_profile
from morphaudit.sources.wiktionary import rendered_pages
from morphaudit.sources.wiktionary.read import read_wiktionary
from tests.support.rendered import latin_noun

LATIN = load_profile("lat")


def html_of(stem):
    return latin_noun(stem) if stem else "<h2>Italian</h2>"


def enterprise(pages):
    def record(title, revision, stem):
        version = ({"comment": "first"} if revision % 2 else {}) | {"identifier": revision}
        return {"name": title, "article_body": {"html": html_of(stem)}, "version": version}

    return "".join(f"{json.dumps(record(*page))}\n" for page in pages)


def xml(pages):
    def page(title, revision, stem):
        text = f"==Latin==\n===Noun===\n{{{{la-noun|{stem}a<1>|g=f}}}}\n# a" if stem else "==Ido=="
        text += f"\n# {{{{infl of|la|{stem}a||nom|s}}}}"
        return (
            f"<page><title>{title}</title><ns>0</ns><id>1</id>"
            f"<revision><id>{revision}</id><text>{escape(text)}</text></revision></page>\n"
        )

    return f"<mediawiki>\n{''.join(page(*each) for each in pages)}</mediawiki>\n"


def saved(pages):
    ((title, revision, stem),) = pages
    script = f'<script>{{"wgRevisionId":{revision}}}</script>'
    return f"<!DOCTYPE html><html><title>{title}</title>{script}{html_of(stem)}</html>"


def reading(folder, write, pages, size):
    folder.mkdir()
    for start in range(0, len(pages), size):
        name = f"{start}.{'html' if write is saved else 'dump'}"
        (folder / name).write_text(write(pages[start : start + size]), "utf-8")
    source = read_wiktionary(folder, LATIN)
    return sorted(source.attestations.rows(), key=str), source.coverage


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("write", "size"), [(enterprise, 99), (enterprise, 2), (xml, 99), (xml, 2), (saved, 1)]
)
def test_older_copies_change_nothing_wherever_they_stand(tmp_path, monkeypatch, write, size, seed):
    monkeypatch.setattr(rendered_pages, "_BATCH_PAGES", 3)
    latest = [("rosa", 101, "rōs"), ("mensa", 20, "mēns"), ("via", 33, None)]
    pages = [*latest, ("rosa", 99, "ros"), ("rosa", 8, None), ("via", 32, "vi"), latest[1]]
    random.Random(seed).shuffle(pages)

    rows, coverage = reading(tmp_path / "all", write, pages, size)

    assert (rows, coverage) == reading(tmp_path / "latest", write, latest, size)
    assert {row[0] for row in rows} == {"rōsa", "mēnsa"} and coverage["pages"] == 2


def test_copies_without_a_revision_are_all_read(tmp_path):
    records = ({"name": "rosa", "article_body": {"html": html_of(s)}} for s in ("ros", "rōs"))
    (tmp_path / "dump").write_text("".join(f"{json.dumps(each)}\n" for each in records))
    assert {*read_wiktionary(tmp_path / "dump", LATIN).attestations["lemma"]} == {"rosa", "rōsa"}
