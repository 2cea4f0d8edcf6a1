"""One form is made as the lemma's class makes another cell.

Lemmas that end alike make this cell in one other way, and make that other cell in this way.
The lemma is otherwise regular. Several such forms count where as many go the other way, as when
two cells are exchanged in a sample. Rare syncretism looks the same, so the fix is never safe.

Wrong:
    okno | oknie | N;VOC;SG

Right:
    okno | oknie | N;ESS;SG
"""

import polars as pl

from morphaudit.schema.enums import Action, Category, Severity
from morphaudit.validators.evidence.markers import judged, strays
from morphaudit.validators.evidence.paradigms import nearness, of_slot, pair
from morphaudit.validators.evidence.shifted_lemmas import shifts
from morphaudit.validators.rule import Subject, findings

_LEAST_PEERS = 10
_ENDINGS = (2, 1)
_LEAST_SWAPPED = 4
_IS_LONE = pl.col("count") <= 1 + pl.col("home_count") // 100


def find(subject: Subject) -> pl.DataFrame:
    lone = _lone_strays(subject)
    slots = pl.concat([lone["slot"], lone["home"]]).implode()
    peers = judged(subject).filter("is_first", pl.col("slot").is_in(slots))
    odd = pl.concat(_among_peers(lone, peers, size) for size in _ENDINGS)
    odd = odd.filter("is_likely", ~pl.col("is_class").any().over("row"))
    is_swap = pl.col("is_swap")
    cells = [of_slot(subject, "cell", name) for name in ("slot", "home")]
    swapped = [pl.min_horizontal(cells), pl.max_horizontal(cells)]
    found = (
        _with_swaps(odd)
        .filter(is_swap | (_IS_LONE & pl.col("is_clear")))
        .with_columns(
            right=of_slot(subject, "bundle", "home"),
            near=nearness(subject),
        )
        .sort(
            "row",
            "is_swap",
            "near",
            "home_alike",
            "home",
            "ending",
            descending=[False, True, True, True, False, False],
        )
        .filter(pl.col("row").is_first_distinct())
    )
    return findings(
        found,
        cause=pl.when(is_swap).then(pl.format("{} <> {}", *swapped)).otherwise("pos"),
        title=pl.when(is_swap)
        .then(pl.format("Some lemmas have the forms of {} and {} exchanged.", *swapped))
        .otherwise(
            pl.format(
                "Single {} forms are made as another cell is.", pl.col("pos").fill_null("untagged")
            )
        ),
        support="Nearly all lemmas that end alike make the cell in another way.",
        against="A word may have a rare syncretism, or be the only one of its class in the file.",
        category=Category.UNATTRIBUTED,
        field="features",
        severity=Severity.WARNING,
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
        confidence=pl.when(is_swap).then(0.75).otherwise(0.55),
        action=Action.REPLACE,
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
        pl.col("home_count") >= _LEAST_PEERS // 2,
        ~pl.col("lexeme").is_in(shifted.implode()),
    )
    is_odd = ~pl.col("is_exact") | (pl.col("is_foreign") & (pl.col("count") < _LEAST_PEERS))
    odd = (
        rows.filter(pl.col("lexeme").is_in(lone["lexeme"].implode()))
        .group_by("lexeme")
        .agg(odd=is_odd.sum(), foreign=pl.col("is_foreign").sum(), rows=pl.len())
    )
    # Both halves of a swap may be in one lexeme, and neither counts against it.
    halves = 1 + pair("lexeme", "home").is_in(lone["place"].implode())
    lone = lone.join(odd, on="lexeme").with_columns(pl.col("foreign", "rows") - halves)
    return _with_swaps(lone).filter(_IS_LONE | pl.col("is_swap"), pl.col("odd") <= 1)


def _with_swaps(rows: pl.DataFrame) -> pl.DataFrame:
    """Adds `is_swap`: about as many lemmas make this move as make the move back.

    A sample seldom shows both halves of a swap in one lemma. Two minor classes can make such a
    pair too, but their lemmas have `foreign` forms among their other `rows`.
    """
    moves = (
        rows.group_by("slot", "home")
        .agg(pl.col("foreign", "rows").sum(), lemmas=pl.col("lexeme").n_unique())
        .filter(pl.col("foreign") <= 0.35 * pl.col("rows"))
    )
    lemmas, back = pl.col("lemmas"), pl.col("lemmas_right")
    fewer, more = pl.min_horizontal(lemmas, back), pl.max_horizontal(lemmas, back)
    swaps = moves.join(moves, left_on=["slot", "home"], right_on=["home", "slot"]).filter(
        fewer >= _LEAST_SWAPPED, more <= 4 * fewer
    )
    known = swaps.select(pair("slot", "home")).to_series()
    return rows.with_columns(is_swap=pair("slot", "home").is_in(known.implode()))


def _among_peers(lone: pl.DataFrame, rows: pl.DataFrame, size: int) -> pl.DataFrame:
    """The strays, and whether their peers, the lemmas that end alike, use the edit at its home.

    That `is_likely` where they mostly do, and `is_clear` where they are all but unanimous, as they
    can't be in a swap. A stray `is_class` where they often use the edit here.
    """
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
    alike, usual, home_alike = pl.col("alike"), pl.col("usual"), pl.col("home_alike")
    peers, home_peers, syncretic = pl.col("peers"), pl.col("home_peers"), pl.col("syncretic")
    return (
        lone.join(ways, on=["slot", "edit", "ending"])
        .join(at_home, on=["home", "edit", "ending"], how="left")
        # Where the peers make the two cells alike, an odd word may well do so too.
        .join(
            at_home.select("ending", "home", usual_edit="edit", syncretic="home_alike"),
            on=["home", "usual_edit", "ending"],
            how="left",
        )
        .with_columns(
            is_class=(alike >= 3) & (2 * alike >= usual),
            is_likely=(4 * syncretic.fill_null(0) <= home_peers)
            & (usual > 2 * alike)
            & (home_alike >= 2)
            & (home_alike / home_peers >= 4 * (alike - 1) / peers),
            is_clear=syncretic.is_null()
            & (usual >= (0.8 * (peers - 1)).clip(_LEAST_PEERS))
            & (home_alike >= (0.3 * home_peers).clip(3)),
        )
    )
