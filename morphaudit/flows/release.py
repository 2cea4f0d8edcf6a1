"""Turns an audit and its decisions into a release: whole, or not at all."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from morphaudit import __version__
from morphaudit.curation import release_manifest as manifests
from morphaudit.curation.release_gate import WITHDRAWN, run_gate
from morphaudit.curation.release_manifest import MANIFEST, Manifest, read_manifest
from morphaudit.curation.release_metrics import gate_figures
from morphaudit.curation.release_settings import ReleaseSettings
from morphaudit.curation.store import audit_folders, decisions_path, read_summary
from morphaudit.errors import InputError
from morphaudit.files import checksum, scratch_folder
from morphaudit.flows.diff import diff_files
from morphaudit.flows.release_dataset import Staged, data_paths, stage_dataset
from morphaudit.progress import progress
from morphaudit.reports.diff_output import write_reports
from morphaudit.reports.diff_summary import summarise, whole_report
from morphaudit.reports.release_description import write_description
from morphaudit.reports.release_gate import explain, write_data_docs
from morphaudit.reports.release_terms import cautions


class VersionExists(InputError):
    """The version has been released already."""


@dataclass(frozen=True)
class Released:
    folder: Path  # exists only if the gate passed
    manifest: Manifest
    failures: list[str]  # what failed the gate, and what to do about it
    notes: list[str]  # what to know before publishing

    @property
    def passed(self) -> bool:
        return not self.failures


def release(
    audit_dir: Path,
    out: Path,
    version: str,
    settings: ReleaseSettings | None = None,
    decisions: Path | None = None,
    previous: Path | None = None,
) -> Released:
    """Writes `out/version` if the gate passes. `previous` defaults to the version before it."""
    settings = settings or ReleaseSettings()
    folder = _new_folder(out, version)
    summaries = _summaries(audit_dir)
    _check_names(settings, list(summaries.values()))
    decisions = _decisions(audit_dir, decisions)
    previous = previous or manifests.previous_release(out, version)
    earlier = read_manifest(previous) if previous else None
    if previous and not earlier:
        raise InputError(f"{previous} holds no release")

    with _scratch(out) as scratch:
        staging, site = scratch / "release", scratch / "site"
        paths, staged = data_paths(summaries.values()), []
        with progress("Releasing", len(summaries)) as advance:
            for source, summary in summaries.items():
                data = paths[summary["name"]]
                staged.append(stage_dataset(source, data, staging, decisions, settings))
                advance(1)
        manifest = {
            "format": manifests.FORMAT,
            "format_version": manifests.FORMAT_VERSION,
            "morphaudit": __version__,
            "version": version,
            **settings.model_dump(mode="json", include={"title", "authors"}),
            "limits": {name: value for name, value in settings if name.startswith("max_")},
            "decisions": _described(decisions),
            "previous": None,
            "datasets": [each.entry for each in staged],
        }
        figures = _figures(manifest, earlier)
        causes = {(s.entry["name"], name): why for s in staged for name, why in s.causes.items()}
        failures = [
            explain(breach, figures, causes.get((breach.dataset, breach.figure), ""))
            for breach in run_gate(figures, settings, site)
        ]
        if not failures:
            write_data_docs(site, staging / "gate", figures, settings)
            report = whole_report("input", version, [each.diff for each in staged])
            write_reports(report, staging / "diff")
            if previous and earlier:
                _compare_with(previous, earlier, manifest, staging)
            write_description(manifest, staging)
            _publish(staging, folder)
    return Released(folder, manifest, failures, _notes(staged))


def same_inputs(audit_dir: Path, out: Path, decisions: Path | None = None) -> Path | None:
    """The newest release in `out`, if it was made of the same data, evidence and decisions."""
    *_, newest = None, *manifests.releases_in(out)
    manifest = read_manifest(newest) if newest else None
    if not manifest or manifest["decisions"] != _described(_decisions(audit_dir, decisions)):
        return None
    then = [
        (entry["name"], entry["input"]["sha256"], entry["evidence"], entry["audited_with"])
        for entry in manifest["datasets"]
    ]
    now = [
        (each["name"], each["input"]["sha256"], each.get("evidence", []), each["morphaudit"])
        for each in _summaries(audit_dir).values()
    ]
    return newest if then == now else None


def _new_folder(out: Path, version: str) -> Path:
    if not re.fullmatch(r"[A-Za-z0-9]([A-Za-z0-9._+-]{0,62}[A-Za-z0-9])?", version):
        raise InputError(f"{version!r} is no version; use letters, digits and . _ + -, as in 1.0")
    if out.exists() and not out.is_dir():
        raise InputError(f"{out} is a file, not a folder")
    for above in (out, *out.absolute().parents):
        if read_manifest(above):
            raise InputError(f"{above} is a release; --out is the folder that holds the versions")
    order = manifests.version_order
    same = (each for each in manifests.releases_in(out) if order(each.name) == order(version))
    folder = next(same, out / version)
    if folder.exists() or folder.is_symlink():
        raise _exists(folder)
    return folder


def _exists(folder: Path) -> VersionExists:
    return VersionExists(f"{folder} exists, and is never written over; choose another version")


def _summaries(audit_dir: Path) -> dict[Path, dict[str, Any]]:
    found = {folder: read_summary(folder) or {} for folder in audit_folders(audit_dir)}
    seen: dict[str, Path] = {}
    for folder, summary in found.items():
        if (twin := seen.setdefault(summary["name"], folder)) != folder:
            raise InputError(f"{twin} and {folder} are audits of one data set; remove one")
    return found


def _check_names(settings: ReleaseSettings, summaries: Sequence[dict[str, Any]]) -> None:
    known = {summary[key] for summary in summaries for key in ("name", "lang")}
    for name in sorted({*settings.upstream, *settings.licenses} - known):
        raise InputError(f"the audit has no data set or language called {name}")
    for folder in settings.upstream.values():
        if not folder.is_dir():
            raise InputError(f"{folder}: no such folder")


def _decisions(audit_dir: Path, named: Path | None) -> Path | None:
    if named and not named.is_file():
        raise InputError(f"{named}: no such file")
    path = named or decisions_path(audit_dir)
    if path.exists():
        return path
    for summary in _summaries(audit_dir).values():
        if summary.get("review", {}).get("decisions"):
            used = summary["review"]["file"]
            raise InputError(f"the audit's decisions, {used}, are gone; name them with --decisions")
    return None


def _described(path: Path | None) -> dict[str, str] | None:
    return {"name": path.name, "sha256": checksum(path)} if path else None


@contextmanager
def _scratch(out: Path) -> Iterator[Path]:
    """A folder on the release's own file system. With no release made, nothing is left behind."""
    missing = [folder for folder in (out, *out.parents) if not folder.exists()]
    try:
        with scratch_folder(out) as scratch:
            yield scratch
    finally:
        with suppress(OSError):
            for folder in missing:
                folder.rmdir()


