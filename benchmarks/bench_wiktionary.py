"""Rendered Wiktionary pages: the table reader, `extract`, and an audit against a dump.

`--peer wiktextract=PYTHON` names a Python that has wiktextract, to time on the same tables.
"""

import gc
import json
import lzma
import os
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from selectolax.lexbor import LexborHTMLParser

from benchmarks.harness import Figure, Options, morphaudit, timed
from morphaudit.schema.profile import load_profile
from morphaudit.sources.wiktionary.html_sections import language_section
from morphaudit.sources.wiktionary.page import Page, PageReader
from morphaudit.sources.wiktionary.reading import ReadingBuilder

_LATIN = "wiktionary/latin-2020.ndjson.xz"
_READ_LINES = "import lzma, sys\nfor line in lzma.open(sys.argv[1]): pass"


def _pages(lines: Iterator[bytes]) -> list[Page]:
    return [Page(page["name"], page["article_body"]["html"]) for page in map(json.loads, lines)]


def _samples(options: Options) -> dict[str, list[Page]]:
    with lzma.open(options.corpus / _LATIN) as lines:
        samples = {"lat": _pages(islice(lines, 0, None, round(50 / min(options.scale, 1))))}
    with (options.corpus / "wiktionary/module-tables.ndjson").open("rb") as lines:
        pages = _pages(lines)
    for iso in ("deu", "fin", "rus", "spa"):
        name = load_profile(iso).name
        samples[iso] = [page for page in pages if language_section(page.html, name)]
    return samples


def _for_peer(page: Page, language: str) -> dict[str, str]:
    """Only the page's tables, without the links that wikitext would not have as HTML."""
    tables = "\n".join(table.html for table in LexborHTMLParser(page.html).css("table"))
    pos = "verb" if "Conjugation" in page.html else "adj" if "Masculine" in tables else "noun"
    tables = re.sub(r"</?(?:a|tbody)\b[^>]*>", "", tables)
    return {"title": page.title, "language": language, "pos": pos, "tables": tables}


def _table_rates(options: Options) -> Iterator[Figure]:
    gc.set_threshold(100_000)  # as in the processes that read pages
    for iso, pages in _samples(options).items():
        profile = load_profile(iso)
        start = time.process_time()
        reader, builder = PageReader(profile), ReadingBuilder()
        for page in pages:
            reader.read(page, builder)
        forms = builder.finish().attestations.height
        seconds = time.process_time() - start
        yield Figure(f"{profile.name} pages, on one core", forms / seconds, "forms/s")
        if peer := options.peers.get("wiktextract"):
            sample = options.scratch / "peer-tables.json"
            sample.write_text(json.dumps([_for_peer(page, profile.name) for page in pages]))
            script = Path(__file__).with_name("wiktextract_tables.py")
            output = subprocess.run([*peer, script, sample], capture_output=True, check=True)
            theirs = json.loads(output.stdout.splitlines()[-1])
            name = f"wiktextract, the same {profile.name} tables"
            yield Figure(name, theirs["forms"] / theirs["seconds"], "forms/s")
            yield Figure(f"{name}: its time over ours", theirs["seconds"] / seconds, "x", ">= 25")


def _audit(options: Options) -> Iterator[Figure]:
    pages = options.corpus / _LATIN
    baseline = timed(sys.executable, "-c", _READ_LINES, pages).seconds
    yield Figure("reading the Latin pages' lines through lzma", baseline, "s")
    shutil.rmtree(os.environ["MORPHAUDIT_CACHE"], ignore_errors=True)
    data, out = options.corpus / "conll2017/lat.tsv", options.scratch / "latin-audit"
    for state, target in (("first", "< 3"), ("cached", "< 1")):
        seconds = morphaudit("audit", data, "--wiktionary", pages, "--out", out).seconds
        yield Figure(
            f"{state} audit of Latin 2017, over that time", seconds / baseline, "x", target
        )


def _extract(options: Options) -> Iterator[Figure]:
    timings = []
    for step in (round(10 / options.scale), round(1 / options.scale)):
        dump = options.scratch / f"latin-{step}.ndjson"
        with lzma.open(options.corpus / _LATIN) as lines, dump.open("wb") as sample:
            sample.writelines(islice(lines, 0, None, max(step, 1)))
        out = options.scratch / "extracted.tsv"
        timings.append(morphaudit("extract", "--lang", "lat", "--wiktionary", dump, "--out", out))
        dump.unlink()
    small, large = timings
    yield Figure("extract, Latin", out.read_bytes().count(b"\n") / large.seconds, "rows/s")
    yield Figure("extract: time for 10x the pages", large.seconds / small.seconds, "x", "<= 12")
    yield Figure("extract: peak memory, a tenth of the pages", small.peak_gb, "GB")
    yield Figure("extract: peak memory", large.peak_gb, "GB")


def measure(options: Options) -> Iterator[Figure]:
    yield from _table_rates(options)
    yield from _audit(options)
    yield from _extract(options)
