"""An audit folder under review, kept in step with the files on disk."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import polars as pl

from morphaudit.curation.audit.folder import SUGGESTIONS_FILE, audit_folders
from morphaudit.curation.decisions.file_format import Record
from morphaudit.curation.decisions.matching import by_origin
from morphaudit.curation.decisions.record import DecisionsFile
from morphaudit.curation.decisions.verdicts import not_undone
from morphaudit.errors import InputError
from morphaudit.review.reviewed_dataset import ReviewedDataset
from morphaudit.system.fingerprints import digest
from morphaudit.system.progress import progress


class ReviewedFolder:
    """`stamp` changes with each new audit, so that a page can tell that it is out of date."""

    def __init__(self, out: Path, decisions: Path, reviewer: str) -> None:
        self.out, self.reviewer = out, reviewer
        self.decisions_file = DecisionsFile(decisions)
        self._open()

    def _audit_stamp(self) -> str:
        names = ("summary.json", SUGGESTIONS_FILE)
        paths = (path for name in names for at in ("", "*/") for path in self.out.glob(at + name))
        times = sorted((str(path), path.stat().st_mtime_ns) for path in paths)
        return digest(times)[:16]

    def _open(self) -> None:
        stamp, folders, log = self._audit_stamp(), audit_folders(self.out), self.decisions_file.log
        self.in_force = not_undone(log.decisions)
        datasets = {}
        with progress("Opening the audit", len(folders)) as advance:
            for folder in folders:
                reviewed = ReviewedDataset(folder, log, self.in_force)
                datasets[reviewed.dataset.name] = reviewed
                advance(1)
        self.datasets, self.stamp = datasets, stamp

    def refresh(self) -> None:
        """Follows a new audit, and decisions that git or another process has brought."""
        if not self.decisions_file.is_current:
            self.decisions_file = DecisionsFile(self.decisions_file.path)
            self.in_force = not_undone(self.decisions_file.log.decisions)
            for reviewed in self.datasets.values():
                reviewed.read_decisions(self.decisions_file.log, self.in_force)
        if self.stamp != self._audit_stamp():
            self._open()

    def dataset(self, name: str) -> ReviewedDataset:
        if name not in self.datasets:
            raise InputError(f"this audit has no data set called {name!r}")
        return self.datasets[name]

    def record(self, reviewer: str, records: Sequence[Record]) -> str:
        """Writes the records as one decision, and returns its id once they are on disk."""
        added = self.decisions_file.write(reviewer, records)
        before, self.in_force = self.in_force, not_undone(self.decisions_file.log.decisions)
        changed = pl.concat([before, self.in_force]).filter(pl.col("number").is_unique())
        languages = set(changed["lang"])
        for reviewed in self.datasets.values():
            if None in (reviewed.dataset.lang, *languages) or reviewed.dataset.lang in languages:
                reviewed.add_decisions(added, self.in_force)
        return str(added.decisions["id"][0])

    def stale(self) -> list[tuple[ReviewedDataset, pl.DataFrame]]:
        """Each data set's stale decisions, less those made on its language's other data sets."""
        return [
            (reviewed, reviewed.decisions.stale.filter("own"))
            for reviewed in self.datasets.values()
            if reviewed.decisions.stale.height
        ]

    def decisions_elsewhere(self) -> list[dict[str, Any]]:
        """The decisions on data sets that the audit lacks, counted for each."""
        left = self.in_force
        for reviewed in self.datasets.values():
            if reviewed.verdicts.decisions.height:
                left = reviewed.decisions.elsewhere(left)
        return by_origin(left)
