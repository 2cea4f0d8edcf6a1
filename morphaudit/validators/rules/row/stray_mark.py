"""A form carries an asterisk, a footnote mark, a note or a symbol that its lemma lacks.

In a table these say something about the form, such as that it is rare or unattested, but they are
not part of it. The form without them is suggested. A mark that much of the file has, such as tone
digits or a sign for clitics, gets one note or none.

Wrong:
    walk | *walked | V;PST
    dream | dreamt (dated) | V;PST

Right:
    walk | walked | V;PST
    dream | dreamt | V;PST
"""

import polars as pl

from morphaudit.schema.enums import Category, Severity
from morphaudit.validators.evidence.bundles import bundles
from morphaudit.validators.evidence.conventions import is_convention, note, together
from morphaudit.validators.evidence.markup import ANY_MARKUP
from morphaudit.validators.evidence.mending import (
    FIELD,
    MENDED,
    lemma_lacks,
    mended_words,
    quoted,
    replacing,
)
from morphaudit.validators.evidence.variants import variants
from morphaudit.validators.rule import Subject, findings, nothing

_DIGIT = r"[0-9⁰¹²³⁴-⁹]"
_PARTING = r",;/|¦~、，،／；؛\\"
_EDGE = rf"(?:\| ?or ?\||[{_PARTING}]+)"
_ONE_FORM = rf"[^{_PARTING}]*\p{{L}}[^{_PARTING}]*"
# What is found -> the sign that would make it part of the word, the mark itself, and its remains.
_MARKS = {
    "an asterisk in front": (r"\*", r"^\* ?(.*\p{L}.*)$"),
    "brackets round it": (r"[(\[{]", r"^[(\[{]\*?([^()\[\]{}]*\p{L}[^()\[\]{}]*)[)\]}]$"),
    "a footnote mark": (
        r"[*†‡△\[]",
        r"^[†‡△]? ?(.*?\p{L}\p{M}*) ?(?:[*†‡△]+|\[\w{1,3}\])$|^[†‡△] ?(.*\p{L}.*)$",
    ),
    "a footnote number": (_DIGIT, rf"^([^0-9⁰¹²³⁴-⁹]*\p{{L}}\p{{M}}*) ?{_DIGIT}{{1,2}}\)?$"),
    "a note in brackets": (r"[(\[]", r"^([^()\[\]]*\p{L}[^()\[\]]*?) [(\[][^()\[\]]{2,}[)\]]$"),
    "a question mark": (r"\?", r"^\? ?(.*\p{L}.*)$|^([^ ]*\p{L}\p{M}*) ?\(?\?\)?$"),
    "a separator at its edge": (
        f"[{_PARTING}]",
        f"^{_EDGE} ?({_ONE_FORM})$|^({_ONE_FORM}?) ?{_EDGE}$",
    ),
}
_SYMBOL = r"[*_|¦+=^\\@#$%<>{}\[\]]"
_DAMAGED = r"^#[A-Z/0]+[?!]?$|\p{Ll}[ÂÃÄÅÎÏÐÑ][¹²³†‡]"  # left to `damaged-text`
_USUAL_SHARE = 0.05


def find(subject: Subject) -> pl.DataFrame:
    words = mended_words(subject)
    if not words.height or subject.dataset.layout.kind == "sentences":
        return nothing()
    marks = dict(_MARKS)
    if subject.dataset.layout.kind == "clauses" or {"INT", "Q"} & bundles(subject).uses.keys():
        del marks["a question mark"]
    forms = words.filter(
        FIELD == "form", MENDED.str.contains(rf"{_SYMBOL}|{_DIGIT}|[()†‡△?{_PARTING}]")
    )
    if is_convention(subject, int(forms["mended"].str.contains(_DIGIT).sum()), _USUAL_SHARE):
        del marks["a footnote number"]  # tones
    forms = forms.filter(
        ~MENDED.str.contains(f"{ANY_MARKUP}|{_DAMAGED}"), MENDED.str.contains(r"\p{L}")
    )
    if not forms.height:
        return nothing()
    found = {
        name: MENDED.str.contains(mark) & lemma_lacks(own) for name, (own, mark) in marks.items()
    }
    is_several = pl.col("line").is_in(variants(subject)["line"].implode())
    found["a note in brackets"] &= ~is_several
    symbol = pl.when(~is_several).then(MENDED.str.extract(f"({_SYMBOL})"))
    rows = forms.select(
        "line",
        "field",
        "mended",
        cause=pl.coalesce(
            *(pl.when(has).then(pl.lit(name)) for name, has in found.items()),
            pl.when(~pl.col("other").str.contains(symbol, literal=True)).then(
                pl.format("the symbol {}", symbol)
            ),
        ),
        word=pl.coalesce(
            pl.when(has).then(MENDED.str.replace(marks[name][1], "${1}${2}"))
            for name, has in found.items()
        ),
    ).drop_nulls("cause")
    claims = []
    for (cause,), group in rows.group_by("cause", maintain_order=True):
        if is_convention(subject, group.height, _USUAL_SHARE if "symbol" in cause else 0.5):
            claims.append(
                note(group["line"][0], "form", cause, f"Forms have {cause}.", group.height)
            )
        else:
            claims.append(
                findings(
                    group,
                    title=f"The form has {cause}, which is probably residue.",
                    message=pl.format(
                        "The form {} has {}, which is probably residue.", quoted(MENDED), "cause"
                    ),
                    category=Category.FORMAT,
                    severity=Severity.WARNING,
                    confidence=0.85,
                    **replacing(pl.col("word")),
                )
            )
    return together(*claims)
