"""A release's licences and attribution, in words."""

from collections.abc import Iterator, Mapping
from typing import Any
from urllib.parse import quote

from morphaudit.curation.release_manifest import Manifest
from morphaudit.reports.markdown import code, prose
from morphaudit.reports.wording import counted
from morphaudit.sources.licences import licence_url

Entry = Mapping[str, Any]

WIKTIONARY_LICENCE = "CC-BY-SA-4.0"
_WIKTIONARY = (
    "the contributors of the [English Wiktionary](https://en.wiktionary.org), whose text is under "
    f"[CC BY-SA 4.0]({licence_url(WIKTIONARY_LICENCE)}) (3.0 before June 2023) and the GFDL"
)


def licence_names(entry: Entry) -> str:
    return ", ".join(entry["license"]["names"]) or "not stated"


def covers_wiktionary(entry: Entry) -> bool:
    """Whether the data set's licence also fits whatever was taken from Wiktionary."""
    share_alike = any(name.upper().startswith("CC-BY-SA") for name in entry["license"]["names"])
    return share_alike or not entry["wiktionary"]["rows"]


def cautions(entry: Entry) -> Iterator[str]:
    """What someone who publishes or uses this data set must know."""
    names = entry["license"]["names"]
    conditions = {part for name in names for part in name.upper().split("-")}
    if not names:
        yield "No licence was found for it, so none is granted here; ask its authors."
    if len(names) > 1:
        yield "Its repository names several licences; read which one covers what."
    if "other" in names:
        yield "Its licence is not one that morphaudit knows; read it."
    if not covers_wiktionary(entry):
        yield "It has forms from Wiktionary, which are under CC BY-SA whatever the rest is under."
    if "NC" in conditions:
        yield "Its licence allows only non-commercial use."
    if "ND" in conditions:
        yield "Its licence forbids sharing changed versions."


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
        f"{link('The log', entry['files']['log'])} lists every change."
    )
    named = (link(n, url) if (url := licence_url(n)) else prose(n) for n in terms["names"])
    declared = ", as declared by the makers of this release" if terms["declared"] else ""
    yield " ".join([f"Licence: {', '.join(named) or 'not stated'}{declared}.", *cautions(entry)])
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
            f"Evidence in the log and the findings{taken} came from {_WIKTIONARY}. "
            "A record's `page` names its page, whose history names the authors."
        )
    others = [each["name"] for each in entry["evidence"] if each["role"] != "wiktionary"]
    if others:
        yield f"The evidence may also quote {', '.join(map(code, others))}, on their own terms."
