"""Reads what a data file's repository says of its licence. None is ever assumed."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from morphaudit.schema.profile import load_profile
from morphaudit.sources.unimorph.licence_scope import statements_about
from morphaudit.sources.unimorph.names import dataset_name

MAX_NOTICE_BYTES = 1 << 20
_NOTICE = re.compile(r"(?i)(readme|licen[cs]e|copying|notice|authors)([._-].*)?")
_CONDITIONS = {"nc": "non-?commercial", "nd": r"no-?\s?deriv\w*", "sa": "share-?\\s?alike"}
_CREATIVE_COMMONS = re.compile(
    rf"(?:creativecommons\.org/licenses/by|\bcc[ -]by|creative commons[ -]+by|\battribution)"
    rf"((?:[ -]+(?:nc|nd|sa|{'|'.join(_CONDITIONS.values())})\b)*)[ /-]*v?(\d\.\d)?"
)
_OTHERS = {
    "CC0-1.0": r"\bcc0\b|creativecommons\.org/publicdomain/zero",
    "LGPLLR": r"\blgpl-?lr\b|public license for linguistic resources",
    "LGPL": r"\blgpl(?!-?lr)|lesser general public license(?! for)",
    "AGPL": r"\bagpl|affero general public license",
    "GPL": r"\bgpl|gnu general public license",
    "GFDL": r"\bgfdl\b|free documentation license",
    "Apache-2.0": r"apache[ -](license,? )?(version )?2\.0",
    "MIT": r"\bmit licen[cs]e|licen[cs]e\W+mit\b",
}
_DENIED = r"(?i)\b(not|no longer) (\w+ )?(under|licen[cs]ed)\b"
_NONE_GIVEN = r"(?i)\b(n/a|none|unknown|tb[ad]|no licen[cs]e)\b|^licen[cs]e\W*$"
_TITLE_CHARACTERS = 400


@dataclass(frozen=True)
class LicenceTerms:
    licences: tuple[str, ...] = ()  # SPDX ids, less the version where none is stated
    statements: tuple[str, ...] = ()  # the README's own words
    notices: dict[str, bytes] = field(default_factory=dict)  # README, LICENSE and the like


def read_terms(data: Path, lang: str | None, repository: Path | None = None) -> LicenceTerms:
    """The terms in `repository`, or else in the folder that is plainly the file's repository."""
    for folder in [repository] if repository else _possible_repositories(data, lang):
        notices = _notices(folder)
        if notices and (repository or _is_repository_of(folder, notices, data, lang)):
            return _terms(folder, notices, data, lang)
    return LicenceTerms()


def _named_after(folder: Path, lang: str | None) -> bool:
    return lang in re.split("[^a-z]", folder.name.lower())


def _possible_repositories(data: Path, lang: str | None) -> list[Path]:
    return [data.parent, *(up for up in data.parents[1:3] if _named_after(up, lang))]


def _is_repository_of(
    folder: Path, notices: dict[str, bytes], data: Path, lang: str | None
) -> bool:
    """A file copied into some other project doesn't come under that project's licence."""
    if _named_after(folder, lang):
        return True
    names = "|".join(map(re.escape, (lang, load_profile(lang).name) if lang else [data.name]))
    readmes = (text for name, text in notices.items() if name.lower().startswith("readme"))
    titles = (text.decode(errors="replace").strip().partition("\n")[0] for text in readmes)
    return any(re.search(rf"(?i)\b({names}|unimorph)\b", title) for title in titles)


def _notices(folder: Path) -> dict[str, bytes]:
    files = sorted(folder.iterdir()) if folder.is_dir() else []
    return {
        file.name: file.read_bytes()
        for file in files
        if _NOTICE.fullmatch(file.name)
        and file.is_file()
        and not file.is_symlink()
        and file.stat().st_size <= MAX_NOTICE_BYTES
    }


def _terms(folder: Path, notices: dict[str, bytes], data: Path, lang: str | None) -> LicenceTerms:
    statements: list[str] = []
    licences: list[str] = []
    places = (path for place in {folder, data.parent} for path in place.glob("*"))
    beside = {path.name for path in places if path.is_file() and not _NOTICE.fullmatch(path.name)}
    for name, content in notices.items():
        text = content.decode("utf-8-sig", "replace")
        if name.lower().startswith("readme"):
            statements += statements_about(text, data.name, lang or dataset_name(data), beside)
        elif name.lower().startswith(("licen", "copying")):
            # A licence's full text mentions other licences; its title names only itself.
            title = text.strip()[:_TITLE_CHARACTERS]
            licences += licences_in(title) or ["other"]
    for statement in statements:
        named = licences_in(statement)
        licences += ["other"] if named and re.search(_DENIED, statement) else named
    if not licences and any(not re.search(_NONE_GIVEN, each) for each in statements):
        licences.append("other")
    return LicenceTerms(_most_exact(licences), tuple(statements), notices)


def licences_in(text: str) -> list[str]:
    text = " ".join(text.lower().split())
    found = [name for name, words in _OTHERS.items() if re.search(words, text)]
    for match in _CREATIVE_COMMONS.finditer(text):
        conditions, version = match.groups()
        if conditions or version or not match[0].startswith("attribution"):
            held = (
                short.upper()
                for short, words in _CONDITIONS.items()
                if re.search(rf"\b({short}|{words})\b", conditions)
            )
            found.append("-".join(filter(None, ("CC-BY", *held, version))))
    return found


def _most_exact(licences: list[str]) -> tuple[str, ...]:
    """Without a licence that is also named with its version."""
    unversioned = {re.sub(r"-\d\.\d$", "", name) for name in licences if name[-1].isdigit()}
    return tuple(sorted(set(licences) - unversioned))


def licence_url(name: str) -> str | None:
    if found := re.fullmatch(r"CC-(BY(?:-[A-Z]{2})*)-(\d\.\d)", name):
        return f"https://creativecommons.org/licenses/{found[1].lower()}/{found[2]}/"
    known = name in ("CC0-1.0", "Apache-2.0", "MIT", "LGPLLR")
    return f"https://spdx.org/licenses/{name}.html" if known else None
