"""What the decisions make of one data set's findings. The audit and the review app share it."""

import polars as pl

from morphaudit.curation.decisions.changed_rows import CurrentRows
from morphaudit.curation.decisions.file_format import DecisionLog
from morphaudit.curation.decisions.matching import Matcher
from morphaudit.curation.decisions.new_explanations import new_explanations, with_new_keys
from morphaudit.curation.decisions.stale import (
    IS_KEPT,
    held_back,
    patterns_decided_whole,
    restored,
    unproposed,
)
from morphaudit.curation.decisions.verdicts import Verdicts, with_statuses
from morphaudit.schema.enums import Status
from morphaudit.schema.frames import among


class DatasetDecisions:
    """Takes the findings `with_keys`, and those of the file's decisions that are `not_undone`."""

    verdicts: Verdicts
    stale: pl.DataFrame  # findings whose decisions no longer count, with the reason
    restored: pl.DataFrame  # findings that only a decision proposes
    decided_whole: pl.Series  # patterns with a verdict on all their rows

    def __init__(
        self, rows: CurrentRows, found: pl.DataFrame, log: DecisionLog, in_force: pl.DataFrame
    ) -> None:
        self._dataset, self._found = rows.dataset, found
        self._matcher = Matcher(rows, found)
        self._proposals, self._held_fixes = self._matcher.proposals(log)
        decisions = self._matcher.about_dataset(in_force)
        self._find_unproposed(decisions)
        self._set_verdicts(decisions)

    def add(self, added: DecisionLog, in_force: pl.DataFrame) -> pl.Series:
        """Takes in new lines of the file, and returns the keys whose verdicts they touch."""
        proposals, held_fixes = self._matcher.proposals(added)
        before, after = self.verdicts.decisions, self._matcher.about_dataset(in_force)
        numbers = pl.concat([before["number"], after["number"]])
        changed = numbers.filter(numbers.is_unique())
        if changed.is_empty():
            return proposals["key"].clear()
        self._held_fixes = pl.concat([self._held_fixes, held_fixes])
        self._proposals = pl.concat([self._proposals, proposals])
        keys = self._proposals.select("key", "number").filter(among("number", changed))["key"]
        found = self._found["key"]
        is_unproposed = found.filter(found.is_in(keys.implode())).n_unique() < keys.n_unique()
        if is_unproposed or keys.is_in(self._explained_anew.implode()).any():
            earlier = self._new_keys
            self._find_unproposed(after)
            keys = pl.concat([keys, *earlier, *self._new_keys])
        self._set_verdicts(after)
        return keys

    def _set_verdicts(self, decisions: pl.DataFrame) -> None:
        self.verdicts = Verdicts(decisions, with_new_keys(self._proposals, self._new_keys))
        self.decided_whole = patterns_decided_whole(self._found, self.verdicts, self._dataset.name)

    def _find_unproposed(self, decisions: pl.DataFrame) -> None:
        verdicts = Verdicts(decisions, self._proposals)
        left = unproposed(self._dataset, self._found["key"], verdicts)
        pairs = new_explanations(left, self._found, verdicts)
        self._explained_anew, self._new_keys = (
            pairs["new_key"],
            pairs.filter("passes").drop("passes"),
        )
        left = left.filter(~among("key", self._new_keys["key"]))
        self.stale, self.restored = left.drop_nulls("stale"), restored(left)
        self._held = held_back(left, self._held_fixes)

    def is_new(self, pattern_type: type[pl.DataType] = pl.String) -> pl.Expr:
        """Whether an open finding joined its pattern after a verdict on it, or is held back."""
        has_joined = among("pattern", self.decided_whole.cast(pattern_type))
        return (pl.col("status") == Status.OPEN) & (has_joined | among("key", self._held))

    def apply_to(self, findings: pl.DataFrame) -> pl.DataFrame:
        """The findings as decided, ready for selection, with `new` set."""
        accepted, new = pl.col("status") == Status.ACCEPTED, self.is_new()
        # Selection takes a row's safe fixes first, then goes by order: the prevailing decision's.
        return (
            with_statuses(findings, self.verdicts.for_keys(findings["key"]))
            .filter(IS_KEPT)
            .with_columns(
                new=new, safe=(pl.col("safe") & ~new) | (accepted & pl.col("action").is_not_null())
            )
            .sort(
                "line",
                pl.when(accepted).then(-pl.col("rank").cast(pl.Int64)).otherwise(1),
                maintain_order=True,
            )
        )

    def elsewhere(self, decisions: pl.DataFrame) -> pl.DataFrame:
        """Of these decisions, the ones on other data sets that are not wholly in force here."""
        stale = self.stale.filter(~pl.col("own"))
        unused = self.verdicts.proposals.filter(among("key", stale["key"]))["number"]
        used = self.verdicts.decisions.filter(pl.col("own") | ~among("number", unused))
        return decisions.filter(~among("number", used["number"]))
