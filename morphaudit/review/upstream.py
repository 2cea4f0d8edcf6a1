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
from morphaudit.curation.decisions.votes import ROW, among
from morphaudit.errors import InputError
from morphaudit.reports.markdown import code, prose
from morphaudit.reports.wording import counted
from morphaudit.review.reviewed_dataset import Binder
from morphaudit.review.reviewed_folder import Desk
from morphaudit.schema.enums import Action, Category, Change, Status
from morphaudit.schema.frames import FIELDS
from morphaudit.sources.unimorph.discovery import unpacked_name

PAGES_FILE = "wiktionary-pages.md"
_EXAMPLES = 10


def _fix(row: Mapping[str, Any], in_table: bool = False) -> str:
    if row["action"] == Action.DROP:
        return "remove the row"
    new = (name for name in FIELDS if row[f"new_{name}"] is not None)
    values = ", ".join(f"{name} {code(row[f'new_{name}'], in_table)}" for name in new)
    if row["action"] == Action.ADD:
        return f"add a row with {values}"
    return values or ("mend the line's layout" if row["action"] else "none proposed")


@dataclass
class Accepted:
    """A data set's accepted findings. Fixes that no one accepted stay out, however safe."""

    binder: Binder

    @cached_property
    def findings(self) -> pl.DataFrame:
        listed = self.binder.listed.select("line", "status").filter(status=Status.ACCEPTED)
        return choose(self.binder.settled(listed["line"]).filter(status=Status.ACCEPTED), "safe")

    @cached_property
    def _changes(self) -> pl.DataFrame:
        # Alone, half of a swap would seem to repeat rows that the other half moves away.
        return row_changes(self.binder.dataset, self.findings)

    def of(self, pattern: str) -> pl.DataFrame:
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
        dataset = self.binder.dataset
        return b"".join(
            Rewrite(dataset, self._changes.filter(is_meant)).patch(unpacked_name(dataset.path))
        )

    def issue(self, findings: pl.DataFrame) -> str:
        binder, first = self.binder, findings.row(0, named=True)
        pattern = first["pattern"]
        rows = counted(findings["line"].drop_nulls().n_unique(), "row")
        lemmas = counted(findings["lemma"].n_unique(), "lemma")
        extent = f"{rows} of {lemmas} in " if first["line"] else ""
        lines = [
            f"# {prose(binder.language)}: {prose(first['title'])}",
            "",
            f"This affects {extent}{code(binder.dataset.path.name)}. "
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
        decisions = binder.votes.decisions.filter(pl.col("scope") != "rows", pattern=pattern)
        for reviewer, note in decisions.drop_nulls("note").select("reviewer", "note").iter_rows():
            lines += ["", f"> {prose(note)} ({prose(reviewer)})"]
        others = binder.tally.filter(pl.col("status") != Status.ACCEPTED, pattern=pattern)[
            "count"
        ].sum()
        if others:
            lines += ["", f"Not accepted, and left out: {counted(int(others), 'similar finding')}."]
        if findings["applied"].any() and not binder.dataset.saved_as:
            lines += ["", f"To make the fix: {code(f'git apply {file_stem(pattern)}.patch')}"]
        reviewers = ", ".join(
            findings["decided_by"].unique().str.split(", ").explode().unique().sort()
        )
        found = f"Found with morphaudit {__version__} ({code(first['rule'])})"
        return "\n".join([*lines, "", f"{found} and reviewed by {prose(reviewers)}.", ""])

    def _example(self, row: Mapping[str, Any]) -> str:
        evidence = prose(row["evidence"] or "")
        if row["page"]:
            evidence += f" [Wiktionary]({self.binder.profile.page_url(row['page'])})"
        fields = (code(row[name], in_table=True) for name in FIELDS)
        return f"| {' | '.join([str(row['line']), *fields, _fix(row, in_table=True), evidence])} |"

    def pages(self) -> Iterator[str]:
        """The pages whose own forms are wrong, each with what to correct."""
        profile = self.binder.profile
        wrong = self.findings.filter(pl.col("lemma") != "", category=Category.WIKTIONARY)
        wrong = wrong.with_columns(page=pl.coalesce("page", profile.title(pl.col("lemma"))))
        page = None
        for row in wrong.sort("page", "line").iter_rows(named=True):
            if page is None:
                yield f"\n## {prose(self.binder.language)} ({prose(self.binder.dataset.name)})\n"
            if page != row["page"]:
                page = row["page"]
                yield f"- [ ] [{prose(page)}]({profile.page_url(page)})"
            yield f"  - {code(row['form'])} as {code(row['features'])}: {_fix(row)}"


def file_stem(pattern: str) -> str:
    return re.sub(r"[^\w-]", "_", pattern)


def accepted_in(desk: Desk) -> list[Accepted]:
    binders = desk.binders.values()
    return [
        Accepted(binder) for binder in binders if binder.tally.filter(status=Status.ACCEPTED).height
    ]


def wiktionary_pages(accepted: list[Accepted]) -> str:
    lines = [line for each in accepted for line in each.pages()]
    none = ["", "None: no accepted finding has the category `wiktionary`."]
    return "\n".join(["# Wiktionary pages to correct", *(lines or none), ""])


def upstream_files(desk: Desk) -> Iterator[tuple[str, bytes]]:
    """Each file's relative path and content."""
    accepted = accepted_in(desk)
    for each in accepted:
        folder = each.binder.dataset.name
        if patch := each.patch(each.findings):
            yield f"{folder}/all.patch", patch
        for (pattern,), findings in each.findings.group_by("pattern", maintain_order=True):
            yield f"{folder}/{file_stem(pattern)}.md", each.issue(findings).encode()
            if patch := each.patch(findings):
                yield f"{folder}/{file_stem(pattern)}.patch", patch
    yield PAGES_FILE, wiktionary_pages(accepted).encode()
