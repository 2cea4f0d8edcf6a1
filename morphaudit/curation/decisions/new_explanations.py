"""A verdict on whether a row is wrong outlasts the rule's explanation of it, and its fix."""

import polars as pl

from morphaudit.curation.decisions.keys import OWN_FIX, QUESTION, ROW
from morphaudit.curation.decisions.stale import NO_LONGER_FLAGGED
from morphaudit.curation.decisions.verdicts import Verdicts
from morphaudit.schema.enums import Scope, Status
from morphaudit.schema.frames import among

_PAIRS = pl.Schema({"key": pl.UInt64, "new_key": pl.UInt64, "passes": pl.Boolean})


def new_explanations(left: pl.DataFrame, found: pl.DataFrame, verdicts: Verdicts) -> pl.DataFrame:
    """Pairs keys of the `unproposed` with the findings that now ask the same of the same rows.

    `passes` says whether the verdicts on `key` now hold for `new_key`.
    """
    left = left.filter(pl.col("stale") == NO_LONGER_FLAGGED, pl.col("rule") != OWN_FIX)
    if left.is_empty():
        return _PAIRS.to_frame()
    place = {"row": ROW, "question": QUESTION}
    today = found.filter(among("lemma", left["lemma"])).select(
        **place, new_key="key", has_fix=pl.col("action").is_not_null()
    )
    pairs = left.select("key", "decided_status", **place).join(today, on=list(place))
    # No one has accepted a fix that they have not seen.
    is_against = pl.col("decided_status").is_in([Status.REJECTED, Status.DEFERRED])
    pairs = pairs.filter(is_against | ~pl.col("has_fix"))

    # A finding's own verdict stands, unless the older one is an exception to it.
    statuses = verdicts.for_keys(pl.concat([pairs["key"], pairs["new_key"]])).statuses()
    narrowness = verdicts.decisions["scope"].cast(pl.Enum(Scope)).to_physical()
    scopes = statuses.select("key", scope=narrowness.gather(statuses["rank"]))
    return (
        pairs.join(scopes, on="key")
        .join(scopes.select(new_key="key", own_scope="scope"), on="new_key", how="left")
        .select("key", "new_key", passes=(pl.col("scope") > pl.col("own_scope")).fill_null(True))
        .unique()
    )


def with_new_keys(proposals: pl.DataFrame, new_keys: pl.DataFrame) -> pl.DataFrame:
    if new_keys.is_empty():
        return proposals
    joined = proposals.join(new_keys, on="key", how="left", maintain_order="left")
    return joined.with_columns(key=pl.coalesce("new_key", "key")).drop("new_key")
