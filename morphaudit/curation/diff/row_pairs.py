"""Works out which of the rows that went became which of the rows that came."""

from collections.abc import Callable

import polars as pl

from morphaudit.curation.diff.respelt_lemmas import lemmas_a_slip_apart, look_alike_lemmas
from morphaudit.schema import bundle, tokens
from morphaudit.schema.cells import split_bundles
from morphaudit.schema.frames import FIELDS, NEW_FIELDS, among, by_distinct
from morphaudit.text.edits import distances
from morphaudit.text.letters import bare_letters
from morphaudit.text.scripts import twins_as_one

# Rows that share a key are compared in groups of this size, so that no key costs quadratic time.
_RIVALS = 12
# A move between two cells that this many lemmas make is a relabelling, whatever else changed.
_COMMON_MOVE = 3
_OLD = ("old", "line", *FIELDS, "cell")
_NEW = ("new", "new_line", *NEW_FIELDS, "new_cell")
_WORD = r"[\p{L}\p{N}]"

AddCost = Callable[[pl.DataFrame], pl.DataFrame]  # adds a `cost` to each possible pair


class _UnmatchedRows:
    """The rows on each side that no change explains yet. `home` is a row's lemma as it is now."""

    def __init__(self, gone: pl.DataFrame, came: pl.DataFrame) -> None:
        columns = ("line", *FIELDS, "cell")
        self.gone = gone.select(*columns, home="lemma").with_row_index("old")
        self.came = came.select(*columns, home="lemma").with_row_index("new")
        self.matched: list[pl.DataFrame] = []

    def pairs(self, keys: list[str], with_cost: AddCost) -> pl.DataFrame:
        """Rows that agree on `keys`, one to one."""
        key = pl.struct(keys).hash()
        group = pl.int_range(pl.len()).over("key") // _RIVALS
        gone, came = self.gone.with_columns(key=key), self.came.with_columns(key=key)
        gone = gone.filter(pl.col("key").is_in(came["key"].implode()))
        came = came.filter(pl.col("key").is_in(gone["key"].implode()))
        gone, came = (_rivals_in_order(side).with_columns(group=group) for side in (gone, came))
        came = came.rename(dict(zip(_OLD[1:], _NEW[1:], strict=True))).drop("home")
        options = gone.join(came, on=["key", "group"], maintain_order="left_right")
        options = options.select("key", "group", *_OLD, *_NEW).with_columns(
            votes=pl.len().over("cell", "new_cell"),
            alone=pl.col("old").is_unique() & pl.col("new").is_unique(),
        )
        rivals = with_cost(options.filter(~pl.col("alone")))
        return pl.concat([options.filter("alone"), _cheapest_pairs(rivals).select(options.columns)])

    def settle(self, pairs: pl.DataFrame, kind: str) -> None:
        self.matched.append(pairs.select(*_OLD, *_NEW, kind=pl.lit(kind)))
        self.gone = self.gone.filter(~_among(pairs["old"]))
        self.came = self.came.filter(~_among(pairs["new"]))


def _among(values: pl.Series, column: str | None = None) -> pl.Expr:
    """`among`, for the column that has the values' own name unless another is given."""
    return among(column or values.name, values)


def _rivals_in_order(rows: pl.DataFrame) -> pl.DataFrame:
    """Sorts rows that share a key by their content, so that the files' row order has no say."""
    shared = rows["key"].is_duplicated()
    return pl.concat([rows.filter(~shared), rows.filter(shared).sort("lemma", "cell", "form")])


