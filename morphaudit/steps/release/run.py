"""Turns an audit and its decisions into a release: whole, or not at all."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import permutations
from pathlib import Path
from typing import Any

from morphaudit import __version__
from morphaudit.curation.audit.folder import audit_folders, decisions_path, read_summary
from morphaudit.curation.audit.parts import read_seal
from morphaudit.curation.expectations.engine import Engine
from morphaudit.curation.expectations.suite_file import SUITE_FILE
from morphaudit.curation.release import manifest as manifests
from morphaudit.curation.release.gate import WITHDRAWN, judge_figures
from morphaudit.curation.release.manifest import MANIFEST, Manifest, read_manifest
from morphaudit.curation.release.settings import ReleaseSettings
from morphaudit.errors import InputError
from morphaudit.reports.diff.output import write_reports
from morphaudit.reports.diff.summary import summarise, whole_report
from morphaudit.reports.release.description import write_description
from morphaudit.reports.release.gate_result import explain, write_gate_pages
from morphaudit.reports.release.licence_terms import cautions
from morphaudit.reports.release.suite_result import suite_failures, suite_warnings
from morphaudit.reports.review_state import decisions_unreached
from morphaudit.steps.audit.find_folder import is_older_duplicate
from morphaudit.steps.audit.job import SavedAudit
from morphaudit.steps.diff import diff_files
from morphaudit.steps.release.file_names import data_paths
from morphaudit.steps.release.write_dataset import WrittenDataset, write_dataset
from morphaudit.system.files import checksum, scratch_folder
from morphaudit.system.progress import progress

Entry = dict[str, Any]  # a data set in a manifest
Pair = tuple[Entry | None, str | None]  # a data set's entry in the previous release, and its name


class VersionExistsError(InputError):
    """The version has been released already."""


@dataclass(frozen=True)
class ReleaseResult:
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
) -> ReleaseResult:
    """Writes `out/version` if the gate passes. `previous` defaults to the version before it."""
    settings = settings or ReleaseSettings()
    folder = _new_folder(out, version)
    seals, audits = _seals(audit_dir), _audits(audit_dir)
    summaries = [saved.summary for saved in audits]
    _check_names(settings, summaries)
    decisions = _decisions(audit_dir, decisions)
    previous = previous or manifests.previous_release(out, version)
    earlier = read_manifest(previous) if previous else None
    if previous and not earlier:
        raise InputError(f"{previous} holds no release")

    with _scratch(out) as scratch:
        staging, engine = scratch / "release", Engine()
        paths, staged, suites = data_paths(summaries), [], {}
        pairs = _paired(earlier, audits, paths)
        before = {name: (previous, old) for old, name in pairs if previous and old}
        with progress("Releasing", len(summaries)) as advance:
            for saved in audits:
                name = saved.summary["name"]
                each = write_dataset(
                    saved, paths[name], staging, decisions, settings, engine, before.get(name)
                )
                staged.append(each)
                suites[name] = each.suite
                advance(1)
        if _seals(audit_dir) != seals:
            raise InputError(f"{audit_dir} was audited again meanwhile; run the release again")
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
        figures = _figures(staged, pairs)
        causes = {(s.entry["name"], name): why for s in staged for name, why in s.causes.items()}
        judged = judge_figures(engine, figures, settings)
        failures = [
            explain(excess, figures, causes.get((excess.dataset, excess.figure), ""))
            for excess in judged.exceeded
        ]
        notes = _notes(staged)
        for saved, (name, result) in zip(audits, suites.items(), strict=True):
            if not figures[name]["is_empty"]:
                failures += suite_failures(name, result, saved.folder / SUITE_FILE)
            notes += suite_warnings(name, result)
        if not failures:
            results = {s.entry["name"]: (s.stem, suites[s.entry["name"]]) for s in staged}
            write_gate_pages(staging / "gate", figures, judged, results, settings)
            report = whole_report("input", version, [each.diff for each in staged])
            write_reports(report, staging / "diff")
            if previous and earlier:
                _compare_with(previous, earlier, manifest, pairs, staging)
            write_description(manifest, staging)
            _publish(staging, folder)
    return ReleaseResult(folder, manifest, failures, notes)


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
        for each in (saved.summary for saved in _audits(audit_dir))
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


def _exists(folder: Path) -> VersionExistsError:
    return VersionExistsError(f"{folder} exists, and is never written over; choose another version")


def _seals(audit_dir: Path) -> list[dict[str, str]]:
    return [read_seal(folder) for folder in audit_folders(audit_dir)]


def _audits(audit_dir: Path) -> list[SavedAudit]:
    audits = [SavedAudit(folder, read_summary(folder) or {}) for folder in audit_folders(audit_dir)]
    for one, other in permutations(audits, 2):
        both = f"{one.folder} and {other.folder} are audits of one data set"
        if one.summary["name"] == other.summary["name"]:
            raise InputError(f"{both}; remove one")
        if is_older_duplicate(one, other):
            raise InputError(f"{both}; remove one, or audit {other.file} again")
    return audits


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
    return path if path.exists() else None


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


def _paired(
    earlier: Manifest | None, audits: Sequence[SavedAudit], paths: Mapping[str, str]
) -> list[Pair]:
    """Each data set with its entry in the previous release, whatever its name was there."""
    left = list(earlier["datasets"]) if earlier else []
    now = {saved.summary["name"]: saved for saved in audits}
    before: dict[str, Entry] = {}
    tests: tuple[Callable[[Entry, str], bool], ...] = (
        lambda old, name: old["name"] == name and old["lang"] in (None, now[name].summary["lang"]),
        lambda old, name: old["name"] in now[name].options.formerly,
        lambda old, name: old["files"]["data"] == paths[name] and name not in before,
    )
    for is_same in tests:
        for name in now:
            for old in [old for old in left if is_same(old, name)]:
                before.setdefault(name, old)
                left.remove(old)
    kept: list[Pair] = [(before.get(name), name) for name in now]
    return kept + [(old, None) for old in left]


def _figures(
    staged: Sequence[WrittenDataset], pairs: Sequence[Pair]
) -> dict[str, dict[str, float]]:
    figures = {each.entry["name"]: each.figures for each in staged}
    for old, name in pairs:
        if old and not name:
            figures[old["files"]["data"] if old["name"] in figures else old["name"]] = WITHDRAWN
    return figures


def _compare_with(
    previous: Path, earlier: Manifest, manifest: Manifest, pairs: Sequence[Pair], staging: Path
) -> None:
    datasets = []
    entries: dict[str | None, Entry] = {entry["name"]: entry for entry in manifest["datasets"]}
    for then, name in pairs:
        now = entries.get(name)
        old = previous / then["files"]["data"] if then else None
        new = staging / now["files"]["data"] if now else None
        only_in = None if old and new else "old" if old else "new"
        datasets.append(summarise((now or then or {})["name"], diff_files(old, new), only_in))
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


def _notes(staged: Sequence[WrittenDataset]) -> list[str]:
    notes = [
        f"{each.entry['name']}: {note}"
        for each in staged
        for note in (*cautions(each.entry), *each.notes)
    ]
    if unreached := decisions_unreached([each.review for each in staged]):
        notes.append(f"{unreached}.")
    if not all(each.entry["license"]["names"] for each in staged):
        notes.append("--upstream NAME=DIR names a repository, and --license NAME=ID a licence.")
    return notes
