"""Where each suspect form leaves its likeliest rival, and who else departs in that way."""

import polars as pl

from morphaudit.inflection.paradigms import looked_up
from morphaudit.text.code_points import letter_runs
from morphaudit.text.edits import differences, distances, likeness
from morphaudit.text.letters import cv_shape, without_marks

_SIBLINGS = 12  # of a lemma's rows, so many are compared with a suspect
_LONGEST_RUN = 4
_WORDS = 15_000  # besides the suspects, to learn the language's runs of letters from

_WAS, _NOW, _FORM, _RIVAL = pl.col("was"), pl.col("now"), pl.col("form"), pl.col("rival")


def size(text: str) -> pl.Expr:
    return pl.col(text).str.len_chars().cast(pl.Int32)


def with_departures(asked: pl.DataFrame) -> pl.DataFrame:
    """After the letters `before`, the rival has `was` and the form `now`, and both have `after`.

    `depth` letters of the lemma's stem follow the difference.
    """
    rival = asked["rival"].fill_null("")
    apart = differences(rival, asked["form"]).rename({"old": "was", "new": "now"})
    bare = apart.select(without_marks(pl.col("was", "now")))
    at = size("before")
    asked = asked.hstack(apart).with_columns(
        at=at,
        depth=pl.col("stem_end") - at - size("was"),
        bare_distance=distances(bare["was"], bare["now"], swaps=True),
        form_likeness=likeness(asked["lemma"], asked["form"]),
        shape=pl.concat_str(cv_shape(_WAS), cv_shape(_NOW), separator=">"),
    )
    shape, lexemes = pl.col("shape"), pl.col("lexeme").n_unique()
    asked = (
        asked.with_columns(departs=_RIVAL.is_not_null() & (pl.col("rival_chance") > pl.col("own")))
        .with_columns(
            change=pl.struct("word_class", "departs", "was", "now").hash(),
            sound=pl.struct(
                "word_class", "departs", shape, pl.col("depth").clip(-1, 3), at == 0
            ).hash(),
        )
        .with_columns(
            block=pl.when("departs").then(pl.col("change") ^ pl.col("lexeme")).otherwise("row"),
            shared_forms=_FORM.n_unique().over("lexeme", "change"),
            shared_rows=pl.len().over("lexeme", "change"),
            lemma_departs=pl.col("departs").sum().over("lexeme"),
            lemma_changes=pl.col("change").filter("departs").n_unique().over("lexeme"),
        )
    )
    same = ("slot", "change")

    def mean(value: pl.Expr, *group: str) -> pl.Expr:
        return value.cast(pl.Float64).mean().over(group).round(4)

    return asked.with_columns(
        shared_share=pl.col("shared_rows") / pl.col("lemma_rows"),
        other_departs=(pl.col("lemma_departs") - pl.col("shared_rows")) / pl.col("lemma_rows"),
        change_lemmas=lexemes.over("change"),
        change_cells=pl.col("slot").n_unique().over("change"),
        change_forms=mean(pl.col("shared_forms"), "change"),
        sound_lemmas=lexemes.over("sound"),
        sound_share=lexemes.over("sound") / pl.col("class_lemmas"),
        cell_lemmas=lexemes.over(same),
        cell_share=lexemes.over(same) / pl.col("cell_rows"),
        cell_forms=mean(pl.col("shared_forms"), *same),
        cell_own=mean(pl.col("own"), *same),
        cell_rival=mean(pl.col("rival_chance"), *same),
        cell_others=mean(pl.col("other_regularity"), *same),
        cell_departs=mean(pl.col("lemma_departs") / pl.col("lemma_rows"), *same),
        # In transcribed speech or a templatic language, many lemmas depart deep in their stems.
        class_departs=(pl.col("departs") & (pl.col("depth") > 0)).sum().over("word_class")
        / pl.col("class_rows"),
        # Words differ in whether they drop a letter, far more than in whether they change one.
        sure_change_odds=pl.col("change_odds")
        * (_WAS != "")
        * (pl.col("peers") >= 3)
        * pl.col("departs"),
        was_size=size("was"),
        now_size=size("now"),
        after_size=size("after"),
        growth=size("form") / size("rival"),
        keeps_lemma=_FORM.str.contains(pl.col("lemma"), literal=True).cast(pl.Int8)
        - _RIVAL.str.contains(pl.col("lemma"), literal=True),
    )


def with_siblings(asked: pl.DataFrame, rows: pl.DataFrame) -> pl.DataFrame:
    """How many of the lemma's other forms have the letters around the difference, either way."""
    step = pl.col("lemma_rows") // _SIBLINGS + 1
    siblings = rows.filter(
        pl.col("lexeme").is_in(asked["lexeme"].implode()), pl.col("row") % step == 0
    ).select("lexeme", sibling="form")
    left, right = pl.col("before").str.tail(2), pl.col("after").str.head(1)
    asked = asked.with_columns(as_is=left + _NOW + right, as_rival=left + _WAS + right)

    def has(word: str, letters: str) -> pl.Expr:
        return pl.col(word).str.contains(pl.col(letters), literal=True)

    counts = (
        asked.lazy()
        .select("row", "lexeme", "form", "as_is", "as_rival", start=_FORM.str.head(3))
        .join(siblings.unique().lazy(), on="lexeme")
        .filter(pl.col("sibling") != _FORM)
        .select(
            "row",
            siblings_as_is=has("sibling", "as_is"),
            siblings_as_rival=has("sibling", "as_rival"),
            siblings_start=has("sibling", "start"),
        )
        .group_by("row")
        .agg(pl.all().mean(), siblings=pl.len())
        .collect()
    )
    return asked.join(counts, on="row", how="left", maintain_order="left").with_columns(
        lemma_as_is=has("lemma", "as_is")
    )


def with_letter_runs(asked: pl.DataFrame, rows: pl.DataFrame) -> pl.DataFrame:
    """How many lemmas have the rarest run of letters that sets the form, or its rival, apart."""
    sample = rows.gather_every(rows.height // _WORDS + 1)
    words = pl.concat(
        side.select("lexeme", word=pl.format(" {} ", name))
        for side, name in ((asked, "form"), (sample, "form"), (sample, "lemma"))
    ).unique()
    before, after = " " + pl.col("before"), pl.col("after") + " "
    index = asked.select(index=pl.int_range(pl.len(), dtype=pl.UInt32))
    for length, runs in enumerate(letter_runs(words["word"], _LONGEST_RUN), 1):
        owners = runs["run"] ^ words["lexeme"].cast(pl.UInt64).gather(runs["index"])
        counts = runs.filter(owners.is_first_distinct()).group_by("run").len()
        for name, middle, own in (("form", _NOW, 1), ("rival", _WAS, 0)):
            around = before.str.tail(length - 1) + middle + after.str.head(length - 1)
            *_, theirs = letter_runs(asked.select(around).to_series(), length)
            rarest = (
                theirs.join(counts, on="run", how="left")
                .group_by("index")
                .agg((pl.col("len").fill_null(0).min() - own).alias(f"{name}_runs_{length}"))
            )
            asked = asked.hstack(looked_up(index, rarest, "index"))
    return asked.with_columns(
        ((pl.col(f"rival_runs_{n}") + 0.5) / (pl.col(f"form_runs_{n}") + 0.5)).alias(
            f"runs_ratio_{n}"
        )
        for n in range(2, _LONGEST_RUN + 1)
    )
