"""A word holds wiki, template or HTML markup.

The extractor copied it from the page's source, or from a template that lacked an argument. Where
the word is still there, it is suggested; otherwise, dropping the row is.

Wrong:
    hǫnd | {{{2}}}um | N;DAT;PL
    bear | bore#Etymology_2 | V;PST

Right:
    hǫnd | hǫndum | N;DAT;PL
    bear | bore | V;PST
"""

import polars as pl

from morphaudit.schema.enums import Action, Category, Severity
from morphaudit.validators.evidence.markup import ANY_MARKUP, MARKUP
from morphaudit.validators.evidence.mending import FIELD, MENDED, quoted, replacing, words_with
from morphaudit.validators.rule import Subject, findings, nothing


def find(subject: Subject) -> pl.DataFrame:
    rows = words_with(subject, ANY_MARKUP)
    # Running text quotes all kinds of things.
    if not rows.height or subject.dataset.layout.kind == "sentences":
        return nothing()
    cause = pl.coalesce(
        pl.when(MENDED.str.contains(sign)).then(pl.lit(name)) for name, (sign, _) in MARKUP.items()
    )
    word = MENDED
    for _, removable in MARKUP.values():
        word = word.str.replace_all(removable, "") if removable else word
    rows = rows.with_columns(cause=cause, word=word.str.strip_chars())
    word = pl.col("word")
    fix = replacing(pl.when(~word.str.contains(ANY_MARKUP + "|^$")).then(word))
    is_lost = (FIELD == "form") & MENDED.str.contains(r"\{\{|\}\}| error|Template:")
    fix["action"] = pl.coalesce(fix["action"], pl.when(is_lost).then(pl.lit(Action.DROP)))
    return findings(
        rows,
        cause=pl.format("{}: {}", FIELD, "cause"),
        title=pl.format("The {} holds {}.", FIELD, "cause"),
        message=pl.format("The {} {} holds {}.", FIELD, quoted(MENDED), "cause"),
        category=Category.FORMAT,
        severity=Severity.ERROR,
        **fix,
    )
