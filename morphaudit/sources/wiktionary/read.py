"""Reads any Wiktionary dump, or a folder of them, through the cache."""

from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

import polars as pl

from morphaudit.schema.dataset import Source
from morphaudit.schema.profile import Profile
from morphaudit.sources.wiktionary import reading_cache
from morphaudit.sources.wiktionary.dump_kinds import DumpKind, find_dumps
from morphaudit.sources.wiktionary.enterprise import read_enterprise
from morphaudit.sources.wiktionary.reading import Coverage, Reading
from morphaudit.sources.wiktionary.saved_pages import read_saved_pages
from morphaudit.sources.wiktionary.zim import read_zim, zim_checksum
from morphaudit.system.fingerprints import content_key
from morphaudit.system.progress import progress

Titles = Collection[str] | None
# A folder's files of such a format are one dump, since a page may stand in two of them.
_IN_PARTS = (DumpKind.ENTERPRISE, DumpKind.XML, DumpKind.HTML)


def _parse(
    files: Sequence[Path], kind: DumpKind, profile: Profile, titles: Titles
) -> Iterator[Reading]:
    with progress(f"Parsing {profile.name} entries"):
        match kind:
            case DumpKind.HTML:
                yield from read_saved_pages(files, profile, titles)
            case DumpKind.ENTERPRISE:
                yield from read_enterprise(files, profile, titles)
            case DumpKind.ZIM:
                yield from read_zim(files[0], profile, titles)
            case DumpKind.XML:
                from morphaudit.sources.wiktionary.xml_dump import read_xml_dump

                yield read_xml_dump(files, profile, titles)
            case DumpKind.KAIKKI:
                from morphaudit.sources.wiktionary.kaikki import read_kaikki

                yield read_kaikki(files[0], profile, titles)


def _content(file: Path, kind: DumpKind) -> object:
    if kind is DumpKind.HTML:
        return file.name, content_key(file)  # a page with no title is named after its file
    if kind is DumpKind.XML:
        from morphaudit.sources.wiktionary.multistream import index_of

        return content_key(file), bool(index_of(file))  # an index spares some streams
    return (kind is DumpKind.ZIM and zim_checksum(file)) or content_key(file)


def parse_into_cache(
    path: Path, profile: Profile, titles: Titles = None
) -> list[reading_cache.Stored]:
    """Parses each dump at the path that the cache lacks."""
    found = find_dumps(path)
    dumps = [([file], kind) for file, kind in found.items() if kind not in _IN_PARTS]
    for kind in _IN_PARTS:
        if parts := [file for file in found if found[file] is kind]:
            dumps.append((parts, kind))
    stored = []
    for files, kind in dumps:
        entry = reading_cache.entry_for([_content(file, kind) for file in files], profile, titles)
        stored.append(
            reading_cache.look_up(entry)
            or reading_cache.store(entry, _parse(files, kind, profile, titles))
        )
    return stored


def total_coverage(stored: Sequence[reading_cache.Stored]) -> Coverage:
    coverage = Coverage()
    for part in stored:
        coverage.add(part.coverage)
    return coverage


def read_wiktionary(path: Path, profile: Profile, lemmas: pl.Series | None = None) -> Source:
    """What the dump says of the given lemmas' pages, or of all the language's pages."""
    titles = None
    if lemmas is not None:
        wanted = pl.select(profile.title(pl.lit(lemmas.drop_nulls().cast(pl.String))))
        titles = frozenset(wanted.to_series())
    stored = parse_into_cache(path, profile, titles)
    attestations = pl.concat(part.attestations for part in stored).collect()
    return Source(path.name, "wiktionary", attestations, total_coverage(stored).as_json())
