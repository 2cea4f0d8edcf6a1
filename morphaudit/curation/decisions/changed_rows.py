"""Finds what has become of decided rows that the data no longer has word for word."""

from functools import cached_property

import polars as pl

from morphaudit.schema import bundle
from morphaudit.schema.dataset import Dataset
from morphaudit.schema.frames import FIELDS, among, by_distinct
from morphaudit.schema.models.decisions import NEIGHBOURS
from morphaudit.schema.profile import load_profile
from morphaudit.text.edits import distances
from morphaudit.text.letters import bare_letters

WORDS = ("lemma", "form")
PLAIN = tuple(f"plain_{name}" for name in FIELDS)
NOW = tuple(f"now_{name}" for name in FIELDS)
ROW_NOW = pl.struct(pl.col(f"now_{name}").alias(name) for name in FIELDS).hash()
_SAMPLED_ROWS = 8
_CROWD = 24  # two fields that more rows than this share, such as a dash in a cell, identify none
_RESPELT_SHARE = 0.4  # of its letters, in which two spellings of one lemma differ at most
_EXACT = 4 * len(FIELDS)  # the fit of a row to itself


def cells(frame: pl.DataFrame, *columns: str) -> pl.Series:
    """The cell of the first of these bundles that each row has."""
    return by_distinct(frame.select(pl.coalesce(columns)).to_series(), bundle.cell)


def _all_but(name: str) -> pl.Expr:
    first, second = (pl.col(f"plain_{other}") for other in FIELDS if other != name)
    return (first * 3 + second).alias("pair")


