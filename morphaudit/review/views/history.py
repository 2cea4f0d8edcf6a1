"""Every decision, the latest first."""

from typing import Any

import polars as pl

from morphaudit.review.reviewed_folder import ReviewedFolder
from morphaudit.review.views.paging import page_of
from morphaudit.schema.frames import FIELDS, among
from morphaudit.schema.models.decisions import EDITS


def history_view(folder: ReviewedFolder, page: int) -> dict[str, Any]:
    log = folder.decisions_file.log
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
        .with_columns(undone=~among("id", folder.in_force["id"]))
        .sort("time", "id", descending=True)
    )
    return {"steps": steps.to_dicts(), **paging}
