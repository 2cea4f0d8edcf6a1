"""A letter of the stem is lost, added, changed or swapped.

The form is one slip of the pen away from the regular one, at a place in the stem that inflection
leaves alone in the language's other words, and the lemma is otherwise regular. Changes that
languages make for a reason are passed over: those at a word's start or beside the ending, vowel
changes in the stem's last syllable, and any kind that recurs in other lemmas.

Wrong:
    cartografiar | cartogafiamos | V;IND;PRS;1;PL

Right:
    cartografiar | cartografiamos | V;IND;PRS;1;PL
"""

import polars as pl

from morphaudit.text.letters import cv_shape, without_marks
from morphaudit.validators.evidence.analogy import rhyming, word_classes
from morphaudit.validators.evidence.departures import departures, slips, with_strangeness
from morphaudit.validators.rule import Subject

_GRAMMAR = 0.005  # a kind of change that more than this share of lemmas make is no slip
_FEWEST_LEMMAS = 100  # in fewer, a change can be grammar and still occur once


def find(subject: Subject) -> pl.DataFrame:
    rows = rhyming(subject)
    changes = departures(subject).join(word_classes(subject), on="pos")
    changes = _single_slips(_described(changes, _lemma_endings(rows)))
    found = pl.concat(
        [_unexplained(changes), _unheard_of(changes, rows), _lone(changes, rows)], how="diagonal"
    )
    found = found.unique("place", keep="first").with_columns(
        confidence=0.65
        + 0.1 * pl.col("syllables").clip(0, 2)
        - pl.when(pl.col("same") > 1).then(0.1).otherwise(0)
    )
    was, now = pl.col("was"), pl.col("now")
    slip = (
        pl.when(now == "")
        .then(pl.format("lacks the {}", was))
        .when(was == "")
        .then(pl.format("adds {} to the letters", now))
        .otherwise(pl.format("has {} for the {}", now, was))
    )
    return slips(
        found,
        subject,
        pl.format(
            "This change so far from the ending occurs in {} of this word class's {} lemmas.",
            "same",
            "lemmas",
        ),
        cause="stem",
        title="Otherwise regular forms differ from their lemma by one letter inside the stem.",
        support="Each is one slip away from the form that similar lemmas lead one to expect, at a "
        "place that inflection leaves alone.",
        against="Where all of a lemma's forms agree, the lemma may be the misspelt one, or both "
        "spellings may be in use.",
        message=pl.format("{} {} of {}; the likely form is {}.", "form", slip, "lemma", "expected"),
    )


def _single_slips(changes: pl.DataFrame) -> pl.DataFrame:
    """The slips inside otherwise regular stems, and how many lemmas have the same or similar."""
    was, now, own = pl.col("was"), pl.col("now"), ("lexeme", "pos")
    makers, zone = pl.col("lexeme").n_unique(), pl.col("syllables").clip(0, 2)
    return (
        changes.with_columns(consistent=pl.len().over(*own, was, now) / pl.len().over(own))
        .with_columns(anywhere=makers.over("pos", was, now))
        .filter(pl.col("distance") <= 2, "inside", pl.col("rest") != "")
        .with_columns(
            same=makers.over("pos", was, now, zone), similar=makers.over("pos", "kind", zone)
        )
        .filter(
            pl.col("distance") == 1,
            pl.col("consistent") >= 0.75,
            pl.col("lemma").str.len_chars() >= 5,
            (was + now).str.contains(r"^[\p{L}\p{M}]+$"),
            (pl.col("kind") != "doubling") | (pl.col("anywhere") <= 2),
            (pl.col("kind") != "mark") | (now == without_marks(now)),
        )
    )


def _unheard_of(changes: pl.DataFrame, rows: pl.DataFrame) -> pl.DataFrame:
    """The slips that no other lemma makes, and that grammar hardly would.

    They leave a run of letters which no other word has, swap two letters, or put a vowel for a
    consonant or the reverse.
    """
    found = changes.filter(
        pl.col("anywhere") == 1,
        pl.col("consistent") == 1,
        pl.col("share") >= 0.3,
        pl.col("odd_share") < 0.2,
        (pl.col("lemmas") >= _FEWEST_LEMMAS) | (pl.col("share") >= 0.9),
        pl.col("kind") != "doubling",
    )
    was, now = cv_shape(pl.col("was")), cv_shape(pl.col("now"))
    is_unnatural = (was.str.len_chars() == 2) | (was + now).is_in(["CV", "VC"])
    is_deep = pl.col("rest").str.len_chars() >= 2
    may_be_ablaut = (pl.col("kind") == "vowel") & (pl.col("syllables") == 0)
    is_strange = pl.col("strange").is_not_null()
    return with_strangeness(found, rows).filter(
        (is_unnatural & (is_strange | is_deep)) | (is_strange & is_deep & ~may_be_ablaut)
    )


