"""A second audit keeps the options of the first, unless they are named anew.

`--apply` is not kept, so that no unreviewed suggestion is ever applied unasked.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from morphaudit.curation.audit.folder import decisions_used
from morphaudit.curation.audit.options import DECISIONS_FILE
from morphaudit.errors import InputError
from morphaudit.reports.wording import listed
from morphaudit.sources.unimorph.names import language_of
from morphaudit.steps.audit.find_folder import find_folders
from morphaudit.steps.audit.job import Job, SavedAudit, saved_audits
from morphaudit.steps.audit.outside_sources import SourcePaths, source_files

_NAMED_DATASETS = 5
_AFRESH = "or go on without by adding --afresh"


@dataclass
class AuditPlan:
    jobs: list[Job] = field(default_factory=list)
    skipped: dict[Path, str] = field(default_factory=dict)
    failures: dict[str, str] = field(default_factory=dict)  # language or data set -> why
    notes: list[str] = field(default_factory=list)


def with_earlier_options(jobs: Sequence[Job], out: Path) -> AuditPlan:
    """The jobs as they follow on from the audits in `out`. One that would lose something fails."""
    plan, audits = AuditPlan(), saved_audits(out)
    concerned: defaultdict[str, list[str]] = defaultdict(list)
    shared = _shared_decisions(audits, out)
    for asked, (placed, earlier) in zip(jobs, find_folders(jobs, audits), strict=True):
        job = placed
        try:
            for old in earlier:
                job = _inherit(job, old)
        except InputError as error:
            plan.failures[job.name] = f"{job.name}: {error}"
            continue
        if job.keep != "nothing":
            job = replace(job, decisions=job.decisions or shared)
        plan.jobs.append(job)
        if not earlier and job.name != asked.name:
            plan.notes.append(
                f"{out / asked.name} is taken by another file, so {job.path} goes to {job.folder}"
            )
        for note in _notes(placed, job, earlier):
            concerned[note].append(job.name)
    for note, names in concerned.items():
        plan.notes.append(f"{listed(names, _NAMED_DATASETS)}: {note}")
    return plan


def _shared_decisions(audits: Sequence[SavedAudit], out: Path) -> Path | None:
    """The one file that the folder was audited with, which review and release use for all of it."""
    used = {path for old in audits if (path := decisions_used(old.folder, old.summary))}
    return next((path for path in used if len(used) == 1 and path.exists()), None)


def _inherit(job: Job, old: SavedAudit) -> Job:
    if job.keep != "nothing" and not job.decisions:
        decisions = decisions_used(old.folder, old.summary)
        if decisions and not decisions.exists():
            remedy = (
                f"name its new place with --decisions, {_AFRESH}"
                if job.keep == "all"
                else "or set `decisions` to its new place or to an empty file"
            )
            raise InputError(f"its decisions file, {decisions}, is gone; put it back, {remedy}")
        job = replace(job, decisions=decisions)
    if job.keep != "all":
        return job
    lang = old.summary["lang"]
    was_named = lang != language_of(Path(old.input["path"]))
    job = replace(job, lang=job.lang or (lang if was_named or not language_of(job.path) else None))
    return _with_sources(job, old)


def _with_sources(job: Job, old: SavedAudit) -> Job:
    named = job.sources.by_role
    if job.chose_wiktionary and not job.sample:
        named["wiktionary"] = ()
    kept, lost = {}, list[str]()
    for role in (role for role, paths in named.items() if not paths):
        names = [each["name"] for each in _evidence(old) if each["role"] == role]
        if old.options.sources is not None:
            places = old.options.sources.get(role, [])
        else:  # a pulled language most likely had the Wiktionary that pulling chose
            places = [] if role == "wiktionary" and job.origin else [None] * len(names)
        found = [path for path in places if path and _is_there(role, path)]
        pairs = zip(places, names, strict=False)
        lost += (f"--{role} {path or name}" for path, name in pairs if path not in found)
        if found:
            kept[role] = found
    if lost:
        raise InputError(
            f"its earlier audit had {' '.join(lost)}, which can't be found from {old.folder}; "
            f"name {'it' if len(lost) == 1 else 'them'} again, {_AFRESH}"
        )
    sources = SourcePaths.from_roles({**job.sources.by_role, **kept})
    chose = job.chose_wiktionary and "wiktionary" not in kept
    return replace(job, sources=sources, chose_wiktionary=chose)


def _is_there(role: str, path: Path) -> bool:
    return all(file.exists() for file in source_files(SourcePaths.from_roles({role: [path]})))


def _evidence(old: SavedAudit) -> list[dict[str, Any]]:
    return list(old.summary.get("evidence", []))


def _notes(asked: Job, job: Job, earlier: Sequence[SavedAudit]) -> Iterator[str]:
    before = set(_as_options(asked))
    default = (job.out / DECISIONS_FILE).resolve()
    unremarkable = {f"--decisions {default}", f"--lang {language_of(job.path)}"}
    if kept := [each for each in _as_options(job) if each not in before | unremarkable]:
        whence = "kept from the earlier audit" if earlier else "as for the folder's other data sets"
        yield f"{whence}: {' '.join(kept)}"
    now = job.decisions_file and job.decisions_file.resolve()
    dropped = [f"--decisions {default}"] if default.exists() and now != default else []
    for old in earlier:
        used = decisions_used(old.folder, old.summary)
        dropped += [f"--decisions {used}"] * (used is not None and used != now)
        dropped += _dropped_sources(job, old)
        if old.summary["lang"] not in (None, job.lang or language_of(job.path)):
            dropped.append(f"--lang {old.summary['lang']}")
        if old.summary["apply"] not in ("safe", job.apply):
            dropped.append(f"--apply {old.summary['apply']}")
    if dropped:
        yield f"now audited without {' '.join(dict.fromkeys(dropped))}"


def _dropped_sources(job: Job, old: SavedAudit) -> Iterator[str]:
    for role, paths in job.sources.by_role.items():
        if places := [path for path in (old.options.sources or {}).get(role, []) if path]:
            now = {path.resolve() for path in paths}
            yield from (f"--{role} {path}" for path in places if path.resolve() not in now)
        else:
            names = (each["name"] for each in _evidence(old) if each["role"] == role)
            given = {path.absolute().name for path in paths}
            yield from (f"--{role} {name}" for name in names if name not in given)


def _as_options(job: Job) -> list[str]:
    values = {
        "lang": [job.lang],
        **job.sources.by_role,
        "decisions": [job.decisions],
    }
    return [f"--{name} {value}" for name, given in values.items() for value in given if value]
