"""Tells letters typed in the wrong script from loans, numerals and abbreviations."""

import polars as pl

from morphaudit.validators.evidence.alphabet import Alphabet, any_of, foreign
from morphaudit.validators.evidence.screen import LEMMA


def _has_word(script: str, text: pl.Expr) -> pl.Expr:
    """Whether a text has a whole word in another script."""
    edge = r"[^\p{L}\p{M}]"
    word = rf"(^|{edge})({foreign(script)}\p{{M}}*)+($|{edge})"
    return text.str.contains(word).fill_null(False)


def is_loan(script: str, text: pl.Expr) -> pl.Expr:
    """Whether a suspect has an abbreviation, or its lemma a word, in another script."""
    return text.str.contains(rf"[{foreign(script)}&&\p{{Lu}}]{{2}}") | _has_word(script, LEMMA)


def with_twins(script: str, twins: dict[str, str], text: pl.Expr) -> pl.Expr:
    """The text in the file's script alone; null unless each other letter has a twin there."""
    has_others = text.str.contains(f"[{foreign(script)}--{any_of(twins)}]")
    return pl.when(~has_others).then(text.str.replace_many(twins))


def in_own_script(letters: Alphabet, text: pl.Expr) -> pl.Expr:
    """A suspect with twins replaced, where nothing but their shape can explain them."""
    if not (script := letters.script) or not letters.twins:
        return text
    stray, other = foreign(script), pl.col("other").fill_null("")
    small = any_of(letter for letter, twin in letters.twins.items() if not twin.isupper())

    # A loan begins its word, or has a capital or several letters: Apexом, витаминC.
    def has_only_slips(word: pl.Expr) -> pl.Expr:
        inside = rf"(\p{{{script}}}\p{{M}}*){small}{{1,2}}"
        return ~word.str.replace_all(inside, "${1}").str.contains(stray)

    mended = with_twins(script, letters.twins, text)
    start = mended.str.head(2)
    is_borne_out = (
        (~other.str.contains(stray) & (other.str.head(2) == start)).any().over(LEMMA, start)
    )
    is_slip = (has_only_slips(text) & has_only_slips(LEMMA)) | is_borne_out
    is_slip &= ~is_loan(script, text) & ~_has_word(script, text)
    if letters.is_infested:
        is_slip |= ~pl.concat_str(text, LEMMA).str.contains(f"[{stray}--{small}]")
    return pl.when(is_slip).then(mended).fill_null(text)