def _by_file(manifest: Manifest | None) -> dict[str, dict[str, Any]]:
    return {entry["files"]["data"]: entry for entry in manifest["datasets"]} if manifest else {}


def _figures(manifest: Manifest, earlier: Manifest | None) -> dict[str, dict[str, float]]:
    then, figures = _by_file(earlier), {}
    for path, entry in _by_file(manifest).items():
        figures[entry["name"]] = gate_figures(entry["metrics"], then.pop(path, {}).get("metrics"))
    for path, entry in then.items():
        figures[path if entry["name"] in figures else entry["name"]] = WITHDRAWN
    return figures


def _compare_with(previous: Path, earlier: Manifest, manifest: Manifest, staging: Path) -> None:
    then, now, datasets = _by_file(earlier), _by_file(manifest), []
    for path, entry in (then | now).items():
        old, new = (
            previous / path if path in then else None,
            staging / path if path in now else None,
        )
        only_in = None if old and new else "old" if old else "new"
        datasets.append(summarise(entry["name"], diff_files(old, new), only_in))
    report = whole_report(earlier["version"], manifest["version"], datasets)
    write_reports(report, staging / "diff" / "previous")
    manifest["previous"] = {"version": earlier["version"], "sha256": checksum(previous / MANIFEST)}


def _publish(staging: Path, folder: Path) -> None:
    try:
        staging.rename(folder)
    except OSError:
        if folder.exists():  # another run got there first
            raise _exists(folder) from None
        raise


def _notes(staged: Sequence[Staged]) -> list[str]:
    notes = [
        f"{each.entry['name']}: {note}"
        for each in staged
        for note in (*cautions(each.entry), *each.notes)
    ]
    if not all(each.entry["license"]["names"] for each in staged):
        notes.append("--upstream NAME=DIR names a repository, and --license NAME=ID a licence.")
    return notes
