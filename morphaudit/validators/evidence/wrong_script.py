"""Tells letters typed in the wrong script from loans, numerals and abbreviations."""

import polars as pl

from morphaudit.text.letters import any_of
from morphaudit.text.scripts import foreign, has_foreign_word, in_script
from morphaudit.validators.evidence.alphabet import Alphabet
from morphaudit.validators.evidence.suspect_rows import LEMMA


def is_loan(script: str, text: pl.Expr, lemma: pl.Expr = LEMMA) -> pl.Expr:
    """Whether a suspect has an abbreviation, or its lemma a word, in another script."""
    return text.str.contains(rf"[{foreign(script)}&&\p{{Lu}}]{{2}}") | has_foreign_word(
        script, lemma
    )


def in_own_script(letters: Alphabet, text: pl.Expr) -> pl.Expr:
    """A suspect with twins replaced, where nothing but their shape can explain them."""
    if not (script := letters.script) or not letters.twins:
        return text
    stray = foreign(script)
    small = any_of(letter for letter, twin in letters.twins.items() if not twin.isupper())
    word, lemma, other = pl.col("word"), pl.col("lemma"), pl.col("other")

    # A loan begins its word, or has a capital or several letters: Apexом, витаминC.
    def has_only_slips(text: pl.Expr) -> pl.Expr:
        inside = rf"(\p{{{script}}}\p{{M}}*){small}{{1,2}}"
        return ~text.str.replace_all(inside, "${1}").str.contains(stray)

    start = pl.col("mended").str.head(2)
    is_borne_out = (~other.str.contains(stray) & (other.str.head(2) == start)).any()
    is_slip = (has_only_slips(word) & has_only_slips(lemma)) | is_borne_out.over(lemma, start)
    is_slip &= ~is_loan(script, word, lemma) & ~has_foreign_word(script, word)
    # In a file full of twins, only a capital or a letter without a twin raises a doubt.
    doubt = f"[{stray}--{small}]" if letters.is_infested else stray
    is_doubtful = word.str.contains(doubt) | lemma.str.contains(doubt)

    def mend(suspects: pl.Series) -> pl.Series:
        """The slow tests see only the few words that need them."""
        words = suspects.struct.unnest().with_row_index().filter(word.str.contains(stray))
        if not words.height:
            return suspects.struct.field("word")
        words = words.with_columns(mended=in_script(script, letters.twins, word))
        doubtful = words.filter(is_doubtful)
        slips = pl.concat([words.filter(~is_doubtful), doubtful.filter(is_slip)]).drop_nulls(
            "mended"
        )
        return suspects.struct.field("word").scatter(slips["index"], slips["mended"])

    fields = pl.struct(word=text, lemma=LEMMA.fill_null(""), other=pl.col("other").fill_null(""))
    return fields.map_batches(mend, pl.String)
