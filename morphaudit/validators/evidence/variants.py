"""Forms that stand for several: `dreamed, dreamt`, `porlok |or| porolok`, `gradskom(u/e)`."""

import polars as pl

from morphaudit.validators.evidence.markup import ANY_MARKUP
from morphaudit.validators.evidence.mending import MENDED, lemma_lacks, words_with
from morphaudit.validators.rule import Subject, shared

# These always part two forms, unless the lemma has them too.
_SEPARATORS = {"a comma": "[,、，،]", "a slash": "/", "a semicolon": ";", "a tilde": "~"}
# These may also mark a clitic or be a word of the language, so the parts must begin alike.
_DOUBTFUL = {"“or”": r"[| ]\|?or\|?[| ]", "a bar": r"[|¦\\]", "a dot": " [·•] ", "“&”": " & "}
OPTIONAL = r"\([^() ]+\)|\[\p{L}+\]"
IN_BRACKETS = "shown by letters in parentheses"
MOST_PARTS = 10
_MOST_BRACKETS = 3
_PARTS = pl.col("parts")


@shared
def variants(subject: Subject) -> pl.DataFrame:
    """The forms that hold several, with how they are shown as `cause`, and the `parts`."""
    kind = subject.dataset.layout.kind
    signs = {"a slash": "/"} if kind == "clauses" else _DOUBTFUL | _SEPARATORS
    # At the end of a word, a letter in square brackets is a footnote.
    optional = r"[^ ]\([^() ]+\)|\([^() ]+\)[^ ]|\[\p{L}+\]\p{L}"
    rows = words_with(subject, "|".join([optional, *signs.values()]))
    rows = rows.clear() if kind == "sentences" else rows.filter(field="form")
    # A slash or comma between optional letters parts only them.
    outer = MENDED.str.replace_all(r"\([^() ]+\)", "()")
    shown = [
        pl.when(outer.str.contains(rf"[^ ,/;~|] ?({sign}) ?[^ ,/;~|]") & lemma_lacks(sign)).then(
            pl.lit(name)
        )
        for name, sign in signs.items()
    ]
    has_optional = MENDED.str.contains(optional) & lemma_lacks(r"[(\[]")
    rows = (
        rows.filter(~MENDED.str.contains(ANY_MARKUP + "|^#?(N/A|n/a|DIV/0!)$"))
        .filter(MENDED.str.contains(r"\p{L}"))
        .select("line", "field", "mended", sign=pl.coalesce(shown), has_optional=has_optional)
        .filter(pl.col("sign").is_not_null() | pl.col("has_optional"))
    )
    between = f" ?({'|'.join(signs.values())}) ?"
    pieces = MENDED.str.extract_all(rf"\([^() ]+\)|{between}|.").list.eval(
        pl.element().str.replace(f"^{between}$", "\t")
    )
    parts = pl.when(pl.col("sign").is_null()).then(MENDED).otherwise(pieces.list.join(""))
    rows = rows.with_columns(parts=parts.str.extract_all(r"[^\t]+").list.head(MOST_PARTS + 1))
    starts = _PARTS.list.eval(pl.element().str.head(1))
    begin_alike = (starts.list.n_unique() == 1) & (starts.list.len() > 1)
    is_parted = ~pl.col("sign").is_in(list(_DOUBTFUL)) | begin_alike
    rows = rows.filter(is_parted.fill_null(True))
    return _spelt_out(rows).select(
        *("line", "field", "mended", "parts"),
        cause=pl.format("parted by {}", "sign").fill_null(IN_BRACKETS),
    )


def _spelt_out(rows: pl.DataFrame) -> pl.DataFrame:
    """Each part without its optional letters, and with each choice of them."""
    parts, choice = rows.filter("has_optional").select("line", "parts").explode("parts"), "choice"
    for _ in range(_MOST_BRACKETS):
        letters = _PARTS.str.extract(f"({OPTIONAL})").str.extract_all(r"[^()\[\],/|]+")
        choices = pl.concat_list(pl.lit(""), letters.list.head(MOST_PARTS).fill_null([]))
        halves = _PARTS.str.replace(OPTIONAL, "\t").str.splitn("\t", 2).struct
        # In amigo(-s) the hyphen only joins the ending, and in (i-)dí it is spelt.
        spelt = pl.col(choice).str.strip_prefix("-")
        parts = (
            parts.with_columns(choice=choices)
            .explode(choice)
            .select("line", parts=pl.concat_str(halves[0], spelt, halves[1], ignore_nulls=True))
        )
    spelt_out = parts.group_by("line", maintain_order=True).agg(_PARTS.str.strip_chars())
    return rows.update(spelt_out, on="line").with_columns(_PARTS.list.unique(maintain_order=True))
