"""The result of auditing one data set."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import polars as pl

from morphaudit import __version__
from morphaudit.curation.audit.counts import tally, totals, with_settled
from morphaudit.curation.audit.patterns import group_patterns
from morphaudit.curation.corrections.changes import row_changes
from morphaudit.curation.corrections.rewrite import Rewrite
from morphaudit.curation.corrections.safeguards import safeguarded
from morphaudit.curation.corrections.selection import Apply, choose
from morphaudit.schema.dataset import Dataset, Source
from morphaudit.schema.enums import Change, Status
from morphaudit.schema.frames import among, without_empty_fixes
from morphaudit.schema.profile import load_profile

FORMAT = "morphaudit-audit"
FORMAT_VERSION = 2


@dataclass(frozen=True)
class Audit:
    dataset: Dataset
    found: pl.DataFrame  # frames.FINDINGS as the rules gave them, before any decision
    decided: pl.DataFrame  # the same with `status` set, edited fixes and reviewers' own fixes
    sources: tuple[Source, ...] = ()
    spell_checker: str | None = None
    apply: Apply = "safe"
    left_alone: pl.Series | None = None  # lines on which only accepted fixes are made
    p_right: pl.DataFrame | None = None  # by `line`, before any decision; older audits have none

    @cached_property
    def _chosen(self) -> pl.DataFrame:
        standing = without_empty_fixes(self.decided.filter(pl.col("status") != Status.REJECTED))
        chosen = choose(safeguarded(standing, self.dataset), self.apply)
        if self.left_alone is None:
            return chosen
        waits = among("line", self.left_alone) & (pl.col("status") == Status.OPEN)
        return chosen.with_columns(applied=pl.col("applied") & ~waits)

    @cached_property
    def findings(self) -> pl.DataFrame:
        """The findings that stand, with `applied` and `settled` set. Rejected ones stay quiet."""
        dropped = self.changes["line"].filter(
            self.changes["change"].is_in([Change.DROP, Change.MERGE])
        )
        return with_settled(self._chosen, dropped)

    @cached_property
    def patterns(self) -> pl.DataFrame:
        return group_patterns(self.findings)

    @cached_property
    def changes(self) -> pl.DataFrame:
        return row_changes(self.dataset, self._chosen)

    @cached_property
    def rewrite(self) -> Rewrite:
        return Rewrite(self.dataset, self.changes, unquote=self.apply != "none")

    @cached_property
    def summary(self) -> dict[str, Any]:
        dataset, findings = self.dataset, self.findings
        lemmas = dataset.rows["lemma"].drop_nulls().unique()
        return {
            "format": FORMAT,
            "format_version": FORMAT_VERSION,
            "morphaudit": __version__,
            "name": dataset.name,
            "lang": dataset.lang,
            "language": load_profile(dataset.lang).name if dataset.lang else None,
            "input": {
                "path": str(dataset.path.absolute()),
                "sha256": hashlib.sha256(dataset.content).hexdigest(),
                "kind": dataset.layout.kind,
                "reading": dataset.reading,
            },
            "apply": self.apply,
            "rows": dataset.rows.height,
            "lemmas": len(lemmas),
            **totals(findings),
            "rejected": self.decided.height - findings.height,
            "changes": tally(self.changes["change"], Change),
            "sources": [self._describe(source, lemmas) for source in self.sources],
            "speller": self.spell_checker,
        }

    def covers(self, lemmas: pl.Series, *sources: Source) -> int:
        """How many of the lemmas any of the sources has."""
        title = load_profile(self.dataset.lang).title(pl.col("lemma"))
        known = pl.concat([lemmas.clear(), *(s.attestations["lemma"].unique() for s in sources)])
        titles = known.to_frame().select(title).to_series()
        return int(lemmas.to_frame().select(title.is_in(titles.implode()).sum()).item())

    def _describe(self, source: Source, lemmas: pl.Series) -> dict[str, Any]:
        return {
            "name": source.name,
            "kind": source.kind,
            "attestations": source.attestations.height,
            "lemmas_covered": self.covers(lemmas, source),
            "coverage": dict(source.coverage),
        }
