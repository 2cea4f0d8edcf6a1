"""Forms that are no form of their lemma, but words printed around a table's cells."""

from importlib.resources import files

import polars as pl

from morphaudit.validators.evidence.paradigms import marked
from morphaudit.validators.rule import Subject, shared

# The English Wiktionary heads its tables in English, whatever the language.
_TERMS = (files(__package__) / "table_labels.txt").read_text(encoding="utf-8").split()
# Suppletion can give a few lemmas one form, as with the Japanese honorific verbs.
_LEAST_LEMMAS = 5


@shared
def labels(subject: Subject) -> pl.DataFrame:
    """The marked rows whose form `is_term` of grammar, or is shared by many `lemmas`."""
    rows = marked(subject)
    stem, lemma, form = (pl.col(name).str.len_chars() for name in ("stem", "lemma", "form"))
    is_apart = (2 * stem <= form) & ((2 * stem <= lemma) | (stem < 3)) & (stem < lemma)
    unlike = rows.filter(is_apart).select("form", "lemma")
    words = pl.col("form").str.to_lowercase().str.extract_all(r"[\p{L}\p{M}\d]+")
    forms = (
        unlike.group_by("form")
        .agg(lemmas=pl.col("lemma").n_unique())
        .filter(pl.col("form").str.contains(r"\p{L}"))
        .filter((pl.col("lemmas") >= _LEAST_LEMMAS) | pl.col("form").str.contains(r"^[ -~]{4,}$"))
        .with_columns(is_term=words.list.eval(pl.element().is_in(_TERMS)).list.all())
        .filter(pl.col("is_term") | (pl.col("lemmas") >= _LEAST_LEMMAS))
    )
    found = rows.join(forms, on="form", maintain_order="left").with_columns(is_apart=is_apart)
    is_own = (2 * stem > form) & (2 * stem > lemma)
    by_chance = (stem < 3) | ((4 * stem <= form) & (stem < lemma))  # a long label shares letters
    is_label = pl.when(pl.col("lemmas") < _LEAST_LEMMAS).then(by_chance).otherwise(~is_own)
    # Lemmas that are forms of one suppletive word share many forms that they do not resemble.
    others = rows.filter(
        pl.col("lexeme").is_in(found["lexeme"].implode()),
        ~pl.col("form").is_in(forms["form"].implode()),
    )
    suppletive = others.group_by("lexeme").agg(suppletive=is_apart.mean())
    apart, alien = (
        pl.col(name).cast(pl.Float64).fill_null(0).mean().over("form")
        for name in ("is_apart", "suppletive")
    )
    is_unrelated = (apart > 0.8) & (alien < 0.2)
    found = found.join(suppletive, on="lexeme", how="left", maintain_order="left")
    return found.filter(is_label & (pl.col("is_term") | is_unrelated))
