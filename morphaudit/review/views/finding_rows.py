"""Findings as the page shows them: the change, the evidence and what each reviewer said."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

import polars as pl

from morphaudit.curation.corrections.selection import choose
from morphaudit.curation.decisions.votes import among
from morphaudit.reports.paradigm_table import Piece, mark_changes
from morphaudit.review.reviewed_dataset import Binder
from morphaudit.schema.decision_model import EDITS
from morphaudit.schema.enums import Action, Status
from morphaudit.schema.frames import FIELDS

_SHOWN = (
    *("line", "rule", "pattern", "title", "category", "severity", "message", "evidence"),
    *("confidence", "decided_by", "edited", "applied", "outranked"),
)


def described_change(finding: Mapping[str, Any]) -> dict[str, Any]:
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
    old_tags, new_tags = old.split(";"), new.split(";")
    if name != "features" or set(old_tags) == set(new_tags):
        return mark_changes(old, new)

    def pieces(tags: list[str], others: list[str]) -> list[Piece]:
        between = Piece(text=";", changed=False)
        marked = ((between, Piece(text=tag, changed=tag not in others)) for tag in tags)
        return [piece for pair in marked for piece in pair][1:]

    return pieces(old_tags, new_tags), pieces(new_tags, old_tags)


def decided_rows(binder: Binder, listed: pl.DataFrame) -> pl.DataFrame:
    """Rows of the index (`id` and `line`), in their order, as decided and with `applied` set."""
    settled = binder.settled(listed["line"])
    standing = choose(settled.filter(pl.col("status") != Status.REJECTED), "safe")
    made = standing.filter("applied")
    applied = settled.with_columns(applied=among("id", made["id"])).with_columns(
        outranked=~pl.col("applied")
        & pl.col("status").is_in([Status.OPEN, Status.ACCEPTED])
        & pl.col("action").ne_missing(Action.ADD)
        & among("line", made.filter(pl.col("action") != Action.ADD)["line"]),
        status=pl.when("new").then(pl.lit("new")).otherwise("status"),
    )
    return listed.select("id").join(applied, on="id", maintain_order="left")


def described_rows(binder: Binder, listed: pl.DataFrame) -> list[dict[str, Any]]:
    rows = decided_rows(binder, listed)
    remarks = _remarks(binder, rows["key"])
    return [
        {
            **{name: row[name] for name in (*_SHOWN, "status")},
            **described_change(row),
            "dataset": binder.dataset.name,
            "key": f"{row['key']:x}",
            "url": binder.profile.page_url(row["page"]) if row["page"] else None,
            "remarks": remarks[row["key"]],
        }
        for row in rows.iter_rows(named=True)
    ]


def _remarks(binder: Binder, keys: pl.Series) -> defaultdict[int, list[dict[str, Any]]]:
    """Each reviewer's prevailing verdict on each key, and the notes on it, oldest first."""
    votes = binder.votes.on(keys)
    noted = votes.decisions.filter(pl.col("note").is_not_null(), pl.col("scope") == "rows")
    notes = votes.proposals.select("key", "number").join(noted, on="number").select("key", "rank")
    prevailing = votes.latest("verdict").select("key", "rank")
    said = pl.concat([prevailing.with_columns(counts=True), notes.with_columns(counts=False)])
    remarks: defaultdict[int, list[dict[str, Any]]] = defaultdict(list)
    described = (
        said.unique(["key", "rank"], keep="first")
        .join(votes.decisions.filter(among("rank", said["rank"])), on="rank")
        .sort("time")
        .select(
            *("key", "reviewer", "time", "scope", *EDITS),
            pl.when("counts").then("verdict"),
            pl.when(pl.col("scope") == "rows").then("note"),
        )
    )
    for remark in described.iter_rows(named=True):
        remarks[remark.pop("key")].append(remark)
    return remarks
