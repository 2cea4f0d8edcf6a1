"""The audit's steps as plain functions, which the commands and the Prefect flows both call."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from morphaudit.curation.audit import Audit
from morphaudit.curation.coverage import coverage
from morphaudit.curation.selection import Apply
from morphaudit.curation.store import DECISIONS_FILE, is_ours, save_audit
from morphaudit.errors import InputError
from morphaudit.files import refuse_strangers, whole_file, whole_files
from morphaudit.flows.evidence import Sources, open_speller, read_witnesses
from morphaudit.progress import progress
from morphaudit.reports.audit_pages import index_page, report_page
from morphaudit.reports.html import is_our_page
from morphaudit.schema import models
from morphaudit.schema.dataset import Dataset
from morphaudit.sources.discovery import unpacked_name
from morphaudit.sources.unimorph import read_dataset
from morphaudit.validators.run import validate
from morphaudit.workers import ordered_map

_SMALL_BYTES = 50 << 20
_WORTH_SPREADING = 10


@dataclass(frozen=True)
class Job:
    """One file to audit. It holds only paths and settings, so it can travel to a worker."""

    name: str
    path: Path
    out: Path
    lang: str | None = None
    sources: Sources = field(default_factory=Sources)
    decisions: Path | None = None
    apply: Apply = "safe"
    origin: Mapping[str, str] = field(default_factory=dict)  # repository and commit, if pulled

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


@dataclass
class Outcome:
    summaries: list[dict[str, Any]] = field(default_factory=list)
    failures: dict[str, str] = field(default_factory=dict)  # data set -> why it wasn't audited
    skipped: Mapping[Path, str] = field(default_factory=dict)


def audit_dataset(
    dataset: Dataset, sources: Sources, decisions: Path | None = None, apply: Apply = "safe"
) -> Audit:
    witnesses, speller = read_witnesses(sources, dataset), open_speller(sources)
    models.enforce(models.Triples, dataset.rows)
    for witness in witnesses:
        models.enforce(models.Attestations, witness.attestations)
    found = validate(dataset, witnesses, speller)
    audit = Audit(dataset, found, found, witnesses, speller.name if speller else None, apply)
    if decisions:
        from morphaudit.curation.decisions import apply_decisions

        audit = apply_decisions(audit, decisions)
    models.enforce(models.Findings, audit.findings)
    return audit


def audit_file(job: Job) -> dict[str, Any]:
    """Audits one file into its folder, and returns its summary."""
    if not job.folder.is_dir():
        refuse_strangers([job.folder], "an audit")
    dataset = read_dataset(job.path, job.lang, job.name)
    audit = audit_dataset(dataset, job.sources, job.decisions_file, job.apply)
    audit.summary["input"] |= job.origin
    audit.summary["evidence"] = job.sources.checksums()
    audit.summary["coverage"] = coverage(dataset, audit.witnesses)
    with whole_files(job.folder, job.inputs) as staging:
        save_audit(audit, staging)
        (staging / "report.html").write_text(report_page(audit), "utf-8", "backslashreplace")
        if not is_ours(job.folder):
            refuse_strangers(
                [job.folder / path.relative_to(staging) for path in staging.rglob("*.*")],
                "an audit",
            )
    return audit.summary


def write_index(out: Path, outcome: Outcome) -> None:
    index = out / "index.html"
    if not is_our_page(index):
        refuse_strangers([index], "an audit")
    with whole_file(index) as staged:
        page = index_page(out, outcome.failures, outcome.skipped)
        staged.write_text(page, "utf-8", "backslashreplace")


def _attempt(job: Job) -> dict[str, Any] | str:
    try:
        return audit_file(job)
    except InputError as error:
        return str(error)


def _attempts(jobs: Sequence[Job]) -> Iterator[tuple[Job, dict[str, Any] | str]]:
    """Many small files are spread over the cores. A large one keeps them busy by itself."""
    small = [job for job in jobs if _is_small(job)]
    if len(small) < _WORTH_SPREADING:
        small = []
    yield from zip(small, ordered_map(_attempt, iter(small)), strict=True)
    spread = {job.name for job in small}
    yield from ((job, _attempt(job)) for job in jobs if job.name not in spread)


def _is_small(job: Job) -> bool:
    is_packed = unpacked_name(job.path) != job.path.name
    return job.path.is_file() and not is_packed and job.path.stat().st_size < _SMALL_BYTES


def audit_all(jobs: Sequence[Job], out: Path, skipped: Mapping[Path, str]) -> Outcome:
    """Audits each file. One that can't be read is named in the outcome and stops no other."""
    outcome = Outcome(skipped=skipped)
    with progress("Data sets", len(jobs)) as advance:
        for job, result in _attempts(jobs):
            if isinstance(result, str):
                outcome.failures[job.name] = result
            else:
                outcome.summaries.append(result)
            advance(1)
    if outcome.summaries:
        write_index(out, outcome)
    return outcome
