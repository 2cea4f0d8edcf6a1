"""Makes all the safe repairs to a field at once, so that every rule proposes the same value."""

from collections.abc import Callable
from functools import partial

import polars as pl

from morphaudit.schema.cells import SYSTEMATIC_LEMMAS
from morphaudit.schema.enums import Action, Category, Severity
from morphaudit.schema.frames import FIELDS, by_distinct
from morphaudit.text.letters import any_of, describe
from morphaudit.validators.evidence.alphabet import Alphabet, alphabet
from morphaudit.validators.evidence.bundles import bundles, rows_with
from morphaudit.validators.evidence.cleaning import (
    HAS_OTHER_SCRIPT,
    JOINERS,
    NARROW_SPACE,
    Step,
    apply_steps,
    composed,
    trimmed,
    unquoted,
    visible,
)
from morphaudit.validators.evidence.conventions import CONVENTION_ROWS
from morphaudit.validators.evidence.suspect_rows import LEMMA, is_blank, suspects
from morphaudit.validators.evidence.wrong_script import in_own_script
from morphaudit.validators.rule import Subject, findings, nothing, shared

TEXT, MENDED, FIELD = pl.col("text"), pl.col("mended"), pl.col("field")
FIELD_NAME = pl.when(FIELD == "features").then(pl.lit("bundle")).otherwise(FIELD)
_RARE_LETTER = 0.005
_HABIT_SHARE = 0.05
_UNSEEN = rf"[{JOINERS}[\p{{Zs}}-- ]]"


def quoted(text: pl.Expr) -> pl.Expr:
    """A value for a message, cut short if it is long."""
    is_long = text.str.len_chars() > 60
    return pl.format("“{}”", pl.when(is_long).then(text.str.head(59) + "…").otherwise(text))


@shared
def meant_characters(subject: Subject) -> str:
    """The joiners and unusual spaces that the file spells with."""
    counts, words = alphabet(subject).counts, suspects(subject)
    inner = rf"[\p{{L}}\p{{M}}]({_UNSEEN})[\p{{L}}\p{{P}}]|({NARROW_SPACE})\S"
    sign = pl.coalesce(TEXT.str.extract(inner, group) for group in (1, 2))
    # A joiner is suspect between two letters that the row's other word has side by side.
    around = TEXT.str.extract(f"(.[{JOINERS}].)").str.replace(f"[{JOINERS}]", "")
    is_belied = pl.col("other").str.contains(around, literal=True).fill_null(False)
    uses = (
        words.filter(TEXT.str.contains(inner))
        .with_columns(sign=sign)
        .filter(~(is_belied & _is_rare(subject)))
        .group_by("sign")
        .agg(lemmas=LEMMA.n_unique(), in_both=pl.col("line").is_duplicated().any())
    )
    return "".join(
        sign
        for sign, lemmas, in_both in sorted(uses.iter_rows())
        # Pages are full of no-break spaces, so a file means them only if it hardly has plain ones.
        if (in_both or lemmas >= SYSTEMATIC_LEMMAS)
        and (sign in JOINERS + NARROW_SPACE or counts[sign] > counts[" "])
    )


def _is_rare(subject: Subject) -> pl.Expr:
    """Whether a `sign` is in too few rows to be a habit of the file's."""
    least = min(CONVENTION_ROWS, _HABIT_SHARE * subject.rows.height)
    return pl.col("line").n_unique().over("sign") < least


def doubtful_claims(subject: Subject, signs: str, plain: str) -> pl.DataFrame:
    """Suggests `plain` for the `signs` that mending has left between letters, in a script that
    needs none and a file that has few."""
    between = rf"[\p{{L}}\p{{M}}]([{_UNSEEN}&&{signs}])\p{{L}}"
    if not (rows := words_with(subject, between)).height:
        return nothing()
    rows = rows.with_columns(sign=MENDED.str.extract(between)).filter(
        _is_rare(subject), ~MENDED.str.contains(HAS_OTHER_SCRIPT)
    )
    return findings(
        rows.with_columns(name=by_distinct(rows["sign"], describe)),
        cause=pl.format("rare {}", "name"),
        title=pl.format("A few words have {}, which may be meant.", "name"),
        message=pl.format("The {} {} has {}, which may be meant.", FIELD, quoted(MENDED), "name"),
        category=Category.FORMAT,
        severity=Severity.WARNING,
        confidence=0.6,
        **replacing(MENDED.str.replace_all(f"[{_UNSEEN}&&{signs}]", plain)),
    )


