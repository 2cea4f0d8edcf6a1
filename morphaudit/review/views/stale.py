"""The decisions that are no longer in force."""

from typing import Any

import polars as pl

from morphaudit.curation.decisions.stale import IS_FIXED_UPSTREAM, describe_stale
from morphaudit.review.reviewed_folder import ReviewedFolder
from morphaudit.review.views.finding_rows import described_fix
from morphaudit.review.views.paging import PAGE_SIZE, page_of


def stale_view(folder: ReviewedFolder, page: int, size: int = PAGE_SIZE) -> dict[str, Any]:
    parts = [
        stale.with_columns(dataset=pl.lit(reviewed.dataset.name))
        for reviewed, stale in folder.stale()
    ]
    stale = pl.concat(parts) if parts else pl.DataFrame(schema={"dataset": str, "stale": str})
    shown, paging = page_of(stale.sort(IS_FIXED_UPSTREAM, maintain_order=True), page, size)
    rows = [
        row | described_fix(row) | {"dataset": name}
        for (name, _), part in shown.group_by("dataset", IS_FIXED_UPSTREAM, maintain_order=True)
        for row in describe_stale(part, folder.dataset(name).verdicts).iter_rows(named=True)
    ]
    return {"rows": rows, "count": stale.height, **paging}
