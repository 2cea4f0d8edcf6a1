"""Keeps readings on disk, by the dump's content, the readers' code and the language."""

import hashlib
import json
import shutil
import tempfile
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cache
from itertools import chain
from pathlib import Path

import polars as pl

from morphaudit import __version__, schema
from morphaudit.files import cache_folder, checksum
from morphaudit.schema.profile import Profile
from morphaudit.sources.wiktionary.reading import Coverage, Reading

_PART_ROWS = 250_000


@dataclass(frozen=True)
class Stored:
    """A reading in the cache, which can be scanned without holding all of it."""

    folder: Path

    @property
    def attestations(self) -> pl.LazyFrame:
        return pl.concat(self.attestation_parts())

    @property
    def lexemes(self) -> pl.LazyFrame:
        return pl.concat(self._parts("lexemes"))

    @property
    def coverage(self) -> Coverage:
        saved = json.loads((self.folder / "coverage.json").read_bytes())
        return Coverage(**{k: Counter(v) if isinstance(v, dict) else v for k, v in saved.items()})  # type: ignore[arg-type]

    def attestation_parts(self) -> list[pl.LazyFrame]:
        return self._parts("attestations")

    def _parts(self, name: str) -> list[pl.LazyFrame]:
        parts = sorted(self.folder.glob(f"{name}-*.parquet"))
        return [pl.scan_parquet(part, glob=False, hive_partitioning=False) for part in parts]


def _digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, default=str).encode()).hexdigest()[:32]


@cache
def _parser_version() -> str:
    """Changes with any reader, vocabulary or profile, so that no stale reading is used."""
    folders = (Path(__file__).parent, Path(schema.__file__).parent)
    sources = sorted(
        p for f in folders for p in f.rglob("*") if p.suffix in (".py", ".toml", ".tsv")
    )
    return _digest(__version__, *map(checksum, sources))


def entry_for(content: object, profile: Profile, titles: Collection[str] | None) -> Path:
    wanted = None if titles is None else sorted(titles)
    key = _digest(content, _parser_version(), profile.name, profile.code, wanted)
    return cache_folder() / "readings" / f"{profile.iso}-{key}"


def look_up(entry: Path) -> Stored | None:
    if not (entry / "coverage.json").is_file():
        return None
    entry.touch()  # the least recently used are pruned first
    return Stored(entry)


def store(entry: Path, readings: Iterable[Reading]) -> Stored:
    """Writes readings as they come. The entry appears only once it is whole."""
    entry.parent.mkdir(parents=True, exist_ok=True)
    scratch = Path(tempfile.mkdtemp(dir=entry.parent, prefix=".partial-"))
    try:
        coverage, parts = Coverage(), 0
        held: list[Reading] = []
        for reading in chain(readings, [None]):
            held += [reading] if reading else []
            if reading is None or sum(r.attestations.height for r in held) >= _PART_ROWS:
                part = Reading.concat(held)
                part.attestations.write_parquet(scratch / f"attestations-{parts:06}.parquet")
                part.lexemes.write_parquet(scratch / f"lexemes-{parts:06}.parquet")
                coverage.add(part.coverage)
                held, parts = [], parts + 1
        (scratch / "coverage.json").write_text(json.dumps(coverage.as_json()), encoding="ascii")
        try:
            scratch.rename(entry)
        except OSError:
            if look_up(entry) is None:  # else another process stored the same reading first
                raise
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
    return Stored(entry)
