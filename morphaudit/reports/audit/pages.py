"""The audit's HTML pages. Their size is bounded, however many findings there are."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import polars as pl

from morphaudit.curation.audit.folder import audit_folders, read_summary, saved_counts
from morphaudit.curation.audit.result import Audit
from morphaudit.curation.expectations.run_records import DATA_DOCS
from morphaudit.reports.audit.cell_diagram import cell_moves
from morphaudit.reports.audit.coverage_table import compare_coverage
from morphaudit.reports.audit.examples import example_paradigms, sample_rows
from morphaudit.reports.html import render
from morphaudit.schema.enums import TARGET_CATEGORIES, Category, Severity
from morphaudit.schema.profile import load_profile

MOST_PATTERNS = 100
MOST_NOTES = 20
MOST_PARADIGMS = 30
MOST_PAGES = 300
MOST_OVERALL = 25


def report_page(audit: Audit) -> str:
    is_note = pl.col("severity") == Severity.INFO
    faults = audit.patterns.filter(~is_note).head(MOST_PATTERNS).to_dicts()
    notes = audit.patterns.filter(is_note).head(MOST_NOTES).to_dicts()
    samples = sample_rows(audit.findings, [pattern["pattern"] for pattern in faults + notes])
    illustrated = [p for p in faults + notes if p["category"] in TARGET_CATEGORIES]
    examples = [samples[pattern["pattern"]][0] for pattern in illustrated[:MOST_PARADIGMS]]
    upstream = audit.findings.filter(pl.col("category") == Category.WIKTIONARY, ~is_note)
    return render(
        "audit/report.html",
        summary=audit.summary,
        file_name=audit.dataset.path.name,
        faults=faults,
        notes=notes,
        samples=samples,
        paradigms=example_paradigms(audit, examples),
        moves=cell_moves(audit.findings),
        upstream=upstream.head(MOST_PAGES).to_dicts(),
        upstream_count=upstream.height,
        page_url=load_profile(audit.dataset.lang).page_url,
    )


def index_page(out: Path, failures: Mapping[str, str], skipped: Mapping[Path, str]) -> str:
    """The overview of every data set in `out`, from this run or an earlier one."""
    summaries: list[dict[str, Any]] = []
    patterns: list[dict[str, Any]] = []
    categories: Counter[str] = Counter()
    for folder in audit_folders(out):
        if folder != out and (saved := read_summary(folder)):
            summary, largest = saved_counts(folder, saved, MOST_OVERALL)
            summaries.append(summary | {"folder": folder.name})
            patterns += (
                p | {"folder": folder.name} for p in largest if p["severity"] != Severity.INFO
            )
            categories.update(summary["categories"])
    return render(
        "audit/index.html",
        summaries=sorted(summaries, key=lambda summary: -summary["flagged_rows"]),
        categories=categories,
        patterns=sorted(patterns, key=lambda pattern: -pattern["rows"])[:MOST_OVERALL],
        coverage=compare_coverage(summaries),
        failures=failures,
        skipped=skipped,
        has_history=(out / "history.html").exists(),
        data_docs=DATA_DOCS if (out / DATA_DOCS).is_dir() else None,
    )
