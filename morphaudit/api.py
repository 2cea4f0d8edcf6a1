"""morphaudit from Python. Data is a polars frame of lemma, form and features, or a file's path.

Bad input raises `InputError`. Nothing here writes a result to disk or touches the network.
"""

import os
from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any, TypeAlias, get_args

import polars as pl

from morphaudit.curation.audit.result import Audit
from morphaudit.curation.corrections.selection import Apply
from morphaudit.curation.diff.compare import Diff, diff_rows
from morphaudit.errors import InputError
from morphaudit.evaluation.evaluate import Evaluation
from morphaudit.schema import models
from morphaudit.schema.dataset import Dataset
from morphaudit.schema.enums import Change
from morphaudit.schema.frames import FIELDS
from morphaudit.schema.language_codes import iso_code
from morphaudit.schema.models import Triples
from morphaudit.sources.unimorph.in_memory import checked_rows, frame_dataset
from morphaudit.sources.unimorph.read import read_dataset
from morphaudit.steps import evaluate as evaluation
from morphaudit.steps.audit.outside_sources import SourcePaths
from morphaudit.steps.audit.run import audit_dataset

__all__ = ["AuditResult", "Diff", "Evaluation", "Triples", "audit", "diff", "evaluate", "read"]

File: TypeAlias = str | os.PathLike[str]
Files: TypeAlias = File | Iterable[File]
Data: TypeAlias = pl.DataFrame | File


class AuditResult:
    """What `audit` found."""

    def __init__(self, result: Audit) -> None:
        self._audit = result

    def __repr__(self) -> str:
        counts = (f"{key}={self.summary[key]}" for key in ("rows", "findings", "applied"))
        return f"AuditResult({', '.join(counts)})"

    @property
    def findings(self) -> pl.DataFrame:
        """A row a finding, with the keys of `findings.jsonl`."""
        return self._audit.findings

    @property
    def patterns(self) -> pl.DataFrame:
        """A row a cause, with the keys of `patterns.jsonl`. The largest come first."""
        return self._audit.patterns

    @cached_property
    def corrected(self) -> pl.DataFrame:
        """line, lemma, form and features, with the applied fixes made.

        An added row has the line of the row that it follows.
        """
        changes, change = self._audit.changes, pl.col("change")
        kept = self._audit.dataset.rows.join(
            changes.filter(change != Change.ADD), on="line", how="anti"
        )
        new = changes.filter(change.is_in([Change.REPLACE, Change.ADD])).select(
            "line", *(pl.col(f"new_{name}").alias(name) for name in FIELDS)
        )
        rows = pl.concat([kept.select("line", *FIELDS), new]).sort("line", maintain_order=True)
        return models.enforce(models.CorrectedRows, rows)

    @cached_property
    def summary(self) -> dict[str, Any]:
        """The counts of `summary.json`."""
        return {key: value for key, value in self._audit.summary.items() if key != "input"}


def read(path: File) -> pl.DataFrame:
    """Reads a UniMorph file, in any layout that the commands read: line, lemma, form, features.

    Fields are as written, faults included. One that a line lacks is null.
    """
    return models.enforce(models.Rows, read_dataset(Path(path)).rows.select("line", *FIELDS))


def audit(
    data: Data,
    *,
    lang: str | None = None,
    wiktionary: Files = (),
    treebank: Files = (),
    reference: Files = (),
    hunspell: File | None = None,
    decisions: File | None = None,
    apply: Apply = "safe",
) -> AuditResult:
    """Runs every rule, with exactly the sources named, as `morphaudit audit` does for a file.

    `lang` is an ISO 639-3 code; for a path, it defaults to the one that the file is named after.
    `decisions` is a file of review decisions. `apply` chooses the fixes made in `corrected`.
    """
    if apply not in get_args(Apply):
        raise InputError(f"apply must be one of {get_args(Apply)}, not {apply!r}")
    dataset = _dataset(data, "data", lang)
    if wiktionary and dataset.lang is None:
        raise InputError('to compare with Wiktionary, name the language, as in lang="ron"')
    spell_checker = Path(hunspell) if hunspell else None
    sources = SourcePaths(_paths(wiktionary), _paths(treebank), _paths(reference), spell_checker)
    decided = Path(decisions) if decisions else None
    for path in filter(None, (*sources.paths, decided)):
        if not path.exists():
            raise InputError(f"{path}: no such file or folder")
    return AuditResult(audit_dataset(dataset, sources, decided, apply))


def diff(old: Data, new: Data) -> Diff:
    """Compares two versions by meaning: row order and tag order are no change."""
    found = diff_rows(_rows(old, "old"), _rows(new, "new"))
    models.enforce(models.DiffChanges, found.changes)
    models.enforce(models.DiffPatterns, found.patterns)
    return found


def evaluate(
    gold: Data,
    predictions: Data | Mapping[str, Data] | Iterable[File],
    *,
    lang: str | None = None,
    audit: AuditResult | File | None = None,
    train: Data | None = None,
    resamples: int = 1000,
    seed: int = 0,
) -> Evaluation:
    """Scores systems on the gold as given and as corrected, and classifies their errors.

    `predictions` is one system's, or several by name, or several files. `audit` is an audit, or
    its folder, of the gold or of data that holds it; without one, the gold and `train` are audited
    with no outside source. `train` is evidence of how the language inflects.
    """
    dataset = _dataset(gold, "gold", lang)
    if isinstance(predictions, pl.DataFrame):
        predictions = {"system": predictions}
    elif not isinstance(predictions, Mapping):
        predictions = evaluation.name_systems(list(map(str, _paths(predictions))))
    systems = {name: _predictions(data, name) for name, data in predictions.items()}
    audited = None
    if isinstance(audit, AuditResult):
        audited = audit._audit
    elif audit is not None:
        audited = evaluation.find_audit(Path(audit), dataset)[1]
    evidence = [] if train is None else [_rows(train, "train")]
    return evaluation.evaluate(dataset, systems, audited, evidence, resamples, seed)


def _paths(files: Files) -> tuple[Path, ...]:
    return (Path(files),) if isinstance(files, str | os.PathLike) else tuple(map(Path, files))


def _rows(data: Data, name: str) -> pl.DataFrame:
    if isinstance(data, str | os.PathLike):
        return read_dataset(Path(data)).rows
    return checked_rows(data, name)


def _predictions(data: Data, name: str) -> pl.DataFrame:
    if isinstance(data, str | os.PathLike):
        return evaluation.read_predictions(Path(data))
    return checked_rows(data, name)


def _dataset(data: Data, name: str, lang: str | None) -> Dataset:
    try:
        lang = None if lang is None else iso_code(lang)
    except ValueError as error:
        raise InputError(str(error)) from None
    if isinstance(data, str | os.PathLike):
        return read_dataset(Path(data), lang)
    return frame_dataset(checked_rows(data, name), name, lang)
