"""What an audit's sources say, put in the data's own cells for a reviewer to compare."""

from collections.abc import Iterator, Sequence

import polars as pl

from morphaudit.schema.dataset import Source
from morphaudit.schema.enums import TARGET_CATEGORIES, Action
from morphaudit.schema.frames import FIELDS, by_distinct
from morphaudit.schema.profile import Profile
from morphaudit.validators.evidence.crosscheck.bundle_matching import (
    Tags,
    compatible,
    read_both,
    vaguer,
    word_class,
)

_FIXED_FORM = pl.coalesce("new_form", "form")


def _fits(theirs: Tags, ours: Tags) -> bool:
    """Whether the two can name one cell: they agree, though either may say more."""
    is_nested = theirs.series <= ours.series or ours.series <= theirs.series
    return theirs.pos == ours.pos and is_nested and compatible(theirs.values, ours.values)


def cells_for(attested: Sequence[str], cells: Sequence[str]) -> dict[str, list[tuple[str, bool]]]:
    """For each of a source's bundles, the nearest cells that it fits, and whether it is vaguer."""
    ours, theirs = read_both(cells, attested)
    placed = {}
    for tags in theirs:
        gaps = {cell: len(cell.series ^ tags.series) for cell in ours if _fits(tags, cell)}
        least = min(gaps.values(), default=0)
        placed[tags.text] = [
            (cell.text, vaguer(tags.values, cell.values) or tags.series < cell.series)
            for cell, gap in gaps.items()
            if gap == least
        ]
    return placed


class SourceAttestations:
    def __init__(self, sources: Sequence[Source], profile: Profile) -> None:
        self._title = profile.title(pl.col("lemma"))
        self._said = [(each, each.attestations.with_columns(title=self._title)) for each in sources]

    def on(self, *titles: str) -> Iterator[tuple[Source, pl.DataFrame]]:
        """What each source says of the lemmas with these page titles."""
        for source, said in self._said:
            yield source, said.filter(pl.col("title").is_in(titles))

    def bears_on(self, findings: pl.DataFrame) -> pl.Series:
        """For findings with a `title`: a point a source that has the word, and one for the form."""
        points = pl.repeat(0, findings.height, eager=True)
        ours = findings.with_columns(pos=by_distinct(findings["features"], word_class))
        word = pl.concat_str("title", "pos", separator="\t")
        for _, said in self.on(*findings["title"]):
            said = said.with_columns(pos=by_distinct(said["features"], word_class))
            for theirs, mine in ((word, word), (word + pl.col("form"), word + _FIXED_FORM)):
                known = said.select(theirs).to_series().implode()
                points += ours.select(mine.is_in(known).fill_null(False)).to_series()
        return points

    def upholds(self, findings: pl.DataFrame) -> pl.Series:
        """For each finding, whether a source has its row as it is, and not as it would be fixed."""
        upheld = pl.repeat(False, findings.height, eager=True)
        if not self._said or findings.is_empty():
            return upheld
        doubted = (
            findings.lazy()
            .with_row_index("index")
            .filter(pl.col("category").is_in(TARGET_CATEGORIES), pl.col("field").is_in(FIELDS))
            .filter(pl.col("action").ne_missing(Action.ADD))
            .select(
                *("index", "form", "field", "lemma"),
                pl.col("features", "new_features").fill_null(""),
                title=self._title,
            )
            .collect()
        )
        for _, said in self._said:
            listed = said.select("title", "form", theirs="features", headword="lemma")
            met = doubted.join(listed, on=["title", "form"]).filter(
                (pl.col("field") != "lemma") | (pl.col("lemma") == pl.col("headword"))
            )
            bundles = met.select("theirs", "features", "new_features").unique()
            cells = pl.concat([bundles["features"], bundles["new_features"]]).unique().to_list()
            read = read_both(cells, bundles["theirs"].unique().to_list())
            ours, theirs = ({tags.text: tags for tags in side} for side in read)
            agrees = [
                _fits(theirs[tagged], ours[old]) and not (new and _fits(theirs[tagged], ours[new]))
                for tagged, old, new in bundles.iter_rows()
            ]
            agreeing = bundles.filter(pl.Series(agrees, dtype=pl.Boolean))
            upheld.scatter(met.join(agreeing, on=bundles.columns)["index"].unique(), True)
        return upheld
