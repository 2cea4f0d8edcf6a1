"""One field holds several forms.

Each variant needs a row of its own. Where the parts are whole forms, the fix keeps the first and
adds a row for each of the others. Punctuation that the lemma has too is part of the word.

Wrong:
    dream | dreamed, dreamt | V;PST

Right:
    dream | dreamed | V;PST
    dream | dreamt | V;PST
"""

import polars as pl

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

_SEPARATORS = {"a comma": ",", "a slash": "/", "a semicolon": ";", "a tilde": "~"}
_BETWEEN = r" ?[,/;~] ?"
_OPTIONAL = r"\([^() ]+\)"
_USUAL_ROWS = 100
_PARTS = pl.col("parts")


def find(subject: Subject) -> pl.DataFrame:
    rows = words_with(subject, rf"[^ ,/;~]{_BETWEEN}[^ ,/;~]|[^ ]{_OPTIONAL}|{_OPTIONAL}[^ ]")
    kind = subject.dataset.layout.kind
    if not rows.height or kind == "sentences":
        return nothing()
    separators = {"a slash": "/"} if kind == "clauses" else _SEPARATORS
    cause = pl.coalesce(
        *(
            pl.when(MENDED.str.contains(sign) & lemma_lacks(sign)).then(pl.lit(f"parted by {name}"))
            for name, sign in separators.items()
        ),
        pl.when(MENDED.str.contains(_OPTIONAL) & lemma_lacks(r"\(")).then(
            pl.lit("shown by letters in parentheses")
        ),
    )
    rows = rows.filter(
        ~MENDED.str.contains(ANY_MARKUP + "|^#?(N/A|n/a|DIV/0!)$"), MENDED.str.contains(r"\p{L}")
    )
    rows = rows.select("line", "field", "mended", cause=cause).drop_nulls("cause")
    # The same optional letters in many rows, such as Greek's movable ν, are a way of writing.
    piece = MENDED.str.extract(f"({_OPTIONAL})")
    is_usual = pl.col("cause").str.contains("parentheses") & (pl.len().over(piece) >= _USUAL_ROWS)
    usual, rows = rows.filter(is_usual), rows.filter(~is_usual)
    claims = []
    if usual.height:
        title = f"Forms show optional letters in parentheses, as in {usual['mended'][0]}."
        claims.append(note(usual["line"][0], "form", "optional letters", title, usual.height))
    for (cause_name,), group in rows.group_by("cause", maintain_order=True):
        title = f"One field holds several forms, {cause_name}."
        if is_convention(subject, group.height, 0.5):
            claims.append(note(group["line"][0], "form", cause_name, title, group.height))
        else:
            claims += _claims(group.with_columns(parts=_variants(cause_name)), title)
    return together(*claims)


def _variants(cause: str) -> pl.Expr:
    if "parentheses" in cause:
        full = MENDED.str.replace(r"\(([^() ]+)\)", "${1}")
        return pl.concat_list(MENDED.str.replace(_OPTIONAL, "").str.strip_chars(), full)
    return MENDED.str.replace_all(_BETWEEN, "\t").str.split("\t").list.unique(maintain_order=True)


def _claims(rows: pl.DataFrame, title: str) -> list[pl.DataFrame]:
    part = pl.element()
    lengths = _PARTS.list.eval(part.str.len_chars())
    # In `he/she walks` or `amigo/-a`, only a piece of the form varies.
    is_whole = (
        (_PARTS.list.eval(part.str.count_matches(" ")).list.n_unique() == 1)
        & (2 * lengths.list.min() > lengths.list.max())
        & ~_PARTS.list.eval(part.str.contains(r"^-|-$|[()\[\]*?]|^\P{L}*$")).list.any()
        & (_PARTS.list.eval(part.str.contains(r"\p{N}")).list.n_unique() == 1)
        & (_PARTS.list.len() <= 10)
    )
    rows = rows.with_columns(whole=is_whole).with_columns(
        cause=pl.format(
            "{}, {}", "cause", pl.when("whole").then(pl.lit("whole")).otherwise(pl.lit("in part"))
        ),
        title=pl.lit(title),
        category=pl.lit("format"),
        severity=pl.lit("warning"),
        confidence=pl.lit(0.9),
    )
    others = (
        rows.filter("whole", _PARTS.list.len() > 1)
        .with_columns(_PARTS.list.slice(1))
        .explode("parts")
    )
    return [
        findings(
            rows,
            message=pl.format("{} seems to be several forms; each needs a row.", quoted(MENDED)),
            **replacing(pl.when("whole").then(_PARTS.list.first())),
        ),
        findings(
            others,
            message=pl.format("The variant {} needs a row of its own.", quoted(_PARTS)),
            confidence=0.89,
            action="add",
            new_form=_PARTS,
        ),
    ]
