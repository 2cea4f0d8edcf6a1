"""One form is made as the lemma's class makes another cell.

Lemmas that end alike all make this cell in one other way, and make that other cell in this way.
The lemma is otherwise regular. Rare syncretism looks the same, so the fix is never safe.

Wrong:
    okno | oknie | N;VOC;SG

Right:
    okno | oknie | N;ESS;SG
"""

import polars as pl

from morphaudit.validators.evidence.markers import judged, of_slot, strays
from morphaudit.validators.evidence.shifts import shifts
from morphaudit.validators.rule import Subject, findings

_LEAST_PEERS = 10


def find(subject: Subject) -> pl.DataFrame:
    rows = judged(subject)
    shifted = pl.concat([rows["lexeme"].clear(), *(s.rows["lexeme"] for s in shifts(subject))])
    odd = rows.group_by("lexeme").agg(odd=(~pl.col("is_home")).sum(), cells=pl.len())
    lone = (
        strays(subject)
        .filter(
            "is_exact",
            pl.col("forms") == 1,
            pl.col("form") != pl.col("lemma"),
            20 * pl.col("count") <= pl.col("home_count"),
            ~pl.col("lexeme").is_in(shifted.implode()),
        )
        .join(odd, on="lexeme")
        .filter(pl.col("odd") <= 1 + pl.col("cells") // 12)
        .with_columns(ending=pl.col("lemma").str.tail(2))
    )
    ways = (
        rows.lazy()
        .filter("is_first", pl.col("slot").is_in(pl.concat([lone["slot"], lone["home"]]).implode()))
        .group_by("slot", "edit", ending=pl.col("lemma").str.tail(2))
        .agg(alike=pl.len())
        .with_columns(
            peers=pl.col("alike").sum().over("slot", "ending"),
            usual=pl.col("alike").max().over("slot", "ending"),
        )
        .collect()
    )
    at_home = ways.select("edit", "ending", home="slot", home_alike="alike", home_peers="peers")
    found = (
        lone.join(ways, on=["slot", "edit", "ending"])
        .join(at_home, on=["home", "edit", "ending"])
        .filter(
            pl.col("usual") >= _LEAST_PEERS,
            pl.col("usual") >= 0.9 * (pl.col("peers") - 1),
            pl.col("alike") <= 1 + pl.col("peers") // 100,
            pl.col("home_alike") >= 0.6 * pl.col("home_peers"),
        )
        .with_columns(right=of_slot(subject, "bundle", "home"))
        .with_columns(
            near=of_slot(subject, "cell", "home")
            .str.split(";")
            .list.set_intersection(pl.col("cell").str.split(";"))
            .list.len()
        )
        .sort("row", "near", "home_alike", "home", descending=[False, True, True, False])
        .filter(pl.col("row").is_first_distinct())
    )
    return findings(
        found,
        cause=pl.col("pos"),
        title=pl.format(
            "Single {} forms are made as another cell is.", pl.col("pos").fill_null("untagged")
        ),
        support="Lemmas that end alike all make the cell in another way.",
        against="A word may have a rare syncretism, or be the only one of its class in the file.",
        category="unattributed",
        field="features",
        severity="warning",
        message=pl.format(
            "{} looks like the {} of {}, not its {}.", "form", "right", "lemma", "features"
        ),
        evidence=pl.format(
            "Of the lemmas in -{}, {} of {} make {} in this way, and {} of {} others make {} so.",
            "ending",
            "home_alike",
            "home_peers",
            "right",
            pl.col("alike") - 1,
            pl.col("peers") - 1,
            "features",
        ),
        confidence=0.6,
        action="replace",
        new_features=pl.col("right"),
    )
