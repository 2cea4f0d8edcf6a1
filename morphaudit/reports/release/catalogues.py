"""A release's records for catalogues: its citation, Zenodo's record and the data package."""

import html
from collections.abc import Mapping
from typing import Any

from morphaudit.curation.release.manifest import Manifest
from morphaudit.reports.release.data_sheet import abstract, as_slug, as_yaml, slugs
from morphaudit.reports.release.licence_terms import (
    Entry,
    licence_names,
    sole_licence,
    zenodo_licence,
)
from morphaudit.sources.unimorph.licences import licence_url

_CREDIT = "The UniMorph contributors"
_KEYWORDS = ["morphology", "inflection", "UniMorph"]


def citation(manifest: Manifest) -> str:
    return as_yaml(
        {
            "cff-version": "1.2.0",
            "message": "Cite this release, and each data set as its repository asks.",
            "type": "dataset",
            "abstract": abstract(manifest),
            "title": manifest["title"],
            "version": manifest["version"],
            "authors": [{"name": name} for name in _credited(manifest)],
            # A list here would mean that the user may choose any one of them.
            "license": sole_licence(manifest["datasets"]),
            "keywords": _KEYWORDS,
        }
    )


def zenodo_record(manifest: Manifest) -> dict[str, Any]:
    """What Zenodo reads from a GitHub release, in place of the citation."""
    entries = manifest["datasets"]
    terms = "; ".join(f"{entry['name']}: {licence_names(entry)}" for entry in entries)
    return {
        "upload_type": "dataset",
        "title": manifest["title"],
        "version": manifest["version"],
        "description": html.escape(f"{abstract(manifest)} Licences: {terms}."),
        "creators": [{"name": name} for name in _credited(manifest)],
        "license": zenodo_licence(entries),
        "keywords": _KEYWORDS,
    }


def _credited(manifest: Manifest) -> list[str]:
    return list(dict.fromkeys([*manifest["authors"], _CREDIT]))


def data_package(manifest: Manifest, files: Mapping[str, tuple[str, int]]) -> dict[str, Any]:
    """`files` gives each path's checksum and size."""
    entries = manifest["datasets"]
    formats = {"data": "tsv", "parquet": "parquet", "log": "jsonl", "findings": "jsonl"}
    listed = [(entry, role) for entry in entries for role in formats]
    names = slugs(e["name"] if role == "data" else f"{e['name']}-{role}" for e, role in listed)
    resources = []
    for name, (entry, role) in zip(names, listed, strict=True):
        path = entry["files"][role]
        digest, size = files[path]
        resource = {"name": name, "type": "file", "path": path, "format": formats[role]}
        resource |= {"hash": f"sha256:{digest}", "bytes": size}
        quotes_sources = role in ("log", "findings") and entry["evidence"]
        resource["licenses"] = _licences(None if quotes_sources else sole_licence([entry]))
        resources.append(resource | (_as_table(entry) if role == "data" else {}))
    common = sole_licence(entries)
    return {
        "name": as_slug(manifest["title"]),
        "description": abstract(manifest),
        "title": manifest["title"],
        "version": manifest["version"],
        **({"licenses": _licences(common)} if common else {}),
        "contributors": [{"title": name} for name in _credited(manifest)],
        "resources": resources,
    }


def _licences(sole: str | None) -> list[dict[str, str]]:
    """Always one item, since several could be read as a choice."""
    if sole and (url := licence_url(sole)):
        return [{"name": sole, "path": url}]
    return [{"title": "The terms that LICENSE.md gives", "path": "LICENSE.md"}]


def _as_table(entry: Entry) -> dict[str, Any]:
    """A file that a CSV reader would misread stays a plain file, with no schema."""
    if not entry["columns"]:
        return {}
    return {
        "type": "table",
        "format": "csv",
        "mediatype": "text/tab-separated-values",
        "encoding": "utf-8",
        "dialect": {"header": False, "skipBlankRows": True, "csv": {"delimiter": "\t"}},
        "schema": {
            "fields": [{"name": name, "type": "string"} for name in entry["columns"]],
            "missingValues": [],
        },
    }
