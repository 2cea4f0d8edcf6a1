"""`check` on small, large and awkward files, beside um-canonicalize if that peer is given.

python -m benchmarks check --peer "um-canonicalize=python -m um_canonicalize.canonicalize"
"""

import sys
from collections.abc import Iterator
from itertools import islice, product
from pathlib import Path

from benchmarks.harness import Figure, Options, large_input, morphaudit, timed

_ARGUMENTS = [f"{person},{number}" for person in "123" for number in ("SG", "DU", "PL")]
_SLOTS = (
    "PST PRS FUT RCT",
    "IND SBJV IMP OPT POT",
    "ACT PASS MID CAUS",
    "POS NEG",
    "HAB PFV PRF ITER",
)


def measure(options: Options) -> Iterator[Figure]:
    start = timed(sys.executable, "-c", "import polars", repeat=5).seconds
    small = morphaudit("check", large_input(options, 10_000), repeat=5).seconds
    yield Figure("10,000 rows", small / start, "x `import polars`", "at most 6")
    helped = morphaudit("--help", repeat=5).seconds
    yield Figure("`--help`", helped / start, "x `import polars`", "at most 1")

    rows = options.rows(10_000_000)
    path = large_input(options, rows)
    large = morphaudit("check", path)
    yield Figure(f"{rows:,} rows", rows / large.seconds, "rows/s")
    yield Figure(f"{rows:,} rows, peak memory", large.peak_gb, "GB")
    if peer := options.peers.get("um-canonicalize"):
        ratio = timed(*peer, path).seconds / large.seconds
        yield Figure(f"{rows:,} rows", ratio, "x um-canonicalize", "at least 3")

    rows = options.rows(1_000_000)
    wrong = options.scratch / "isl-all-wrong.tsv"
    wrong.write_bytes(large_input(options, rows).read_bytes().replace(b"\n", b" \n"))
    yield Figure(f"{rows:,} rows, all wrong", rows / morphaudit("check", wrong).seconds, "rows/s")
    count = min(options.rows(50_000), 50_000)
    seconds = morphaudit("check", _distinct_bundles(options, count)).seconds
    yield Figure(f"{count:,} distinct bundles", seconds, "s")
    yield Figure("the corpus's UniMorph folder", _folder(options), "s")


def _distinct_bundles(options: Options, count: int) -> Path:
    path = options.scratch / "bundles.tsv"
    bundles = islice(product(_ARGUMENTS, _ARGUMENTS, *map(str.split, _SLOTS)), count)
    path.write_text(
        "".join(
            f"see\tsee{''.join(rest).lower()}\tV;NOM({subject});ACC({target});{';'.join(rest)}\n"
            for subject, target, *rest in bundles
        )
    )
    return path


def _folder(options: Options) -> float:
    """Two of its files are not UniMorph, hence the status 2."""
    command = (sys.executable, "-m", "morphaudit", "check", options.corpus / "unimorph")
    return timed(*command, statuses=(0, 1, 2)).seconds
