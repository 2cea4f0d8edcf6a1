"""The diacritics that a lemma should have, as its own forms and its look-alikes show them."""

import polars as pl

from morphaudit.text.edits import align
from morphaudit.text.letters import decomposed_without, without_marks

LEXEME = ("lemma", "pos")

_SAMPLE_ROWS = 20_000
_FORMS_HEARD = 16  # of one lemma; more only repeat them
_LONGEST_WORD = 80
_TRIALS = 400


def citation_forms(rows: pl.DataFrame) -> pl.DataFrame:
    """The forms that repeat their lemma, marks aside, in the cells where that is the rule.

    Has lemma, pos, cited (the form) and exact (whether it is the lemma, marks and all).
    """
    lemma, form = pl.col("lemma").str.normalize("NFC"), pl.col("form").str.normalize("NFC")
    repeats = without_marks(lemma) == without_marks(form)
    exact = pl.col("exact")
    cells = (
        rows.sample(min(rows.height, _SAMPLE_ROWS), seed=0)
        .lazy()
        .with_columns(repeats=repeats, exact=lemma == form)
        .group_by("pos", "cell")
        .agg(pl.col("repeats").mean(), exact.filter("repeats").mean())
        .filter(pl.col("repeats") >= 0.8)
        # A cell that adds a mark, as the Latin ablative does, matches less often than the true one.
        .filter(exact >= exact.max().over("pos") - 0.15)
        .collect()
    )
    cited = (
        rows.lazy()
        .filter(pl.col("cell").is_in(cells["cell"].implode()))
        .select(*LEXEME, "form")
        .unique(maintain_order=True)
        .collect()
    )
    # Normalising is the costly part, and most forms here are their lemma to the byte.
    plain = pl.col("lemma") == pl.col("form")
    return pl.concat(
        [
            cited.filter(plain).select(*LEXEME, cited=form, exact=True),
            cited.filter(~plain).filter(repeats).select(*LEXEME, cited=form, exact=lemma == form),
        ]
    )


def restore(rows: pl.DataFrame, cited: pl.DataFrame, marks: str) -> pl.DataFrame:
    """Puts `marks` back on the lemmas of `rows`, which have no citation form.

    A letter of the ending is marked as in the `cited` forms that end alike. A letter of the stem
    is marked as in the lemma's own forms, or else as in the lemmas that end alike.
    Has lemma, pos, restored and `guessed`: whether any letter rests on other lemmas' stems.
    """
    known = _letters(cited.select("pos", word="cited"), marks)
    bearers = known.filter(pl.col("mark") != "")["letter"].unique().implode()
    rows = rows.filter(pl.col("lemma").str.len_chars() <= _LONGEST_WORD)
    lemmas = rows.select(LEXEME).unique(maintain_order=True).with_columns(word="lemma")
    letters = _letters(lemmas, marks).rename({"mark": "present"})
    # The last letter of the stem often takes a mark from the ending.
    trust = pl.when(pl.col("depth") > 1).then(1).otherwise(0.01)
    for name, source, key, weight in (
        ("own", _heard(rows, marks), [*LEXEME, "at"], trust),
        ("ending", known, ["pos", "tail"], pl.lit(1)),
    ):
        votes = _vote(source.filter(pl.col("letter").is_in(bearers)), key, name, weight)
        letters = letters.join(votes, on=key, how="left", maintain_order="left")

    is_usual = (pl.col("ending_votes") >= 2) & (pl.col("ending_share") >= 0.9)
    direct = pl.coalesce(
        pl.when(pl.col("present") != "").then("present"),
        pl.when(pl.col("tail").str.len_chars() <= 2, is_usual).then("ending"),
        pl.when(pl.col("own_votes") >= 1).then("own"),
    )
    mark = pl.coalesce(direct, "own", "ending", pl.lit(""))
    bears = pl.col("letter").is_in(bearers)
    return (
        letters.with_columns(
            marked=pl.col("letter") + pl.when(bears).then(mark).otherwise("present"),
            guessed=bears & direct.is_null(),
        )
        .group_by(LEXEME, maintain_order=True)
        .agg(pl.col("guessed").any(), restored=pl.col("marked").str.join())
        .with_columns(pl.col("restored").str.normalize("NFC"))
    )