class CurrentRows:
    """A data set's rows, known by their plain letters and their cells."""

    def __init__(self, dataset: Dataset) -> None:
        self.dataset = dataset
        self._look_alikes = dict(load_profile(dataset.lang).look_alikes)

    def letters(self, text: pl.Expr) -> pl.Expr:
        """Text without what mending changes: marks, spaces, punctuation, case and look-alikes."""
        text = text.str.replace_many(self._look_alikes) if self._look_alikes else text
        return bare_letters(text)

    def plain(self, rows: pl.DataFrame, prefix: str = "") -> pl.DataFrame:
        """The PLAIN columns: for each field, a hash that respelling leaves as it is."""
        lemma, form, features = (rows[prefix + name].fill_null("") for name in FIELDS)
        lemmas = (
            lemma.unique().to_frame("lemma").with_columns(key=self.letters(pl.col("lemma")).hash())
        )
        keys = lemma.to_frame("lemma").join(lemmas, on="lemma", how="left", maintain_order="left")
        return pl.select(
            plain_lemma=keys["key"],
            plain_form=self.letters(pl.lit(form)).hash(),
            plain_features=by_distinct(features, bundle.cell).hash(),
        )

    @cached_property
    def all(self) -> pl.DataFrame:
        return self.dataset.rows.select(FIELDS).hstack(self.plain(self.dataset.rows))

    @cached_property
    def sample(self) -> str:
        """Words from all over the file, by which it can be known under another name."""
        words = self.dataset.rows.select("lemma", "form").drop_nulls()
        words = words.gather_every(max(1, -(-words.height // _SAMPLED_ROWS)))
        return "\n".join(map("\t".join, words.iter_rows()))

    @cached_property
    def has_lemma(self) -> pl.Expr:
        return among("lemma", self.dataset.rows["lemma"].unique())

    def has_words(self, rows: pl.DataFrame) -> pl.Series:
        """For each row, whether the data has its lemma with its form, in whichever cell."""
        words = _all_but("features")
        ours = self.all.select(words).to_series()
        return self.plain(rows).select(among(words, ours)).to_series()

    def _sharing(self, rows: pl.DataFrame, name: str) -> pl.DataFrame:
        """The rows that agree with one of `rows` in all but a field, and how many are `alike`."""
        pairs = rows.select(_all_but(name)).to_series()
        sharing = self.all.filter(among(_all_but(name), pairs)).with_columns(_all_but(name))
        return sharing.with_columns(alike=pl.len().over("pair"))

    def with_neighbours(self, findings: pl.DataFrame) -> pl.DataFrame:
        """Adds the NEIGHBOURS, so that none of them is later taken for the decided row."""
        rows = findings.select(FIELDS).hstack(self.plain(findings)).with_row_index("index")
        for name, column in zip(FIELDS, NEIGHBOURS, strict=True):
            sharing = self._sharing(rows, name)
            crowded = sharing.filter(pl.col("alike") > _CROWD)["pair"]
            others = (
                rows.select("index", _all_but(name), own=name)
                .join(sharing.filter(pl.col("alike").is_between(2, _CROWD)), on="pair")
                .filter(pl.col(name) != pl.col("own"))
                .unique(["index", name])
                .sort(name)
                .group_by("index")
                .agg(pl.col(name).str.join("\t").alias(column))
            )
            rows = rows.join(others, on="index", how="left", maintain_order="left").with_columns(
                pl.when(~among(_all_but(name), crowded)).then(pl.col(column).fill_null(""))
            )
        return findings.with_columns(rows.select(NEIGHBOURS))

    def successors(self, proposals: pl.DataFrame, missed: pl.Series) -> pl.DataFrame:
        """The rows that each `missed` row may now be, as `now_lemma` and so on.

        A row is named by its hash, `row`, and has at most one successor that is `sure`.
        `proposals` are all that were decided, with `time` and the values accepted for them.
        """
        decided = (
            proposals.sort("time")
            .group_by("row")
            .agg(
                pl.col(FIELDS).first(),
                pl.col(NEIGHBOURS).drop_nulls().last(),
                since=pl.col("time").first(),
                until=pl.col("time").last(),
            )
        )
        gone = decided.filter(among("row", missed))
        gone = gone.hstack(self.plain(gone))
        respelt = self._unrivalled(self._respelt(gone, proposals), decided)
        rest = gone.filter(~among("row", respelt.filter("credible")["row"]))
        changed = [self._changed(rest, name) for name in FIELDS]
        found = pl.concat([respelt, self._unrivalled(pl.concat(changed), decided)])
        is_best = pl.col("fit") == pl.col("fit").max().over("row")
        sure = is_best & (is_best.sum().over("row") == 1) & pl.col("credible")
        found = found.with_columns(sure=sure).filter(
            pl.col("sure") | ~pl.col("sure").any().over("row")
        )
        return found.select("row", "sure", *NOW)

    def _respelt(self, gone: pl.DataFrame, proposals: pl.DataFrame) -> pl.DataFrame:
        """Rows with the same letters and cell as the row had, or as accepted fixes gave it."""
        guesses = gone.select("row")
        for name in FIELDS:
            accepted = proposals.select("row", guess=f"accepted_{name}").drop_nulls()
            values = pl.concat([gone.select("row", guess=name), accepted]).unique()
            guesses = guesses.join(values.rename({"guess": f"guess_{name}"}), on="row")
        pairs = (
            guesses.hstack(self.plain(guesses, "guess_"))
            .join(self.all.rename({name: f"now_{name}" for name in FIELDS}), on=PLAIN)
            .join(gone, on="row", suffix="_then")
        )
        guessed = {name: pl.col(f"guess_{name}").ne_missing(pl.col(name)) for name in FIELDS}
        # A field that an accepted fix explains may well have become a neighbour's.
        for name, column in zip(FIELDS, NEIGHBOURS, strict=True):
            is_neighbour = pl.col(column).str.split("\t").list.contains(pl.col(f"now_{name}"))
            pairs = pairs.filter(guessed[name] | ~is_neighbour.fill_null(False))
        fit = pl.sum_horizontal(
            2 * pl.col(f"now_{name}").eq_missing(pl.col(f"guess_{name}"))
            + (pl.col(f"plain_{name}") == pl.col(f"plain_{name}_then"))
            + pl.col(f"now_{name}").eq_missing(pl.col(name))
            for name in FIELDS
        )
        # Two words can differ by their marks alone, in the lemma and in the form.
        is_other_word = pl.all_horizontal(
            pl.col("other_lemmas").is_null(),
            self.has_lemma,
            *(pl.col(f"now_{name}") != pl.col(f"guess_{name}") for name in WORDS),
        )
        credible = ~is_other_word.fill_null(False)
        return _candidates(pairs, fit, credible, pl.any_horizontal(guessed.values()))

    def _changed(self, gone: pl.DataFrame, name: str) -> pl.DataFrame:
        """Rows that differ in one field only, and that were not there beside the decided row."""
        column = NEIGHBOURS[FIELDS.index(name)]
        sharing = self._sharing(gone, name).filter(pl.col("alike") <= _CROWD)
        sharing = sharing.rename({each: f"now_{each}" for each in FIELDS})
        pairs = gone.with_columns(_all_but(name)).drop(PLAIN).join(sharing, on="pair")
        values = pl.concat_str(name, column, separator="\t", ignore_nulls=True).str.split("\t")
        before = gone.with_columns(values).explode(name)
        before = before.select("row").hstack(self.plain(before))
        pairs = pairs.join(before, on=["row", f"plain_{name}"], how="anti")
        credible = pl.col(column).is_not_null()
        if name == "lemma":
            texts = pairs.select(self.letters(pl.col("lemma", "now_lemma").fill_null("")))
            longer = texts.select(pl.max_horizontal(pl.all().str.len_chars())).to_series()
            credible |= ~self.has_lemma
            credible &= pl.lit(distances(*texts) <= _RESPELT_SHARE * longer)
        # Where forms have changed places, a row goes with its form.
        return _candidates(pairs, pl.lit(-1 - (name == "form")), credible, pl.lit(False))

    @staticmethod
    def _unrivalled(candidates: pl.DataFrame, decided: pl.DataFrame) -> pl.DataFrame:
        """Leaves out a successor where a row that was decided no later fits it better."""
        candidates = candidates.with_columns(now=ROW_NOW)
        unchanged = decided.select("since", now="row", better=pl.lit(_EXACT, pl.Int32))
        rivals = pl.concat([unchanged, candidates.select("since", "now", better="fit")])
        lost = (
            candidates.filter(~pl.col("explained"))
            .join(rivals, on="now", suffix="_rival")
            .filter(pl.col("better") > pl.col("fit"), pl.col("since_rival") <= pl.col("until"))
        )
        return candidates.join(lost, on=["row", "now"], how="anti")


def _candidates(
    pairs: pl.DataFrame, fit: pl.Expr, credible: pl.Expr, explained: pl.Expr
) -> pl.DataFrame:
    """Each pair of rows once, with its best `fit`."""
    pair = ["row", *NOW]
    return (
        pairs.with_columns(fit=fit.cast(pl.Int32), credible=credible, explained=explained)
        .sort("fit")
        .unique(pair, keep="last")
        .select(*pair, "since", "until", "fit", "credible", "explained")
    )