def _cheapest_pairs(options: pl.DataFrame) -> pl.DataFrame:
    """Takes the cheapest pairs first, then lets any two trade partners while that costs less."""
    options = options.sort("cost", maintain_order=True)
    taken, rest = [options.clear()], options
    while rest.height:
        taken.append(rest.filter(pl.col("old", "new").is_first_distinct().pipe(pl.all_horizontal)))
        rest = rest.filter(~_among(taken[-1]["old"]), ~_among(taken[-1]["new"]))
    group, pair = ["key", "group"], ["old", "new"]
    costs = options.select(*pair, "cost", order=pl.int_range(pl.len()))
    chosen = pl.concat(taken).select(*group, *pair)
    final = []
    while chosen.height:
        held = chosen.join(costs, on=pair)
        trades = (
            held.join(held, on=group, suffix="_b")
            .filter(pl.col("order") < pl.col("order_b"))
            .join(costs.select("old", new_b="new", first="cost"), on=["old", "new_b"])
            .join(costs.select("new", old_b="old", second="cost"), on=["old_b", "new"])
            .with_columns(
                gain=pl.col("cost") + pl.col("cost_b") - pl.col("first") - pl.col("second")
            )
            .filter(pl.col("gain") > 0)
            .sort(-pl.col("gain"), "order", "order_b")
            .unique(group, keep="first")
        )
        final.append(chosen.join(trades, on=group, how="anti"))
        traded = pl.concat(
            [
                trades.select(*group, "old", new="new_b"),
                trades.select(*group, old="old_b", new="new"),
            ]
        )
        others = chosen.join(trades, on=group, how="semi").filter(~_among(traded["old"]))
        chosen = pl.concat([others, traded])
    return options.join(pl.concat([chosen, *final]), on=pair, how="semi", maintain_order="left")


def _nearest(field: str) -> AddCost:
    """Costs are squared, so that two like edits cost less than a small and a large one."""

    def with_cost(options: pl.DataFrame) -> pl.DataFrame:
        texts = options.select(field, f"new_{field}")
        # Where every letter changes in case, only the bare texts tell rivals apart.
        bare = texts.select(bare_letters(pl.all()))
        apart = distances(*texts, swaps=True) + distances(*bare, swaps=True)
        return options.with_columns(cost=apart**2)

    return with_cost


def _nearest_cell(options: pl.DataFrame) -> pl.DataFrame:
    """The fewest tags change, and among equals, the move is the commonest."""
    moves = options.select("cell", "new_cell").unique()
    old, new = (split_bundles(cells, tokens.words) for cells in moves)
    apart = old.list.set_symmetric_difference(new).list.len().cast(pl.Int64)
    moves = moves.with_columns(cost=apart**2 * 2**32)
    costed = options.join(moves, on=["cell", "new_cell"], maintain_order="left")
    return costed.with_columns(pl.col("cost") - pl.col("votes"))


def match_rows(
    gone: pl.DataFrame, came: pl.DataFrame, before: pl.DataFrame, after: pl.DataFrame
) -> pl.DataFrame:
    """A row a change, with its `kind`. `before` and `after` are all the rows of each side."""
    left = _UnmatchedRows(gone, came)
    if gone.height and came.height:
        _follow_lemmas(left, before["lemma"], after["lemma"])
        _match_within_paradigms(left)
        moved = left.pairs(["form", "cell"], _nearest("lemma"))
        both_stay = _among(after["lemma"]) & _among(before["lemma"], "new_lemma")
        left.settle(moved.filter(both_stay, pl.col("form").str.contains(_WORD)), "changed-lemma")
    renames = [pairs.select("lemma", "new_lemma") for pairs in left.matched]
    if renames:
        homes = pl.concat(renames).filter(pl.col("lemma") != pl.col("new_lemma")).unique()
        renamed = before.select("lemma", "cell").join(homes, on="lemma")
        before = pl.concat(
            [before.select("lemma", "cell"), renamed.select(lemma="new_lemma", cell="cell")]
        )
    removed = _unpaired(left.gone, after, "removed").select(*_OLD[1:], "kind")
    added = _unpaired(left.came, before, "added").select(*_OLD[1:], "kind")
    added = added.rename(dict(zip(_OLD[1:], _NEW[1:], strict=True)))
    changes = pl.concat([*left.matched, removed, added], how="diagonal")
    return changes.select("kind", *_OLD[1:], *_NEW[1:])


