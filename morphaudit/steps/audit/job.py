"""One file to audit, and what the output folder already holds."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

from morphaudit.curation.audit.folder import read_summary
from morphaudit.curation.audit.options import DECISIONS_FILE, Options, read_options
from morphaudit.curation.audit.parts import SUMMARY
from morphaudit.curation.corrections.selection import Apply
from morphaudit.errors import InputError
from morphaudit.schema.dataset import Dataset
from morphaudit.sources.unimorph.read import read_dataset
from morphaudit.steps.audit.outside_sources import SourcePaths
from morphaudit.system.files import checksum
from morphaudit.system.folder_swap import recover

Keep = Literal["all", "decisions", "nothing"]  # of an earlier audit's options


@dataclass(frozen=True)
class Job:
    """It holds only paths and settings, so it can travel to a worker."""

    name: str
    path: Path
    out: Path
    lang: str | None = None
    sources: SourcePaths = field(default_factory=SourcePaths)
    decisions: Path | None = None
    apply: Apply = "safe"
    origin: Mapping[str, str] = field(default_factory=dict)  # repository and commit, if pulled
    keep: Keep = "all"
    sample: int | None = None
    chose_wiktionary: bool = False  # whether pulling chose it, and not the user
    earlier: tuple[str, ...] = ()  # the folders with audits of this data set, its own first
    formerly: tuple[str, ...] = ()  # its other names in those audits and before
    expected: str | None = None  # `folder_state` when the job was planned
    piped: Dataset | None = None  # a pipe can be read only once

    @property
    def folder(self) -> Path:
        return self.out / self.name

    @property
    def decisions_file(self) -> Path | None:
        """The file named, or else the one that review keeps in the output folder."""
        reviewed = self.out / DECISIONS_FILE
        return self.decisions or (reviewed if reviewed.exists() else None)

    @property
    def inputs(self) -> tuple[Path, ...]:
        return (self.path, *self.sources.paths, *filter(None, [self.decisions_file]))

    def folder_state(self) -> str:
        """Differs once another run has written to any of the job's folders."""
        summaries = (self.out / name / SUMMARY for name in (self.name, *self.earlier))
        return " ".join(checksum(path) if path.is_file() else "-" for path in summaries)

    def read(self) -> Dataset:
        if self.piped:
            return replace(self.piped, name=self.name, lang=self.lang or self.piped.lang)
        return read_dataset(self.path, self.lang, self.name)


@dataclass(frozen=True, eq=False)
class SavedAudit:
    """An audit in the output folder."""

    folder: Path
    summary: dict[str, Any]

    @cached_property
    def options(self) -> Options:
        return read_options(self.folder, self.summary)

    @cached_property
    def file(self) -> Path | None:
        """The input's place, by which it is known while it is there."""
        return self.options.input and self.options.input.resolve()

    @cached_property
    def input(self) -> dict[str, Any]:
        return dict(self.summary["input"])


def saved_audits(out: Path, pattern: str = "*") -> list[SavedAudit]:
    recover(out)
    audits = []
    for folder in sorted(out.glob(pattern)):
        with suppress(InputError):  # a newer version's audit is refused if it is in the way
            if summary := read_summary(folder):
                audits.append(SavedAudit(folder, summary))
    return audits


def checkout_of(path: Path, origin: Mapping[str, Any]) -> Path | None:
    """The top of a pulled repository, which lies in a folder named after its commit."""
    return next((up for up in path.parents if up.parent.name == origin.get("commit")), None)
