"""A group of lemmas has its forms in each other's cells, all moved in the same way.

This happens where a table was read with another table's layout. Each form is made as the other
lemmas make another cell, and that cell's own form has moved too, which no inflection class does.
The fix gives the form that cell's bundle. It is safe where the chain of moves is long, and a stray
header or the displaced lemma shows that it is this group that is wrong, and not the majority.

Wrong:
    alma | alma | N;ACC;SG
    alma | almát | N;DAT;SG
    alma | almának | N;GEN;SG

Right:
    alma | alma | N;NOM;SG
    alma | almát | N;ACC;SG
    alma | almának | N;DAT;SG
"""

import polars as pl

from morphaudit.schema.enums import Action, Category, Severity
from morphaudit.validators.evidence.paradigms import of_slot, slots
from morphaudit.validators.evidence.shifted_lemmas import LONG_CHAIN, Shift, shifts
from morphaudit.validators.rule import Subject, findings, nothing

_SHOWN_MOVES = 3


def find(subject: Subject) -> pl.DataFrame:
    cells = dict(slots(subject).select("slot", "cell").iter_rows())
    claims, causes = [nothing()], set()
    for shift in shifts(subject):
        # One move names the shift, so that the name outlives the loss or gain of another.
        names = sorted(f"{cells[slot]} > {cells[home]}" for slot, home in shift.moves.items())
        cause = next((name for name in names if name not in causes), " ".join(names))
        causes.add(cause)
        claims += [_moved(subject, shift, cause), _left_over(subject, shift, cause)]
    return pl.concat(claims)


def _chance(shift: Shift) -> float:
    """The chance that the shift is real."""
    if shift.links < LONG_CHAIN:
        return 0.9 if shift.is_anchored else 0.8
    return 0.999 if shift.is_anchored else 0.88


def _moved(subject: Subject, shift: Shift, cause: str) -> pl.DataFrame:
    agrees, agreeing, is_member = pl.col("agrees"), pl.col("agreeing"), pl.col("is_member")
    is_irregular = ~pl.col("is_home") & ~pl.col("is_exact") & (agreeing > 1)
    # A form that suits both cells moves along where another takes its place, to leave no gap.
    makes_way = (
        pl.col("suits_both")
        & pl.col("slot").is_in(list(shift.moves.values()))
        & (agreeing > 2)
        & (pl.col("staying") == 0)
    )
    in_group = (
        pl.when(is_member & (agreeing > 1))
        .then((0.2 + pl.col("hits") / pl.col("tests")).fill_null(1).clip(0.6, 1))
        .when(is_member)
        .then("purity")
        # The lemma's other forms are in place, but it may be two words with a table each.
        .when(pl.col("purity") > 0.8)
        .then(0.8 * pl.col("purity"))
    )
    # In a whole paradigm the chain bears a move out. In a sample only an unmistakable marker does.
    is_unmistakable = (
        (pl.col("homes") == 1) & (pl.col("count") > 2) & (10 * shift.refuted < shift.confirmed)
    )
    is_borne_out = pl.col("has_home") & (agreeing >= LONG_CHAIN)
    fits = (
        pl.when(is_irregular & ~agrees)
        .then(0.7)
        .when(pl.col("is_exact") & pl.col("is_usual") & (is_unmistakable | is_borne_out))
        .then(1.0)
    )
    confidence, is_certain = pl.col("confidence"), pl.col("confidence") > 0.98
    rows = (
        shift.rows.filter(pl.col("home").is_not_null(), agrees | is_irregular | makes_way)
        .with_columns(
            right=of_slot(subject, "bundle", "home"),
            confidence=_chance(shift) * in_group * fits.otherwise(0.95),
        )
        .filter(confidence >= 0.5)
    )
    return findings(
        rows,
        cause=cause,
        title=_title(rows.filter(agrees)),
        support=f"{len(shift.moves)} cells hold another cell's form, and in {shift.links} of them "
        f"that cell's own form has moved too. Lemmas with two or more of the moves: "
        f"{shift.confirmed:,}.",
        against=_against(shift),
        category=Category.EXTRACTION,
        field="features",
        severity=pl.when(is_certain)
        .then(pl.lit(Severity.ERROR))
        .otherwise(pl.lit(Severity.WARNING)),
        message=pl.format(
            "{} has slid from the {} of {} into {}.", "form", "right", "lemma", "features"
        ),
        evidence=pl.when(agrees | makes_way)
        .then(
            pl.format(
                "{} of {} lemmas make {} in this way, and this move is part of the shift.",
                "home_count",
                "home_size",
                "right",
            )
        )
        .otherwise(pl.lit("The form is irregular, but the lemma's other forms are shifted so.")),
        confidence=confidence,
        action=Action.REPLACE,
        new_features=pl.col("right"),
        safe=is_certain,
    )


def _title(rows: pl.DataFrame) -> str:
    moves = rows.group_by("slot").agg(pl.col("features", "right").first(), pl.len())
    shown = moves.sort("len", "slot", descending=[True, False]).head(_SHOWN_MOVES)
    listed = ", ".join(f"{own} holds {right}" for _, own, right, _ in shown.iter_rows())
    more = f", and so on in {moves.height} cells" if moves.height > _SHOWN_MOVES else ""
    count = rows["lexeme"].n_unique()
    who = f"{count:,} lemmas" if count > 1 else rows["lemma"][0]
    return f"The forms of {who} are shifted: {listed}{more}."


def _against(shift: Shift) -> str | None:
    doubts = []
    if shift.refuted:
        doubts.append(f"Lemmas with one such form, but the rest in place: {shift.refuted:,}.")
    if not shift.is_anchored:
        doubts.append("Only the majority says which is right: these may be the ones read rightly.")
    return " ".join(doubts) or None


def _left_over(subject: Subject, shift: Shift, cause: str) -> pl.DataFrame:
    """Where a chain begins, a form has slid in from a part of the table that has no label."""
    filled = shift.rows.filter("agrees").select(pl.col("home").unique()).to_series()
    rows = shift.rows.filter(
        pl.col("home").is_null(),
        pl.col("slot").is_in(filled.implode()),
        ~pl.col("is_home"),
        ~pl.col("is_exact") | pl.col("is_foreign"),
        pl.col("agreeing") > 1,
        "is_member",
    )
    return findings(
        rows,
        cause=f"{cause} (left over)",
        title="In lemmas whose forms are shifted, the first cell of the chain holds another form.",
        support="The form that belongs in this cell stands in the next cell of the chain.",
        category=Category.EXTRACTION,
        field="features",
        severity=Severity.WARNING,
        message=pl.format("{} is not the {} of {}.", "form", "features", "lemma"),
        evidence="The lemma's forms are shifted, and this one is odd for its cell.",
        confidence=0.85 * _chance(shift),
    )