def _follow_lemmas(left: _UnmatchedRows, old_lemmas: pl.Series, new_lemmas: pl.Series) -> None:
    """Finds the paradigms that live on under another lemma."""
    vanished = left.gone.select(pl.col("lemma").unique()).filter(~_among(new_lemmas))
    fresh = left.came.select(pl.col("lemma").unique()).filter(~_among(old_lemmas))
    if vanished.is_empty() and fresh.is_empty():
        return
    pairs = left.pairs(["form", "cell"], _nearest("lemma")).filter(
        _among(vanished["lemma"]) | _among(fresh["lemma"], "new_lemma"),
        pl.col("form").str.contains(_WORD),
    )
    # Two words can share a form by chance, but not half of their forms.
    renames = (
        pairs.group_by("lemma", "new_lemma")
        .len("shared")
        .join(left.gone.group_by("lemma").len("went"), on="lemma")
        .join(left.came.group_by(new_lemma="lemma").len("came"), on="new_lemma")
        .filter(2 * pl.col("shared") >= pl.min_horizontal("went", "came"))
    )
    left.settle(pairs.join(renames, on=["lemma", "new_lemma"], how="semi"), "changed-lemma")
    alike = look_alike_lemmas(
        vanished.filter(_among(left.gone["lemma"]))["lemma"], left.came["lemma"]
    )
    likeliest = renames.filter(_among(vanished["lemma"]), _among(left.gone["lemma"])).sort(
        "shared", "new_lemma", descending=[True, False]
    )
    homes = pl.concat([likeliest.select(alike.columns), alike]).unique("lemma", keep="first")
    gone = left.gone.filter(_among(vanished["lemma"]), ~_among(homes["lemma"]))
    taken = pl.concat([homes["new_lemma"], renames["new_lemma"]])
    came = left.came.filter(_among(fresh["lemma"]), ~_among(taken, "lemma"))
    if gone.height and came.height:
        homes = pl.concat([homes, lemmas_a_slip_apart(gone, came)])
    if homes.height:
        home = pl.col("lemma").replace(homes["lemma"], homes["new_lemma"])
        left.gone = left.gone.with_columns(home=home)
        left.settle(left.pairs(["home", "form", "cell"], _nearest("lemma")), "changed-lemma")


def _match_within_paradigms(left: _UnmatchedRows) -> None:
    """Forms that trade places can be read as new labels or as new forms: the simpler wins."""
    moves = left.pairs(["home", "form"], _nearest_cell)
    if moves.height:
        went, came = (
            rows.group_by("home", "cell").len(name)
            for rows, name in ((left.gone, "went"), (left.came, "came"))
        )
        refilled = (
            went.join(came, on=["home", "cell"])
            .group_by(new_lemma="home")
            .agg(refilled=pl.min_horizontal("went", "came").sum())
        )
        moves = moves.join(refilled, on="new_lemma", how="left").filter(
            (pl.len().over("cell", "new_cell") >= _COMMON_MOVE)
            | (pl.len().over("new_lemma") >= pl.col("refilled").fill_null(0))
        )
        left.settle(moves, "relabelled")
    left.settle(left.pairs(["home", "cell"], _nearest("form")), "changed-form")
    left.settle(left.pairs(["home", "form"], _nearest_cell), "relabelled")
    if left.gone.select(_among(left.came["home"]).any()).item():
        # Quotes or the like, around the form and the features at once.
        left.gone, left.came = (
            rows.with_columns(
                letters=bare_letters(twins_as_one(pl.col("form"))),
                tags=by_distinct(rows["cell"], _sorted_words),
            )
            for rows in (left.gone, left.came)
        )
        left.settle(left.pairs(["home", "letters", "tags"], _nearest("form")), "changed-form")
        # A form tidied and moved to another cell at once.
        left.settle(left.pairs(["home", "letters"], _nearest_cell), "relabelled")


def _sorted_words(cell: str) -> str:
    """The same for cells that differ in their punctuation alone."""
    return " ".join(sorted(tokens.words(cell.replace(".", " "))))


def _unpaired(rows: pl.DataFrame, other: pl.DataFrame, verb: str) -> pl.DataFrame:
    """Says of each row how much of it the other side lacks: its form, its cell or its lemma."""
    other = other.select(home="lemma", cell="cell").filter(_among(rows["home"]))
    slot = pl.struct("home", "cell").hash()
    tagged = by_distinct(rows["features"], lambda text: text if bundle.is_bundle(text) else None)
    what = (
        pl.when(pl.lit(tagged).is_null() | ~pl.col("form").str.contains(_WORD))
        .then(pl.lit("malformed"))
        .when(~_among(other["home"]))
        .then(pl.lit("paradigm"))
        .when(slot.is_in(other.select(slot).to_series().implode()))
        .then(pl.lit("variant"))
        .otherwise(pl.lit("cell"))
    )
    return rows.with_columns(kind=f"{verb}-" + what)
