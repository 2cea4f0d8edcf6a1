"""`convert` and `split` on a tenfold input, and `canonical` beside um-canonicalize."""

import subprocess
from collections.abc import Iterator

from benchmarks.harness import Figure, Options, large_input, morphaudit
from morphaudit.errors import InputError
from morphaudit.schema.bundle import BundleError
from morphaudit.schema.tag_order import canonical
from morphaudit.sources.unimorph.discovery import discover
from morphaudit.sources.unimorph.read import read_dataset


def measure(options: Options) -> Iterator[Figure]:
    rows = options.rows(2_000_000)
    inputs = [large_input(options, rows // 10), large_input(options, rows)]
    for command, *flags in (("convert", "--to", "layered"), ("split",)):
        small, large = (
            morphaudit(command, path, *flags, "--out", path.with_suffix(f".{command}")).seconds
            for path in inputs
        )
        yield Figure(f"{command}, {rows:,} rows", rows / large, "rows/s")
        yield Figure(f"{command}, time for a tenfold input", large / small, "x", "about 10")
    if peer := options.peers.get("um-canonicalize"):
        yield from _beside(peer, options)


def _beside(peer: list[str], options: Options) -> Iterator[Figure]:
    """Gives the peer each file's distinct bundles, so that it can accept as many as possible."""
    accepted = same = 0
    sample = options.scratch / "bundles.tsv"
    for path in discover([options.corpus / "unimorph"]).files.values():
        try:
            bundles = read_dataset(path).rows["features"].drop_nulls().unique().to_list()
            ours = list(map(canonical, bundles))
        except (InputError, BundleError):
            continue
        sample.write_text("".join(f"a\ta\t{text}\n" for text in bundles), encoding="utf-8")
        done = subprocess.run([*peer, sample], capture_output=True, encoding="utf-8")
        if done.returncode == 0:
            accepted += 1
            same += ours == [line.split("\t")[2] for line in done.stdout.splitlines()]
    yield Figure(
        "files in um-canonicalize's order, of those it accepts", same, f"of {accepted}", "all"
    )
