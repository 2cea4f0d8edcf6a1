"""Which other lemmas have a suspect's form, its affixes or its join of stem and ending."""

import polars as pl

from morphaudit.inflection.paradigms import looked_up, pair
from morphaudit.schema.frames import among
from morphaudit.text.edits import align
from morphaudit.text.letters import VOWELS
from morphaudit.validators.model.departures import size

_SAMPLE = 50_000
_LONGEST_TAIL = 4
_FORM = pl.col("form")


def with_neighbours(asked: pl.DataFrame, rows: pl.DataFrame) -> pl.DataFrame:
    rivals = asked.select(
        "lexeme", "slot", "word_class", "lemma", form=pl.col("rival").fill_null("")
    )
    rivals = rivals.hstack(align(rivals["lemma"], rivals["form"]))
    sample = rows.gather_every(rows.height // _SAMPLE + 1)
    known = pl.concat([side.select(rivals.columns) for side in (sample, asked)])
    classes = rows.group_by("word_class").agg(
        class_rows=pl.len(), class_lemmas=pl.col("lexeme").n_unique()
    )
    return _with_owners(asked, rows).with_columns(
        *_affix_counts(asked, rivals, known),
        *_joint_counts(asked, rivals, known),
        *looked_up(asked, classes, "word_class"),
        stem_end=rivals.select(size("add_start") + size("stem")).to_series(),
        stem_share=size("stem") / size("lemma"),
        lemma_length=size("lemma") / size("lemma").mean(),
        is_lemma=pl.col("lemma") == _FORM,
    )


def _with_owners(asked: pl.DataFrame, rows: pl.DataFrame) -> pl.DataFrame:
    """The `owner` is the lemma for which the form is most regular in this cell."""
    words = rows.filter(among("form", pl.concat([asked["form"], asked["rival"]])))
    owners = (
        words.sort("regularity", "row", descending=True)
        .group_by("slot", "form")
        .agg(owner=pl.first("lemma"), owners=pl.len(), owner_regularity=pl.first("regularity"))
    )
    held = words.select(pl.col("place") ^ _FORM.hash()).to_series()
    return asked.hstack(looked_up(asked, owners, "slot", "form")).with_columns(
        pl.col("owner_regularity") - pl.col("regularity"),
        rival_is_held=among(pl.col("place") ^ pl.col("rival").hash(), held),
    )


def _lemmas_with(known: pl.DataFrame, *asked: pl.DataFrame) -> list[pl.Series]:
    """For each row of each of `asked`, how many `known` lexemes have its `key`."""
    once = known.filter((pl.col("key") ^ pair("lexeme", pl.lit(0))).is_first_distinct())
    counts = once.group_by("key").len()
    return [looked_up(side, counts, "key")["len"].fill_null(0) for side in asked]


def _affix_counts(
    asked: pl.DataFrame, rivals: pl.DataFrame, known: pl.DataFrame
) -> list[pl.Series]:
    slot, affixes = pl.col("slot"), pl.concat_str("add_start", "add_end", separator="\t")
    keys = {
        "ending": _FORM.str.tail(3).hash() ^ slot,
        "prefix": pl.col("add_start").hash() ^ slot,
        "affix": affixes.hash() ^ pl.col("word_class"),
    }
    columns = []
    for name, key in keys.items():
        ours, theirs = _lemmas_with(*(f.select("lexeme", key=key) for f in (known, asked, rivals)))
        columns += [
            ours.alias(f"with_{name}"),
            ((theirs + 0.5) / ours).alias(f"rival_{name}_ratio"),
        ]
    return columns


def _joint_counts(asked: pl.DataFrame, rivals: pl.DataFrame, known: pl.DataFrame) -> pl.DataFrame:
    """Of the lemmas that end alike, `keepers` join stem and ending as the form does, in any cell,
    and `changers` as the rival does. A sound change knows no cells, so a sample shows it too."""
    lemma = pl.col("lemma")

    def key(tail: pl.Expr | int) -> pl.Expr:
        after_vowel = lemma.str.tail(tail + 1).str.normalize("NFD").str.contains(f"^[{VOWELS}]")
        joint = (lemma.str.tail(tail), "cut_end", pl.col("add_end").str.head(1), after_vowel)
        return pl.concat_str(*joint, separator="\t").hash() ^ pl.col("word_class")

    ours, theirs = (side.select(size("cut_end")).to_series() for side in (asked, rivals))
    tail = pl.max_horizontal(pl.lit(ours) + 1, pl.lit(theirs)).clip(upper_bound=_LONGEST_TAIL)
    joints = known.unique(["lexeme", "cut_end", pl.col("add_end").str.head(1)])
    keepers, changers = _lemmas_with(
        pl.concat(joints.select("lexeme", key=key(n)) for n in range(1, _LONGEST_TAIL + 1)),
        *(side.select(key=key(tail)) for side in (asked, rivals)),
    )
    # A change is missed only where the form has the cell's usual edit, and the rival a rarer one.
    is_usual = asked["own_overall"] > asked["rival_overall"]
    odds = is_usual * changers / keepers / asked["distance"]
    return pl.DataFrame({"keepers": keepers, "changers": changers, "change_odds": odds})
