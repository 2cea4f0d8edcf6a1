"""Writes one audited data set into a release that is being staged."""

import hashlib
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import polars as pl

from morphaudit.curation.audit.folder import load_audit, read_back
from morphaudit.curation.audit.recount import read_columns
from morphaudit.curation.audit.result import Audit
from morphaudit.curation.corrections.changes import row_changes
from morphaudit.curation.decisions.apply import apply_decisions
from morphaudit.curation.diff.compare import diff_rows
from morphaudit.curation.expectations.propose import propose_suite
from morphaudit.curation.expectations.suite_file import has_suite
from morphaudit.curation.release.log import change_log, open_findings
from morphaudit.curation.release.metrics import measure, open_errors, unaccounted
from morphaudit.curation.release.settings import ReleaseSettings
from morphaudit.errors import InputError
from morphaudit.reports.diff.summary import Summary, summarise
from morphaudit.reports.wording import counted, review_state
from morphaudit.schema import models
from morphaudit.schema.dataset import Dataset
from morphaudit.schema.enums import Action, Status
from morphaudit.schema.frames import FIELDS, FINDINGS
from morphaudit.sources.unimorph.discovery import dataset_name, table_name
from morphaudit.sources.unimorph.licences import Terms, read_terms
from morphaudit.sources.unimorph.read import read_dataset
from morphaudit.steps.audit.job import SavedAudit, checkout_of
from morphaudit.system.fingerprints import content_key
from morphaudit.system.parquet import write_frame

_ROW_GROUP = 250_000
_NAMED_RULES = 4


@dataclass(frozen=True)
class WrittenDataset:
    entry: dict[str, Any]  # for the manifest
    diff: Summary
    causes: dict[str, str]  # for some of the gate's figures, the rules behind them
    notes: list[str]
    review: Mapping[str, Any]  # as in an audit's summary
    stem: str  # what its files are called


def data_paths(summaries: Iterable[Mapping[str, Any]]) -> dict[str, str]:
    """Each data set's path in the release: `data/ron/ron`, as in a checkout of UniMorph."""
    paths: dict[str, str] = {}
    # The first of several namesakes has its file's name, and keeps its path when others join it.
    for summary in sorted(summaries, key=lambda s: s["name"] != dataset_name(_path(s))):
        lang = summary["lang"] or "und"
        name = table_name(_path(summary))
        name = lang if name.lower() in (f"{lang}.tsv", f"{lang}.txt") else name
        path = f"data/{lang}/{_portable(name)}"
        if path.lower() in map(str.lower, paths.values()):
            path = f"data/{lang}/{_portable(summary['name'])}"
        paths[summary["name"]] = _unused(path, paths.values())
    return paths


def _path(summary: Mapping[str, Any]) -> Path:
    return Path(summary["input"]["path"])


def _portable(name: str) -> str:
    """A file name that checksum lists, file patterns and every file system take as it is."""
    return re.sub(r"[^\w.@+'-]|\.(?=\.)|^\.", "_", name) or "data"


def _unused(path: str, taken: Iterable[str]) -> str:
    used = set(map(str.lower, taken))
    while path.lower() in used:
        path += "_"
    return path


