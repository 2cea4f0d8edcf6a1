"""Which decisions concern a data set, and which of its findings they mean."""

from typing import Any

import polars as pl

from morphaudit.curation.decisions.carry_over import carry_over
from morphaudit.curation.decisions.changed_rows import CurrentRows
from morphaudit.curation.decisions.file_format import DecisionLog
from morphaudit.curation.decisions.keys import KEY
from morphaudit.schema.enums import Action, Verdict
from morphaudit.schema.frames import FIELDS, among
from morphaudit.schema.models.decisions import EDITS, PROPOSAL
from morphaudit.validators.run import pattern_id

# The data set that a decision was made on.
ORIGIN = pl.concat_str(pl.col("lang").fill_null(""), "dataset", separator="\t").alias("origin")
_ENOUGH_ROWS = 5  # fewer decided rows than this may be in another language's file by chance


class Matcher:
    """Decisions hold for a whole language. Those made on this very data set, under whichever
    name, hold without one too, and only they follow rows that have changed."""

    def __init__(self, rows: CurrentRows, found: pl.DataFrame) -> None:
        self.dataset, self.found, self.rows = rows.dataset, found, rows
        self._is_own: dict[str, bool] = {}
        self._patterns: dict[str, str] = {}

    @property
    def own(self) -> pl.Expr:
        """Whether a decision was made on this very data set."""
        return ORIGIN.is_in([origin for origin, is_own in self._is_own.items() if is_own])

    def about_dataset(self, decisions: pl.DataFrame) -> pl.DataFrame:
        """Those that hold here, with their position as `rank`. Call `proposals` first."""
        same_language = pl.col("lang") == pl.lit(self.dataset.lang, pl.String)
        about = decisions.filter(same_language | self.own).with_columns(own=self.own)
        return about.with_columns(pl.col("pattern").replace(self._patterns)).with_row_index("rank")

    def proposals(self, log: DecisionLog) -> tuple[pl.DataFrame, pl.DataFrame]:
        """The proposals of a log's decisions, with the `key` that each now has, and HELD_FIXES."""
        self._learn_origins(log)
        about = self.about_dataset(log.decisions).select(
            "number", "own", "time", "verdict", "pattern", "rule", "found_as", *EDITS
        )
        # A note on a whole pattern has no rows, and is lost with its pattern.
        notes = about.filter(~among("number", log.proposals["number"].unique()))
        if notes.height:
            notes = notes.filter(~among("pattern", self.found["pattern"].unique()))
        notes = notes.select("number", field=pl.lit("file"))
        accepts = (pl.col("verdict") == Verdict.ACCEPT) & pl.col("action").ne_missing(Action.ADD)
        proposals = (
            pl.concat([log.proposals, notes], how="diagonal")
            .join(about, on="number", maintain_order="left")
            .with_columns(
                KEY,
                *(
                    pl.when(accepts)
                    .then(pl.coalesce(f"edit_{n}", f"new_{n}"))
                    .alias(f"accepted_{n}")
                    for n in FIELDS
                ),
            )
        )
        proposals, held_fixes = carry_over(proposals, self.found, self.rows)
        return proposals.select("number", *PROPOSAL, "key"), held_fixes

    def _learn_origins(self, log: DecisionLog) -> None:
        dataset = self.dataset
        made = log.decisions.drop_nulls("dataset").with_columns(ORIGIN)
        for origin, lang, name in made.select("origin", "lang", "dataset").unique().iter_rows():
            if origin in self._is_own or (lang and dataset.lang and lang != dataset.lang):
                continue
            is_own = name == dataset.name or self._has_rows_of(made.filter(origin=origin), log)
            self._is_own[origin] = is_own
            if is_own and lang != dataset.lang:
                # A pattern's id depends on the language.
                causes = self.found.select("rule", "cause", "pattern").unique().iter_rows()
                self._patterns |= {
                    pattern_id(f"{lang or ''}\t{rule}\t{cause}"): pattern
                    for rule, cause, pattern in causes
                }

    def _has_rows_of(self, decisions: pl.DataFrame, log: DecisionLog) -> bool:
        """Whether the data has most of the rows sampled from another data set, or decided there."""
        words = pl.col("sample").str.split_exact("\t", 1).struct.rename_fields(["lemma", "form"])
        lines = decisions.select(pl.col("sample").drop_nulls().unique().str.split("\n").explode())
        sampled = lines.select(words).unnest("sample").with_columns(features=pl.lit(""))
        decided = log.proposals.filter(among("number", decisions["number"])).drop_nulls("lemma")
        decided = decided.unique(["lemma", "form"])
        if sampled.height and decided.height < _ENOUGH_ROWS:
            decided = decided.clear()
        return any(2 * self.rows.has_words(rows).sum() > rows.height for rows in (sampled, decided))


def by_origin(decisions: pl.DataFrame) -> list[dict[str, Any]]:
    """How many decisions were made on each data set."""
    counts = decisions.group_by("dataset", "lang").agg(decisions=pl.col("id").n_unique())
    return counts.sort("dataset", "lang").to_dicts()
