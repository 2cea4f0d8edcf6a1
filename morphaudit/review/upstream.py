"""What accepted patterns become upstream: patches, issue texts and Wiktionary pages to correct."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import polars as pl

from morphaudit import __version__
from morphaudit.curation.corrections.changes import row_changes
from morphaudit.curation.corrections.rewrite import Rewrite
from morphaudit.curation.corrections.selection import choose
from morphaudit.curation.decisions.keys import ROW
from morphaudit.errors import InputError
from morphaudit.reports.markdown import code, prose
from morphaudit.reports.wording import counted
from morphaudit.review.reviewed_dataset import ReviewedDataset
from morphaudit.review.reviewed_folder import ReviewedFolder
from morphaudit.schema.enums import Action, Category, Change, Scope, Status
from morphaudit.schema.frames import FIELDS, among
from morphaudit.sources.compression import unpacked_name

PAGES_FILE = "wiktionary-pages.md"
_EXAMPLES = 10


def _fix_in_words(row: Mapping[str, Any], in_table: bool = False) -> str:
    if row["action"] == Action.DROP:
        return "remove the row"
    new = (name for name in FIELDS if row[f"new_{name}"] is not None)
    values = ", ".join(f"{name} {code(row[f'new_{name}'], in_table)}" for name in new)
    if row["action"] == Action.ADD:
        return f"add a row with {values}"
    return values or ("mend the line's layout" if row["action"] else "none proposed")


@dataclass
class AcceptedFindings:
    """A data set's accepted findings. Fixes that no one accepted stay out, however safe."""

    reviewed: ReviewedDataset

    @cached_property
    def findings(self) -> pl.DataFrame:
        listed = self.reviewed.listed.select("line", "status").filter(status=Status.ACCEPTED)
        return choose(
            self.reviewed.decided_on(listed["line"]).filter(status=Status.ACCEPTED), "safe"
        )

    @cached_property
    def _changes(self) -> pl.DataFrame:
        # Alone, half of a swap would seem to repeat rows that the other half moves away.
        return row_changes(self.reviewed.dataset, self.findings)

    def of_pattern(self, pattern: str) -> pl.DataFrame:
        findings = self.findings.filter(pattern=pattern)
        if findings.is_empty():
            raise InputError(f"no row of the pattern {pattern!r} is accepted")
        return findings

    def patch(self, findings: pl.DataFrame) -> bytes:
        made = findings.filter("applied")
        adds = pl.col("action") == Action.ADD
        is_meant = (
            pl.when(pl.col("change") == Change.ADD)
            .then(among("line", made.filter(adds)["line"]))
            .otherwise(among("line", made.filter(~adds)["line"]))
        )
        dataset = self.reviewed.dataset
        return b"".join(
            Rewrite(dataset, self._changes.filter(is_meant)).patch(unpacked_name(dataset.path))
        )

    def issue(self, findings: pl.DataFrame) -> str:
        reviewed, first = self.reviewed, findings.row(0, named=True)
        pattern = first["pattern"]
        rows = counted(findings["line"].drop_nulls().n_unique(), "row")
        lemmas = counted(findings["lemma"].n_unique(), "lemma")
        extent = f"{rows} of {lemmas} in " if first["line"] else ""
        lines = [
            f"# {prose(reviewed.language)}: {prose(first['title'])}",
            "",
            f"This affects {extent}{code(reviewed.dataset.path.name)}. "
            f"Category: {findings['category'].mode().sort()[0]}.",
        ]
        for label, text in {"Evidence": first["support"], "Against": first["against"]}.items():
            if text:
                lines += ["", f"**{label}.** {prose(text)}"]
        if first["line"]:
            lines += ["", "| line | lemma | form | features | fix | evidence |", "| --- " * 6 + "|"]
            examples = findings.bottom_k(_EXAMPLES, by=ROW).sort("line")
            lines += map(self._example, examples.iter_rows(named=True))
            if findings.height > _EXAMPLES:
                lines += ["", f"These are {_EXAMPLES} findings drawn at random."]
        decisions = reviewed.verdicts.decisions.filter(
            pl.col("scope") != Scope.ROWS, pattern=pattern
        )
        for reviewer, note in decisions.drop_nulls("note").select("reviewer", "note").iter_rows():
            lines += ["", f"> {prose(note)} ({prose(reviewer)})"]
        others = reviewed.tally.filter(pl.col("status") != Status.ACCEPTED, pattern=pattern)[
            "count"
        ].sum()
        if others:
            lines += ["", f"Not accepted, and left out: {counted(int(others), 'similar finding')}."]
        if findings["applied"].any() and not reviewed.dataset.saved_as:
            lines += ["", f"To make the fix: {code(f'git apply {file_stem(pattern)}.patch')}"]
        reviewers = ", ".join(
            findings["decided_by"].unique().str.split(", ").explode().unique().sort()
        )
        found = f"Found with morphaudit {__version__} ({code(first['rule'])})"
        return "\n".join([*lines, "", f"{found} and reviewed by {prose(reviewers)}.", ""])

    def _example(self, row: Mapping[str, Any]) -> str:
        evidence = prose(row["evidence"] or "")
        if row["page"]:
            evidence += f" [Wiktionary]({self.reviewed.profile.page_url(row['page'])})"
        fields = (code(row[name], in_table=True) for name in FIELDS)
        fix = _fix_in_words(row, in_table=True)
        return f"| {' | '.join([str(row['line']), *fields, fix, evidence])} |"

    def pages(self) -> Iterator[str]:
        """The pages whose own forms are wrong, each with what to correct."""
        reviewed, profile = self.reviewed, self.reviewed.profile
        wrong = self.findings.filter(pl.col("lemma") != "", category=Category.WIKTIONARY)
        wrong = wrong.with_columns(page=pl.coalesce("page", profile.title(pl.col("lemma"))))
        page = None
        for row in wrong.sort("page", "line").iter_rows(named=True):
            if page is None:
                yield f"\n## {prose(reviewed.language)} ({prose(reviewed.dataset.name)})\n"
            if page != row["page"]:
                page = row["page"]
                yield f"- [ ] [{prose(page)}]({profile.page_url(page)})"
            yield f"  - {code(row['form'])} as {code(row['features'])}: {_fix_in_words(row)}"


def file_stem(pattern: str) -> str:
    return re.sub(r"[^\w-]", "_", pattern)


def accepted_in(folder: ReviewedFolder) -> list[AcceptedFindings]:
    return [
        AcceptedFindings(reviewed)
        for reviewed in folder.datasets.values()
        if reviewed.tally.filter(status=Status.ACCEPTED).height
    ]


def wiktionary_pages(accepted: list[AcceptedFindings]) -> str:
    lines = [line for each in accepted for line in each.pages()]
    none = ["", "None: no accepted finding has the category `wiktionary`."]
    return "\n".join(["# Wiktionary pages to correct", *(lines or none), ""])


def upstream_files(folder: ReviewedFolder) -> Iterator[tuple[str, bytes]]:
    """Each file's relative path and content."""
    accepted = accepted_in(folder)
    for each in accepted:
        name = each.reviewed.dataset.name
        if patch := each.patch(each.findings):
            yield f"{name}/all.patch", patch
        for (pattern,), findings in each.findings.group_by("pattern", maintain_order=True):
            yield f"{name}/{file_stem(pattern)}.md", each.issue(findings).encode()
            if patch := each.patch(findings):
                yield f"{name}/{file_stem(pattern)}.patch", patch
    yield PAGES_FILE, wiktionary_pages(accepted).encode()
