"""A form has a word in a script that neither its lemma nor the file is written in.

It is usually a transliteration or an English note that stood in the table's cell. A file that gives
forms in two scripts throughout gets one note.

Wrong:
    книга | книги knigi | N;GEN;SG

Right:
    книга | книги | N;GEN;SG
"""

import polars as pl

from morphaudit.schema.enums import Category, Severity
from morphaudit.text.scripts import beside
from morphaudit.validators.evidence.alphabet import alphabet
from morphaudit.validators.evidence.conventions import is_convention, note, together
from morphaudit.validators.evidence.markup import ANY_MARKUP
from morphaudit.validators.evidence.mending import (
    MENDED,
    lemma_lacks,
    quoted,
    replacing,
    words_with,
)
from morphaudit.validators.rule import Subject, findings, nothing


def find(subject: Subject) -> pl.DataFrame:
    if subject.dataset.layout.kind == "sentences":
        return nothing()
    own = alphabet(subject).script
    return together(*(_claims(subject, own, s) for s in ("Latin", "Cyrillic") if s != own))


def _claims(subject: Subject, own: str | None, script: str) -> pl.DataFrame:
    letter = rf"\p{{{script}}}"
    rows = words_with(subject, rf"{letter}\p{{M}}*{letter}")
    if rows.height:
        # Letters of two scripts in one word are for `mixed-script`.
        elsewhere = f"{ANY_MARKUP}|^#" + (f"|{beside(own, letter)}" if own else "")
        rows = rows.filter(
            lemma_lacks(letter),
            pl.col("other").str.contains(r"\p{L}"),
            ~MENDED.str.contains(elsewhere),
        )
    if not rows.height:
        return nothing()
    title = f"Forms have words in the {script} script, unlike their lemmas."
    if is_convention(subject, rows.height, 0.25):
        return note(rows["line"][0], "form", script, title, rows.height)
    rest = MENDED.str.extract(
        rf"^([^{letter}]*[\p{{L}}\p{{M}}--{letter}]) [{letter}\p{{M}}\P{{L}}]+$"
    )
    is_whole = ~MENDED.str.contains(rf"[\p{{L}}--[{letter}\p{{Lm}}]]")
    return findings(
        rows,
        cause=pl.when(is_whole).then(pl.lit(f"all {script}")).otherwise(pl.lit(f"some {script}")),
        title=title,
        message=pl.format(f"The form {{}} has {script} letters, unlike its lemma.", quoted(MENDED)),
        category=Category.FORMAT,
        severity=Severity.WARNING,
        confidence=0.8,
        **replacing(rest),
    )
