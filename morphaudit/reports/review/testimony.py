"""What an audit's sources say, put in the data's own terms for a reviewer to compare."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

import polars as pl

from morphaudit.schema import bundle
from morphaudit.schema.dataset import Witness
from morphaudit.schema.frames import TARGET_CATEGORIES
from morphaudit.schema.profile import Profile


@lru_cache(1 << 16)
def fits(attested: str, cell: str) -> bool:
    """Whether one bundle, in some reading, says all that the other does."""
    return any(
        ours <= theirs or theirs <= ours
        for theirs in bundle.readings(attested)
        for ours in bundle.readings(cell)
    )


class Testimony:
    def __init__(self, witnesses: Sequence[Witness], profile: Profile) -> None:
        self._title = profile.title(pl.col("lemma"))
        self._said = [
            (each, each.attestations.with_columns(title=self._title)) for each in witnesses
        ]

    def on(self, *titles: str) -> Iterator[tuple[Witness, pl.DataFrame]]:
        """What each source says of the lemmas with these page titles."""
        for witness, said in self._said:
            yield witness, said.filter(pl.col("title").is_in(titles))

    def upholds(self, findings: pl.DataFrame) -> pl.Series:
        """For each finding, whether a source has its row as it is, and not as it would be fixed."""
        upheld = pl.repeat(False, findings.height, eager=True)
        doubted = (
            findings.select("lemma", "form", "features", "new_features", "category", "action")
            .with_row_index("index")
            .filter(pl.col("category").is_in(TARGET_CATEGORIES), pl.col("action").ne_missing("add"))
            .with_columns(pl.col("features", "new_features").fill_null(""))
        )
        if self._said:
            doubted = doubted.with_columns(title=self._title)
        for _, said in self._said:
            met = doubted.join(
                said.select("title", "form", theirs="features"), on=["title", "form"]
            )
            bundles = met.select("theirs", "features", "new_features").unique()
            agrees = [
                fits(theirs, old) and not (new and fits(theirs, new))
                for theirs, old, new in bundles.iter_rows()
            ]
            agreeing = bundles.filter(pl.Series(agrees, dtype=pl.Boolean))
            upheld.scatter(met.join(agreeing, on=bundles.columns)["index"].unique(), True)
        return upheld
