"""Cuts a long list into pages."""

import polars as pl

PAGE_SIZE = 50


def page_of(
    frame: pl.DataFrame, page: int, size: int = PAGE_SIZE
) -> tuple[pl.DataFrame, dict[str, int]]:
    """The page asked for, or the last where there are fewer."""
    pages = max(-(-frame.height // size), 1)
    page = min(max(page, 1), pages)
    return frame.slice((page - 1) * size, size), {"page": page, "pages": pages}
