"""Carries decisions over to today's findings, where the rows or the rules have changed."""

import unicodedata
from collections import Counter
from typing import Any

import polars as pl

from morphaudit.curation.decisions.changed_rows import NOW, ROW_NOW, WORDS, CurrentRows, cells
from morphaudit.curation.decisions.held_fixes import HELD_FIXES, fixes_to_hold
from morphaudit.curation.decisions.keys import KEY, OWN_FIX, ROW
from morphaudit.schema import bundle
from morphaudit.schema.enums import TARGET_CATEGORIES, Action, Category, Verdict
from morphaudit.schema.frames import ADDS, FIELDS, among, by_distinct
from morphaudit.schema.models.decisions import NEIGHBOURS, PROPOSAL

_ACTION = pl.col("action")

# These stand at the first row that shows them, and say nothing of that row.
_OF_FILE = pl.col("cause").str.starts_with("convention: ")
_OF_PARADIGM = (
    _ACTION.is_null()
    & (pl.col("field") == "row")
    & pl.col("category").is_in(TARGET_CATEGORIES)
    & (pl.col("rule") != OWN_FIX)
)


def carry_over(
    proposals: pl.DataFrame, found: pl.DataFrame, rows: CurrentRows
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The proposals with the `key` that each now has, and the HELD_FIXES.

    A proposal that no finding takes over is rewritten to its row as that now stands, if it can be.
    The held_fixes pair its key with each safe fix that it may have meant.
    """
    is_found = among("key", found["key"])
    proposals = proposals.with_columns(row=ROW)
    lost = proposals.filter(~is_found)
    if lost.is_empty():
        return proposals, HELD_FIXES.to_frame()
    present = rows.dataset.rows.select(ROW).to_series()
    lost = lost.with_columns(gone=~among("row", present) & (pl.col("field") != "file"))
    successors = pl.DataFrame(
        schema={"row": pl.UInt64, "sure": pl.Boolean, **dict.fromkeys(NOW, str)}
    )
    if (missed := lost.filter("gone", "own")["row"]).len():
        successors = rows.successors(proposals.filter("own"), missed)
    distinct = _one_per_key(lost, successors, rows)
    matches = _new_keys(distinct, found, proposals["key"])
    left = distinct.filter(~among("key", matches["key"]))
    updated = _on_current_rows(left, rows)
    carried = lost.join(matches, on="key").with_columns(key="new_key")
    rewritten = lost.drop(PROPOSAL).join(updated, on="key").with_columns(key="new_key")
    stays = ~among("key", pl.concat([matches["key"], updated["key"]]))
    parts = (proposals.filter(stays), carried, rewritten)
    held_fixes = fixes_to_hold(left, successors, found.filter("safe"), rows)
    held_fixes = held_fixes.join(updated.select("key", "new_key"), on="key", how="left")
    return (
        pl.concat(part.select(proposals.columns) for part in parts),
        held_fixes.select(key=pl.coalesce("new_key", "key"), doubtful="doubtful"),
    )


def as_exported(shown: pl.DataFrame, found: pl.DataFrame, rows: CurrentRows) -> pl.DataFrame:
    """The findings that a workbook's `lost` rows may mean, put back on the rows as shown."""
    absent = (*NEIGHBOURS, "time", *(f"accepted_{name}" for name in FIELDS))
    shown = shown.with_columns(*(pl.lit(None, pl.String).alias(name) for name in absent), row=ROW)
    lost = shown.filter("lost").with_columns(
        gone=~among("row", rows.dataset.rows.select(ROW).to_series())
    )
    successors = rows.successors(shown.with_columns(time=pl.lit("")), lost.filter("gone")["row"])
    lost = _with_current_row(lost, successors).select(*FIELDS, "pattern", "now_lemma", now=ROW_NOW)
    found = found.with_columns(now=ROW, now_lemma="lemma").drop(FIELDS)
    places = ((~_OF_FILE, ["now"]), (_OF_FILE, ["pattern"]), (_OF_PARADIGM, ["now_lemma"]))
    return pl.concat(
        lost.join(found.filter(kind), on, suffix="_found").select(
            *FIELDS, *found.drop("now", "now_lemma").columns
        )
        for kind, on in places
    ).unique(maintain_order=True)


def _with_current_row(proposals: pl.DataFrame, successors: pl.DataFrame) -> pl.DataFrame:
    """With each row as it is NOW, where that is `sure`, and otherwise as it was."""
    return proposals.join(
        successors.filter("sure"), on="row", how="left", maintain_order="left"
    ).with_columns(
        *(pl.when("sure").then(f"now_{n}").otherwise(n).alias(f"now_{n}") for n in FIELDS),
        pl.col("sure").fill_null(False),
    )


def _one_per_key(lost: pl.DataFrame, successors: pl.DataFrame, rows: CurrentRows) -> pl.DataFrame:
    """A row for each key, since verdicts on one proposal must stay together to stay disputed.

    It has its row as that is NOW, and is `intact` unless the field in question was rewritten.
    """
    edited = pl.col("edit_action").is_not_null()
    removes = _ACTION.eq_missing(Action.DROP) | pl.col("edit_action").eq_missing(Action.DROP)

    def is_at_issue(name: str) -> pl.Expr:
        changes = pl.col(f"new_{name}").is_not_null() | pl.col(f"edit_{name}").is_not_null()
        return ~ADDS & (changes | (pl.col("field") == name) | (removes & (name != "lemma")))

    flags = {
        **{f"{name}_at_issue": is_at_issue(name) for name in FIELDS},
        "own": pl.col("own"),
        "edited": edited,
        "removes": removes,
        "accepted": pl.col("verdict").eq_missing(Verdict.ACCEPT),
        "opposed": edited
        | pl.col("verdict").is_in([Verdict.REJECT, Verdict.DEFER]).fill_null(False),
        "has_neighbours": pl.col("other_lemmas").is_not_null(),
    }
    proposals = (
        lost.with_columns(**flags)
        .group_by("key", maintain_order=True)
        .agg(
            pl.col(*PROPOSAL, "row", "gone", "pattern", "rule").last(),
            pl.col(list(flags)).any(),
            category=pl.col("found_as").last(),
        )
    )
    proposals = _with_current_row(proposals, successors)
    then, now = rows.plain(proposals), rows.plain(proposals, "now_")
    return proposals.with_columns(
        (then[f"plain_{name}"] == now[f"plain_{name}"]).alias(f"same_{name}") for name in FIELDS
    ).with_columns(
        now=ROW_NOW,
        intact=(pl.col("sure") | ~pl.col("gone"))
        & pl.all_horizontal(
            ~pl.col(f"{name}_at_issue") | pl.col(f"same_{name}") for name in FIELDS
        ),
    )


def _new_keys(proposals: pl.DataFrame, found: pl.DataFrame, decided: pl.Series) -> pl.DataFrame:
    """Pairs of a `key` and its `new_key`, the key of a finding that proposes the same."""
    # An edit is to the row that it was made on, wherever the finding now stands.
    without_fix = proposals.filter(_ACTION.is_null(), "own", ~pl.col("edited"))
    of_file = without_fix.join(
        found.filter(_OF_FILE).select("pattern", new_key="key"), on="pattern"
    )
    is_near = among("lemma", proposals["now_lemma"])
    near = found.filter(is_near.fill_null(True), ~_OF_FILE).with_columns(new_key="key")
    proposals = proposals.filter(~among("key", of_file["key"]))
    on_rows = proposals.filter("intact", ~ADDS, ~_OF_PARADIGM | pl.col("edited"))
    matches = pl.concat(
        part.select("key", "new_key")
        for part in (
            of_file,
            _of_paradigm(without_fix.filter(_OF_PARADIGM), found),
            _same_fix(on_rows.filter(_ACTION.is_not_null()), near.filter(~ADDS)),
            _same_variant(proposals.filter(ADDS), near.filter(ADDS)),
        )
    )
    on_rows = on_rows.filter(~among("key", matches["key"]), pl.col("rule") != OWN_FIX)
    unfixed = near.filter(_ACTION.is_null(), ~_OF_PARADIGM)
    matches = pl.concat(
        [matches, _same_without_fix(on_rows, unfixed, found["pattern"].unique())]
    ).unique()
    is_free = ~among("new_key", decided)
    return matches.filter(is_free | ~is_free.any().over("key"))


def _of_paradigm(proposals: pl.DataFrame, found: pl.DataFrame) -> pl.DataFrame:
    """A paradigm is known as the rules know it: by its lemma, safely mended, and its word class."""
    mends = found.filter("safe", category=Category.FORMAT).drop_nulls(["lemma", "new_lemma"])
    mends = mends.unique("lemma", keep="first")

    def lexemes(frame: pl.DataFrame, prefix: str) -> pl.DataFrame:
        return frame.with_columns(
            lexeme=pl.col(f"{prefix}lemma").replace(mends["lemma"], mends["new_lemma"]),
            pos=by_distinct(frame[f"{prefix}features"], bundle.word_class),
        )

    on = ["lexeme", "pos", "category"]
    matches = lexemes(found.filter(_OF_PARADIGM), "").select(*on, new_key="key")
    return lexemes(proposals, "now_").join(matches, on, nulls_equal=True)


def _same_fix(proposals: pl.DataFrame, found: pl.DataFrame) -> pl.DataFrame:
    on = ["now_lemma", "now_form", "cell", "action"]
    found = found.with_columns(now_lemma="lemma", now_form="form", cell=cells(found, "features"))
    pairs = proposals.with_columns(cell=cells(proposals, "now_features")).join(
        found, on, suffix="_found", nulls_equal=True
    )
    # Which of two copies of a row is the repeat depends on their order.
    is_repeat = (_ACTION == Action.DROP) & (pl.col("field") == "row")
    pairs = pairs.filter(
        is_repeat | pl.col("now_features").eq_missing(pl.col("features_found")),
        (_ACTION != Action.DROP) | (pl.col("field") == pl.col("field_found")),
        pl.col("new_text").is_null() == pl.col("new_text_found").is_null(),
        pl.col("new_features").is_null() == pl.col("new_features_found").is_null(),
    )
    return _agreeing(pairs)


def _same_variant(proposals: pl.DataFrame, found: pl.DataFrame) -> pl.DataFrame:
    """An added row is the same whichever row of its lemma it stands beside."""
    proposals = proposals.with_columns(cell=cells(proposals, "new_features", "now_features"))
    found = found.with_columns(now_lemma="lemma", cell=cells(found, "new_features", "features"))
    return _agreeing(proposals.join(found, ["now_lemma", "cell"], suffix="_found"))


def _agreeing(pairs: pl.DataFrame) -> pl.DataFrame:
    """The pairs whose two fixes give the same row, but for what upstream changed in it."""
    pairs = pairs.filter(
        cells(pairs, "new_features", "now_features").eq_missing(
            cells(pairs, "new_features_found", "features_found")
        )
    ).with_columns(
        *(pl.coalesce(f"new_{name}", f"now_{name}").alias(f"wanted_{name}") for name in WORDS),
        *(pl.coalesce(f"new_{n}_found", f"{n}_found").alias(f"offered_{n}") for n in WORDS),
    )
    is_same = pl.all_horizontal(
        pl.col(f"wanted_{name}").eq_missing(pl.col(f"offered_{name}")) for name in WORDS
    )
    same = pairs.filter(is_same)
    others = pairs.filter(
        "sure", ~among("key", same["key"]), pl.col("rule") == pl.col("rule_found")
    )
    words = others.select("^(now_|wanted_|offered_)?(lemma|form)$").fill_null("")
    in_step = pl.Series(map(_changed_in_step, words.iter_rows(named=True)), dtype=pl.Boolean)
    return pl.concat([same, others.filter(in_step).filter(pl.col("key").is_unique())])


def _changed_in_step(words: dict[str, Any]) -> bool:
    """Whether a proposal has gained and lost only letters that its row has gained and lost."""

    def extra_letters(after: str, before: str) -> Counter[str]:
        first, second = (Counter(unicodedata.normalize("NFD", words[n])) for n in (after, before))
        return first - second

    if all(words[name] == words[f"now_{name}"] for name in WORDS):
        return False
    gained = extra_letters("now_lemma", "lemma") | extra_letters("now_form", "form")
    lost = extra_letters("lemma", "now_lemma") | extra_letters("form", "now_form")
    return all(
        words[f"wanted_{name}"] == words[f"offered_{name}"]
        or (
            words[f"wanted_{name}"] != words[f"now_{name}"]
            and extra_letters(f"offered_{name}", f"wanted_{name}") <= gained
            and extra_letters(f"wanted_{name}", f"offered_{name}") <= lost
        )
        for name in WORDS
    )


def _same_without_fix(
    proposals: pl.DataFrame, found: pl.DataFrame, patterns: pl.Series
) -> pl.DataFrame:
    """Findings without a fix. They also take over from a fix that their rule has withdrawn."""
    pairs = proposals.filter(_ACTION.is_null() | ~pl.col("accepted")).join(
        found.with_columns(now=ROW), ["now", "field"], suffix="_found"
    )
    pattern, rule, category = (
        pl.col(name) == pl.col(f"{name}_found") for name in ("pattern", "rule", "category")
    )
    is_renamed = category & ~among("pattern", patterns) & _ACTION.is_null()
    fit = pl.when(pattern).then(3).when(rule).then(2).when(is_renamed).then(1)
    return pairs.filter(fit == fit.max().over("key")).select("key", "new_key")


def _on_current_rows(proposals: pl.DataFrame, rows: CurrentRows) -> pl.DataFrame:
    """Proposals as their rows now stand, with the `new_key` that this gives them."""
    # A dropped row was often a twin of one that stays, so only its neighbours can tell them apart.
    moved = proposals.filter(
        "sure", ~pl.col("removes") | pl.col("has_neighbours"), pl.col("new_text").is_null()
    )
    is_made = {name: pl.col(f"new_{name}").eq_missing(pl.col(f"now_{name}")) for name in WORDS}
    is_kept = {name: pl.col(name).eq_missing(pl.col(f"now_{name}")) for name in FIELDS}
    is_in_cell = cells(moved, "new_features").eq_missing(cells(moved, "now_features"))
    is_made["features"] = pl.lit(is_in_cell) & ~is_kept["features"] & ~ADDS
    is_kept["features"] = pl.col("same_features") & ~is_made["features"]
    # A field in question that has changed keeps its old text, and so makes the proposal stale.
    is_stale = {name: pl.col(f"{name}_at_issue") & ~is_kept[name] for name in FIELDS}
    moved = moved.with_columns(
        *(pl.when(is_stale[n]).then(n).otherwise(f"now_{n}").alias(n) for n in FIELDS),
        *(
            pl.when(is_made[n]).then(f"now_{n}").otherwise(f"new_{n}").alias(f"new_{n}")
            for n in FIELDS
        ),
    )
    # An added row needs no more than its lemma to stand beside.
    additions = proposals.filter(ADDS, "gone", ~pl.col("sure")).with_columns(
        pl.coalesce(f"new_{name}", name).alias(f"new_{name}") for name in ("form", "features")
    )
    lemma_rows = rows.dataset.rows.filter(among("lemma", additions["lemma"])).select(FIELDS)
    additions = additions.drop("form", "features").join(
        lemma_rows.unique("lemma", keep="last"), on="lemma"
    )
    return pl.concat(
        part.select("key", *PROPOSAL, KEY.alias("new_key")) for part in (moved, additions)
    )
