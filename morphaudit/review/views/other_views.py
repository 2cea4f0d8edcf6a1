"""A lemma's whole paradigm, the history, stale decisions, agreement and what can be shared."""

from itertools import combinations
from typing import Any

import polars as pl

from morphaudit.curation.decisions.agreement import agreements
from morphaudit.curation.decisions.stale import IS_DONE, describe_stale
from morphaudit.curation.decisions.votes import among
from morphaudit.errors import InputError
from morphaudit.reports.wording import decisions_elsewhere
from morphaudit.review.filters import Filters
from morphaudit.review.reviewed_folder import Desk
from morphaudit.review.views.finding_rows import described_change, described_rows
from morphaudit.review.views.paradigm import before_and_after, rows_of, side_by_side
from morphaudit.review.views.queue import PAGE, page_of, progress_of, ranked_patterns, with_examples
from morphaudit.schema.decision_model import EDITS
from morphaudit.schema.enums import Category, Status
from morphaudit.schema.frames import FIELDS

_PARADIGM_ROWS = 400


def unreached(desk: Desk) -> str | None:
    origins = desk.unreached()
    return f"{decisions_elsewhere(origins)}, which this audit lacks." if origins else None


def overview(desk: Desk) -> dict[str, Any]:
    """What the frame of every page shows."""
    tallies = [binder.tally.lazy() for binder in desk.binders.values()]
    return {
        "stamp": desk.stamp,
        "reviewer": desk.reviewer,
        "file": str(desk.journal.path).encode(errors="replace").decode(),
        "progress": progress_of(pl.concat(tallies).select("status", "count").collect()),
        "stale": sum(stale.height for _, stale in desk.stale()),
        "elsewhere": unreached(desk),
        "torn": desk.journal.log.torn,
        "categories": list(Category),
        "datasets": len(desk.binders),
    }


def lemma_view(desk: Desk, dataset: str, lemma: str, page: int) -> dict[str, Any]:
    binder = desk.binder(dataset)
    whole = rows_of(binder, [lemma])
    if whole.is_empty():
        raise InputError(f"{dataset} has no lemma {lemma!r}")
    rows, paging = page_of(whole, page, _PARADIGM_ROWS)
    listed = binder.listed.select("id", "line").filter(among("line", rows["line"]))
    return {
        **side_by_side(binder, lemma, *before_and_after(binder, rows)),
        **paging,
        "language": binder.language,
        "count": whole.height,
        "rows": described_rows(binder, listed.sort("line", "id")),
    }


def history_view(desk: Desk, page: int) -> dict[str, Any]:
    log = desk.journal.log
    lines = log.decisions.filter(pl.col("undoes").is_null())
    times = lines.select("id", "time").unique("id").sort("time", "id", descending=True)
    shown, paging = page_of(times, page)
    lines = lines.filter(among("id", shown["id"]))
    proposals = (
        log.proposals.lazy()
        .filter(among("number", lines["number"]))
        .group_by("number")
        .agg(pl.col(FIELDS).first(), count=pl.len())
        .collect()
    )
    steps = (
        lines.join(proposals, on="number", how="left", maintain_order="left")
        .group_by("id")
        .agg(
            pl.col("time", "reviewer", "scope", "dataset", "pattern", "title", *FIELDS).first(),
            pl.col("category", "note", *EDITS).first(),
            pl.col("count").sum(),
            verdicts=pl.col("verdict").drop_nulls().unique(maintain_order=True),
            patterns=pl.col("pattern").n_unique(),
        )
        .with_columns(undone=~among("id", desk.standing["id"]))
        .sort("time", "id", descending=True)
    )
    return {"steps": steps.to_dicts(), **paging}


def stale_view(desk: Desk, page: int, size: int = PAGE) -> dict[str, Any]:
    parts = [
        stale.with_columns(dataset=pl.lit(binder.dataset.name)) for binder, stale in desk.stale()
    ]
    stale = pl.concat(parts) if parts else pl.DataFrame(schema={"dataset": str, "stale": str})
    shown, paging = page_of(stale.sort(IS_DONE, maintain_order=True), page, size)
    rows = [
        row | described_change(row) | {"dataset": name}
        for (name, _), part in shown.group_by("dataset", IS_DONE, maintain_order=True)
        for row in describe_stale(part, desk.binder(name).votes).iter_rows(named=True)
    ]
    return {"rows": rows, "count": stale.height, **paging}


def agreement_view(desk: Desk) -> dict[str, Any]:
    """Agreement by language, as Gorman et al. report it, and for each pair of reviewers."""
    by_language = {binder.language: binder.judged for binder in desk.binders.values()}
    reviewers = desk.standing["reviewer"].unique().sort().to_list()
    counts = {
        language: judged["answers"].value_counts()
        for language, judged in sorted(by_language.items())
        if judged.height
    }
    groups = [{"name": language, **agreements(part)} for language, part in counts.items()]
    if len(counts) > 1:
        groups.append({"name": "All languages", **agreements(pl.concat(counts.values()))})
    if counts and len(reviewers) > 2:
        groups += (
            {"name": " and ".join(pair), **agreements(pl.concat(counts.values()), pair)}
            for pair in combinations(reviewers, 2)
        )
    return {"reviewers": reviewers, "groups": [group for group in groups if group["verdict"]]}


def share_view(desk: Desk, filters: Filters, page: int) -> dict[str, Any]:
    binders = list(desk.binders.values())
    accepted = Filters().tally(binders).filter(status=Status.ACCEPTED)
    shown, paging = page_of(ranked_patterns(accepted), page)
    return {
        "count": filters.tally(binders).filter(filters.facets())["count"].sum(),
        "patterns": with_examples(desk, shown),
        "wiktionary": accepted.filter(category=Category.WIKTIONARY)["count"].sum(),
        **paging,
    }
