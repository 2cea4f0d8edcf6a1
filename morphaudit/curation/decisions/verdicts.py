"""Turns the reviewers' verdicts on each finding into its status."""

from dataclasses import dataclass

import polars as pl

from morphaudit.schema.enums import TARGET_CATEGORIES, Action, Scope, Status, Verdict
from morphaudit.schema.frames import FIELDS, NEW_FIELDS, among
from morphaudit.schema.models.decisions import EDITS

_ACTION = pl.col("action")


def not_undone(decisions: pl.DataFrame) -> pl.DataFrame:
    """The decisions that are not undone, weakest first: the narrower, then the later, prevails."""
    undone: set[str] = set()
    undos = decisions.drop_nulls("undoes").sort("time", "id", descending=True)
    for step, target in undos.select("id", "undoes").iter_rows():
        if step not in undone:
            undone.add(target)
    kept = decisions.filter(pl.col("undoes").is_null(), ~pl.col("id").is_in(list(undone)))
    return kept.sort(pl.col("scope").cast(pl.Enum(Scope)), "time", "id", "number")


@dataclass(frozen=True)
class Verdicts:
    """The decisions in force on a data set, and the proposals that they are about."""

    decisions: pl.DataFrame  # weakest first; `rank` is the position
    proposals: pl.DataFrame  # from `Matcher.proposals`

    def for_keys(self, keys: pl.Series) -> "Verdicts":
        """Enough to give these keys their statuses: the proposals' text is left behind."""
        proposals = self.proposals.select("key", "number")
        return Verdicts(self.decisions, proposals.filter(among("key", keys)))

    def prevailing(self, column: str) -> pl.DataFrame:
        """For each key and reviewer, the prevailing decision of those that set `column`."""
        setting = self.decisions.filter(pl.col(column).is_not_null()).select(
            "number", "rank", who=pl.col("reviewer").rank("dense")
        )
        best = (
            self.proposals.select("key", "number")
            .join(setting, on="number")
            .group_by("key", "who")
            .agg(pl.col("rank").max())
        )
        return best.select("key", "rank").with_columns(
            self.decisions.select("reviewer", column)[best["rank"]]
        )

    def by_reviewer(self) -> pl.DataFrame:
        """Each reviewer's verdict on each key. Equal `opinion`s agree; deferring gives none."""
        given = self.prevailing("verdict")
        opinions = self.decisions.select(
            pl.when(pl.col("verdict") != Verdict.DEFER).then(pl.struct("verdict", *EDITS).hash())
        )
        return given.with_columns(opinion=opinions.to_series().gather(given["rank"]))

    def statuses(self) -> pl.DataFrame:
        """For each key with a verdict: `status`, `decided_by` and the prevailing `rank`."""
        given = self.by_reviewer()
        repeated = given["key"].is_duplicated()
        opinion = pl.col("opinion")
        shared = (
            given.filter(repeated)
            .filter(opinion.is_not_null() | opinion.max().over("key").is_null())
            .sort("reviewer")
            .group_by("key")
            .agg(
                pl.col("rank").max(),
                pl.col("reviewer").str.join(", "),
                pl.col("verdict").first(),
                differ=opinion.min() != opinion.max(),
            )
        )
        status_of = {
            Verdict.ACCEPT: Status.ACCEPTED,
            Verdict.REJECT: Status.REJECTED,
            Verdict.DEFER: Status.DEFERRED,
        }
        status = pl.col("verdict").replace_strict(status_of, return_dtype=pl.String)
        return pl.concat([given.filter(~repeated), shared], how="diagonal").select(
            "key",
            "rank",
            status=pl.when("differ").then(pl.lit(Status.DISPUTED)).otherwise(status),
            decided_by="reviewer",
        )

    def categories(self) -> pl.DataFrame:
        """The corrected category of each key on which no two reviewers' corrections differ."""
        given = self.prevailing("category").select("key", corrected="category").unique()
        return given.filter(pl.col("key").is_unique())


def with_statuses(findings: pl.DataFrame, verdicts: Verdicts) -> pl.DataFrame:
    """Keyed findings, in order, with `status`, `decided_by`, `rank`, `edited` and edits made.

    All of a line's findings must be given together, since their fixes can be rivals.
    """
    results = (
        findings.select("key")
        .join(verdicts.statuses(), on="key", how="left", maintain_order="left")
        .join(verdicts.categories(), on="key", how="left", maintain_order="left")
    )
    decided = findings.with_columns(
        results["status"].fill_null(Status.OPEN),
        results["decided_by"],
        results["rank"],
        category=pl.coalesce(results["corrected"], "category"),
        edited=False,
    )
    if verdicts.decisions["edit_action"].is_not_null().any():
        decided = _with_edits(decided, verdicts.decisions)
    return _with_rivals_disputed(decided) if results["decided_by"].n_unique() > 1 else decided


def _with_edits(decided: pl.DataFrame, decisions: pl.DataFrame) -> pl.DataFrame:
    accepting = decided.select(
        pl.when(pl.col("status") == Status.ACCEPTED).then("rank")
    ).to_series()
    edits = decisions.select(pl.col(EDITS).gather(accepting))
    edited = pl.col("edit_action").is_not_null()
    kept = pl.col("edit_action").ne_missing(Action.DROP)
    values = {name: pl.coalesce(f"edit_{name}", f"new_{name}") for name in FIELDS}
    changed = pl.coalesce(
        pl.when(pl.col(f"new_{name}").is_not_null()).then(pl.lit(name))
        for name in ("form", "features", "lemma")
    )
    return (
        decided.with_columns(edits)
        .with_columns(
            *(
                pl.when(kept & value.ne_missing(pl.col(name))).then(value).alias(f"new_{name}")
                for name, value in values.items()
            ),
            pl.when(pl.col("edit_action").fill_null(Action.REPLACE) == Action.REPLACE).then(
                "new_text"
            ),
            action=pl.coalesce("edit_action", "action"),
            edited=edited,
        )
        .with_columns(field=pl.when(edited).then(changed.fill_null("row")).otherwise("field"))
        .drop(EDITS)
    )


def _with_rivals_disputed(decided: pl.DataFrame) -> pl.DataFrame:
    """Reviewers who accept incompatible fixes to one row disagree too."""
    chosen = (pl.col("status") == Status.ACCEPTED) & _ACTION.is_in([Action.REPLACE, Action.DROP])
    # A form is either in the wrong cell or wrong in its cell: selection makes only one such fix.
    explains = pl.col("category").is_in(TARGET_CATEGORIES) & (pl.col("field") != "lemma")
    compared = ("action", "explanation", *NEW_FIELDS)
    rivals = (
        decided.lazy()
        .filter(chosen)
        .filter(pl.col("line").is_duplicated())
        .with_columns(
            explanation=pl.when(explains).then(pl.struct("new_form", "new_features").hash())
        )
        .group_by("line")
        .agg(pl.col("decided_by", *compared).drop_nulls().n_unique() > 1)
        .filter("decided_by", pl.any_horizontal(compared))
        .collect()
    )
    disputed = chosen & among("line", rivals["line"])
    return decided.with_columns(
        status=pl.when(disputed).then(pl.lit(Status.DISPUTED)).otherwise("status")
    )
