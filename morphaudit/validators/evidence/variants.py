"""Forms that stand for several: `dreamed, dreamt`, `porlok |or| porolok`, `gradskom(u/e)`."""

import polars as pl

from morphaudit.validators.evidence.markup import ANY_MARKUP, LINE_BREAK
from morphaudit.validators.evidence.mending import MENDED, lemma_lacks, words_with
from morphaudit.validators.evidence.suspect_rows import LINKING_WORD
from morphaudit.validators.rule import Subject, shared

# These always part two forms, unless the lemma has them too.
_SEPARATORS = {
    "“or” with punctuation": r"\| ?or ?\||[,;] or ",
    "a line break": LINE_BREAK,
    "a comma": "[,、，،]",
    "a slash": "[/／]+",
    "a semicolon": "[;；؛]",
    "a tilde": "~",
}
# These may also mark a clitic or be a word of the language, so the parts must begin alike.
_DOUBTFUL = {"“or”": "[| ]or[| ]", "a bar": r"[|¦\\]+", "a dot": " [·•] ", "“&”": " & "}
_APPENDED = r"^([^()]+) \((?:or )?([^()]+)\)$"
OPTIONAL = r"\([^() ]+\)|\[\p{L}+\]"
IN_BRACKETS = "shown by letters in parentheses"
MOST_PARTS = 10
_MOST_BRACKETS = 3
_KEPT = ("line", "field", "mended")
_PARTS = pl.col("parts")


@shared
def variants(subject: Subject) -> pl.DataFrame:
    """The forms that hold several, with how they are shown as `cause`, and the `parts`."""
    kind = subject.dataset.layout.kind
    signs = {"a slash": "/"} if kind == "clauses" else _SEPARATORS | _DOUBTFUL
    # At the end of a word, a letter in square brackets is a footnote.
    optional = r"[^ ]\([^() ]+\)|\([^() ]+\)[^ ]|\[\p{L}+\]\p{L}"
    rows = words_with(subject, "|".join([optional, _APPENDED, LINKING_WORD, *signs.values()]))
    if kind == "sentences" or not rows.height:
        return rows.clear().select(*_KEPT, parts=pl.lit([], pl.List(pl.String)), cause=pl.lit(""))
    is_markup = MENDED.str.replace_all(LINE_BREAK, "").str.contains(
        ANY_MARKUP + "|^#?(N/A|n/a|DIV/0!)$"
    )
    words = rows.filter(~is_markup, MENDED.str.contains(r"\p{L}"), field="form")
    # A slash or comma between optional letters parts only them.
    outer = MENDED.str.replace_all(r"\([^() ]+\)", "()")
    shown = [
        pl.when(outer.str.contains(rf"[^ ,/;~|] ?({sign}) ?[^ ,/;~|]") & lemma_lacks(sign)).then(
            pl.lit(name)
        )
        for name, sign in signs.items()
    ]
    has_optional = MENDED.str.contains(optional) & lemma_lacks(r"[(\[]")
    rows = words.select(*_KEPT, "other", sign=pl.coalesce(shown), has_optional=has_optional).filter(
        pl.col("sign").is_not_null() | pl.col("has_optional")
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
    rows = _spelt_out(rows.filter(is_parted.fill_null(True))).select(
        *_KEPT, "parts", cause=pl.format("parted by {}", "sign").fill_null(IN_BRACKETS)
    )
    return pl.concat(
        [rows, _nearly_alike(words.filter(~pl.col("line").is_in(rows["line"].implode())))]
    )


def _nearly_alike(words: pl.DataFrame) -> pl.DataFrame:
    """`cantara o cantase`, `dreamed (dreamt)`. What parts these mostly means something else, so
    the parts must differ, and only in their second halves."""
    part = pl.element()
    parted = MENDED.str.replace(_APPENDED, "${1}\t${2}").str.replace_all(LINKING_WORD, "\t")
    halves = _PARTS.list.eval(part.str.head((part.str.len_chars().max() + 1) // 2))
    return (
        words.filter(lemma_lacks(rf"\(|{LINKING_WORD}"))
        .select(*_KEPT, parts=parted.str.split("\t").list.unique(maintain_order=True))
        .filter(_PARTS.list.len() > 1, halves.list.n_unique() == 1)
        .with_columns(cause=pl.lit("parted by a word, a dash or parentheses"))
    )


def _spelt_out(rows: pl.DataFrame) -> pl.DataFrame:
    """Each part without its optional letters, and with each choice of them."""
    parts, choice = (
        rows.filter("has_optional").select("line", "other", "parts").explode("parts"),
        "choice",
    )
    for _ in range(_MOST_BRACKETS):
        letters = _PARTS.str.extract(f"({OPTIONAL})").str.extract_all(r"[^()\[\],/|]+")
        choices = pl.concat_list(pl.lit(""), letters.list.head(MOST_PARTS).fill_null([]))
        halves = _PARTS.str.replace(OPTIONAL, "\t").str.splitn("\t", 2).struct
        # In amigo(-s) the ending joins the lemma, but in ногой(-ою) it replaces another.
        ending = pl.col(choice)
        spelt = (
            pl.when(halves[0] == pl.col("other"))
            .then(ending.str.strip_prefix("-"))
            .otherwise(ending.str.replace("^(-.*)", "(${1})"))
        )
        parts = (
            parts.with_columns(choice=choices)
            .explode(choice)
            .select(
                "line", "other", parts=pl.concat_str(halves[0], spelt, halves[1], ignore_nulls=True)
            )
        )
    spelt_out = parts.group_by("line", maintain_order=True).agg(_PARTS.str.strip_chars())
    return rows.update(spelt_out, on="line").with_columns(_PARTS.list.unique(maintain_order=True))
