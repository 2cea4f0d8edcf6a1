"""Letters and their marks."""

import polars as pl

# Of the Latin, Cyrillic, Greek, Georgian and Armenian alphabets.
VOWELS = "aeiouyæøœıəɛɔɨʉаеиоуыэюяієәөүұъѣѫѧαεηιουωაეიოუաեէըիոօ"


def without_marks(text: pl.Expr) -> pl.Expr:
    """Text without its accents, macrons and vowel points."""
    return text.str.normalize("NFD").str.replace_all(r"\p{Mn}", "").str.normalize("NFC")


def in_nfc(text: pl.Expr) -> pl.Expr:
    """Normalising is slow, and Latin and Cyrillic letters never need it."""
    doubtful = pl.when(text.str.contains(r"[^\x00-\u02ff\u0400-\u0482]")).then(text)
    return pl.coalesce(doubtful.str.normalize("NFC"), text)
