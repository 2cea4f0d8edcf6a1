"""What a reviewer can do: decide findings, correct any row, undo and redo."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated, Any, Literal

import polars as pl
from pydantic import BaseModel, Field

from morphaudit.curation.decisions.file import Record
from morphaudit.curation.decisions.journal import Edit, decision
from morphaudit.curation.decisions.votes import OWN_FIX, ROW, Votes, among
from morphaudit.errors import InputError
from morphaudit.review.filters import Filters
from morphaudit.review.reviewed_dataset import FACETS, Binder
from morphaudit.review.reviewed_folder import Desk
from morphaudit.schema.decision_model import EDITS
from morphaudit.schema.enums import Action, Category, Verdict
from morphaudit.schema.frames import FIELDS, FINDINGS, conform

Key = Annotated[str, Field(pattern="^[0-9a-f]{1,16}$")]


class Outdated(InputError):
    """The page no longer shows what the decision would cover."""


class Signed(BaseModel, extra="forbid"):
    reviewer: str


class Remarks(Signed):
    dataset: str
    category: str | None = None
    note: str | None = None


class Decide(Remarks):
    """On one finding, by its `key`, or on the `count` findings of a pattern that pass `filters`."""

    pattern: str
    verdict: str | None = None
    edit: Edit | None = None
    key: Key | None = None
    filters: Filters = Filters()
    count: int | None = None
    stamp: str | None = None


class Correct(Remarks):
    row: Key
    edit: Edit


class Undo(Signed):
    step: str | None = None
    direction: Literal["undo", "redo"] = "undo"


def decide(desk: Desk, asked: Decide) -> dict[str, Any]:
    binder = desk.binder(asked.dataset)
    if asked.key:
        chosen = binder.listed.filter(
            pattern=asked.pattern, key=pl.lit(int(asked.key, 16), pl.UInt64)
        )
        scope, is_seen = "rows", chosen.height > 0
    else:
        chosen = asked.filters.within(binder, asked.pattern, "id", "edit", "key")
        scope = scope_of(binder, asked.pattern, asked.filters, chosen.height)
        is_seen = (asked.stamp, asked.count) == (desk.stamp, chosen.height) and chosen.height > 0
    if not is_seen:
        raise Outdated("these rows have changed since the page was drawn; nothing was decided")
    said = (asked.verdict, asked.category, asked.note, asked.edit)
    step = desk.record(asked.reviewer, list(as_shown(binder, chosen, scope, *said)))
    exceptions = _exceptions(binder, chosen["key"], step)
    return {"step": step, "count": chosen.height, "exceptions": exceptions}


def _exceptions(binder: Binder, keys: pl.Series, step: str) -> int:
    """For how many of the keys the reviewer's own narrower verdict outranks this step's."""
    decisions = binder.votes.decisions
    made = decisions.filter(id=step).row(-1, named=True)
    stronger = decisions.filter(pl.col("rank") > made["rank"], reviewer=made["reviewer"])
    if stronger.is_empty() or made["verdict"] is None:
        return 0
    proposals = binder.votes.proposals.select("key", "number").filter(
        among("number", stronger["number"])
    )
    kept = (
        Votes(decisions, proposals).latest("verdict").filter(pl.col("verdict") != made["verdict"])
    )
    return int(keys.is_in(kept["key"].implode()).sum())


def scope_of(binder: Binder, pattern: str, filters: Filters, count: int) -> str:
    """The scope of a decision on the `count` findings of a pattern that pass the filters."""
    # Whoever picks rows by an earlier verdict means to overrule it, exception or not.
    if {*filters.status} - {"open", "new"}:
        return "rows"
    narrowed = filters.q or any(filters.chosen(facet) for facet in FACETS if facet != "status")
    is_all = count == binder.tally.filter(pattern=pattern)["count"].sum()
    return "pattern" if is_all or not narrowed else "part"


def as_shown(
    binder: Binder,
    chosen: pl.DataFrame,
    scope: str,
    verdict: str | None,
    category: str | None,
    note: str | None,
    edit: Edit | None,
) -> Iterator[Record]:
    """Records for rows of the index. To accept or edit a fix is to take it as it is shown."""
    if verdict != Verdict.ACCEPT and edit is None:
        chosen = chosen.with_columns(edit=None)
    for (number,), part in chosen.select("id", "edit").group_by("edit", maintain_order=True):
        shown = edit
        if number is not None:
            earlier = Edit(*binder.votes.decisions.filter(number=number).select(EDITS).row(0))
            changes = {
                name: text for name, text in vars(edit or Edit()).items() if text is not None
            }
            shown = replace(earlier, **changes)
        findings = binder.findings(part["id"])
        yield _decision(binder, findings, scope, verdict, category, note, shown)
        note = None if scope == "pattern" else note


def _decision(binder: Binder, findings: pl.DataFrame, *said: Any) -> Record:
    """With what it takes to know the rows and their file again once they have changed."""
    record = decision(binder.dataset, binder.rows.with_neighbours(findings), *said)
    return {**record, "sample": binder.rows.sample}


def correct(desk: Desk, asked: Correct) -> dict[str, Any]:
    """Changes, drops or adds to any row, flagged or not."""
    binder = desk.binder(asked.dataset)
    row = binder.dataset.rows.filter(pl.lit(int(asked.row, 16), pl.UInt64) == ROW).head(1)
    if row.is_empty():
        raise Outdated("this row is no longer in the data; nothing was decided")
    adds = asked.edit.action == Action.ADD
    finding = row.with_columns(
        rule=pl.lit(OWN_FIX),
        pattern=pl.lit(OWN_FIX),
        title=pl.lit("Rows that reviewers corrected or added themselves."),
        category=pl.lit(Category.FREE_VARIATION if adds else Category.UNATTRIBUTED),
        field=pl.lit("row"),
    )
    finding = conform(finding, FINDINGS)
    record = _decision(binder, finding, "rows", None, asked.category, asked.note, asked.edit)
    if adds:
        # A row can gain several variants, so the added row is the proposal rather than an edit.
        new = {f"new_{name}": record.get(f"edit_{name}") for name in FIELDS}
        added = finding.with_columns(
            action=pl.lit(Action.ADD),
            **{name: pl.lit(text, pl.String) for name, text in new.items()},
        )
        triple = {name: new[f"new_{name}"] or row[name].item() for name in FIELDS}
        if binder.dataset.rows.filter(**triple).height:
            raise InputError("the paradigm already has that row")
        record = _decision(binder, added, "rows", Verdict.ACCEPT, asked.category, asked.note)
    return {"step": desk.record(asked.reviewer, [record]), "count": 1}


def undo(desk: Desk, asked: Undo) -> dict[str, Any]:
    """Takes back, or brings back, the step named or else the reviewer's last."""
    mine = pl.col("reviewer") == " ".join(asked.reviewer.split())
    written = desk.journal.log.decisions.filter(mine).sort("time")
    if asked.direction == "undo":
        steps = desk.standing.filter(mine).sort("time").select("id", step="id")
    else:
        is_undone = pl.col("undoes").is_in(
            written.filter(pl.col("undoes").is_null())["id"].implode()
        )
        is_in_force = ~pl.col("id").is_in(written["undoes"].drop_nulls().implode())
        steps = written.filter(is_undone, is_in_force).select("id", step="undoes")
    if asked.step:
        steps = steps.filter(step=asked.step)
    if steps.is_empty():
        raise InputError(f"{asked.reviewer} has nothing to {asked.direction}")
    target, step = steps.row(-1)
    desk.record(asked.reviewer, [{"undoes": target}])
    about = written.filter(id=step).select("verdict", "scope", "dataset", "pattern", "title")
    return {"step": step, **about.row(0, named=True)}
