"""Reads the outside sources that a data set is audited against."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from morphaudit.errors import InputError
from morphaudit.schema.dataset import Dataset, Source, SpellChecker
from morphaudit.schema.profile import load_profile
from morphaudit.system.fingerprints import content_key


@dataclass(frozen=True)
class SourcePaths:
    wiktionary: tuple[Path, ...] = ()
    treebank: tuple[Path, ...] = ()
    reference: tuple[Path, ...] = ()
    hunspell: Path | None = None

    @property
    def paths(self) -> tuple[Path, ...]:
        spelling = (self.hunspell,) if self.hunspell else ()
        return (*self.wiktionary, *self.treebank, *self.reference, *spelling)

    @property
    def by_role(self) -> dict[str, tuple[Path, ...]]:
        return vars(self) | {"hunspell": (self.hunspell,) if self.hunspell else ()}

    @classmethod
    def from_roles(cls, roles: Mapping[str, Sequence[Path]]) -> "SourcePaths":
        lists = (tuple(roles.get(role, ())) for role in ("wiktionary", "treebank", "reference"))
        wiktionary, treebank, reference = lists
        return cls(wiktionary, treebank, reference, next(iter(roles.get("hunspell", ())), None))

    def checksums(self) -> list[dict[str, str]]:
        return [
            {
                "role": role,
                "name": path.absolute().name,
                "sha256": content_key(hunspell_files(path)[0] if role == "hunspell" else path),
            }
            for role, paths in self.by_role.items()
            for path in paths
        ]


def hunspell_files(path: Path) -> list[Path]:
    """A dictionary is two files, and is named by either or by their common name."""
    base = path.with_suffix("") if path.suffix in (".dic", ".aff") else path
    return [Path(f"{base}.dic"), Path(f"{base}.aff")]


def source_files(paths: SourcePaths) -> list[Path]:
    spelling = hunspell_files(paths.hunspell) if paths.hunspell else []
    return [*replace(paths, hunspell=None).paths, *spelling]


def read_sources(paths: SourcePaths, dataset: Dataset) -> tuple[Source, ...]:
    profile = load_profile(dataset.lang)
    sources: list[Source] = []
    if paths.wiktionary:
        from morphaudit.sources.wiktionary.read import read_wiktionary

        if dataset.lang is None:
            raise InputError(f"{dataset.path}: its name gives no language, so pass --lang ISO")
        lemmas = dataset.rows["lemma"].drop_nulls().unique()
        sources += (read_wiktionary(path, profile, lemmas) for path in paths.wiktionary)
    if paths.treebank:
        from morphaudit.sources.treebank import read_treebanks

        sources.append(read_treebanks(paths.treebank, profile))
    if paths.reference:
        from morphaudit.sources.unimorph.reference import read_reference

        sources += (read_reference(path, profile) for path in paths.reference)
    return tuple(sources)


def open_spell_checker(paths: SourcePaths) -> SpellChecker | None:
    if paths.hunspell is None:
        return None
    from morphaudit.sources.lexicons.hunspell import open_hunspell

    return open_hunspell(paths.hunspell)
