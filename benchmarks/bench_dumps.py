"""Scanning an XML dump for one language, against only decompressing it; and reading kaikki.org."""

import bz2
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks.harness import Figure, Options, timed

_COPIES = 40  # of a real slice of 9.5 MB
_DECOMPRESS = """import sys, {0}
with {0}.open(sys.argv[1]{1}) as stream:
    while stream.read(1 << 22): pass"""
# libbzip2, and the reader's own decompressor on all cores, which is several times faster.
_BASELINES = {"bz2": "", "indexed_bzip2": ", parallelization=0"}
_READ = """import sys, pathlib
from morphaudit.schema.profile import load_profile
from morphaudit.sources.wiktionary.{0} import read_{0} as read
dump = pathlib.Path(sys.argv[1])
read({1}, load_profile(sys.argv[2]))"""


def _large_dump(options: Options, copies: int) -> Path:
    real = bz2.decompress(
        (options.corpus / "wiktionary/xml/enwiktionary-2018-slice.xml.bz2").read_bytes()
    )
    start, end = real.index(b"<page>"), real.rindex(b"</mediawiki>")
    # Each copy has titles of its own, since a page that stands twice is read once.
    pages = (real[start:end].replace(b"</title>", b"%d</title>" % n) for n in range(copies))
    path = options.scratch / f"dump-{copies}.xml.bz2"
    with ThreadPoolExecutor() as pool:
        path.write_bytes(b"".join(pool.map(bz2.compress, (real[:start], *pages, real[end:]))))
    return path


def measure(options: Options) -> Iterator[Figure]:
    dump = _large_dump(options, max(int(_COPIES * options.scale), 1))
    baselines = {
        module: timed(sys.executable, "-c", _DECOMPRESS.format(module, arguments), dump)
        for module, arguments in _BASELINES.items()
    }
    for lang in ("lat", "eng"):  # an eighth of the slice's pages, and nearly all of them
        scan = timed(sys.executable, "-c", _READ.format("xml_dump", "[dump]"), dump, lang)
        name = f"XML dump scanned for {lang}"
        for module, baseline in baselines.items():
            ratio = baseline.seconds / scan.seconds
            yield Figure(f"{name}, against {module}", ratio, "x decompression", ">= 0.5")
        yield Figure(f"{name}, peak memory", scan.peak_gb, "GB")
    verbs = options.corpus / "wiktionary/kaikki/ron-verbs.jsonl.zst"
    kaikki = timed(sys.executable, "-c", _READ.format("kaikki", "dump"), verbs, "ron")
    yield Figure("kaikki.org's Romanian verbs read", kaikki.seconds, "s")
