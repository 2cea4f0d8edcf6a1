"""What a release's manifest says of one data set: its origin, terms, review and figures."""

import hashlib
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

import polars as pl

from morphaudit.curation.audit.result import Audit
from morphaudit.curation.release.metrics import Metrics
from morphaudit.curation.release.settings import ReleaseSettings
from morphaudit.errors import InputError
from morphaudit.schema.dataset import Dataset
from morphaudit.schema.enums import Action
from morphaudit.schema.frames import FIELDS
from morphaudit.sources.unimorph.licences import LicenceTerms, read_terms
from morphaudit.sources.unimorph.read import read_dataset
from morphaudit.steps.audit.job import SavedAudit, checkout_of
from morphaudit.system.fingerprints import content_key


def upstream_terms(saved: SavedAudit, given: Dataset, settings: ReleaseSettings) -> LicenceTerms:
    named = _setting(settings.upstream, given)
    repository = named or checkout_of(given.path, saved.input)
    terms = read_terms(saved.options.input or given.path, given.lang, repository)
    if named and not terms.notices:
        raise InputError(f"{repository} has no README or licence file")
    return terms


def manifest_entry(
    saved: SavedAudit,
    audit: Audit,
    released: Dataset,
    settings: ReleaseSettings,
    *,
    files: Mapping[str, str],
    terms: LicenceTerms,
    notices: Iterable[str],
    metrics: Metrics,
) -> dict[str, Any]:
    """`files` and `notices` are paths in the release."""
    summary = saved.summary
    declared = _setting(settings.licenses, audit.dataset)
    return {
        "name": summary["name"],
        "lang": audit.dataset.lang,
        "language": summary["language"],
        "files": files,
        "columns": _plain_columns(released),
        "input": {
            "name": audit.dataset.path.name,
            **{key: saved.input.get(key) for key in ("sha256", "repository", "commit")},
            "since_audit": _since_audit(saved),
        },
        "evidence": summary.get("evidence", []),
        "sources": [
            {key: each[key] for key in ("name", "kind", "lemmas_covered")}
            for each in summary["sources"]
        ],
        "audited_with": summary["morphaudit"],
        "apply": audit.apply,
        "review": {
            "reviewers": audit.decided["decided_by"].drop_nulls().unique().sort().to_list(),
            "changes": metrics["reviewed_changes"],
        },
        "license": {
            "names": [declared] if declared else list(terms.licences),
            "declared": bool(declared),
            "statements": list(terms.statements),
            "notices": list(notices),
        },
        "wiktionary": _wiktionary(audit, terms),
        "metrics": metrics,
    }


def _plain_columns(dataset: Dataset) -> list[str] | None:
    """The file's columns, where any reader of tab-separated text gets exactly its rows."""
    rows, columns = dataset.rows, dataset.layout.columns
    awkward = pl.col(FIELDS).str.contains('^[" ]|[\r\0\ufffd]').fill_null(True)
    content = dataset.content
    is_plain = (
        list(columns.values()) == [0, 1, 2]
        and not dataset.headings
        and dataset.layout.quoting == "none"
        and content.count(b"\t") == 2 * rows.height
        and not (content.startswith((b"#", b"\xef\xbb\xbf")) or b"\n#" in content)
        and not re.search(rb"\n[^\S\r\n]", content)
        and not rows.select(pl.any_horizontal(awkward).any()).item()
    )
    return list(columns) if is_plain else None


def _setting(values: Mapping[str, Any], dataset: Dataset) -> Any:
    return values.get(dataset.name) or values.get(dataset.lang or "")


def _since_audit(saved: SavedAudit) -> str:
    """Whether the input is `unchanged`, `changed` or `gone`."""
    if saved.file is None or not saved.file.is_file():
        return "gone"
    audited = saved.input["sha256"]
    with suppress(InputError):
        if content_key(saved.file) == audited:
            return "unchanged"
        if hashlib.sha256(read_dataset(saved.file).content).hexdigest() == audited:
            return "unchanged"
    return "changed"


def _wiktionary(audit: Audit, terms: LicenceTerms) -> dict[str, Any]:
    taken = audit.findings.filter(
        "applied",
        pl.col("page").is_not_null(),
        pl.coalesce("new_form", "new_lemma").is_not_null(),
    )
    return {
        "upstream": any(b"wiktionary" in text.lower() for text in terms.notices.values()),
        "consulted": any(source.kind == "wiktionary" for source in audit.sources),
        "rows": taken.select("line", pl.when(action=Action.ADD).then("new_form")).n_unique(),
    }
