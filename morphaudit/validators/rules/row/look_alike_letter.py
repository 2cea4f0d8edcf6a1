"""A word has a character that only looks like the one that the language uses.

Romanian is written with `ț`, not `ţ`. Where the language's profile lists the pair, the fix is safe,
except in a name or a loan such as `Beşiktaş`. In any language, a character is reported
if it is rare in the file and its look-alike is common, such as `ǎ` among `ă`, or one kind of
apostrophe among another.

Wrong:
    frate | fraţi | N;PL

Right:
    frate | frați | N;PL
"""

import polars as pl

from morphaudit.schema.enums import Category, Severity
from morphaudit.schema.frames import by_distinct
from morphaudit.text.letters import any_of, describe
from morphaudit.validators.evidence.alphabet import alphabet
from morphaudit.validators.evidence.conventions import note, together
from morphaudit.validators.evidence.mending import (
    FIELD,
    MENDED,
    TEXT,
    mend_claims,
    quoted,
    replacing,
    uses_only_look_alikes,
    words_with,
)
from morphaudit.validators.rule import Subject, findings


def find(subject: Subject) -> pl.DataFrame:
    listed = dict(subject.profile.look_alikes)
    claims = [mend_claims(subject, "look-alikes", lambda rows: _with_wording(rows, listed))]
    if uses_only_look_alikes(subject):
        pairs = ", ".join(f"{stray} for {right}" for stray, right in listed.items())
        claims.append(note(None, "file", "look-alikes", f"The file writes {pairs} throughout."))
    confused = {
        rare: common
        for rare, common in alphabet(subject).confused.items()
        if rare not in listed and common not in listed
    }
    if not uses_only_look_alikes(subject) and (names := words_with(subject, any_of(listed))).height:
        claims.append(
            findings(
                _with_wording(names.with_columns(text=MENDED), listed),
                cause=pl.format("{} in names", "cause"),
                title=pl.format("Names or loans have {}, which a foreign word may keep.", "named"),
                category=Category.FORMAT,
                severity=Severity.WARNING,
                confidence=0.6,
                **replacing(MENDED.str.replace_many(listed)),
            )
        )
    rows = words_with(subject, any_of(confused))
    if rows.height:
        claims.append(
            findings(
                _with_wording(rows.with_columns(text=MENDED), confused),
                cause=pl.format("rare {}", "cause"),
                evidence="The file has its look-alike at least 20 times as often.",
                category=Category.FORMAT,
                severity=Severity.WARNING,
                confidence=0.85,
                **replacing(MENDED.str.replace_many(confused)),
            )
        )
    return together(*claims)


def _with_wording(rows: pl.DataFrame, right: dict[str, str]) -> pl.DataFrame:
    stray = rows["text"].str.normalize("NFC").str.extract(f"({any_of(right)})")
    named = by_distinct(
        stray, lambda c: f"{c} ({describe(c)}) for {right[c]} ({describe(right[c])})"
    )
    return rows.with_columns(
        cause=stray, named=named.fill_null("a look-alike letter")
    ).with_columns(
        title=pl.format("Words have {}.", "named"),
        message=pl.format("The {} {} has {}.", FIELD, quoted(TEXT), "named"),
    )
