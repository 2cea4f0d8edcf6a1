"""The form has two endings where one belongs.

Either the lemma's own ending was left on when the new one was added, or the new one was added
twice. The lemmas that rhyme with this one agree on the regular form, and no others are built so.

Wrong:
    весёлый | весёлыйых | ADJ;GEN;PL

Right:
    весёлый | весёлых | ADJ;GEN;PL
"""

import polars as pl

from morphaudit.validators.evidence.analogy import rhyming
from morphaudit.validators.evidence.departures import departures, slips, with_strangeness
from morphaudit.validators.rule import Subject


def find(subject: Subject) -> pl.DataFrame:
    form, lemma, now, at = pl.col("form"), pl.col("lemma"), pl.col("now"), pl.col("at")
    size = now.str.len_chars()
    stem_end = pl.col("stem_end")
    ending = form.str.slice(pl.col("stem_start") + lemma.str.len_chars())
    left_on = (
        (pl.col("stem") == lemma)
        & (pl.col("model_cut") != "")
        & (ending != "")
        & pl.col("expected").str.ends_with(ending)
    )
    repeated = form.str.head(at).str.ends_with(now) & (at > stem_end)
    whole = repeated & (size >= 2) & (now == pl.col("model_add"))
    # One letter may be doubled by a spelling rule, but hardly the last of an ending.
    is_long = (size >= 2) | ((pl.col("after") == 0) & (pl.col("share") >= 0.9))
    found = (
        departures(subject)
        .with_columns(regular=now.n_unique().over("lexeme") == 1)
        .filter(
            pl.col("was") == "",
            now.str.contains(r"^[\p{L}\p{M}]+$"),
            ((pl.col("share") >= 0.7) & (pl.col("voters") >= 5))
            | (whole & (pl.col("voters") >= 2)),
            at >= stem_end,
            lemma.str.len_chars() >= 5,
            left_on | repeated,
        )
    )
    found = (
        with_strangeness(found.with_columns(left_on=left_on, whole=whole), rhyming(subject))
        .filter(
            pl.col("strange").is_not_null() | (~pl.col("left_on") & is_long & pl.col("regular"))
        )
        .filter(
            pl.col("lexeme").n_unique().over("pos", "now") <= pl.when("whole").then(5).otherwise(2)
        )
        .with_columns(confidence=pl.when(pl.col("strange").is_null()).then(0.7).otherwise(0.85))
    )

    def either(left_on: str, repeated: str) -> pl.Expr:
        return pl.when("left_on").then(pl.lit(left_on)).otherwise(pl.lit(repeated))

    return slips(
        found,
        subject,
        pl.format("{} of the {} nearest rhymes in this cell have one ending.", "voters", "heard"),
        cause=either("left on", "repeated"),
        title=either(
            "An ending is added to the whole lemma, whose own ending should have gone.",
            "An ending, or part of one, is written twice.",
        ),
        support="Without the extra letters, each form is the one that similar lemmas lead one to "
        "expect.",
        against="A loanword or a name can keep its ending under the new one.",
        message=pl.format(
            "{} {}; the likely form is {}.",
            form,
            either("keeps the lemma's ending under its own", "repeats its ending"),
            "expected",
        ),
    )
