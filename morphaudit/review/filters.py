"""What a view is narrowed to."""

import polars as pl
from pydantic import BaseModel

from morphaudit.curation.audit.counts import distinct_rows
from morphaudit.review.reviewed_dataset import FACETS, ReviewedDataset, searchable, tally
from morphaudit.review.reviewed_folder import ReviewedFolder
from morphaudit.schema import bundle


class StrictModel(BaseModel, extra="forbid", str_min_length=0):
    """Any limit on length also makes pydantic refuse half a surrogate pair, which JSON allows."""


class Filters(StrictModel):
    """A finding must have one of the values chosen in each facet, and contain `q`."""

    status: list[str] = []
    language: list[str] = []
    category: list[str] = []
    severity: list[str] = []
    rule: list[str] = []
    cell: list[str] = []
    q: str = ""

    def chosen(self, facet: str) -> list[str]:
        values: list[str] = getattr(self, facet)
        return [bundle.cell(value) for value in values] if facet == "cell" else values

    def passes_facets(self, but: str | None = None) -> pl.Expr:
        tests = (
            pl.col(facet).is_in(pl.Series(values, dtype=pl.Categorical).implode())
            for facet in FACETS
            if facet != but and (values := self.chosen(facet))
        )
        return pl.all_horizontal(pl.lit(True), *tests)

    @property
    def sought(self) -> str:
        return str(pl.select(searchable(pl.lit(self.q.strip()))).item())

    def passes_search(self) -> pl.Expr:
        sought = self.sought
        return pl.col("text").str.contains(sought, literal=True) if sought else pl.lit(True)

    def tally(self, folder: ReviewedFolder) -> pl.DataFrame:
        """The tally of what the search finds, before any facet narrows it."""
        if not self.sought:
            return pl.concat(
                [reviewed.tally for reviewed in folder.datasets.values()], rechunk=True
            )
        return tally(
            pl.concat([reviewed.listed.lazy() for reviewed in folder.datasets.values()]).filter(
                self.passes_search()
            )
        )

    def row_counts(self, folder: ReviewedFolder) -> pl.DataFrame:
        """For each pattern, the `row_count` of its findings that pass. A tally can't sum to it."""
        listed = pl.concat([reviewed.listed.lazy() for reviewed in folder.datasets.values()])
        return (
            listed.filter(self.passes_facets(), self.passes_search())
            .group_by("dataset", "pattern")
            .agg(row_count=distinct_rows())
            .cast({"dataset": pl.String, "pattern": pl.String})
            .collect()
        )

    def findings_of(
        self, reviewed: ReviewedDataset, pattern: str | None, *columns: str
    ) -> pl.DataFrame:
        """Columns of the index for the findings that pass, of one pattern or of all."""
        listed = reviewed.listed.lazy()
        if pattern is not None:
            listed = listed.filter(pattern=pattern)
        return listed.filter(self.passes_facets(), self.passes_search()).select(columns).collect()
