"""The result of auditing one data set."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import polars as pl

from morphaudit import __version__
from morphaudit.curation.changes import row_changes
from morphaudit.curation.patterns import group_patterns
from morphaudit.curation.rewrite import Rewrite
from morphaudit.curation.selection import Apply, choose
from morphaudit.schema.dataset import Dataset, Witness
from morphaudit.schema.frames import CATEGORIES, SEVERITIES
from morphaudit.schema.profile import load_profile

FORMAT = "morphaudit-audit"
FORMAT_VERSION = 1


@dataclass(frozen=True)
class Audit:
    dataset: Dataset
    found: pl.DataFrame  # frames.FINDINGS as the rules gave them, before any decision
    decided: pl.DataFrame  # the same with `status` set, edited fixes and reviewers' own fixes
    witnesses: tuple[Witness, ...] = ()
    speller: str | None = None
    apply: Apply = "safe"

    @cached_property
    def findings(self) -> pl.DataFrame:
        """The findings that stand, with `applied` set. Rejected ones stay quiet."""
        return choose(self.decided.filter(pl.col("status") != "rejected"), self.apply)

    @cached_property
    def patterns(self) -> pl.DataFrame:
        return group_patterns(self.findings)

    @cached_property
    def changes(self) -> pl.DataFrame:
        return row_changes(self.dataset, self.findings)

    @cached_property
    def rewrite(self) -> Rewrite:
        return Rewrite(self.dataset, self.changes)

    @cached_property
    def summary(self) -> dict[str, Any]:
        dataset, findings = self.dataset, self.findings
        flagged = findings.filter(pl.col("severity") != "info")
        counted = findings.filter(
            (pl.col("severity") != "info") | (pl.col("category") == "free-variation")
        )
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
            },
            "apply": self.apply,
            "rows": dataset.rows.height,
            "lemmas": len(lemmas),
            "flagged_rows": flagged["line"].drop_nulls().n_unique(),
            "findings": findings.height,
            "patterns": self.patterns.height,
            "applied": findings["applied"].sum(),
            "suggested": (flagged["action"].is_not_null() & ~flagged["applied"]).sum(),
            "rejected": self.decided.height - findings.height,
            "severities": _counts(findings["severity"], SEVERITIES),
            "categories": _counts(counted.unique(["line", "category"])["category"], CATEGORIES),
            "changes": _counts(self.changes["change"], ("replace", "drop", "merge", "add")),
            "sources": [self._describe(witness, lemmas) for witness in self.witnesses],
            "speller": self.speller,
        }

    def _describe(self, witness: Witness, lemmas: pl.Series) -> dict[str, Any]:
        title = load_profile(self.dataset.lang).title(pl.col("lemma"))
        known = witness.attestations.select(pl.col("lemma").unique()).select(title).to_series()
        return {
            "name": witness.name,
            "kind": witness.kind,
            "attestations": witness.attestations.height,
            "lemmas_covered": lemmas.to_frame().select(title.is_in(known.implode()).sum()).item(),
            "coverage": dict(witness.coverage),
        }


def _counts(values: pl.Series, names: tuple[str, ...]) -> dict[str, int]:
    return dict.fromkeys(names, 0) | dict(values.value_counts().iter_rows())
