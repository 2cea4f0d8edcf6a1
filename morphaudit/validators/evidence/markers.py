"""What marks each cell, and the rows that bear another cell's marker.

A row's marker is the edit that makes its form from its lemma. Where that edit is too rare to learn
from, it is the letters gained and lost wherever they stand, which suits ablaut and templates, and
failing that the outermost letters of what is added.
"""

import polars as pl

from morphaudit.validators.evidence.edits import aligned, letter_sums
from morphaudit.validators.rule import Subject, shared

EDIT = ("cut_start", "cut_end", "add_start", "add_end")
_EDGES = (4, 3, 2, 1)
# A marker is learnt from this many lemmas.
_LEAST_LEMMAS = 3
# A marker is foreign where it is this many times rarer than at home.
_EDIT_RARER, _ROUGH_RARER = 2, 4
# A marker at home in more cells than this, as with indeclinables, points to none of them.
_MOST_HOMES = 8
_ROUGH_SAMPLE = 400
_VERDICT = ("marker", "count", "is_home", "is_foreign")


def numbered(key: str | pl.Expr) -> pl.Expr:
    """A number for each value of a key: the first `row` that has it."""
    return pl.col("row").first().over(key)


def pair(high: str | pl.Expr, low: str | pl.Expr) -> pl.Expr:
    """Two numbers as one key, which groups and joins faster."""
    first, second = (pl.col(part) if isinstance(part, str) else part for part in (high, low))
    return first.cast(pl.UInt64) * (1 << 32) + second


def sampled(share: pl.Expr) -> pl.Expr:
    """Picks a share of the rows, evenly spread and the same in every run."""
    return (pl.col("row") * 0.6180339887498949) % 1 < share


@shared
def marked(subject: Subject) -> pl.DataFrame:
    """The aligned rows, with numbers for `row`, `word_class`, `lexeme`, `slot`, `place` and `edit`.

    A lexeme is a lemma in one word class, a slot is a cell, and a place is one lexeme's slot, which
    holds `forms` different forms. `is_first` is false for a repeated row. Tokens of running text
    make no paradigms, so such a file has no rows here.
    """
    rows = aligned(subject)
    word_class = pl.col("word_class")
    return (
        (rows.clear() if subject.dataset.layout.kind == "sentences" else rows)
        .lazy()
        .with_row_index("row")
        .with_columns(slot=numbered("cell"), word_class=numbered("pos"))
        .with_columns(
            lexeme=numbered(pl.col("lemma").hash() ^ word_class),
            edit=pl.concat_str(*EDIT, separator="\t").hash() ^ pair(word_class, pl.lit(0)),
        )
        .with_columns(place=pair("lexeme", "slot"))
        .with_columns(is_first=(pl.col("form").hash() ^ pl.col("place")).is_first_distinct())
        .with_columns(forms=pl.col("is_first").sum().over("place"))
        .collect()
    )


@shared
def slots(subject: Subject) -> pl.DataFrame:
    """A row a slot: its `bundle` as the file mostly spells it, and how many `lexemes` fill it."""
    return (
        marked(subject)
        .lazy()
        .group_by("features")
        .agg(
            pl.col("slot", "word_class", "pos", "cell").first(),
            lexemes=(pl.col("is_first") / pl.col("forms")).sum(),
        )
        .sort("slot", "lexemes", "features", descending=[False, True, False])
        .group_by("slot", maintain_order=True)
        .agg(
            pl.col("word_class", "pos", "cell").first(),
            pl.col("lexemes").sum().round().cast(pl.Int64),
            bundle=pl.col("features").first(),
        )
        .with_columns(meaning=(pl.col("cell") + ";").str.replace_all(r"LGSPEC\d*;", "").hash())
        .collect()
    )


def of_slot(subject: Subject, column: str, slot: str = "slot") -> pl.Expr:
    """A column of `slots`, looked up for each row."""
    known = slots(subject)
    return pl.col(slot).replace_strict(
        known["slot"], known[column], default=None, return_dtype=known[column].dtype
    )


def tags_of(cell: pl.Expr) -> pl.Expr:
    """A cell's tags as a list, whatever their layer."""
    return cell.str.extract_all(r"[^;(),]+")


def nearness(subject: Subject) -> pl.Expr:
    """How many tags `slot` and `home` have in common."""
    own, other = (tags_of(of_slot(subject, "cell", name)) for name in ("slot", "home"))
    return own.list.set_intersection(other).list.len()


def are_variants(subject: Subject) -> pl.Expr:
    """Whether `slot` and `home` differ only in LGSPEC tags, which often just number variants."""
    return of_slot(subject, "meaning") == of_slot(subject, "meaning", "home")


