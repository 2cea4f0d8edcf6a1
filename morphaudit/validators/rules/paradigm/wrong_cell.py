"""One form is made as the lemma's class makes another cell.

Lemmas that end alike make this cell in one other way, and make that other cell in this way.
The lemma is otherwise regular. Rare syncretism looks the same, so the fix is never safe.

Wrong:
    okno | oknie | N;VOC;SG

Right:
    okno | oknie | N;ESS;SG
"""

import polars as pl

from morphaudit.validators.evidence.markers import judged, strays
from morphaudit.validators.evidence.paradigms import nearness, of_slot
from morphaudit.validators.evidence.shifts import shifts
from morphaudit.validators.rule import Subject, findings

_LEAST_PEERS = 10
_ENDINGS = (2, 1)


def find(subject: Subject) -> pl.DataFrame:
    lone = _lone_strays(subject)
    slots = pl.concat([lone["slot"], lone["home"]]).implode()
    peers = judged(subject).filter("is_first", pl.col("slot").is_in(slots))
    found = (
        pl.concat(_among_peers(lone, peers, size) for size in _ENDINGS)
        .with_columns(
            right=of_slot(subject, "bundle", "home"),
            near=nearness(subject),
        )
        .sort(
            "row",
            "near",
            "home_alike",
            "home",
            "ending",
            descending=[False, True, True, False, False],
        )
        .filter(pl.col("row").is_first_distinct())
    )
    return findings(
        found,
        cause=pl.col("pos"),
        title=pl.format(
            "Single {} forms are made as another cell is.", pl.col("pos").fill_null("untagged")
        ),
        support="Nearly all lemmas that end alike make the cell in another way.",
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
        confidence=0.55,
        action="replace",
        new_features=pl.col("right"),
    )


def _lone_strays(subject: Subject) -> pl.DataFrame:
    """Rows with an edit that their slot all but lacks, in lexemes with nothing else odd."""
    rows = judged(subject)
    shifted = pl.concat([rows["lexeme"].clear(), *(s.rows["lexeme"] for s in shifts(subject))])
    lone = strays(subject).filter(
        "is_exact",
        pl.col("forms") == 1,
        pl.col("form") != pl.col("lemma"),
        pl.col("count") <= 1 + pl.col("home_count") // 100,
        pl.col("home_count") >= _LEAST_PEERS // 2,
        ~pl.col("lexeme").is_in(shifted.implode()),
    )
    is_odd = ~pl.col("is_exact") | (pl.col("is_foreign") & (pl.col("count") < _LEAST_PEERS))
    odd = (
        rows.filter(pl.col("lexeme").is_in(lone["lexeme"].implode()))
        .group_by("lexeme")
        .agg(odd=is_odd.sum())
    )
    return lone.join(odd.filter(pl.col("odd") <= 1), on="lexeme")


def _among_peers(lone: pl.DataFrame, rows: pl.DataFrame, size: int) -> pl.DataFrame:
    """The strays whose peers, the lemmas that end alike, use the edit at its home and not here."""
    ending = pl.col("lemma").str.tail(size).alias("ending")
    lone = lone.with_columns(ending)
    ways = (
        rows.lazy()
        .select("row", "slot", "edit", ending)
        .filter(pl.col("ending").is_in(lone["ending"].implode()))
        .group_by("slot", "edit", "ending")
        .agg(alike=pl.len(), first=pl.col("row").min())
        .with_columns(
            peers=pl.col("alike").sum().over("slot", "ending"),
            usual=pl.col("alike").max().over("slot", "ending"),
            usual_edit=pl.col("edit").sort_by("alike", "first").last().over("slot", "ending"),
        )
        .collect()
    )
    at_home = ways.select("edit", "ending", home="slot", home_alike="alike", home_peers="peers")
    return (
        lone.join(ways, on=["slot", "edit", "ending"])
        .join(at_home, on=["home", "edit", "ending"])
        # Where the peers make the two cells alike, an odd word may well do so too.
        .join(
            at_home,
            left_on=["home", "usual_edit", "ending"],
            right_on=["home", "edit", "ending"],
            how="anti",
        )
        .filter(
            pl.col("usual") >= _LEAST_PEERS,
            pl.col("usual") >= 0.8 * (pl.col("peers") - 1),
            pl.col("home_alike") >= 3,
            pl.col("home_alike") >= 0.3 * pl.col("home_peers"),
        )
    )
