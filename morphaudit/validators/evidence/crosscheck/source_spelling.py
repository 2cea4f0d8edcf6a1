"""Lines up how a file and a source write their lemmas and forms."""

import unicodedata
from collections import Counter
from collections.abc import Collection

import polars as pl

from morphaudit.schema.profile import Profile
from morphaudit.text.letters import marks_of, without_marks

_SAMPLE = 20_000
# A mark is left out by convention where the other side writes it this much more often.
_CONVENTION_RATIO = 20
_CONVENTION_SHARE = 0.05
_PARTICLE_LEMMAS = 3


def linked_lemmas(ours: pl.Series, attestations: pl.DataFrame, profile: Profile) -> pl.DataFrame:
    """Pairs the file's `lemma` with the source's `theirs`, which differs from it at most in marks.

    `sure` says that the two share a page title. Other pairs may be different words.
    """

    def titled(frame: pl.DataFrame, name: str) -> pl.DataFrame:
        title = profile.title(_mended(pl.col(name), profile))
        return frame.with_columns(title=title).with_columns(bare=without_marks(pl.col("title")))

    theirs = attestations.group_by(theirs="lemma").agg(pl.col("where").first())
    pairs = titled(ours.unique().to_frame("lemma"), "lemma").join(
        titled(theirs, "theirs"), on="bare"
    )
    sure = pl.col("sure")
    return (
        pairs.with_columns(
            sure=(pl.col("title") == pl.col("title_right")) | (pl.col("title") == pl.col("where"))
        )
        .filter(sure | ~(sure.any().over("lemma") | sure.any().over("theirs")))
        .select("lemma", "theirs", "sure")
    )


def _mended(text: pl.Expr, profile: Profile) -> pl.Expr:
    return text.str.replace_many(dict(profile.look_alikes)) if profile.look_alikes else text


def _mark_rates(forms: pl.Series) -> dict[str, float]:
    sample = forms.gather_every(max(len(forms) // _SAMPLE, 1))
    marks = pl.select(marks_of(pl.lit(sample)).list.unique().explode()).to_series()
    return {mark: count / len(sample) for mark, count in Counter(marks.drop_nulls()).items()}


def _left_out(by: dict[str, float], of: dict[str, float], optional: Collection[str]) -> set[str]:
    return {
        mark
        for mark, rate in of.items()
        if by.get(mark, 0) * _CONVENTION_RATIO < rate
        and (rate >= _CONVENTION_SHARE or mark in optional)
    }


class Spelling:
    """Which marks each side leaves out, learnt from their forms."""

    def __init__(self, ours: pl.Series, theirs: pl.Series, profile: Profile) -> None:
        optional = set(map(unicodedata.lookup, profile.title_drops))
        our_rates, their_rates = _mark_rates(ours), _mark_rates(theirs)
        self._profile = profile
        self._unwritten = _left_out(our_rates, their_rates, optional) | (optional - {*our_rates})
        self._ignored = optional | self._unwritten | _left_out(their_rates, our_rates, optional)

    def as_written(self, text: pl.Expr) -> pl.Expr:
        """A source's word as the file would write it."""
        return self._without(text, self._unwritten)

    def comparable(self, text: pl.Expr) -> pl.Expr:
        """A word without the marks that editors add and change, such as those of vowel length."""
        return self._without(text, self._ignored)

    def _without(self, text: pl.Expr, marks: Collection[str]) -> pl.Expr:
        return self._profile.without(marks, _mended(text, self._profile))


def without_particles(forms: pl.DataFrame) -> pl.DataFrame:
    """Splits `spelt` into `core` and `frame`: the articles, pronouns and auxiliaries around it.

    Takes `paradigm`, `title` (the lemma) and `spelt`. A particle is a word that accompanies the
    forms of several lemmas and is no part of them.
    """
    is_phrase = pl.col("spelt").str.contains(" ", literal=True)
    words = (
        forms.select("paradigm", "title", "spelt")
        .with_row_index("index")
        .filter(is_phrase)
        .with_columns(word=pl.col("spelt").str.split(" "), own=pl.col("title").str.split(" "))
        .explode("word")
    )
    spread = pl.col("spread")
    enough = min(_PARTICLE_LEMMAS, max(words["paradigm"].n_unique(), 2))
    words = words.with_columns(spread=pl.col("paradigm").n_unique().over("word")).with_columns(
        kept=(spread < enough)
        | (spread == spread.min().over("index"))
        | pl.col("own").list.contains(pl.col("word"))
    )
    split = words.group_by("index").agg(
        core=pl.col("word").filter("kept"), frame=pl.col("word").filter(~pl.col("kept"))
    )
    split = split.sort("index").with_columns(pl.col("core", "frame").list.join(" "))
    return forms.with_columns(
        core=forms["spelt"].clone().scatter(split["index"], split["core"]),
        frame=pl.repeat("", forms.height, eager=True).scatter(split["index"], split["frame"]),
    )