@shared
def mended_words(subject: Subject) -> pl.DataFrame:
    """The suspect lemmas and forms, with `mended` and whether each step did anything."""
    words = suspects(subject)
    if not words.height:
        return words.with_columns(mended="text")
    letters, look_alikes = alphabet(subject), dict(subject.profile.look_alikes)
    meant = meant_characters(subject)
    steps: dict[str, Step] = {
        "invisible": partial(visible, meant=meant),
        "spaces": partial(trimmed, meant=meant),
    }
    # Quotes are ordinary characters, unless a spreadsheet has put them round the bundles too.
    if bundles(subject).frame["quotes"].any():
        steps = {"quotes": unquoted, **steps}
    if not letters.unnormalized:
        steps["normalization"] = composed
    steps["script"] = partial(in_own_script, letters)
    if look_alikes and not uses_only_look_alikes(subject):
        steps["look-alikes"] = partial(_in_own_letters, letters, look_alikes)
    words = apply_steps(words, steps)
    if words["script"].any() and not letters.unnormalized:
        words = words.with_columns(mended=composed(MENDED))
    return words


def _in_own_letters(letters: Alphabet, look_alikes: dict[str, str], text: pl.Expr) -> pl.Expr:
    """A name keeps its spelling, as Beşiktaş does in Romanian, and so does a word that has other
    letters which the file hardly uses."""
    least = _RARE_LETTER * letters.counts.total()
    usual = {letter for letter, count in letters.counts.items() if count >= least}
    native = any_of({*usual, *look_alikes, *look_alikes.values()})
    is_foreign = LEMMA.str.contains(rf"\p{{Lu}}|[\p{{L}}--[a-z{native}]]")
    is_kept = is_foreign & LEMMA.str.contains(any_of(look_alikes))
    return pl.when(is_kept).then(text).otherwise(text.str.replace_many(look_alikes))


def uses_only_look_alikes(subject: Subject) -> bool:
    """Whether the file is in an older orthography throughout."""
    counts, look_alikes = alphabet(subject).counts, subject.profile.look_alikes
    strays = sum(counts[letter] for letter in look_alikes)
    return strays >= 100 and not any(counts[letter] for letter in look_alikes.values())


def replacing(value: pl.Expr) -> dict[str, pl.Expr]:
    """The columns of a claim that puts a value, if it isn't null, in the claim's own field."""
    new = {f"new_{name}": pl.when(FIELD.eq(name)).then(value) for name in FIELDS}
    return {"action": pl.when(value.is_not_null()).then(pl.lit(Action.REPLACE)), **new}


def mend_claims(
    subject: Subject,
    step: str,
    wording: Callable[[pl.DataFrame], pl.DataFrame],
    category: Category = Category.FORMAT,
) -> pl.DataFrame:
    """A safe fix for each field that a step mended. `wording` adds cause, title and message."""
    columns = ("line", "field", "text", "mended")
    words, distinct, parts = mended_words(subject), bundles(subject).frame, []
    if step in words.columns:
        parts.append(words.filter(step).select(columns))
    if step in distinct.columns and distinct[step].any():
        rows = rows_with(subject, distinct.filter(step).select("text", "mended"))
        parts.append(rows.with_columns(field=pl.lit("features")).select(columns))
    if not any(part.height for part in parts):
        return nothing()
    is_still_garbled = (FIELD == "features") & MENDED.str.contains(r'[\s"]')
    return findings(
        wording(pl.concat(parts).filter(~is_blank(MENDED))),
        category=category,
        severity=Severity.ERROR,
        # Writing the field anew would replace a damaged byte, and hide what it was.
        safe=~TEXT.str.contains("\ufffd", literal=True) & ~is_still_garbled,
        **replacing(MENDED),
    )


def words_with(subject: Subject, regex: str) -> pl.DataFrame:
    """The suspect lemmas and forms that match a regex, once mended."""
    return mended_words(subject).filter(MENDED.str.contains(regex))


def lemma_lacks(regex: str) -> pl.Expr:
    """For a form: what its lemma has too is part of the word."""
    return (FIELD == "form") & ~pl.col("other").str.contains(regex)
