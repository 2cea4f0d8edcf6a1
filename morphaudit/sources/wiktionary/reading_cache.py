"""Keeps readings on disk, by the dump's content, the readers' code and the language."""

import json
from collections import Counter
from collections.abc import Collection, Iterable
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from functools import cache
from itertools import chain
from pathlib import Path

import polars as pl

from morphaudit import __version__, schema, text
from morphaudit.errors import InputError
from morphaudit.schema.profile import Profile
from morphaudit.sources import wiktionary
from morphaudit.sources.wiktionary.reading import Coverage, Reading
from morphaudit.system.files import cache_folder, checksum, scratch_folder
from morphaudit.system.fingerprints import digest
from morphaudit.system.parquet import scan_frame, write_frame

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
        return [scan_frame(part) for part in parts]


@cache
def _parser_version() -> str:
    """Changes with any reader, vocabulary or profile, so that no stale reading is used."""
    folders = (Path(str(package.__file__)).parent for package in (wiktionary, schema, text))
    sources = sorted(
        p for f in folders for p in f.rglob("*") if p.suffix in (".py", ".toml", ".tsv", ".json")
    )
    return digest((__version__, *map(checksum, sources)))


def entry_for(content: object, profile: Profile, titles: Collection[str] | None) -> Path:
    wanted = None if titles is None else sorted(titles)
    key = digest((content, _parser_version(), profile.headings, profile.code, wanted))[:32]
    return cache_folder() / "readings" / f"{profile.iso}-{key}"


def look_up(entry: Path) -> Stored | None:
    if not (entry / "coverage.json").is_file():
        return None
    with suppress(OSError):  # a shared cache may be read-only
        entry.touch()  # the least recently used are pruned first
    return Stored(entry)


def store(entry: Path, readings: Iterable[Reading]) -> Stored:
    """Writes readings as they come. The entry appears only once it is whole."""
    from morphaudit.schema import models

    with ExitStack() as stack:
        try:
            scratch = stack.enter_context(scratch_folder(entry.parent)) / entry.name
        except OSError as error:
            raise InputError(
                f"the cache {cache_folder()} can't be written to ({error.strerror}); "
                "set MORPHAUDIT_CACHE to another folder"
            ) from error
        scratch.mkdir()  # readable by others who share the cache, as a temporary folder is not
        coverage, parts = Coverage(), 0
        held: list[Reading] = []
        for reading in chain(readings, [None]):
            held += [reading] if reading else []
            if reading is None or sum(r.attestations.height for r in held) >= _PART_ROWS:
                part = Reading.concat(held)
                models.enforce(models.Attestations, part.attestations)
                models.enforce(models.Lexemes, part.lexemes)
                write_frame(part.attestations, scratch / f"attestations-{parts:06}.parquet")
                write_frame(part.lexemes, scratch / f"lexemes-{parts:06}.parquet")
                coverage.add(part.coverage)
                held, parts = [], parts + 1
        (scratch / "coverage.json").write_text(json.dumps(coverage.as_json()), encoding="ascii")
        try:
            scratch.rename(entry)
        except OSError:
            if look_up(entry) is None:  # else another process stored the same reading first
                raise
    return Stored(entry)
