"""What every page shows around its view: the progress and the notices."""

from typing import Any

import polars as pl

from morphaudit.reports.review_state import decisions_elsewhere
from morphaudit.review.reviewed_folder import ReviewedFolder
from morphaudit.review.views.queue import progress_of
from morphaudit.schema.enums import Category


def elsewhere_notice(folder: ReviewedFolder) -> str | None:
    origins = folder.decisions_elsewhere()
    return f"{decisions_elsewhere(origins)}, which this audit lacks." if origins else None


def overview(folder: ReviewedFolder) -> dict[str, Any]:
    tallies = [reviewed.tally.lazy() for reviewed in folder.datasets.values()]
    return {
        "stamp": folder.stamp,
        "reviewer": folder.reviewer,
        "file": str(folder.decisions_file.path).encode(errors="replace").decode(),
        "progress": progress_of(pl.concat(tallies).select("status", "count").collect()),
        "stale": sum(stale.height for _, stale in folder.stale()),
        "elsewhere": elsewhere_notice(folder),
        "torn": folder.decisions_file.log.torn,
        "categories": list(Category),
        "datasets": len(folder.datasets),
    }
