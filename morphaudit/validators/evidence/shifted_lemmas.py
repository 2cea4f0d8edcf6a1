"""Groups of lemmas whose forms stand in each other's cells, all in the same way."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import islice

import polars as pl

from morphaudit.inflection.paradigms import pair
from morphaudit.schema.bundle import inverts_roles, parse_leniently
from morphaudit.validators.evidence.cell_fit import lean
from morphaudit.validators.evidence.cell_moves import IS_CLEAR, Moves, candidates, census
from morphaudit.validators.evidence.markers import judged, uses
from morphaudit.validators.evidence.paradigms import of_slot, slots
from morphaudit.validators.evidence.table_labels import labels
from morphaudit.validators.rule import Subject, shared

# Where no one lemma shows a chain, as in a sparse sample, each of its moves needs this many.
_LEAST_LEMMAS = 3
LONG_CHAIN = 4
_MOST_SHIFTS = 16
_MOST_TESTED_MOVES = 12
_IS_TESTED = pl.col("agrees") & (pl.col("agreeing") + pl.col("staying") > 1)


@dataclass(frozen=True)
class Shift:
    moves: Moves
    # The judged rows of the group's lexemes. One that `agrees` has the marker of its move's `home`,
    # and `agreeing` counts the lexeme's slots that do. Where that is 1, the lexeme is in the group
    # with the chance `purity`: how often that move means that a lexeme makes the others too.
    # Of the `tests` of the move, `hits` bore it out. `has_home`: the lexeme has a row there.
    rows: pl.DataFrame
    links: int  # how many moves are seen to end in a slot whose own form has moved
    confirmed: int  # lexemes that make two moves or more
    refuted: int  # lexemes that make one, but not the others
    is_anchored: bool  # whether something shows that the group is wrong, and not all the rest


@shared
def shifts(subject: Subject) -> list[Shift]:
    """No lexeme is in two of them."""
    bundles = dict(slots(subject).select("slot", "bundle").iter_rows())
    found: list[Shift] = []
    taken = pl.Series(dtype=pl.UInt32)
    sampled = [_pruned(subject, moves) for moves in census(subject) if _links(moves) >= LONG_CHAIN]
    chains = (
        moves
        for moves in (*sampled, *candidates(subject))
        if _is_chain(_links(moves), moves) and not _inverts_roles(moves, bundles)
    )
    for moves in islice(chains, _MOST_SHIFTS):
        shift = _weigh(subject, moves, taken)
        if shift and (shift.is_anchored or not _is_right(subject, shift, bundles)):
            found.append(shift)
            taken = pl.concat([taken, shift.rows.filter("is_member")["lexeme"].unique()])
    return found


def _links(moves: Moves) -> int:
    return sum(home in moves for home in moves.values())


def _pruned(subject: Subject, moves: Moves) -> Moves:
    """Without the moves that look like a cell's own rarer ending.

    The lexemes with such a move make no others, or they are far more or fewer than the group.
    """
    rows = _followers(subject, moves, pl.Series(dtype=pl.UInt32)).filter("agrees")
    share, hits = pl.col("share"), pl.col("hits")
    kept = (
        rows.group_by("slot")
        .agg(
            share=pl.len() / pl.col("size").max(),
            hits=(_IS_TESTED & pl.col("is_member")).sum(),
            tests=_IS_TESTED.sum(),
        )
        .filter(2 * hits + 1 >= pl.col("tests"), 3 * share > share.median())
    )
    chosen = {slot: moves[slot] for slot in kept["slot"].sort()}
    # Two cells that share some endings make a swap by chance, but hardly a longer chain.
    onward = {slot: home for slot, home in chosen.items() if chosen.get(home, slot) != slot}
    linked = {*onward, *onward.values()}
    proven = set(kept.filter(hits >= _LEAST_LEMMAS)["slot"])
    return {slot: home for slot, home in chosen.items() if slot in linked | proven}


def _is_chain(links: int, moves: Moves) -> bool:
    return links >= max(2, (0.4 if links >= LONG_CHAIN else 0.5) * len(moves))


def _inverts_roles(moves: Moves, bundles: Mapping[int, str]) -> bool:
    inverted = (inverts_roles(bundles[slot], bundles[home]) for slot, home in moves.items())
    return 2 * sum(inverted) > len(moves)


def _is_right(subject: Subject, shift: Shift, bundles: Mapping[int, str]) -> bool:
    """Whether it is the majority that is shifted, and the group that was read rightly."""
    return _has_lost_cell(subject, shift) or _suits_its_tags(subject, shift, bundles)


def _has_lost_cell(subject: Subject, shift: Shift) -> bool:
    """Whether a cell that only as few lemmas have holds what the rest have where the chain begins.

    A shift empties its first cell, so then the few are the ones whose table is whole.
    """
    moving = shift.rows.filter("agrees").group_by("slot").agg(pl.len() / pl.col("size").max())
    group = pl.lit(moving["len"].median())
    heads = list(shift.moves.keys() - shift.moves.values())
    usual = uses(subject).filter("is_usual")
    lexemes, others = of_slot(subject, "lexemes", "home"), of_slot(subject, "lexemes")
    lost = (
        usual.filter(pl.col("home").is_in(heads))
        .select("marker", slot="home")
        .join(usual, on="marker")
        .filter((lexemes / others).is_between(group / 3, (3 * group).clip(upper_bound=0.5)))
        .group_by("slot", "home")
        .agg(alike=pl.col("home_count").sum() / pl.col("home_size").max())
        .filter(pl.col("alike") >= 0.3)
    )
    theirs = shift.rows.filter(pl.col("slot").is_in(lost["home"].implode())).group_by("slot").len()
    return not theirs.filter(20 * pl.col("len") >= others).is_empty()


def _suits_its_tags(subject: Subject, shift: Shift, bundles: Mapping[int, str]) -> bool:
    """Whether the group's forms fit their own tags better than the proposed ones."""
    moving = shift.rows.filter("agrees").partition_by("slot", as_dict=True)
    leans = [
        lean(subject, rows.head(50), bundles[slot], bundles[shift.moves[slot]]).mean()
        for (slot,), rows in islice(moving.items(), _MOST_TESTED_MOVES)
    ]
    return bool(sum(leans) < 0)


