"""Turns the paths and language codes that a user names into jobs, pulling what must be pulled."""

import os
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from pathlib import Path

from morphaudit.curation.corrections.selection import Apply
from morphaudit.errors import InputError
from morphaudit.schema.profile import known_languages
from morphaudit.sources.pull.languages import ALL, LanguageRef, is_pulled
from morphaudit.sources.pull.services import Services
from morphaudit.sources.unimorph.discovery import discover
from morphaudit.sources.unimorph.names import language_of
from morphaudit.steps.audit.earlier_options import AuditPlan, with_earlier_options
from morphaudit.steps.audit.job import Job, Keep, saved_audits
from morphaudit.steps.audit.outside_sources import SourcePaths, source_files
from morphaudit.system.progress import progress


@dataclass(frozen=True)
class AuditRequest:
    """What `audit` is asked to do, by its options or by a settings file."""

    datasets: Sequence[str]
    out: Path
    lang: str | None = None
    sources: SourcePaths = field(default_factory=SourcePaths)
    decisions: Path | None = None
    apply: Apply = "safe"
    sample: int | None = None
    services: Services = field(default_factory=Services)
    by_language: Mapping[str, SourcePaths] = field(default_factory=dict)
    base: Path = Path()  # where relative data sets are
    exclude: Sequence[str] = ()  # patterns of language codes and data set names
    keep: Keep = "all"

    def excludes(self, name: str) -> bool:
        return any(fnmatchcase(name, pattern) for pattern in self.exclude)

    def sources_for(self, lang: str | None) -> SourcePaths:
        common, own = self.sources, self.by_language.get(lang or "", SourcePaths())
        return SourcePaths(
            common.wiktionary + own.wiktionary,
            common.treebank + own.treebank,
            common.reference + own.reference,
            own.hunspell or common.hunspell,
        )

    def job(self, name: str, path: Path, lang: str | None) -> Job:
        sources = self.sources_for(lang or language_of(path))
        return Job(name, path, self.out, lang, sources, self.decisions, self.apply, keep=self.keep)


def located(path: str | Path, base: Path) -> Path:
    """With `~` expanded. pathlib would fail on a name such as `~old.tsv`."""
    return base / os.path.expanduser(path)  # noqa: PTH111


def path_or_language(text: str, base: Path) -> Path | LanguageRef | None:
    """An existing path, else a language, else None for all languages."""
    path = located(text, base)
    if path.exists():
        return path
    if text.lower() == ALL:
        return None
    language = LanguageRef.parse(text)
    if language is None:
        raise InputError(f"{text}: no such file or folder")
    if language.iso not in known_languages() and not is_pulled(language.iso):
        raise InputError(
            f"{text}: no such file or folder, nor a known language code; "
            f"if UniMorph has it, first run: morphaudit pull {text}"
        )
    return language


def make_plan(
    request: AuditRequest, pull: Callable[[AuditRequest, LanguageRef], AuditPlan] | None = None
) -> AuditPlan:
    """A language that can't be pulled is named among the failures, and stops no other."""
    for path in (*source_files(request.sources), *filter(None, [request.decisions])):
        if not path.exists():
            raise InputError(f"{path}: no such file or folder")
    targets = [path_or_language(text, request.base) for text in request.datasets]
    plan = AuditPlan()
    if paths := [target for target in targets if isinstance(target, Path)]:
        found = discover(paths)
        plan.skipped |= found.skipped
        plan.jobs += (request.job(name, path, request.lang) for name, path in found.files.items())
    languages = [
        code for code in _languages(targets, request.services) if not request.excludes(code.iso)
    ]
    if languages and request.lang:
        raise InputError("--lang is for paths; a language code names its own language")
    with progress("Pulling", len(languages)) as advance:
        for language in languages:
            try:
                _merge(plan, (pull or plan_language)(request, language), language)
            except InputError as error:
                plan.failures[language.iso] = f"{language}: {error}"
            advance(1)
    excluded = {
        job.name: job.path
        for job in plan.jobs
        if request.excludes(job.name) or request.excludes(job.name + job.path.suffix)
    }
    plan.skipped |= dict.fromkeys(excluded.values(), "excluded")
    plan.jobs = [job for job in plan.jobs if job.name not in excluded]
    if not plan.jobs and not plan.failures:
        raise InputError(f"no inflection file in {', '.join(request.datasets)}")
    going_on = with_earlier_options(plan.jobs, request.out)
    failures, notes = plan.failures | going_on.failures, plan.notes + going_on.notes
    return AuditPlan(going_on.jobs, plan.skipped, failures, notes)