def trial(rows: pl.DataFrame, cited: pl.DataFrame, marks: str) -> pl.DataFrame:
    """The `accuracy` of `restore`, by pos and `guessed`, where a citation form is held back."""
    hidden = cited.unique(LEXEME, keep="none").sort(LEXEME)
    hidden = hidden.gather_every(max(2, hidden.height // _TRIALS))
    others = rows.join(hidden, on=LEXEME).filter(
        pl.col("form").str.normalize("NFC") != pl.col("cited")
    )
    tried = (
        restore(others, cited.join(hidden, on=LEXEME, how="anti"), marks)
        .join(hidden, on=LEXEME)
        .filter(pl.col("restored") != pl.col("lemma").str.normalize("NFC"))
        .with_columns(right=pl.col("restored") == pl.col("cited"))
    )
    # A small group leans on the whole trial, and a small trial on even odds.
    overall = (tried.filter("right").height + 1) / (tried.height + 2)
    prior = pl.when("guessed").then(0.85 * overall).otherwise(overall)
    groups = (
        cited.select("pos").unique().join(pl.DataFrame({"guessed": [False, True]}), how="cross")
    )
    counts = tried.group_by("pos", "guessed").agg(pl.col("right").sum(), tried=pl.len())
    return (
        groups.join(counts, on=["pos", "guessed"], how="left")
        .fill_null(0)
        .select(
            "pos",
            "guessed",
            accuracy=((pl.col("right") + 10 * prior) / (pl.col("tried") + 10)).clip(0, 0.98),
        )
    )


def _letters(words: pl.DataFrame, marks: str) -> pl.DataFrame:
    """A row for each letter of `word`, with its place, its marks and the bare word from it on."""
    word, at = pl.col("word"), pl.col("at")
    return (
        words.lazy()
        .with_columns(
            letter=word.str.normalize("NFD").str.extract_all(f"[^{marks}][{marks}]*"),
            word=decomposed_without(marks, word),
        )
        .filter(word != "")
        .with_columns(at=pl.int_ranges(word.str.len_chars()))
        .explode("letter", "at")
        .with_columns(
            pl.col("letter").str.head(1),
            mark=pl.col("letter").str.slice(1),
            tail=word.str.slice(at),
        )
        .collect()
    )


def _heard(rows: pl.DataFrame, marks: str) -> pl.DataFrame:
    """The marks that each form has on each letter that it shares with its lemma."""
    rows = rows.filter(
        pl.col("line").hash(0).rank("ordinal").over(LEXEME) <= _FORMS_HEARD,
        pl.col("form").str.len_chars() <= _LONGEST_WORD,
    )
    bare = rows.select(decomposed_without(marks, pl.col("lemma", "form")))
    sizes = align(bare["lemma"], bare["form"]).select(
        pl.col("stem", "cut_start", "add_start").str.len_chars().cast(pl.Int64)
    )
    into_stem = pl.col("at") - pl.col("add_start")
    return (
        _letters(rows.select(*LEXEME, word="form").hstack(sizes), marks)
        .filter(into_stem.is_between(0, pl.col("stem"), closed="left"))
        .with_columns(at=into_stem + pl.col("cut_start"), depth=pl.col("stem") - into_stem)
    )


def _vote(letters: pl.DataFrame, key: list[str], name: str, weight: pl.Expr) -> pl.DataFrame:
    """For each key the commonest marks as `name`, with `name_votes` and `name_share`."""
    votes = pl.col("votes")
    return (
        letters.lazy()
        .with_columns(votes=weight)
        .group_by(*key, "mark")
        .agg(votes.sum().round(6))
        .sort("votes", "mark", descending=[True, False])
        .group_by(key)
        .agg(
            pl.col("mark").first().alias(name),
            votes.first().alias(f"{name}_votes"),
            (votes.first() / votes.sum()).alias(f"{name}_share"),
        )
        .collect()
    )