@shared
def judged(subject: Subject) -> pl.DataFrame:
    """`marked`, with each row's `marker`, and whether that `is_home` or `is_foreign` in its slot.

    `is_exact` says that the marker is the edit. `count` of `size` lexemes have it in the slot.
    """
    return _judgement(subject)[0]


def uses(subject: Subject) -> pl.DataFrame:
    """Each `marker` in each slot, `home`, where `home_count` of `home_size` lexemes have it.

    `is_usual` says that it is at home there.
    """
    return _judgement(subject)[1]


@shared
def homes(subject: Subject) -> pl.DataFrame:
    """The `uses` in which a marker is at home, for markers that point to a few slots."""
    return uses(subject).filter("is_usual", pl.col("homes") <= _MOST_HOMES)


@shared
def strays(subject: Subject) -> pl.DataFrame:
    """Each row with a foreign marker, once for each of that marker's `homes`."""
    return (
        judged(subject)
        .lazy()
        .filter("is_foreign")
        .join(homes(subject).lazy(), on="marker")
        .filter(~are_variants(subject).any().over("row"))
        .sort("row", "home")
        .collect()
    )


@shared
def _judgement(subject: Subject) -> tuple[pl.DataFrame, pl.DataFrame]:
    rows = marked(subject)
    size = of_slot(subject, "lexemes")
    edits = rows.select("row", "slot", marker="edit")
    exact = _usage(edits.filter(rows["is_first"]), size, _EDIT_RARER)
    state = _look_up(edits, exact)
    is_exact = (state["homes"] > 0).alias("is_exact")

    unlearnt = _rough_markers(rows.filter(~is_exact))
    sample = _rough_markers(rows.filter("is_first", sampled(_ROUGH_SAMPLE / size)))
    rough = _usage(sample, size.clip(upper_bound=_ROUGH_SAMPLE), _ROUGH_RARER)
    learnt = unlearnt.filter(pl.col("marker").is_in(rough.filter("is_home")["marker"].implode()))
    finest = _look_up(learnt.filter(pl.col("row").is_first_distinct()), rough).sort("row")
    verdicts = [state[name].scatter(finest["row"], finest[name]) for name in _VERDICT]
    recurring = pl.concat([exact, rough]).filter(pl.col("count") > 1, pl.col("homes") > 0)
    counted = pl.when("is_exact").then(size).otherwise(size.clip(upper_bound=_ROUGH_SAMPLE))
    return rows.hstack([*verdicts, is_exact]).with_columns(size=counted), recurring.select(
        "marker", "homes", home="slot", home_count="count", home_size="size", is_usual="is_home"
    )


def _rough_markers(rows: pl.DataFrame) -> pl.DataFrame:
    """Each row's rougher markers, the finest first."""
    gained = pl.lit(pl.Series(letter_sums(rows["form"]) - letter_sums(rows["lemma"])))
    edges = (
        pl.col("add_start").str.head(size).hash(size)
        ^ pl.col("add_end").str.tail(size).hash(size << 8)
        for size in _EDGES
    )
    views = (
        rows.lazy().select("row", "slot", marker=view ^ pair("word_class", pl.lit(0)))
        for view in (gained, *edges)
    )
    return pl.concat(views).collect()


def _usage(rows: pl.DataFrame, size: pl.Expr, rarer: int) -> pl.DataFrame:
    """A row for each marker in each slot that has it."""
    count, top_rate = pl.col("count"), pl.col("top_rate")
    # The rate is discounted, so that a slot with few rows does not outrank a well-known one.
    rate = count / (pl.col("size") + _LEAST_LEMMAS)
    return (
        rows.lazy()
        .group_by(key=pl.col("marker") ^ pl.col("slot"))
        .agg(pl.col("marker", "slot").first(), count=pl.len().cast(pl.Int64))
        .with_columns(size=size)
        .with_columns(top_rate=(rate * (count >= _LEAST_LEMMAS)).max().over("marker"))
        .with_columns(is_home=(count >= _LEAST_LEMMAS) & (rate * 2 > top_rate))
        .with_columns(homes=pl.col("is_home").sum().over("marker"))
        .with_columns(
            is_foreign=~pl.col("is_home") & ((count - 1) * rarer < top_rate * (pl.col("size") - 1))
        )
        .collect()
    )


def _look_up(rows: pl.DataFrame, usage: pl.DataFrame) -> pl.DataFrame:
    """A marker that the sample never shows in a slot is foreign there."""
    known = usage.select("key", "count", "homes", "is_home", "is_foreign")
    return (
        rows.with_columns(key=pl.col("marker") ^ pl.col("slot"))
        .join(known, on="key", how="left", maintain_order="left")
        .with_columns(
            pl.col("count").fill_null(0),
            pl.col("is_home").fill_null(False),
            pl.col("is_foreign").fill_null(True),
        )
        .drop("key")
    )
