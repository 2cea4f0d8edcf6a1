"""What becomes of decisions when the data or the rules change under them."""

import polars as pl

from morphaudit.curation.decisions.keys import KEY, OWN_FIX, ROW
from morphaudit.curation.decisions.verdicts import Verdicts, with_statuses
from morphaudit.schema import bundle
from morphaudit.schema.dataset import Dataset
from morphaudit.schema.enums import TARGET_CATEGORIES, Action, Scope, Severity, Status
from morphaudit.schema.frames import FINDINGS, FIXED, NEW_FIELDS, among, by_distinct, conform

_KEYED = pl.Schema([*FINDINGS.items(), ("key", pl.UInt64()), ("proposed", pl.Boolean())])
_STALENESS = pl.Schema({"stale": pl.String, "decided_status": pl.String, "own": pl.Boolean})

# A finding that no rule proposes is kept only while some reviewer accepts it.
IS_KEPT = pl.col("proposed") | pl.col("status").is_in([Status.ACCEPTED, Status.DISPUTED])

# A decision that has done its work needs no more attention, unlike other stale ones.
FIXED_UPSTREAM = "fixed upstream"
IS_FIXED_UPSTREAM = pl.col("stale") == FIXED_UPSTREAM
NO_LONGER_FLAGGED = "no longer flagged"

_ACTION = pl.col("action")
_BY_REVIEWER = pl.col("rule") == OWN_FIX


def with_keys(findings: pl.DataFrame) -> pl.DataFrame:
    return conform(findings, FINDINGS).with_columns(KEY, proposed=True)


def restored(left: pl.DataFrame) -> pl.DataFrame:
    """Those of the `unproposed` that still count, in the shape that `with_keys` gives."""
    return conform(left.filter(pl.col("stale").is_null()), _KEYED)


def unproposed(dataset: Dataset, keys: pl.Series, verdicts: Verdicts) -> pl.DataFrame:
    """What was decided but is not among the findings' `keys`, as undecided findings.

    `stale` says why one no longer counts. The others come once for each line with their row:
    reviewers' own fixes, and those that the rules or sources of this audit do not propose.
    """
    about = verdicts.decisions.select(
        "number", "rank", "pattern", "rule", "title", "own", category="found_as"
    )
    left = verdicts.proposals.filter(~among("key", keys)).join(about, on="number")
    left = left.with_columns(pl.col("own").any().over("key"))
    left = left.sort("rank", maintain_order=True).unique("key", keep="last", maintain_order=True)
    rows = dataset.rows if left.height else dataset.rows.clear()
    left = left.with_columns(
        row=ROW,
        line=pl.lit(None, pl.UInt32),
        cause=pl.lit(""),
        message=pl.when(_BY_REVIEWER)
        .then(pl.lit("A reviewer corrected this row."))
        .otherwise(pl.lit("Decided in review, though no rule proposes it in this audit.")),
        severity=pl.when(_ACTION == Action.ADD)
        .then(pl.lit(Severity.INFO))
        .otherwise(pl.lit(Severity.ERROR)),
        confidence=1.0,
        safe=False,
        status=pl.lit(Status.OPEN),
        applied=False,
        proposed=False,
    )
    decided = with_statuses(left, verdicts.for_keys(left["key"]))
    left = left.with_columns(_why_stale(decided, rows), decided_status=decided["status"]).drop(
        "line"
    )
    on_lines = (
        left.filter(pl.col("stale").is_null())
        .join(rows.select("line", row=ROW), on="row", maintain_order="left_right")
        .filter(_ACTION.ne_missing(Action.ADD) | pl.col("key").is_first_distinct())
    )
    return conform(
        pl.concat([on_lines, left.drop_nulls("stale")], how="diagonal"),
        pl.Schema([*_KEYED.items(), *_STALENESS.items()]),
    )


def _in_cells(rows: pl.DataFrame) -> pl.Series:
    """A hash for each row, however its bundle is written."""
    return rows.with_columns(by_distinct(rows["features"], bundle.cell)).select(ROW).to_series()


