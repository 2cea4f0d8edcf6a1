"""A release's licences and attribution, in words."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any
from urllib.parse import quote

from morphaudit.curation.release.manifest import Manifest
from morphaudit.reports.markdown import code, prose
from morphaudit.reports.wording import counted
from morphaudit.sources.unimorph.licences import licence_url, licences_in

Entry = Mapping[str, Any]

WIKTIONARY_LICENCE = "CC-BY-SA-4.0"
_SHAREABLE = r"(CC-BY(-NC)?(-SA)?|CC0|MIT|APACHE|[AL]?GPL|LGPLLR|GFDL)(-\d.*)?"
_WIKTIONARY = (
    "the contributors of the [English Wiktionary](https://en.wiktionary.org), whose text is under "
    f"[CC BY-SA 4.0]({licence_url(WIKTIONARY_LICENCE)}) (3.0 before June 2023) and the GFDL"
)


def licence_names(entry: Entry) -> str:
    return " and ".join(entry["license"]["names"]) or "not stated"


def covers_wiktionary(entry: Entry) -> bool:
    """Whether the data set's licence also fits whatever was taken from Wiktionary."""
    share_alike = any(name.upper().startswith("CC-BY-SA") for name in entry["license"]["names"])
    return share_alike or not entry["wiktionary"]["rows"]


def _set_aside(entry: Entry) -> list[str]:
    """The licences that the repository states, where the release's makers declared another."""
    terms = entry["license"]
    stated = {name for statement in terms["statements"] for name in licences_in(statement)}
    declared = terms["names"][0].upper() if terms["declared"] else None
    return sorted(
        name
        for name in stated
        if declared and not re.fullmatch(rf"{name.upper()}(-\d.*)?", declared)
    )


def sole_licence(entries: Sequence[Entry]) -> str | None:
    """The one licence of all that these data sets hold, where there is such a thing."""
    stated = {tuple(entry["license"]["names"]) for entry in entries}
    names = stated.pop()
    is_plain = all(covers_wiktionary(entry) and not _set_aside(entry) for entry in entries)
    return (
        names[0] if is_plain and not stated and len(names) == 1 and licence_url(names[0]) else None
    )


def zenodo_licence(entries: Sequence[Entry]) -> str:
    """Zenodo takes one licence, and CC BY for none. Its "other" kinds leave the terms to us."""
    if sole := sole_licence(entries):
        return sole.lower()
    stated = [[*entry["license"]["names"], *_set_aside(entry)] for entry in entries]
    names = [name.upper() for each in stated for name in each]
    if not names:
        return "notspecified"
    if not all(stated) or not all(re.fullmatch(_SHAREABLE, name) for name in names):
        return "other-closed"
    return "other-nc" if any("-NC" in name for name in names) else "other-open"


def cautions(entry: Entry) -> Iterator[str]:
    """What someone who publishes or uses this data set must know."""
    names, set_aside = entry["license"]["names"], _set_aside(entry)
    whose = "One of its licences" if len(names) > 1 or set_aside else "Its licence"
    conditions = {part for name in (*names, *set_aside) for part in name.upper().split("-")}
    if not names:
        yield "No licence was found for it, so none is granted here; ask its authors."
    if len(names) > 1:
        yield "Its repository names several licences. Each may bind a part; read which."
    if set_aside:
        yield f"Its repository states {' and '.join(set_aside)}, not the licence declared for it."
    if "other" in names:
        yield f"{whose} is not one that morphaudit knows; read it."
    if not covers_wiktionary(entry):
        yield "It has forms from Wiktionary, which are under CC BY-SA whatever the rest is under."
    if "NC" in conditions:
        yield f"{whose} allows only non-commercial use."
    if "ND" in conditions:
        yield f"{whose} forbids sharing changed versions."


def link(text: str, target: str) -> str:
    return f"[{prose(text)}]({quote(target, safe='/:')})"


def licence_page(manifest: Manifest) -> str:
    blocks = [
        "# Licences and attribution",
        "Each data set keeps the terms of its source. This release grants nothing beyond them.",
    ]
    for entry in manifest["datasets"]:
        blocks += _section(entry)
    return "\n\n".join(blocks) + "\n"


def _section(entry: Entry) -> Iterator[str]:
    terms, source = entry["license"], entry["input"]
    yield f"## {prose(entry['name'])}"
    origin = f" in {code(source['repository'])}" if source["repository"] else ""
    yield (
        f"Adapted from {code(source['name'])}{origin}. "
        f"{link('The log', entry['files']['log'])} lists every changed row."
    )
    named = (link(n, url) if (url := licence_url(n)) else prose(n) for n in terms["names"])
    declared = ", as declared by the makers of this release" if terms["declared"] else ""
    yield " ".join([f"Licence: {' and '.join(named) or 'not stated'}{declared}.", *cautions(entry)])
    if terms["statements"]:
        yield "Its repository says:"
        yield "\n>\n".join(f"> {code(statement)}" for statement in terms["statements"])
    if terms["notices"]:
        copies = ", ".join(link(path.rpartition("/")[2], path) for path in terms["notices"])
        yield f"Its authors, sources and terms, as its repository gives them: {copies}."
    if entry["wiktionary"]["upstream"]:
        yield f"Its repository names Wiktionary as a source: credit also goes to {_WIKTIONARY}."
    if entry["wiktionary"]["consulted"]:
        rows = entry["wiktionary"]["rows"]
        taken = f", and the forms or lemmas of {counted(rows, 'row')}," if rows else ""
        yield (
            f"Any evidence that names a `page` in the log or the findings{taken} came from "
            f"{_WIKTIONARY}. The page's history names its authors."
        )
    others = [each["name"] for each in entry["evidence"] if each["role"] != "wiktionary"]
    if others:
        yield f"The evidence may also quote {', '.join(map(code, others))}, on their own terms."
