"""What becomes of decisions when the data or the rules change under them."""

import polars as pl

from morphaudit.curation.decisions_votes import FIXED, KEY, OWN_FIX, ROW, Votes, among, decide
from morphaudit.schema.dataset import Dataset
from morphaudit.schema.frames import FIELDS, FINDINGS, NEW_FIELDS, TARGET_CATEGORIES, conform

_KEYED = pl.Schema([*FINDINGS.items(), ("key", pl.UInt64()), ("proposed", pl.Boolean())])

# What only a decision brought up is dropped again unless someone wants it.
STANDS = pl.col("proposed") | pl.col("status").is_in(["accepted", "disputed"])

_ACTION = pl.col("action")
_RESULT = pl.struct(FIXED).hash()


def proposals(findings: pl.DataFrame) -> pl.DataFrame:
    return conform(findings, FINDINGS).with_columns(KEY, proposed=True)


def placed(left: pl.DataFrame) -> pl.DataFrame:
    """Those of the `unproposed` that still count, in the shape of `proposals`."""
    return conform(left.filter(pl.col("stale").is_null()), _KEYED)


def unproposed(dataset: Dataset, keys: pl.Series, votes: Votes) -> pl.DataFrame:
    """What was decided but is not among the findings' `keys`, as undecided findings.

    `stale` says why one no longer counts. The others come once for each line with their row:
    reviewers' own fixes, and those that the rules or sources of this audit do not propose.
    """
    about = votes.decisions.select(
        "number", "rank", "pattern", "rule", "title", made_on="dataset", category="found_as"
    )
    left = votes.subjects.filter(~among("key", keys)).join(about, on="number")
    left = left.sort("rank").unique("key", keep="last", maintain_order=True)
    rows = dataset.rows if left.height else dataset.rows.clear()
    rows = rows.select("line", row=ROW)
    own = pl.col("rule") == OWN_FIX
    left = left.with_columns(
        row=ROW,
        line=pl.lit(None, pl.UInt32),
        cause=pl.lit(""),
        message=pl.when(own)
        .then(pl.lit("A reviewer corrected this row."))
        .otherwise(pl.lit("Decided in review, though no rule proposes it in this audit.")),
        severity=pl.when(_ACTION == "add").then(pl.lit("info")).otherwise(pl.lit("error")),
        confidence=1.0,
        safe=False,
        status=pl.lit("open"),
        applied=False,
        proposed=False,
    )
    stale = _why_stale(decide(left, votes.on(left["key"])), rows["row"])
    left = left.with_columns(stale).drop("line")
    on_lines = (
        left.filter(pl.col("stale").is_null(), own | _ACTION.is_not_null())
        .join(rows, on="row", maintain_order="left_right")
        .filter(_ACTION.ne_missing("add") | pl.col("key").is_first_distinct())
    )
    return conform(
        pl.concat([on_lines, left.drop_nulls("stale")], how="diagonal"),
        pl.Schema([*_KEYED.items(), ("stale", pl.String()), ("made_on", pl.String())]),
    )


def _why_stale(decided: pl.DataFrame, rows: pl.Series) -> pl.Series:
    accepted = pl.col("status") == "accepted"
    facts = decided.select(
        "row",
        result=_RESULT,
        gone=~among("row", rows) & (pl.col("field") != "file"),
        moves=accepted & _ACTION.eq_missing("replace") & (pl.col("row") != _RESULT),
        made=_ACTION.is_not_null() & among(_RESULT, rows) & (accepted | (_ACTION == "add")),
        adds=_ACTION.eq_missing("add"),
        drops=accepted & _ACTION.eq_missing("drop"),
        # A repeated or badly laid out line can be mended while its three fields stay the same.
        layout=(_ACTION.eq_missing("drop") | pl.col("new_text").is_not_null())
        & ~pl.col("category").is_in(TARGET_CATEGORIES)
        & ~pl.col("edited"),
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
        .then(pl.lit("fixed upstream"))
        .when(gone)
        .then(pl.lit("row gone"))
        .when("layout")
        .then(pl.lit("no longer flagged"))
    ).to_series()


def patterns_decided_whole(findings: pl.DataFrame, votes: Votes, dataset: str) -> pl.Series:
    """The patterns with a pattern-wide verdict, whose open rows have therefore joined since.

    Where the pattern or the data set had another name then, it is known by the rows it inherited.
    """
    whole = votes.decisions.filter(pl.col("scope") == "pattern", pl.col("verdict").is_not_null())
    if whole.is_empty():
        return whole["pattern"]
    is_present = among("pattern", findings["pattern"].unique())
    is_direct = is_present & (pl.col("dataset") == dataset)

    def heirs(decisions: pl.DataFrame) -> pl.Series:
        if decisions.is_empty():
            return decisions["pattern"]
        keys = votes.subjects.select("key", "number").filter(among("number", decisions["number"]))
        return (
            findings.select("pattern", "key").filter(among("key", keys["key"]))["pattern"].unique()
        )

    elsewhere = whole.filter(is_present, ~is_direct)
    moved = elsewhere.filter(among("pattern", heirs(elsewhere)))
    renamed = heirs(whole.filter(~is_present))
    return pl.concat([whole.filter(is_direct)["pattern"], moved["pattern"], renamed])


def is_new(decided_whole: pl.Series) -> pl.Expr:
    return (pl.col("status") == "open") & among("pattern", decided_whole)


def describe_stale(stale: pl.DataFrame, votes: Votes) -> pl.DataFrame:
    """Stale findings with their verdicts, for listing."""
    columns = (*FIELDS, "action", *NEW_FIELDS, "status", "decided_by")
    return decide(stale, votes.on(stale["key"])).select(*columns, "title", reason="stale")