def _lone(changes: pl.DataFrame, rows: pl.DataFrame) -> pl.DataFrame:
    """The slips in one form of a paradigm whose other forms all keep the stem whole."""
    regular, at = pl.col("peers") >= 2, pl.col("at")
    changes = changes.filter(pl.col("same") == 1, pl.col("share") >= 0.3).filter(
        (pl.col("kind") == "consonant") | (pl.col("syllables") >= 1) | (pl.col("similar") <= 2)
    )
    # The stem may be cut short in some forms, so only the letters around the slip are sought.
    around = pl.col("expected").str.slice((at - 1).clip(0), pl.col("was").str.len_chars() + 2)
    whole = pl.col("form").str.contains(pl.col("around"), literal=True)
    alone = (
        changes.select("lexeme", "pos", around=around)
        .unique()
        .join(rows.select("lexeme", "pos", "form", "peers"), on=["lexeme", "pos"])
        .group_by("lexeme", "pos", "around")
        .agg(
            whole=pl.col("form").filter(whole & regular).n_unique(),
            broken=pl.col("form").filter(~whole).n_unique(),
        )
        .filter(pl.col("broken") == 1)
    )
    # A change that no other lemma makes anywhere needs fewer forms against it.
    enough = pl.when(pl.col("anywhere") == 1, pl.col("depth") >= 2).then(2).otherwise(5)
    return changes.join(alone, on=["lexeme", "pos"]).filter(pl.col("whole") >= enough)


def _unexplained(changes: pl.DataFrame) -> pl.DataFrame:
    """The slips that are too deep in the stem, and too rare, to be grammar."""
    was, now, kind = pl.col("was"), pl.col("now"), pl.col("kind")
    syllables, letters = pl.col("syllables"), pl.col("rest").str.len_chars()
    makers, zone = pl.col("lexeme").n_unique(), syllables.clip(0, 2)
    allowed = (_GRAMMAR * pl.col("lemmas")).clip(1) + zone**2
    return (
        changes.filter(
            pl.col("same") <= 2 + zone // 2 * 2,
            pl.col("similar") <= allowed,
            # A letter that several lemmas gain is likelier to be an infix than a coincidence.
            (was != "") | (makers.over("pos", was, now, zone > 0) == 1),
            pl.when(kind == "consonant")
            .then(letters >= pl.when((was == "") | (now == "")).then(2).otherwise(3))
            .when(kind == "mark")
            .then((syllables >= 1) & (letters >= 4))
            .otherwise(syllables >= 1),
            (pl.col("lemmas") >= _FEWEST_LEMMAS) | (syllables >= 2),
        )
        # Transcribed speech varies all over its words, and none of that is a slip.
        .filter(makers.over("pos") <= 1 + 3 * _GRAMMAR * pl.col("lemmas"))
    )


def _lemma_endings(rows: pl.DataFrame) -> pl.DataFrame:
    """For each word class, a pattern for the endings that its lemmas often give up."""
    return (
        rows.group_by("pos", "cut_end")
        .len()
        .filter(pl.col("len") >= 0.01 * pl.col("len").sum().over("pos"))
        .filter(pl.col("cut_end").str.len_chars() <= 3)
        .group_by("pos")
        .agg(endings="(" + pl.col("cut_end").str.escape_regex().sort().str.join("|") + ")$")
    )


def _described(found: pl.DataFrame, endings: pl.DataFrame) -> pl.DataFrame:
    """Adds what `kind` of letter changed, the `rest` of that word's stem and its `syllables`."""
    was, now, at, expected = pl.col("was"), pl.col("now"), pl.col("at"), pl.col("expected")
    before, letters = expected.str.head(at), was + now
    rest = expected.str.slice(at + was.str.len_chars(), pl.col("depth").clip(0))
    ending = pl.col("lemma").str.extract(pl.col("endings")).fill_null("").str.len_chars()
    overlap = (ending.cast(pl.Int64) - pl.col("model_cut").str.len_chars()).clip(0)
    # Prefixes reach a letter or two into the stem, and so does the ending of a phrase's first word.
    margin = pl.when("prefixing").then(2).otherwise(1)
    return (
        found.join(endings, on="pos", how="left")
        .with_columns(
            inside=(at >= pl.col("stem_start") + margin) & before.str.contains(r"[\p{L}\p{M}]$"),
            rest=rest.str.head((pl.col("depth") - overlap).clip(0)).str.extract(
                r"^([\p{L}\p{M}]{3,}[ -]|[\p{L}\p{M}]*)"
            ),
            kind=pl.when(without_marks(was) == without_marks(now))
            .then(pl.lit("mark"))
            .when(cv_shape(letters).str.contains("V"))
            .then(pl.lit("vowel"))
            .when(before.str.ends_with(letters))
            .then(pl.lit("doubling"))
            .otherwise(pl.lit("consonant")),
        )
        .with_columns(
            # Vowels that follow a changed vowel directly are of its own syllable.
            syllables=pl.when(pl.col("kind").is_in(["vowel", "mark"]))
            .then(cv_shape(pl.col("rest")).str.strip_chars_start("V"))
            .otherwise(cv_shape(pl.col("rest")))
            .str.count_matches("V[^V]")
        )
    )
