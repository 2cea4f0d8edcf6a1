"""The form has its cell's ending, but another word's stem.

A page showed a table that was copied from another entry, or the table of only a part of its word.
Suppletion looks the same, so short lemmas are passed over, as are those that keep their stem in
many cells and lose it in many others.

Wrong:
    calcular | contamos | V;IND;PRS;1;PL

Right:
    calcular | calculamos | V;IND;PRS;1;PL
"""

import polars as pl

from morphaudit.text.edits import distances
from morphaudit.text.letters import consonants
from morphaudit.validators.evidence.analogy import IS_ODD, expected_forms, rhyming, word_classes
from morphaudit.validators.evidence.departures import departures, slips
from morphaudit.validators.evidence.spell_checker import accepted
from morphaudit.validators.evidence.table_labels import labels
from morphaudit.validators.rule import Subject

_MOST_ODD = 0.15
_MOST_LEMMAS = 0.04  # where more lemmas than this change their stem so, the language does
# Irregular stems keep their first letters, and exchange one or two at their end.
_IS_DEEP = (pl.col("at") - pl.col("stem_start") < 3) | (pl.col("depth") >= 2)
_IS_FAR = (pl.col("distance") >= 3) | (pl.col("now") == "")


def find(subject: Subject) -> pl.DataFrame:
    rows = rhyming(subject)
    changed = _with_other_stem(subject)
    found = pl.concat(
        [
            _held_by_another(changed, rows),
            _throughout(subject, changed),
            _in_dictionary(subject, changed),
        ],
        how="diagonal",
    )
    found = found.unique("place", keep="first")
    # The nearest expected form is the one most like the other word, so the vote decides.
    likely = expected_forms(rows, found).unique("place", keep="first")
    return slips(
        found.select("place", "line", "lemma", "form", "why", "confidence").join(
            likely, on="place"
        ),
        subject,
        pl.col("why"),
        may_be_word=True,  # the other word's form is rightly spelt
        cause="stem",
        title="Forms have their cell's ending, but another word's stem.",
        support="Nearly all other lemmas keep their stem in these cells.",
        against="The word may be suppletive. Where all its forms agree, the lemma may be the "
        "wrong one.",
        message=pl.format(
            "{} is not built on {}; the likely form is {}.", "form", "lemma", "expected"
        ),
    )


def _with_other_stem(subject: Subject) -> pl.DataFrame:
    """Departures of two consonants or more, in single words of regular cells."""
    words = [pl.col(name).str.count_matches("[ -]") for name in ("form", "expected")]
    found = departures(subject).filter(
        pl.col("distance") >= 2,
        pl.col("odd_share") <= _MOST_ODD,
        pl.col("at").is_between("stem_start", "stem_end", closed="left"),
        pl.col("lemma").str.contains(r"^[\p{L}\p{M}]{6,}$"),
        words[0] == words[1],
        pl.col("form") != pl.col("lemma"),
        ~pl.col("line").is_in(labels(subject)["line"].implode()),
    )
    was, now = found.select(consonants(pl.col("was", "now")))
    found = found.with_columns(apart=distances(was, now, swaps=True))
    return found.filter(pl.col("apart") >= 2)


def _throughout(subject: Subject, changed: pl.DataFrame) -> pl.DataFrame:
    """The lemmas that lose their stem in nearly all of their forms."""
    own = ("lexeme", "pos")
    regular = word_classes(subject).filter(pl.col("class_odd_share") <= _MOST_ODD)
    sizes = (
        rhyming(subject)
        .filter(pl.col("lexeme").is_in(changed["lexeme"].implode()))
        .group_by(own)
        .agg(rows=pl.len(), odd=IS_ODD.sum())
    )
    return (
        changed.filter(_IS_DEEP, pl.col("depth") >= 0)
        .join(regular, on="pos")
        .filter(pl.col("lexeme").n_unique().over("pos") <= _MOST_LEMMAS * pl.col("lemmas"))
        .join(sizes, on=own)
        .with_columns(lost=pl.len().over(own))
        .filter(pl.col("odd") >= 0.85 * pl.col("rows"), 2 * pl.col("lost") > pl.col("rows"))
        .filter(
            (pl.col("rows") >= 5)
            | (pl.col("lemma").str.len_chars() >= 8) & (pl.col("depth") > 0) & _IS_FAR
        )
        .with_columns(
            why=pl.format("Of the lemma's forms here, {} in {} lack its stem.", "lost", "rows"),
            confidence=pl.when(pl.col("rows") >= 3).then(0.8).otherwise(0.65),
        )
    )


def _held_by_another(changed: pl.DataFrame, rows: pl.DataFrame) -> pl.DataFrame:
    """The forms that the file gives as another lemma's regular form, in the same cell."""
    owners = (
        rows.filter(pl.col("form").is_in(changed["form"].implode()), pl.col("peers") >= 3)
        .select("slot", "form", owner="lemma")
        .unique(["slot", "form"], keep="first")
    )
    return (
        changed.filter(_IS_DEEP)
        .join(owners, on=["slot", "form"])
        .with_columns(
            why=pl.format("It is the regular form of {} in this cell.", "owner"), confidence=0.8
        )
    )


def _in_dictionary(subject: Subject, changed: pl.DataFrame) -> pl.DataFrame:
    """The forms of a dictionary word that is not the lemma, where it has the expected form too."""
    if subject.spell_checker is None:
        return changed.clear()
    form = pl.col("form")
    ways = (
        rhyming(subject)
        .filter(pl.col("peers") >= 3, pl.col("cut_start") == "", pl.col("add_end") != "")
        .filter(pl.col("slot").is_in(changed["slot"].implode()))
        .select("slot", before="add_start", ending="add_end", citing="cut_end")
        .unique()
    )
    likely = changed.filter(accepted(subject, changed["expected"]), pl.col("share") >= 0.5, _IS_FAR)
    tried = (
        likely.join(ways, on="slot")
        .filter(form.str.starts_with(pl.col("before")), form.str.ends_with(pl.col("ending")))
        .with_columns(
            owner=form.str.strip_prefix(pl.col("before")).str.strip_suffix(pl.col("ending"))
            + pl.col("citing")
        )
        .filter(pl.col("owner").str.tail(1) == pl.col("lemma").str.tail(1), pl.col("owner") != form)
        .sort("place", "owner")
    )
    return tried.filter(accepted(subject, tried["owner"])).with_columns(
        why=pl.format("It would be the regular form of {}, which the dictionary has.", "owner"),
        confidence=0.6,
    )