def _why_stale(decided: pl.DataFrame, rows: pl.DataFrame) -> pl.Series:
    accepted = pl.col("status") == Status.ACCEPTED
    lemmas = pl.concat([decided["lemma"], decided["new_lemma"]])
    rows = rows.filter(among("lemma", lemmas).fill_null(True))
    gone = ~among("row", rows.select(ROW).to_series()) & (pl.col("field") != "file")
    facts = decided.with_columns(
        gone=gone, row=_in_cells(decided), result=_in_cells(decided.select(FIXED))
    ).select(
        *("row", "result", "gone"),
        moves=accepted & _ACTION.eq_missing(Action.REPLACE) & (pl.col("row") != pl.col("result")),
        made=_ACTION.is_not_null()
        & among("result", _in_cells(rows))
        & (accepted | (_ACTION == Action.ADD)),
        adds=_ACTION.eq_missing(Action.ADD),
        drops=accepted & _ACTION.eq_missing(Action.DROP),
        # A repeated or badly laid out line can be mended while its three fields stay the same.
        layout=(_ACTION.eq_missing(Action.DROP) | pl.col("new_text").is_not_null())
        & ~pl.col("category").is_in(TARGET_CATEGORIES)
        & ~pl.col("edited"),
        unwanted=~_BY_REVIEWER & ~(IS_KEPT & _ACTION.is_not_null()),
    )
    # Once upstream has moved a form into a cell, the fix for that cell's old row must not move it.
    while True:
        arrived = facts.filter("gone", "moves", "made")["result"]
        replaced = ~pl.col("gone") & among("row", arrived) & pl.col("made") & ~pl.col("adds")
        if not facts.select(replaced.any()).item():
            break
        facts = facts.with_columns(gone=pl.col("gone") | replaced)
    gone, made = pl.col("gone"), pl.col("made")
    return facts.select(
        stale=pl.when((made & (gone | pl.col("adds"))) | (gone & pl.col("drops")))
        .then(pl.lit(FIXED_UPSTREAM))
        .when(gone)
        .then(pl.lit("row gone"))
        .when(pl.col("layout") | pl.col("unwanted"))
        .then(pl.lit(NO_LONGER_FLAGGED))
    ).to_series()


def patterns_decided_whole(findings: pl.DataFrame, verdicts: Verdicts, dataset: str) -> pl.Series:
    """The patterns with a pattern-wide verdict, whose open rows have therefore joined since.

    Where the pattern or the data set had another name then, it is known by its decided rows.
    """
    whole = verdicts.decisions.filter(
        pl.col("scope") == Scope.PATTERN, pl.col("verdict").is_not_null()
    )
    if whole.is_empty():
        return whole["pattern"]
    is_present = among("pattern", findings["pattern"].unique())
    is_direct = is_present & (pl.col("dataset") == dataset)

    def patterns_now(decisions: pl.DataFrame) -> pl.Series:
        if decisions.is_empty():
            return decisions["pattern"]
        keys = verdicts.proposals.select("key", "number").filter(
            among("number", decisions["number"])
        )
        return (
            findings.select("pattern", "key").filter(among("key", keys["key"]))["pattern"].unique()
        )

    elsewhere = whole.filter(is_present, ~is_direct)
    moved = elsewhere.filter(among("pattern", patterns_now(elsewhere)))
    renamed = patterns_now(whole.filter(~is_present))
    return pl.concat([whole.filter(is_direct)["pattern"], moved["pattern"], renamed])


def held_back(left: pl.DataFrame, held_fixes: pl.DataFrame) -> pl.Series:
    """The keys of the safe fixes that a verdict among the `unproposed` may have been against."""
    status = pl.col("decided_status")
    is_unplaced = (status == Status.ACCEPTED) & (pl.col("stale") == "row gone")
    against = left.filter(
        status.is_in([Status.REJECTED, Status.DEFERRED, Status.DISPUTED]) | is_unplaced
    )
    return held_fixes.filter(among("key", against["key"]))["doubtful"]


def describe_stale(stale: pl.DataFrame, verdicts: Verdicts) -> pl.DataFrame:
    """Stale findings with their verdicts, for listing. One without a row goes by its title."""
    row = (pl.coalesce("lemma", "title"), pl.col("form", "features").fill_null(""))
    columns = (*row, "action", *NEW_FIELDS, "status", "decided_by")
    return with_statuses(stale, verdicts.for_keys(stale["key"])).select(
        *columns, "title", reason="stale"
    )
