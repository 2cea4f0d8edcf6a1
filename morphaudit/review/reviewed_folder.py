"""An audit folder under review, kept in step with the files on disk."""

import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import polars as pl

from morphaudit.curation.audit.folder import SUGGESTIONS_FILE, audit_folders
from morphaudit.curation.decisions.apply import elsewhere
from morphaudit.curation.decisions.file import Record
from morphaudit.curation.decisions.journal import Journal
from morphaudit.curation.decisions.reach import by_origin
from morphaudit.curation.decisions.votes import standing
from morphaudit.errors import InputError
from morphaudit.review.reviewed_dataset import Binder
from morphaudit.system.progress import progress


class Desk:
    def __init__(self, out: Path, decisions: Path, reviewer: str) -> None:
        self.out, self.reviewer = out, reviewer
        self.journal = Journal(decisions)
        self._open()

    def _audit_stamp(self) -> str:
        names = ("summary.json", SUGGESTIONS_FILE)
        paths = (path for name in names for at in ("", "*/") for path in self.out.glob(at + name))
        times = sorted((str(path), path.stat().st_mtime_ns) for path in paths)
        return hashlib.sha256(ascii(times).encode()).hexdigest()[:16]

    def _open(self) -> None:
        stamp, folders, log = self._audit_stamp(), audit_folders(self.out), self.journal.log
        self.standing = standing(log.decisions)
        binders = {}
        with progress("Opening the audit", len(folders)) as advance:
            for folder in folders:
                binder = Binder(folder, log, self.standing)
                binders[binder.dataset.name] = binder
                advance(1)
        self.binders, self.stamp = binders, stamp

    def refresh(self) -> None:
        """Follows a new audit, and decisions that git or another process has brought."""
        if not self.journal.is_current:
            self.journal = Journal(self.journal.path)
            self.standing = standing(self.journal.log.decisions)
            for binder in self.binders.values():
                binder.reread(self.journal.log, self.standing)
        if self.stamp != self._audit_stamp():
            self._open()

    def binder(self, dataset: str) -> Binder:
        if dataset not in self.binders:
            raise InputError(f"this audit has no data set called {dataset!r}")
        return self.binders[dataset]

    def record(self, reviewer: str, records: Sequence[Record]) -> str:
        """Writes the records as one step, and returns its id once they are on disk."""
        added = self.journal.write(reviewer, records)
        before, self.standing = self.standing, standing(self.journal.log.decisions)
        changed = pl.concat([before, self.standing]).filter(pl.col("number").is_unique())
        languages = set(changed["lang"])
        for binder in self.binders.values():
            if None in (binder.dataset.lang, *languages) or binder.dataset.lang in languages:
                binder.absorb(added, self.standing)
        return str(added.decisions["id"][0])

    def stale(self) -> list[tuple[Binder, pl.DataFrame]]:
        """Each data set's stale decisions, less those made on its language's other data sets."""
        return [
            (binder, binder.stale.filter("own"))
            for binder in self.binders.values()
            if binder.stale.height
        ]

    def unreached(self) -> list[dict[str, Any]]:
        """The decisions on data sets that the audit lacks, counted for each."""
        left = self.standing
        for binder in self.binders.values():
            if binder.votes.decisions.height:
                left = elsewhere(left, binder.votes, binder.stale)
        return by_origin(left)
