"""Findings as the page shows them: the fix, the evidence and what each reviewer said."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

import polars as pl

from morphaudit.curation.corrections.selection import choose
from morphaudit.reports.paradigm_table import Piece, mark_changes
from morphaudit.review.reviewed_dataset import NEW, ReviewedDataset
from morphaudit.schema.enums import Action, Scope, Status
from morphaudit.schema.frames import FIELDS, among
from morphaudit.schema.models.decisions import EDITS
from morphaudit.schema.tokens import tokens

_SHOWN = (
    *("line", "rule", "pattern", "title", "category", "severity", "message", "evidence"),
    *("confidence", "decided_by", "edited", "applied", "outranked"),
)


def described_fix(finding: Mapping[str, Any]) -> dict[str, Any]:
    """A row's fields and, for each that changes, both values in marked pieces."""
    changes = {
        name: _marked(name, finding[name] or "", new)
        for name in FIELDS
        if (new := finding[f"new_{name}"]) is not None
    }
    return {
        **{name: finding[name] for name in (*FIELDS, "action")},
        "fixed": {name: finding[f"new_{name}"] or finding[name] for name in FIELDS},
        "changes": changes,
    }


def _marked(name: str, old: str, new: str) -> tuple[list[Piece], list[Piece]]:
    old_tags, new_tags = tokens(old), tokens(new)
    if name != "features" or set(old_tags) == set(new_tags):
        return mark_changes(old, new)

    def pieces(tags: list[str], others: list[str]) -> list[Piece]:
        return [Piece(text=tag, changed=tag not in others and tag != ";") for tag in tags]

    return pieces(old_tags, new_tags), pieces(new_tags, old_tags)


def decided_rows(reviewed: ReviewedDataset, listed: pl.DataFrame) -> pl.DataFrame:
    """Rows of the index (`id` and `line`), in their order, as decided and with `applied` set."""
    decided = reviewed.decided_on(listed["line"])
    selected = choose(decided.filter(pl.col("status") != Status.REJECTED), "safe")
    made = selected.filter("applied")
    applied = decided.with_columns(applied=among("id", made["id"])).with_columns(
        outranked=~pl.col("applied")
        & pl.col("status").is_in([Status.OPEN, Status.ACCEPTED])
        & pl.col("action").ne_missing(Action.ADD)
        & among("line", made.filter(pl.col("action") != Action.ADD)["line"]),
        status=pl.when("new").then(pl.lit(NEW)).otherwise("status"),
    )
    return listed.select("id").join(applied, on="id", maintain_order="left")


def described_rows(reviewed: ReviewedDataset, listed: pl.DataFrame) -> list[dict[str, Any]]:
    rows = decided_rows(reviewed, listed)
    remarks = _remarks(reviewed, rows["key"])
    return [
        {
            **{name: row[name] for name in (*_SHOWN, "status")},
            **described_fix(row),
            "dataset": reviewed.dataset.name,
            "key": f"{row['key']:x}",
            "url": reviewed.profile.page_url(row["page"]) if row["page"] else None,
            "remarks": remarks[row["key"]],
        }
        for row in rows.iter_rows(named=True)
    ]


def _remarks(reviewed: ReviewedDataset, keys: pl.Series) -> defaultdict[int, list[dict[str, Any]]]:
    """Each reviewer's prevailing verdict on each key, and the notes on it, oldest first."""
    verdicts = reviewed.verdicts.for_keys(keys)
    noted = verdicts.decisions.filter(pl.col("note").is_not_null(), pl.col("scope") == Scope.ROWS)
    notes = (
        verdicts.proposals.select("key", "number").join(noted, on="number").select("key", "rank")
    )
    prevailing = verdicts.prevailing("verdict").select("key", "rank")
    shown = pl.concat([prevailing.with_columns(prevails=True), notes.with_columns(prevails=False)])
    remarks: defaultdict[int, list[dict[str, Any]]] = defaultdict(list)
    described = (
        shown.unique(["key", "rank"], keep="first")
        .join(verdicts.decisions.filter(among("rank", shown["rank"])), on="rank")
        .sort("time")
        .select(
            *("key", "reviewer", "time", "scope", *EDITS),
            pl.when("prevails").then("verdict"),
            pl.when(pl.col("scope") == Scope.ROWS).then("note"),
        )
    )
    for remark in described.iter_rows(named=True):
        remarks[remark.pop("key")].append(remark)
    return remarks
