"""What a reviewer can do: decide findings, correct any row, undo and redo."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated, Any, Literal, NamedTuple

import polars as pl
from pydantic import Field

from morphaudit.curation.decisions.file_format import Record
from morphaudit.curation.decisions.keys import OWN_FIX, ROW
from morphaudit.curation.decisions.record import FixEdit, decision
from morphaudit.curation.decisions.verdicts import Verdicts
from morphaudit.errors import InputError
from morphaudit.review.filters import Filters, StrictModel
from morphaudit.review.reviewed_dataset import FACETS, NEW, ReviewedDataset
from morphaudit.review.reviewed_folder import ReviewedFolder
from morphaudit.schema.enums import Action, Category, Scope, Status, Verdict
from morphaudit.schema.frames import FIELDS, FINDINGS, among, conform
from morphaudit.schema.models.decisions import EDITS

Key = Annotated[str, Field(pattern="^[0-9a-f]{1,16}$")]


class OutdatedPageError(InputError):
    """The page no longer shows what the decision would cover."""


class Answer(NamedTuple):
    """What a reviewer says of some findings."""

    verdict: Verdict | None
    category: Category | None
    note: str | None
    edit: FixEdit | None


class ReviewerRequest(StrictModel):
    reviewer: str


class DatasetRequest(ReviewerRequest):
    dataset: str
    category: Category | None = None
    note: str | None = None


class DecisionRequest(DatasetRequest):
    """On one finding, by its `key`, or on the `count` findings of a pattern that pass `filters`."""

    pattern: str
    verdict: Verdict | None = None
    edit: FixEdit | None = None
    key: Key | None = None
    filters: Filters = Filters()
    count: int | None = None
    stamp: str | None = None


class CorrectionRequest(DatasetRequest):
    row: Key
    edit: FixEdit


class UndoRequest(ReviewerRequest):
    step: str | None = None  # the id of a decision
    direction: Literal["undo", "redo"] = "undo"


def decide(folder: ReviewedFolder, request: DecisionRequest) -> dict[str, Any]:
    reviewed = folder.dataset(request.dataset)
    if request.key:
        chosen = reviewed.listed.filter(
            pattern=request.pattern, key=pl.lit(int(request.key, 16), pl.UInt64)
        )
        scope, is_seen = Scope.ROWS, chosen.height > 0
    else:
        chosen = request.filters.findings_of(reviewed, request.pattern, "id", "edit", "key")
        scope = scope_of(reviewed, request.pattern, request.filters, chosen.height)
        is_seen = (request.stamp, request.count) == (
            folder.stamp,
            chosen.height,
        ) and chosen.height > 0
    if not is_seen:
        raise OutdatedPageError(
            "these rows have changed since the page was drawn; nothing was decided"
        )
    answer = Answer(request.verdict, request.category, request.note, request.edit)
    step = folder.record(request.reviewer, list(records_for(reviewed, chosen, scope, answer)))
    exceptions = _exceptions(reviewed, chosen["key"], step)
    return {"step": step, "count": chosen.height, "exceptions": exceptions}


def _exceptions(reviewed: ReviewedDataset, keys: pl.Series, step: str) -> int:
    """For how many of the keys the reviewer's own narrower verdict outranks this decision's."""
    decisions = reviewed.verdicts.decisions
    made = decisions.filter(id=step).row(-1, named=True)
    stronger = decisions.filter(pl.col("rank") > made["rank"], reviewer=made["reviewer"])
    if stronger.is_empty() or made["verdict"] is None:
        return 0
    proposals = reviewed.verdicts.proposals.select("key", "number").filter(
        among("number", stronger["number"])
    )
    kept = (
        Verdicts(decisions, proposals)
        .prevailing("verdict")
        .filter(pl.col("verdict") != made["verdict"])
    )
    return int(keys.is_in(kept["key"].implode()).sum())


def scope_of(reviewed: ReviewedDataset, pattern: str, filters: Filters, count: int) -> Scope:
    """The scope of a decision on the `count` findings of a pattern that pass the filters."""
    # Whoever picks rows by an earlier verdict means to overrule it, exception or not.
    if {*filters.status} - {Status.OPEN, NEW}:
        return Scope.ROWS
    narrowed = filters.q or any(filters.chosen(facet) for facet in FACETS if facet != "status")
    is_all = count == reviewed.tally.filter(pattern=pattern)["count"].sum()
    return Scope.PATTERN if is_all or not narrowed else Scope.PART


def records_for(
    reviewed: ReviewedDataset, chosen: pl.DataFrame, scope: Scope, answer: Answer
) -> Iterator[Record]:
    """Records for rows of the index. To accept or edit a fix is to take it as it is shown."""
    if answer.verdict != Verdict.ACCEPT and answer.edit is None:
        chosen = chosen.with_columns(edit=None)
    for (number,), part in chosen.select("id", "edit").group_by("edit", maintain_order=True):
        shown = answer.edit
        if number is not None:
            earlier = FixEdit(
                *reviewed.verdicts.decisions.filter(number=number).select(EDITS).row(0)
            )
            changes = {
                name: text for name, text in vars(shown or FixEdit()).items() if text is not None
            }
            shown = replace(earlier, **changes)
        yield _record(reviewed, reviewed.findings(part["id"]), scope, answer._replace(edit=shown))
        if scope == Scope.PATTERN:
            answer = answer._replace(note=None)


def _record(
    reviewed: ReviewedDataset, findings: pl.DataFrame, scope: Scope, answer: Answer
) -> Record:
    """With what it takes to know the rows and their file again once they have changed."""
    record = decision(reviewed.dataset, reviewed.rows.with_neighbours(findings), scope, *answer)
    return {**record, "sample": reviewed.rows.sample}


def correct(folder: ReviewedFolder, request: CorrectionRequest) -> dict[str, Any]:
    """Changes, drops or adds to any row, flagged or not."""
    reviewed = folder.dataset(request.dataset)
    row = reviewed.dataset.rows.filter(pl.lit(int(request.row, 16), pl.UInt64) == ROW).head(1)
    if row.is_empty():
        raise OutdatedPageError("this row is no longer in the data; nothing was decided")
    adds = request.edit.action == Action.ADD
    finding = row.with_columns(
        rule=pl.lit(OWN_FIX),
        pattern=pl.lit(OWN_FIX),
        title=pl.lit("Rows that reviewers corrected or added themselves."),
        category=pl.lit(Category.FREE_VARIATION if adds else Category.UNATTRIBUTED),
        field=pl.lit("row"),
    )
    finding = conform(finding, FINDINGS)
    answer = Answer(None, request.category, request.note, request.edit)
    record = _record(reviewed, finding, Scope.ROWS, answer)
    if adds:
        # A row can gain several variants, so the added row is the proposal rather than an edit.
        new = {f"new_{name}": record.get(f"edit_{name}") for name in FIELDS}
        added = finding.with_columns(
            action=pl.lit(Action.ADD),
            **{name: pl.lit(text, pl.String) for name, text in new.items()},
        )
        triple = {name: new[f"new_{name}"] or row[name].item() for name in FIELDS}
        if reviewed.dataset.rows.filter(**triple).height:
            raise InputError("the paradigm already has that row")
        record = _record(
            reviewed, added, Scope.ROWS, answer._replace(verdict=Verdict.ACCEPT, edit=None)
        )
    return {"step": folder.record(request.reviewer, [record]), "count": 1}


def undo(folder: ReviewedFolder, request: UndoRequest) -> dict[str, Any]:
    """Takes back, or brings back, the decision named or else the reviewer's last."""
    mine = pl.col("reviewer") == " ".join(request.reviewer.split())
    written = folder.decisions_file.log.decisions.filter(mine).sort("time")
    if request.direction == "undo":
        steps = folder.in_force.filter(mine).sort("time").select("id", step="id")
    else:
        is_undone = pl.col("undoes").is_in(
            written.filter(pl.col("undoes").is_null())["id"].implode()
        )
        is_in_force = ~pl.col("id").is_in(written["undoes"].drop_nulls().implode())
        steps = written.filter(is_undone, is_in_force).select("id", step="undoes")
    if request.step:
        steps = steps.filter(step=request.step)
    if steps.is_empty():
        raise InputError(f"{request.reviewer} has nothing to {request.direction}")
    target, step = steps.row(-1)
    folder.record(request.reviewer, [{"undoes": target}])
    about = written.filter(id=step).select("verdict", "scope", "dataset", "pattern", "title")
    return {"step": step, **about.row(0, named=True)}
