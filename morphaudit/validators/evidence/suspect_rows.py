"""One cheap pass that sets aside the few rows in which a row rule could find anything."""

import unicodedata

import polars as pl

from morphaudit.schema.bundle import is_bundle
from morphaudit.schema.frames import FIELDS
from morphaudit.text.letters import any_of
from morphaudit.text.scripts import SCRIPTS, script_of
from morphaudit.validators.evidence.alphabet import alphabet
from morphaudit.validators.rule import Subject, shared

_MAX_PLAIN_LETTERS = 2000
# What may stand between two variants: a dash, or "or" in the language of the table.
LINKING_WORD = (
    " (?:[-–—=]|OR|also|and|oder|bzw\\.|of|eller|eða|ou|o|u|oppure|sau|vel|tai|või|vagy|veya"
    "|lub|albo|nebo|alebo|ili|ali|или|або|ή|أو|یا|או|या) "
)
# The lemma of the row that one of the `suspects` is from.
LEMMA = pl.when(pl.col("field") == "lemma").then("text").otherwise("other")


def is_blank(text: pl.Expr) -> pl.Expr:
    return ~text.str.contains(r"[^\s\p{Cf}]").fill_null(False)


@shared
def miscounted(subject: Subject) -> pl.DataFrame:
    """The rows without exactly three columns. Where `shifted`, their fields mean nothing."""
    rows = subject.rows
    if rows["extra"].null_count() == rows.height and not any(rows[f].has_nulls() for f in FIELDS):
        return rows.clear().with_columns(shifted=pl.lit(False))
    is_short = pl.any_horizontal(pl.col(FIELDS).is_null())
    rows = rows.filter(is_short | pl.col("extra").is_not_null())
    others = [text for text in rows["features"].unique().drop_nulls() if not is_bundle(text)]
    out_of_place = pl.any_horizontal(is_blank(pl.col(FIELDS))) | (
        pl.col("features").is_in(others) & ~pl.col("features").str.contains(r"^[A-Z_]+$|;")
    )
    return rows.with_columns(shifted=is_short | (~is_blank(pl.col("extra")) & out_of_place))


def in_place(subject: Subject, rows: pl.DataFrame) -> pl.DataFrame:
    """Without the rows whose columns have shifted, for which one finding is enough."""
    shifted = miscounted(subject).filter("shifted")["line"]
    return rows.filter(~pl.col("line").is_in(shifted.implode())) if len(shifted) else rows


@shared
def suspects(subject: Subject) -> pl.DataFrame:
    """Each lemma and form that is more than plain words in the file's own letters.

    The columns are line, field, text, and `other`: the form of a lemma, and the lemma of a form.
    """
    regex = _anything_unusual(subject)
    parts = [
        subject.rows.lazy()
        .filter(pl.col(field).str.contains(regex))
        .select("line", field=pl.lit(field), text=field, other=other)
        for field, other in (("lemma", "form"), ("form", "lemma"))
    ]
    return in_place(subject, pl.concat(parts).collect())


def _anything_unusual(subject: Subject) -> str:
    letters = alphabet(subject)
    strays = {*letters.twins, *letters.confused, *subject.profile.look_alikes}
    others = set(SCRIPTS) - {letters.script}
    plain = {
        character
        for character, _ in letters.counts.most_common(_MAX_PLAIN_LETTERS)
        if (unicodedata.category(character)[0] in "LM" or character in " -'’")
        and character not in strays
        and script_of(character) not in others
        and (letters.unnormalized or unicodedata.is_normalized("NFC", character))
    }
    regexes = [any_of(plain, negated=True), r"^[ '’ー-]*$", "^ | $|  |''| or ", LINKING_WORD]
    marks = [c for c in plain if unicodedata.category(c)[0] == "M" or "\u1160" <= c <= "\u11ff"]
    for mark in [] if letters.unnormalized else marks:
        # The letters that NFC joins this mark to, and the marks that it puts after it.
        before = {c for c in plain if not unicodedata.is_normalized("NFC", c + mark)}
        if any(not unicodedata.combining(c) for c in before):
            before |= set(marks)
        if before:
            regexes.append(any_of(before) + any_of(mark))
    return "|".join(regexes)
