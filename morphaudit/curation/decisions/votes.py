"""Matches decisions to findings by their content, and settles what the reviewers said."""

from dataclasses import dataclass

import polars as pl

from morphaudit.schema.decision_model import EDITS
from morphaudit.schema.enums import TARGET_CATEGORIES, Action, Scope, Status, Verdict
from morphaudit.schema.frames import FIELDS, NEW_FIELDS

OWN_FIX = "reviewer-fix"  # the rule and pattern of a fix to a row that no rule flagged

ROW = pl.struct(FIELDS).hash()
FIXED = [pl.coalesce(f"new_{name}", name).alias(name) for name in FIELDS]
_ACTION = pl.col("action")
ADDS = _ACTION.eq_missing(Action.ADD)

# What makes two findings the same question.
IDENTITY = pl.struct(
    # An added row is the same whichever row it stands beside.
    *(
        pl.when(ADDS).then(fixed).otherwise(name).alias(name)
        for name, fixed in zip(FIELDS, FIXED, strict=True)
    ),
    *(pl.when(~ADDS).then(name) for name in (*NEW_FIELDS, "new_text")),
    _ACTION,
    pl.when(_ACTION.is_null() | (_ACTION == Action.DROP)).then("field"),
    pl.when(_ACTION.is_null()).then("pattern"),
)
KEY = IDENTITY.hash().alias("key")  # for memory only: polars may hash otherwise in a later version


def among(column: str | pl.Expr, values: pl.Series) -> pl.Expr:
    return (pl.col(column) if isinstance(column, str) else column).is_in(values.implode())


def standing(decisions: pl.DataFrame) -> pl.DataFrame:
    """The decisions that are not undone, weakest first: the narrower, then the later, prevails."""
    undone: set[str] = set()
    undos = decisions.drop_nulls("undoes").sort("time", "id", descending=True)
    for step, target in undos.select("id", "undoes").iter_rows():
        if step not in undone:
            undone.add(target)
    kept = decisions.filter(pl.col("undoes").is_null(), ~pl.col("id").is_in(list(undone)))
    return kept.sort(pl.col("scope").cast(pl.Enum(Scope)), "time", "id", "number")


@dataclass(frozen=True)
class Votes:
    decisions: pl.DataFrame  # those `standing` and `concerning` a data set; `rank` is the position
    proposals: pl.DataFrame  # from `Reach.proposals`

    def on(self, keys: pl.Series) -> "Votes":
        """The votes on some keys, enough to settle them: the proposals' text is left behind."""
        proposals = self.proposals.select("key", "number")
        return Votes(self.decisions, proposals.filter(among("key", keys)))

    def latest(self, column: str) -> pl.DataFrame:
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

    def stances(self) -> pl.DataFrame:
        """Each reviewer's verdict on each key. Equal `opinion`s agree; deferring gives none."""
        stances = self.latest("verdict")
        opinions = self.decisions.select(
            pl.when(pl.col("verdict") != Verdict.DEFER).then(pl.struct("verdict", *EDITS).hash())
        )
        return stances.with_columns(opinion=opinions.to_series().gather(stances["rank"]))

    def outcomes(self) -> pl.DataFrame:
        """For each key with a verdict: `status`, `decided_by` and the prevailing `rank`."""
        stances = self.stances()
        repeated = stances["key"].is_duplicated()
        opinion = pl.col("opinion")
        shared = (
            stances.filter(repeated)
            .filter(opinion.is_not_null() | opinion.max().over("key").is_null())
            .sort("reviewer")
            .group_by("key")
            .agg(
                pl.col("rank").max(),
                pl.col("reviewer").str.join(", "),
                pl.col("verdict").first(),
                split=opinion.min() != opinion.max(),
            )
        )
        statuses = {
            Verdict.ACCEPT: Status.ACCEPTED,
            Verdict.REJECT: Status.REJECTED,
            Verdict.DEFER: Status.DEFERRED,
        }
        status = pl.col("verdict").replace_strict(statuses, return_dtype=pl.String)
        return pl.concat([stances.filter(~repeated), shared], how="diagonal").select(
            "key",
            "rank",
            status=pl.when("split").then(pl.lit(Status.DISPUTED)).otherwise(status),
            decided_by="reviewer",
        )

    def categories(self) -> pl.DataFrame:
        """The corrected category of each key on which no two reviewers' corrections differ."""
        said = self.latest("category").select("key", corrected="category").unique()
        return said.filter(pl.col("key").is_unique())


def decide(findings: pl.DataFrame, votes: Votes) -> pl.DataFrame:
    """Keyed findings, in order, with `status`, `decided_by`, `rank`, `edited` and edits made.

    All of a line's findings must be given together, since their fixes can be rivals.
    """
    said = (
        findings.select("key")
        .join(votes.outcomes(), on="key", how="left", maintain_order="left")
        .join(votes.categories(), on="key", how="left", maintain_order="left")
    )
    decided = findings.with_columns(
        said["status"].fill_null(Status.OPEN),
        said["decided_by"],
        said["rank"],
        category=pl.coalesce(said["corrected"], "category"),
        edited=False,
    )
    if votes.decisions["edit_action"].is_not_null().any():
        decided = _with_edits(decided, votes.decisions)
    return _with_rivals_disputed(decided) if said["decided_by"].n_unique() > 1 else decided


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
