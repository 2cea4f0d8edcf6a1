"""A release's README: its data sheet, which is also its card on Hugging Face."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from morphaudit.curation.release.manifest import Manifest
from morphaudit.reports.markdown import code, prose
from morphaudit.reports.release.licence_terms import (
    Entry,
    cautions,
    licence_names,
    link,
    sole_licence,
)
from morphaudit.reports.wording import counted, percent

_OWN_TERMS = "Each data set keeps the terms of its source, which LICENSE.md gives."
# Hugging Face refuses a card whose licence is not on its list.
_HUB_LICENCES = r"CC-BY(-NC)?(-SA)?-[34]\.0|CC0-1\.0|MIT|Apache-2\.0"
_CHANGES = {
    "input_rows": "input rows",
    **{name: name for name in ("kept", "changed", "dropped", "merged", "added")},
    "reviewed_changes": "decided in review",
    "unreviewed_suggestions": "unreviewed suggestions",
}
_SINCE_AUDIT = {"changed": "had changed since the audit", "gone": "could no longer be found"}
_CONTENTS = """\
| path | contents |
| --- | --- |
| `data/` | the corrected files, in the input's columns, row order and tag conventions |
| `parquet/` | the same rows as `lemma`, `form` and `features` |
| `log/` | each changed row: its old and new values, rule, evidence and who decided |
| `findings/` | the findings that are still open |
| `diff/` | the changes, grouped into patterns |
| `gate/` | the quality gate's figures, expectations and Data Docs; open `index.html` |
| `LICENSE.md`, `upstream/` | licences and attribution; any notices of each repository |
| `CITATION.cff`, `.zenodo.json`, `datapackage.json` | the release, described for catalogues |
| `manifest.json` | inputs, settings and figures |
| `SHA256SUMS` | check the files with `sha256sum -c SHA256SUMS` |"""
_LIMITS = """\
The data is meant for training and testing models of inflection, and for linguistic study. Rules \
found the errors. A fix whose `basis` in the log is `review` was accepted by the reviewer named \
there; no reviewer has accepted the others. `safe` marks a fix that the rules hold all but \
certain, and `apply-all` a mere suggestion. A row without a finding has not been shown to be \
right, least of all where no outside source covered it. Scores on this data can't be compared with \
scores on the uncorrected data."""


def as_yaml(values: Mapping[str, Any]) -> str:
    """YAML whose values are written as JSON, so that no text can be read as anything else."""
    lines = []
    for key, value in values.items():
        if isinstance(value, list):
            items = (f"  - {json.dumps(item, ensure_ascii=False)}" for item in value)
            lines += [f"{key}:", *items] if value else []
        elif value is not None:
            lines.append(f"{key}: {json.dumps(value, ensure_ascii=False)}")
    return "\n".join(lines) + "\n"


def _table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    cells = ([f"{cell:,}" if isinstance(cell, int) else str(cell) for cell in row] for row in rows)
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *cells))


def as_slug(text: str) -> str:
    return re.sub(r"[^a-z0-9._-]+", "-", text.lower()).strip("-.") or "data"


def slugs(names: Iterable[str]) -> list[str]:
    """Distinct names in the few characters that Frictionless and Hugging Face allow."""
    slugs: dict[str, None] = {}
    for slug in map(as_slug, names):
        while slug in slugs:
            slug += "_"
        slugs[slug] = None
    return list(slugs)


def data_sheet(manifest: Manifest) -> str:
    entries = manifest["datasets"]
    common = sole_licence(entries)
    common = common if re.fullmatch(_HUB_LICENCES, common or "") else None
    rows = sum(entry["metrics"]["rows"] for entry in entries)
    sizes = ("n<1K", "1K<n<10K", "10K<n<100K", "100K<n<1M", "1M<n<10M", "10M<n<100M", "100M<n<1B")
    card = {
        "pretty_name": manifest["title"],
        "language": sorted({entry["lang"] for entry in entries if entry["lang"]}),
        "license": common.lower() if common else "other",
        "license_name": None if common else "per-data-set",
        "license_link": None if common else "LICENSE.md",
        "tags": ["morphology", "inflection", "unimorph"],
        "size_categories": [sizes[min(max(len(str(rows)) - 3, 0), len(sizes) - 1)]],
        "configs": [
            {"config_name": slug, "data_files": entry["files"]["parquet"]}
            for slug, entry in zip(slugs(e["name"] for e in entries), entries, strict=True)
        ],
    }
    return f"---\n{as_yaml(card)}---\n\n" + "\n\n".join(_sheet_blocks(manifest)) + "\n"


