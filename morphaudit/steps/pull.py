"""Downloads languages, samples of their Wiktionary pages, and dumps into the cache."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from morphaudit.errors import InputError
from morphaudit.sources.pull.dumps import Dump, cached_dump, find_dump, pull_dump
from morphaudit.sources.pull.github import Checkout, list_languages, pull_language
from morphaudit.sources.pull.languages import ALL, LanguageRef
from morphaudit.sources.pull.sample import pull_sample
from morphaudit.sources.pull.services import Services
from morphaudit.sources.unimorph.discovery import discover


class PageSample(NamedTuple):
    path: Path | None  # None where Wiktionary has no page for the lemmas tried


class PullFailure(NamedTuple):
    reason: str


def pull_languages(
    names: Iterable[str], sample: int | None, services: Services
) -> Iterator[tuple[LanguageRef, Checkout | PageSample | PullFailure]]:
    """Yields each download as it ends. A language that fails stops no other."""
    for language in _languages(names, services):
        try:
            checkout = pull_language(language, services)
            yield language, checkout
            yield from ((language, PullFailure(reason)) for reason in checkout.missing)
            if sample:
                files = discover([checkout.folder]).files.values()
                yield language, PageSample(pull_sample(checkout, files, sample, services))
        except InputError as error:
            yield language, PullFailure(str(error))


def _languages(names: Iterable[str], services: Services) -> list[LanguageRef]:
    languages = []
    for name in names:
        if not (language := LanguageRef.parse(name)):
            raise InputError(f"{name!r} is not an ISO 639-3 code, such as ron or ron@master")
        languages += list_languages(services) if language.iso == ALL else [language]
    return list(dict.fromkeys(languages))


def pull_wiktionary(
    kind: str, services: Services, before_download: Callable[[Dump], None]
) -> tuple[Path, str | None]:
    """The newest dump of this kind and its version; offline, the one in the cache and None.

    `before_download` is told of a dump that the cache lacks, and may refuse it by raising.
    """
    if services.offline:
        return cached_dump(kind), None
    dump = find_dump(kind, services)
    if not dump.entry.exists():
        before_download(dump)
    return pull_dump(dump, services), dump.version
