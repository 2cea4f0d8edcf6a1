"""A bounded sample of a language's Wiktionary pages, for audits with no dump."""

import hashlib
import json
import time
import zlib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import polars as pl

from morphaudit.errors import InputError
from morphaudit.schema.frames import with_cells
from morphaudit.schema.profile import Profile, load_profile
from morphaudit.sources.pull import cache
from morphaudit.sources.pull.github import Checkout
from morphaudit.sources.pull.mediawiki import FRESH_SECONDS, fetch_pages
from morphaudit.sources.pull.services import Services
from morphaudit.sources.unimorph.read import read_dataset
from morphaudit.system.files import whole_file

SAMPLE_FILE = "wiktionary-sample.ndjson"
_TITLES_TRIED_A_PAGE = 3
_POSSIBLE_TITLE = r"^[^#<>\[\]|{}\p{Cc}]{1,80}$"


def pull_sample(
    checkout: Checkout, files: Iterable[Path], size: int | None, services: Services
) -> Path | None:
    """A file of rendered pages for some of the files' lemmas, or None where there are none."""
    if size is None:
        size = 300 if services.contact else 50  # a few minutes at either rate
    if size == 0:
        return None
    versions = cache.versions_folder("samples", checkout.iso)
    latest_file = versions / "latest.json"
    question = [checkout.commit, size, services.mediawiki_url, *checkout.missing]
    with suppress(FileNotFoundError):
        latest = json.loads(latest_file.read_bytes())
        if latest["question"] == question and time.time() - latest["time"] < FRESH_SECONDS:
            if latest["entry"] is None:
                return None
            if (versions / latest["entry"]).exists():
                return cache.mark_used(versions / latest["entry"]) / SAMPLE_FILE

    profile = load_profile(checkout.iso)
    titles = choose_titles(files, profile, size * _TITLES_TRIED_A_PAGE)
    try:
        pages = sorted(fetch_pages(titles, size, profile, services), key=lambda page: page["name"])
    except InputError as error:
        raise type(error)(f"{error}; a sample of 0 (--sample 0) goes without Wiktionary") from None
    content = "".join(f"{json.dumps(page)}\n" for page in pages).encode()
    name = hashlib.sha256(content).hexdigest()[:16] if pages else None

    def write(entry: Path) -> None:
        (entry / SAMPLE_FILE).write_bytes(content)

    sample = cache.get_or_build(versions / name, write) / SAMPLE_FILE if name else None
    if not services.offline:
        with whole_file(latest_file) as staged:
            staged.write_text(
                json.dumps({"question": question, "time": time.time(), "entry": name})
            )
    return sample


def choose_titles(files: Iterable[Path], profile: Profile, count: int) -> list[str]:
    """Page titles from each word class in turn, since a faulty column lies within one class.

    The order is by a hash of the title, so an edit to the data changes few of those chosen.
    """
    frames = []
    for path in files:
        with suppress(InputError):  # the audit names a file that can't be read
            rows = read_dataset(path, profile.iso).rows.select("lemma", "features").drop_nulls()
            frames.append(with_cells(rows).select("lemma", "pos").unique())
    if not frames:
        return []
    lemmas = (
        pl.concat(frames)
        .select(profile.title(pl.col("lemma").str.strip_chars()).alias("title"), "pos")
        .filter(pl.col("title").str.contains(_POSSIBLE_TITLE))
        .unique()
    )
    order = pl.Series("order", [zlib.crc32(title.encode()) for title in lemmas["title"]], pl.UInt32)
    return (
        lemmas.with_columns(order)
        .sort("order", "title", "pos")
        .with_columns(turn=pl.int_range(pl.len()).over("pos"))
        .sort("turn", maintain_order=True)["title"]
        .unique(maintain_order=True)
        .head(count)
        .to_list()
    )