def _weigh(subject: Subject, moves: Moves, taken: pl.Series) -> Shift | None:
    rows = _followers(subject, moves, taken)
    agrees, is_member = pl.col("agrees"), pl.col("is_member")
    tested = rows.filter(_IS_TESTED)
    confirmed = rows.filter(is_member, pl.col("agreeing") > 1)
    lexemes = confirmed["lexeme"].n_unique()
    own_chain = pair("lexeme", "home").is_in(tested["place"].implode())
    seen = (
        rows.filter(agrees, is_member, IS_CLEAR)
        .group_by("slot")
        .agg(pl.col("lexeme").n_unique(), own_chain=own_chain.any())
    )
    recurring = set(seen.filter(pl.col("lexeme") >= _LEAST_LEMMAS)["slot"])
    inferred = {slot for slot in recurring if moves[slot] in recurring}
    links = set(seen.filter("own_chain")["slot"])
    if len(inferred) >= LONG_CHAIN and lexemes >= _LEAST_LEMMAS and lexemes * len(inferred) >= 30:
        links |= inferred
    if not _is_chain(len(links), moves):
        return None

    purities = tested.group_by("slot").agg(hits=is_member.sum(), tests=pl.len())
    typical = purities.select((pl.col("hits") / pl.col("tests")).median()).item()
    is_label = pl.col("row").is_in(labels(subject)["row"].implode())
    # An irregular word has odd forms all over, some of which fall into a chain by chance.
    odd = confirmed.select((~pl.col("is_home") & ~agrees & ~is_label).sum()).item()
    if len(links) >= 2 * LONG_CHAIN:  # no chance makes these, and large tables have many odd forms
        odd -= confirmed.join(_odd_shares(subject), on="slot")["odd_share"].sum()
    allowed = (1.5 if len(links) >= LONG_CHAIN else 1) * confirmed.filter(agrees).height
    if typical < 0.8 or odd > allowed:
        return None

    prior = typical * lexemes / (lexemes + 1)
    purity = (pl.col("hits").fill_null(0) + 4 * prior) / (pl.col("tests").fill_null(0) + 4)
    # A marker that is much commoner here than the group's size explains is also the slot's own.
    shares = rows.filter(agrees).group_by("slot").agg(share=pl.len() / pl.col("size").max())
    expected = (
        pl.lit(shares["share"].median())
        * pl.col("size")
        * pl.col("home_count")
        / pl.col("home_size")
    )
    purity *= ((2 * expected + 1) / pl.col("count")).clip(upper_bound=1)
    has_home = pair("lexeme", "home").is_in(rows["place"].implode())
    members = rows.filter(~is_label, is_member | agrees).join(purities, on="slot", how="left")
    if len(links) < LONG_CHAIN:
        members = members.filter(is_member, pl.col("agreeing") > 1)
    return Shift(
        moves,
        members.with_columns(purity=purity, has_home=has_home).sort("row"),
        links=len(links),
        confirmed=lexemes,
        refuted=tested.filter(~is_member)["lexeme"].n_unique(),
        is_anchored=_is_anchored(subject, moves, confirmed, is_label),
    )


