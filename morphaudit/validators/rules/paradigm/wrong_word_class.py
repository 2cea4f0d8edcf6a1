"""A paradigm is filed under the wrong part of speech.

Its forms are made as another word class makes them, with affixes that are rare in its own, as when
a noun's table is read as a verb's. A word that only inflects as another class does, in cells that
correspond, is left alone. The fix gives each row the bundle that such a form has in the other
class, and is never safe. A row whose own cell corresponds may be right, and gets only a note.

Wrong:
    hestur | hesturinn | V;IND;PRS;1;PL
    hestur | hestinum | V;IND;PST;1;SG
    hestur | hestarnir | V;IND;PST;2;SG
    hestur | hestanna | V;IND;PRS;2;PL

Right:
    hestur | hesturinn | N;DEF;NOM;SG
    hestur | hestinum | N;DEF;DAT;SG
    hestur | hestarnir | N;DEF;NOM;PL
    hestur | hestanna | N;DEF;GEN;PL
"""

import polars as pl

from morphaudit.inflection.paradigms import pair
from morphaudit.schema.bundle import meant_tags
from morphaudit.schema.cells import split_bundles
from morphaudit.schema.enums import Action, Category, Severity
from morphaudit.schema.frames import among
from morphaudit.validators.evidence.merged_pairs import second_forms
from morphaudit.validators.evidence.paradigm_sizes import LEAST_LEMMAS, paradigm_sizes
from morphaudit.validators.evidence.paradigms import marked, of_slot, slots
from morphaudit.validators.evidence.table_labels import labels
from morphaudit.validators.rule import Subject, findings, nothing

_LEAST_AFFIXES = 3
# An affix tells of the class in which it is this many times commoner, and not itself rare.
_COMMONER, _RARE = 3, 0.02
_SAMPLE, _MOST_MODELS = 1000, 5  # these only bound the work
# An edit's number includes its word class; this takes that out again.
_WAY = pl.col("edit") ^ pair("word_class", pl.lit(0))
_IS_INFLECTED = pl.col("form") != pl.col("lemma")
_AFFIXES = (pl.col("add_start").hash(1), pl.col("add_end").str.tail(3).hash(2))


def find(subject: Subject) -> pl.DataFrame:
    if slots(subject)["pos"].drop_nulls().n_unique() < 2:
        return nothing()
    rows = marked(subject).join(_suspects(subject), on="lexeme", maintain_order="left")
    rows = rows.filter(~among("row", labels(subject)["row"])).with_columns(way=_WAY)
    if rows.is_empty():
        return nothing()
    mended = second_forms(subject).select("row", "right")
    models = (
        marked(subject)
        .select("row", "is_first", model="lexeme", home="slot", other="word_class", way=_WAY)
        .filter("is_first", among("way", rows["way"]))
        .join(mended, on="row", how="left", maintain_order="left")
        .with_columns(pl.col("right").fill_null(of_slot(subject, "bundle", "home")))
    )
    rows = _with_bundles(_misfiled(subject, rows, models), models)
    pos, other = pl.col("pos"), of_slot(subject, "pos", "other")
    note, warning = pl.lit(Severity.INFO), pl.lit(Severity.WARNING)
    return findings(
        rows,
        cause=pl.format("{} > {} (forms)", pos, other),
        title=pl.format("Lemmas filed as {} have the forms of {}.", pos, other),
        support="Such forms are usual in the other word class, and rare in this one.",
        against="A word may inflect as another word class does.",
        category=Category.EXTRACTION,
        field="features",
        severity=pl.when("corresponds").then(note).otherwise(warning),
        message=pl.format("{} is filed as {}, but has the paradigm of {}.", "lemma", pos, other),
        evidence=pl.format(
            "{} of its {} inflected forms are made as {} forms are.", "fitting", "inflected", other
        ),
        confidence=0.8,  # 4 of its 5 patterns in UniMorph are real
        action=pl.when(pl.col("right").is_not_null()).then(pl.lit(Action.REPLACE)),
        new_features=pl.col("right"),
    )