def _languages(
    targets: Sequence[Path | LanguageRef | None], services: Services
) -> list[LanguageRef]:
    languages = list(dict.fromkeys(t for t in targets if isinstance(t, LanguageRef)))
    if None in targets:
        from morphaudit.sources.pull.github import list_languages

        named = {language.iso for language in languages}
        languages += (other for other in list_languages(services) if other.iso not in named)
    return languages


def plan_language(request: AuditRequest, language: LanguageRef) -> AuditPlan:
    """Pulls a language and, unless Wiktionary is named or a dump has tables, a sample of pages."""
    from morphaudit.sources.pull.dumps import KINDS, pulled_dump
    from morphaudit.sources.pull.github import pull_language
    from morphaudit.sources.pull.sample import pull_sample

    checkout = pull_language(language, request.services)
    try:
        found = discover([checkout.folder])
    except InputError:
        return AuditPlan(skipped={checkout.folder: "a repository with no inflection file"})
    plan = AuditPlan(
        skipped=found.skipped, notes=[f"{language}: {why}" for why in checkout.missing]
    )
    sources = request.sources_for(language.iso)
    size, chose_wiktionary = request.sample, not sources.wiktionary
    if chose_wiktionary:
        size = _earlier_sample(request, language) if size is None else size
        dumps = {kind: path for kind in KINDS if (path := pulled_dump(kind))}
        wiktionary = list(dumps.values())
        if dumps.keys() <= {"xml"} and size != 0:
            if sample := pull_sample(checkout, found.files.values(), size, request.services):
                wiktionary.append(sample)
            else:
                where = "the cache" if request.services.offline else "Wiktionary"
                plan.notes.append(f"{language}: {where} has no page for the lemmas sampled")
        sources = replace(sources, wiktionary=tuple(wiktionary))
    origin = {"repository": checkout.repository, "commit": checkout.commit}
    for name, path in found.files.items():
        job = request.job(_prefixed(name, language), path, language.iso)
        job = replace(job, sources=sources, origin=origin)
        plan.jobs.append(replace(job, sample=size, chose_wiktionary=chose_wiktionary))
    return plan


def _earlier_sample(request: AuditRequest, language: LanguageRef) -> int | None:
    """The size of sample that the language was audited with; 0 if it had a Wiktionary named."""
    audits = saved_audits(request.out, f"{language.iso}*") if request.keep == "all" else []
    for options in (old.options for old in audits if old.input.get("commit")):
        return 0 if (options.sources or {}).get("wiktionary") else options.sample or None
    return None


def _prefixed(name: str, language: LanguageRef) -> str:
    """A name that says its language, so that it doesn't depend on what else is audited."""
    return name if name.startswith(language.iso) else f"{language.iso}-{name}"


def _merge(plan: AuditPlan, pulled: AuditPlan, language: LanguageRef) -> None:
    taken = {job.name.casefold() for job in plan.jobs}
    suffix = re.sub(r"[^\w.]+", "-", language.ref or "pulled")
    for job in pulled.jobs:
        while job.name.casefold() in taken:
            job = replace(job, name=f"{job.name}@{suffix}")
        taken.add(job.name.casefold())
        plan.jobs.append(job)
    plan.skipped |= pulled.skipped
    plan.notes += pulled.notes