@shared
def _odd_shares(subject: Subject) -> pl.DataFrame:
    return judged(subject).group_by("slot").agg(odd_share=(~pl.col("is_home")).mean())


def _cites(cell: str) -> bool:
    """Whether it is a nominative or an infinitive. The NOM of `NOM(1,SG)` is a verb's subject."""
    return any(
        slot.text in ("NOM", "NFIN") and not (slot.children and slot.children[0].text[:1].isdigit())
        for slot in parse_leniently(cell)
    )


def _is_anchored(subject: Subject, moves: Moves, rows: pl.DataFrame, is_label: pl.Expr) -> bool:
    """Whether a header has slid into the chain, or the lemma out of the cell that cites it."""

    citing = [slot for slot, cell in slots(subject).select("slot", "cell").rows() if _cites(cell)]
    has_header = is_label & pl.col("slot").is_in(list(moves.values()))
    is_lemma = pl.col("agrees") & (pl.col("form") == pl.col("lemma"))
    anchors = rows.filter(
        has_header | (is_lemma & pl.col("home").is_in(citing) & ~pl.col("slot").is_in(citing))
    )
    # Among several lemmas, one may have such a form by chance.
    return anchors["lexeme"].n_unique() >= (2 if rows["lexeme"].n_unique() > 3 else 1)


def _followers(subject: Subject, moves: Moves, taken: pl.Series) -> pl.DataFrame:
    """The rows of the lexemes that make any of the moves."""
    target = pl.col("slot").replace_strict(moves, default=None, return_dtype=pl.UInt32)
    rows = judged(subject)
    targets = uses(subject).filter(pl.col("home").is_in(list(moves.values())))
    rate = (pl.col("count") - 1) / pl.col("size")
    is_likelier = 2 * rate < pl.col("home_count") / pl.col("home_size")

    def moving(chosen: pl.DataFrame) -> pl.LazyFrame:
        return (
            chosen.lazy()
            .with_columns(home=target)
            .join(targets.lazy(), on=["marker", "home"], how="left")
            .with_columns(
                agrees=(pl.col("is_foreign") & is_likelier).fill_null(False),
                suits_both=pl.col("is_home") & pl.col("is_usual").fill_null(False),
            )
        )

    foreign = rows.filter(
        "is_foreign", pl.col("slot").is_in(list(moves)), ~pl.col("lexeme").is_in(taken.implode())
    )
    lexemes = moving(foreign).filter("agrees").select("lexeme").collect().to_series()

    def slots_where(condition: pl.Expr) -> pl.Expr:
        return ((condition & pl.col("is_first")) / pl.col("forms")).sum().over("lexeme")

    is_settled = pl.col("is_home") & ~pl.col("suits_both")
    is_syncretic = pair("lexeme", "home").is_in(pl.col("place").filter(is_settled).implode())
    must_move, agreeing = pl.col("home").is_not_null(), pl.col("agreeing")
    return (
        moving(rows.filter(pl.col("lexeme").is_in(lexemes.implode())))
        .with_columns(pl.col("agrees") & ~is_syncretic.fill_null(False))
        .with_columns(
            agreeing=slots_where(pl.col("agrees")),
            staying=slots_where(must_move & is_settled),
            unclear=slots_where(must_move & ~pl.col("is_home") & ~pl.col("agrees")),
        )
        .with_columns(
            is_member=(agreeing > 2 * pl.col("staying")) & (agreeing >= pl.col("unclear"))
        )
        .collect()
    )
