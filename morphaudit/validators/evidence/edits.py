"""How a form differs from its lemma."""

import polars as pl
from rapidfuzz.distance import Postfix, Prefix
from rapidfuzz.process import cpdist


def shared_start(left: pl.Series, right: pl.Series) -> pl.Series:
    """For each pair of strings, how many characters they begin with in common."""
    return pl.Series(cpdist(left.to_list(), right.to_list(), scorer=Prefix.similarity))


def shared_end(left: pl.Series, right: pl.Series) -> pl.Series:
    """For each pair of strings, how many characters they end with in common."""
    return pl.Series(cpdist(left.to_list(), right.to_list(), scorer=Postfix.similarity))
