"""A lemma's whole paradigm, and the findings on it."""

from typing import Any

from morphaudit.errors import InputError
from morphaudit.review.reviewed_folder import ReviewedFolder
from morphaudit.review.views.finding_rows import described_rows
from morphaudit.review.views.paging import page_of
from morphaudit.review.views.paradigm import before_and_after, rows_of, side_by_side
from morphaudit.schema.frames import among

_PARADIGM_ROWS = 400


def lemma_view(folder: ReviewedFolder, dataset: str, lemma: str, page: int) -> dict[str, Any]:
    reviewed = folder.dataset(dataset)
    whole = rows_of(reviewed, [lemma])
    if whole.is_empty():
        raise InputError(f"{dataset} has no lemma {lemma!r}")
    rows, paging = page_of(whole, page, _PARADIGM_ROWS)
    listed = reviewed.listed.select("id", "line").filter(among("line", rows["line"]))
    return {
        **side_by_side(reviewed, lemma, *before_and_after(reviewed, rows)),
        **paging,
        "language": reviewed.language,
        "count": whole.height,
        "rows": described_rows(reviewed, listed.sort("line", "id")),
    }
