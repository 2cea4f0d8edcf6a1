"""The Export page: what can go into a workbook, or be sent upstream."""

from typing import Any

from morphaudit.review.filters import Filters
from morphaudit.review.reviewed_folder import ReviewedFolder
from morphaudit.review.views.paging import page_of
from morphaudit.review.views.queue import ranked_patterns, with_examples
from morphaudit.schema.enums import Category, Status


def share_view(folder: ReviewedFolder, filters: Filters, page: int) -> dict[str, Any]:
    accepted = Filters().tally(folder).filter(status=Status.ACCEPTED)
    shown, paging = page_of(ranked_patterns(accepted), page)
    return {
        "count": filters.tally(folder).filter(filters.passes_facets())["count"].sum(),
        "patterns": with_examples(folder, shown),
        "wiktionary": accepted.filter(category=Category.WIKTIONARY)["count"].sum(),
        **paging,
    }