def _suspects(subject: Subject) -> pl.DataFrame:
    """Each `lexeme` with the `other` word class that its affixes suit better, some clearly."""
    rows = marked(subject).lazy().filter(_IS_INFLECTED, ~among("row", labels(subject)["row"]))
    affixes = rows.select("lexeme", "word_class", *_AFFIXES).collect()
    affixes = affixes.unpivot(index=["lexeme", "word_class"], value_name="affix").drop("variable")
    lexemes = paradigm_sizes(subject).drop_nulls("pos")
    sample = lexemes.select("word_class", "lexeme").group_by("word_class").head(_SAMPLE)
    sizes = sample.group_by("word_class").len("size").filter(pl.col("size") >= LEAST_LEMMAS)
    key = ("word_class", "affix")
    counts = affixes.filter(among("lexeme", sample["lexeme"])).unique().group_by(key).len()
    rates = (
        counts.select(pl.col("affix").unique())
        .join(sizes, how="cross")
        .join(counts, on=key, how="left")
        .select(*key, rate=pl.col("len").fill_null(0) / pl.col("size") + _RARE)
    )
    ratios = rates.join(rates.rename({"word_class": "other"}), on="affix").select(
        *key, "other", ratio=pl.col("rate_right") / pl.col("rate")
    )
    is_telling = pl.col("ratio") > _COMMONER
    return (
        affixes.filter(among("lexeme", affixes.join(ratios.filter(is_telling), on=key)["lexeme"]))
        .unique()
        .join(ratios, on=key)
        .group_by("lexeme", "other")
        .agg(telling=is_telling.sum(), odds=pl.col("ratio").log().sum())
        .filter(pl.col("telling") >= _LEAST_AFFIXES, pl.col("odds") > 0)
    )


def _misfiled(subject: Subject, rows: pl.DataFrame, models: pl.DataFrame) -> pl.DataFrame:
    """The rows of the suspects whose forms the other class has, mostly in quite other cells."""
    key = ("features", "way", "other")
    bundles = models.select("way", "other", "right").unique()
    matches = rows.select("slot", *key).unique().join(bundles, on=["way", "other"])
    own, theirs = (
        pl.lit(split_bundles(matches[name], lambda text: list(meant_tags(text))))
        for name in ("features", "right")
    )
    # The tags of one cell are among the other's, but for the part of speech.
    fewer = pl.min_horizontal(own.list.len(), theirs.list.len())
    is_alike = own.list.set_intersection(theirs).list.len() + 1 >= fewer
    is_known = of_slot(subject, "lexemes") >= LEAST_LEMMAS
    matches = matches.with_columns(corresponds=is_alike & is_known)
    corresponds = pl.col("corresponds")
    matches = matches.group_by(key).agg(corresponds.any())
    rows = rows.join(matches, on=key, how="left", maintain_order="left")
    lexemes = (
        rows.filter(_IS_INFLECTED)
        .group_by("lexeme", "other")
        .agg(share=corresponds.mean(), fitting=corresponds.count(), inflected=pl.len())
        .filter(3 * pl.col("fitting") >= 2 * pl.col("inflected"), pl.col("share") < 0.5)
        .sort("fitting", "other", descending=True)
        .unique("lexeme", keep="first")
    )
    return rows.join(lexemes, on=["lexeme", "other"], maintain_order="left")


def _with_bundles(rows: pl.DataFrame, models: pl.DataFrame) -> pl.DataFrame:
    """Adds `right`, the bundle that such a form has in the other class's most similar lemmas.

    Rows with one form take its several bundles in turn.
    """
    key, count = ("lexeme", "way"), pl.col("len")
    few = models.group_by("way", "other").head(_MOST_MODELS)["model"]
    bundles = (
        rows.select(*key, "other")
        .unique()
        .join(models.filter(among("model", few)), on=["way", "other"])
        .with_columns(shared=pl.col("way").n_unique().over("lexeme", "model"))
        .filter(pl.col("shared") == pl.col("shared").max().over(key))
        .group_by(*key, "right")
        .len()
        .filter(2 * count >= count.max().over(key))
        .sort(count, "right", descending=True)
        .group_by(key)
        .agg("right")
    )
    turn = pl.int_range(pl.len()).over(key) % pl.col("right").list.len()
    rows = rows.join(bundles, on=key, how="left", maintain_order="left")
    return rows.with_columns(pl.col("right").list.get(turn))