def _treatment(manifest: Manifest) -> str:
    """How the data differs from its input, in sentences that can stand alone."""

    def total(*names: str) -> int:
        return sum(entry["metrics"][name] for entry in manifest["datasets"] for name in names)

    tool = f"morphaudit {manifest['morphaudit']}"
    if not (changed := total("changed", "dropped", "merged", "added")):
        return f"The data was audited with {tool}, and no row was changed."
    text = f"The data was corrected with {tool}, in {counted(changed, 'row')}."
    if suggested := total("unreviewed_suggestions"):
        text += (
            f" In {counted(suggested, 'row')}, --apply all put in a suggestion that is not "
            "certain and that no one has reviewed."
        )
    return text


def abstract(manifest: Manifest) -> str:
    subject = "Inflected forms with their lemmas and UniMorph features."
    return f"{subject} {_treatment(manifest)} {_OWN_TERMS}"


def _shortfalls(entry: Entry) -> Iterator[str]:
    if entry["apply"] == "none":
        yield "It was released with `--apply none`, so no fix was made, not even an accepted one."
    if errors := entry["metrics"]["open_errors"]:
        yield f"It still has {counted(errors, 'error')} of format or schema."
    if rows := entry["metrics"].get("rows_left_unfixed"):
        yield f"The fixes to {counted(rows, 'row')} were left out until they are reviewed."


def _sheet_blocks(manifest: Manifest) -> Iterator[str]:
    entries = manifest["datasets"]
    yield f"# {prose(manifest['title'])}, version {prose(manifest['version'])}"
    yield (
        "Inflected forms with their lemmas and [UniMorph](https://unimorph.github.io) features. "
        f"{_treatment(manifest)} It is not UniMorph's own release."
    )
    yield _table(
        ("data set", "language", "rows", "lemmas", "rows with open errors or warnings", "licence"),
        (
            (
                link(entry["name"], entry["files"]["data"]),
                prose(entry["language"] or "not given"),
                entry["metrics"]["rows"],
                entry["metrics"]["lemmas"],
                entry["metrics"]["flagged_rows"],
                prose(licence_names(entry)) + " (declared)" * entry["license"]["declared"],
            )
            for entry in entries
        ),
    )
    yield "## Licences"
    yield "Each data set keeps the terms of its source: see [LICENSE.md](LICENSE.md)."
    if notes := [f"- {prose(e['name'])}: {note}" for e in entries for note in cautions(e)]:
        yield "\n".join(notes)
    yield "## What was changed"
    yield _table(
        ("data set", *_CHANGES.values()),
        ((prose(e["name"]), *(e["metrics"][name] for name in _CHANGES)) for e in entries),
    )
    since = ""
    if previous := manifest["previous"]:
        since = f", and [those since {prose(previous['version'])}](diff/previous/diff.md)"
    yield (
        "A merged row was dropped because, once fixed, it repeated another. "
        f"See [the changes by pattern](diff/diff.md){since}."
    )
    if notes := [f"- {prose(e['name'])}: {note}" for e in entries for note in _shortfalls(e)]:
        yield "\n".join(notes)
    yield "## Inputs"
    yield _table(("data set", "role", "input", "SHA-256"), _inputs(manifest))
    yield (
        "The checksum of a compressed data file is that of its unpacked content. "
        "That of a folder covers the names and contents of its files."
    )
    if notes := [
        f"- {prose(entry['name'])}: When this release was made, its input {_SINCE_AUDIT[state]}. "
        "The data and its checksum are those of the version that was audited."
        for entry in entries
        if (state := entry["input"]["since_audit"]) != "unchanged"
    ]:
        yield "\n".join(notes)
    if covered := [(entry, source) for entry in entries for source in entry["sources"]]:
        yield _table(
            ("data set", "outside source", "lemmas covered"),
            (
                (
                    prose(entry["name"]),
                    code(source["name"], True),
                    percent(source["lemmas_covered"], entry["metrics"]["input_lemmas"]),
                )
                for entry, source in covered
            ),
        )
    yield from ("## Uses and limits", _LIMITS, "## Files", _CONTENTS, "## Citing")
    yield "Cite this release as `CITATION.cff` says, and each data set as its repository asks."


def _inputs(manifest: Manifest) -> Iterator[tuple[str, ...]]:
    for entry in manifest["datasets"]:
        name, source = prose(entry["name"]), entry["input"]
        where = code(source["name"], True)
        if source["commit"]:
            where += f" in {code(source['repository'], True)} at {code(source['commit'], True)}"
        yield name, "data", where, code(source["sha256"])
        for each in entry["evidence"]:
            yield name, each["role"], code(each["name"], True), code(each["sha256"])
    if decisions := manifest["decisions"]:
        yield "all", "decisions", code(decisions["name"], True), code(decisions["sha256"])