def write_dataset(
    saved: SavedAudit, data: str, staging: Path, decisions: Path | None, settings: ReleaseSettings
) -> tuple[WrittenDataset, pl.DataFrame, bytes | None]:
    """Writes an audited data set, with `data` as its path.

    Also returns the released rows and, for a folder that has no suite, a proposed one.
    """
    folder, summary, audit = saved.folder, saved.summary, load_audit(saved.folder)
    audit = replace(audit, apply=settings.apply or audit.apply)
    audit = apply_decisions(audit, decisions) if decisions else audit
    given, name = audit.dataset, summary["name"]
    released = read_back(b"".join(audit.rewrite.corrected()), given)
    log = models.enforce(models.ChangeLog, change_log(audit))
    still_open = models.enforce(models.OpenFindings, open_findings(audit, log))
    errors = open_errors(audit, released, log)

    lang, file = data.split("/")[1:]
    stem = file if file.startswith(lang) else f"{lang}-{file}"
    stem = _unused(stem, (path.stem for path in staging.glob("log/*")))
    files = {"data": data, "parquet": f"parquet/{stem}.parquet"}
    files |= {"log": f"log/{stem}.jsonl", "findings": f"findings/{stem}.jsonl"}
    _place(staging, data).write_bytes(released.content)
    write_frame(_as_table(released), _place(staging, files["parquet"]), row_group_size=_ROW_GROUP)
    for role, records in (("log", log), ("findings", still_open)):
        with _place(staging, files[role]).open("wb") as stream:
            records.write_ndjson(stream)

    source = summary["input"]
    repository = _setting(settings.upstream, given) or checkout_of(given.path, source)
    terms = read_terms(saved.options.input or given.path, given.lang, repository)
    if _setting(settings.upstream, given) and not terms.notices:
        raise InputError(f"{repository} has no README or licence file")
    notices = {f"upstream/{stem}/{_portable(n)}": text for n, text in terms.notices.items()}
    for path, content in notices.items():
        _place(staging, path).write_bytes(content)
    declared = _setting(settings.licenses, given)
    metrics = measure(given.rows, released.rows, log, still_open)
    entry = {
        "name": name,
        "lang": given.lang,
        "language": summary["language"],
        "files": files,
        "columns": _plain_columns(released),
        "input": {
            "name": given.path.name,
            **{key: source.get(key) for key in ("sha256", "repository", "commit")},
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
        "metrics": metrics
        | {"open_errors": errors.height, "hand_edits": _hand_edits(folder, given, released)},
    }
    diff = summarise(name, diff_rows(given.rows, released.rows))
    causes = {
        "open_errors": _by_rule(errors),
        "rows_lost": _by_rule(log.filter(pl.col("released_line").is_null())),
    }
    notes = _notes(audit, saved, entry["input"]["since_audit"])
    staged = WrittenDataset(entry, diff, causes, notes, audit.summary.get("review", {}), stem)
    return staged, released.rows, None if has_suite(folder) else propose_suite(audit)


def _place(staging: Path, path: str) -> Path:
    (staging / path).parent.mkdir(parents=True, exist_ok=True)
    return staging / path


def _hand_edits(folder: Path, given: Dataset, released: Dataset) -> int:
    """Rows in which the audit's corrected.tsv differs from what the audit wrote there."""
    corrected = folder / "corrected.tsv"
    if not corrected.exists() or (content := corrected.read_bytes()) == released.content:
        return 0
    saved = read_columns(folder / "findings.jsonl", *FINDINGS)
    return unaccounted(given.rows, row_changes(given, saved), read_back(content, given).rows)


def _as_table(dataset: Dataset) -> pl.DataFrame:
    extra = ["extra"] if (dataset.rows["extra"].fill_null("") != "").any() else []
    return models.enforce(models.ReleasedRows, dataset.rows.select(*FIELDS, *extra).rechunk())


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
    audited = saved.source["sha256"]
    with suppress(InputError):
        if content_key(saved.file) == audited:
            return "unchanged"
        if hashlib.sha256(read_dataset(saved.file).content).hexdigest() == audited:
            return "unchanged"
    return "changed"


def _wiktionary(audit: Audit, terms: Terms) -> dict[str, Any]:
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


def _by_rule(rows: pl.DataFrame) -> str:
    counts = rows.group_by("rule").len().sort("len", "rule", descending=[True, False])
    named = [f"{count:,} {rule}" for rule, count in counts.head(_NAMED_RULES).iter_rows()]
    return ", ".join(named + ["…"] * (counts.height > _NAMED_RULES))


def _notes(audit: Audit, saved: SavedAudit, since_audit: str) -> list[str]:
    notes = []
    if since_audit != "unchanged":
        state = "has changed since the audit" if since_audit == "changed" else "is gone"
        path = saved.options.input or audit.dataset.path
        notes.append(f"Its input, {path}, {state}. The release is of the data as it was audited.")
    review = audit.summary.get("review", {})
    is_lost = review.get("stale") != review.get("fixed_upstream")
    if is_lost or any(review.get(key) for key in ("disputed", "new", "held", "torn_lines")):
        notes.append(f"Its review is not settled: {review_state(review)}.")
    accepted = audit.findings.filter(pl.col("action").is_not_null(), status=Status.ACCEPTED).height
    if audit.apply == "none" and accepted:
        left_out = counted(accepted, "accepted fix", "accepted fixes")
        notes.append(f"--apply none leaves out {left_out}; release with --apply safe.")
    return notes
