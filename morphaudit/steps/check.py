"""Runs the row rules over files, one file at a time, and keeps the totals."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import polars as pl

from morphaudit.curation.audit.counts import tally
from morphaudit.curation.corrections.safeguards import safeguarded
from morphaudit.errors import InputError
from morphaudit.reports.rule_reference import rule_named
from morphaudit.schema.dataset import Dataset
from morphaudit.schema.enums import Severity
from morphaudit.sources.unimorph.discovery import discover
from morphaudit.sources.unimorph.read import read_dataset
from morphaudit.validators.registry import rules
from morphaudit.validators.run import check


class CheckRun:
    """Finds the files at once. The totals grow as `results` checks each of them."""

    def __init__(self, paths: Iterable[Path], lang: str | None, ignore: Iterable[str]) -> None:
        self._ignored = [rule_named(name, rules("row")).name for name in ignore]
        found = discover(paths)
        self._paths, self._lang = found.files, lang
        self.skipped = found.skipped
        self.files = self.rows = 0
        self.counts: Counter[str] = Counter()  # of findings, by severity
        self.unreadable: dict[str, str] = {}  # path -> reason

    def results(
        self, on_unreadable: Callable[[Path, str], None]
    ) -> Iterator[tuple[Dataset, pl.DataFrame]]:
        """Each data set with its findings. A file that can't be read stops no other."""
        for name, path in self._paths.items():
            try:
                dataset = read_dataset(path, self._lang, name)
            except InputError as error:
                self.unreadable[str(path)] = str(error)
                on_unreadable(path, str(error))
                continue
            findings = safeguarded(check(dataset), dataset)
            findings = findings.filter(~pl.col("rule").is_in(self._ignored))
            self.files += 1
            self.rows += dataset.rows.height
            self.counts.update(tally(findings["severity"], Severity))
            yield dataset, findings

    def has_failed(self, strict: bool) -> bool:
        """Whether there was an error or, if `strict`, a warning."""
        return bool(self.counts[Severity.ERROR] or (strict and self.counts[Severity.WARNING]))
