"""What an audit's sources say, put in the data's own cells for a reviewer to compare."""

from collections.abc import Iterator, Sequence

import polars as pl

from morphaudit.schema.compatibility import (
    broad_word_class,
    can_be_one_cell,
    read_both,
    vaguer,
)
from morphaudit.schema.dataset import Source
from morphaudit.schema.enums import TARGET_CATEGORIES, Action
from morphaudit.schema.frames import FIELDS, by_distinct
from morphaudit.schema.profile import Profile

_FIXED_FORM = pl.coalesce("new_form", "form")


def cells_for(attested: Sequence[str], cells: Sequence[str]) -> dict[str, list[tuple[str, bool]]]:
    """For each of a source's bundles, the nearest cells that it fits, and whether it is vaguer."""
    ours, theirs = read_both(cells, attested)
    placed = {}
    for tags in theirs:
        gaps = {
            cell: len(cell.series ^ tags.series) for cell in ours if can_be_one_cell(tags, cell)
        }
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
        self._sources = [
            (each, each.attestations.with_columns(title=self._title)) for each in sources
        ]

    def for_titles(self, *titles: str) -> Iterator[tuple[Source, pl.DataFrame]]:
        """What each source says of the lemmas with these page titles."""
        for source, attested in self._sources:
            yield source, attested.filter(pl.col("title").is_in(titles))

    def coverage(self, findings: pl.DataFrame) -> pl.Series:
        """For findings with a `title`: the sources with the word, plus those with the form."""
        counts = pl.repeat(0, findings.height, eager=True)
        ours = findings.with_columns(pos=by_distinct(findings["features"], broad_word_class))
        word = pl.concat_str("title", "pos", separator="\t")
        for _, attested in self.for_titles(*findings["title"]):
            attested = attested.with_columns(
                pos=by_distinct(attested["features"], broad_word_class)
            )
            for their_key, our_key in ((word, word), (word + pl.col("form"), word + _FIXED_FORM)):
                known = attested.select(their_key).to_series().implode()
                counts += ours.select(our_key.is_in(known).fill_null(False)).to_series()
        return counts

    def attests_row(self, findings: pl.DataFrame) -> pl.Series:
        """For each finding, whether a source has its row as it is, and not as it would be fixed."""
        is_attested = pl.repeat(False, findings.height, eager=True)
        if not self._sources or findings.is_empty():
            return is_attested
        flagged = (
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
        for _, attested in self._sources:
            listed = attested.select("title", "form", theirs="features", headword="lemma")
            pairs = flagged.join(listed, on=["title", "form"]).filter(
                (pl.col("field") != "lemma") | (pl.col("lemma") == pl.col("headword"))
            )
            bundles = pairs.select("theirs", "features", "new_features").unique()
            cells = pl.concat([bundles["features"], bundles["new_features"]]).unique().to_list()
            read = read_both(cells, bundles["theirs"].unique().to_list())
            ours, theirs = ({tags.text: tags for tags in side} for side in read)
            agrees = [
                can_be_one_cell(theirs[tagged], ours[old])
                and not (new and can_be_one_cell(theirs[tagged], ours[new]))
                for tagged, old, new in bundles.iter_rows()
            ]
            agreeing = bundles.filter(pl.Series(agrees, dtype=pl.Boolean))
            is_attested.scatter(pairs.join(agreeing, on=bundles.columns)["index"].unique(), True)
        return is_attested
