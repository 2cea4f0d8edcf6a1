"""Whole columns of words as NumPy arrays, for the work on letters that polars can't do."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

# A stem is sought this far into a string, which keeps the work for a row bounded.
_REACH = 96
_BATCH = 8192


def letter_sums(texts: pl.Series) -> NDArray[np.uint64]:
    """A hash of each string's letters, in any order. Sums subtract as the bags of letters do."""
    return _CodePoints(texts).sums()


class _CodePoints:
    """Strings as code points, to be read as matrices with a column for each string."""

    def __init__(self, texts: pl.Series) -> None:
        sizes = texts.str.len_chars().to_numpy().astype(np.int64)
        self._starts = np.cumsum(sizes) - sizes
        self._codes = np.frombuffer(f"{texts.str.join().item()} ".encode("utf-32-le"), np.int32)
        self.sizes = np.minimum(sizes, _REACH).astype(np.int16)

    def sums(self) -> NDArray[np.uint64]:
        mixed = self._codes.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
        mixed = (mixed >> np.uint64(29) ^ mixed) * np.uint64(0xBF58476D1CE4E5B9)
        before: NDArray[np.uint64] = np.cumsum(mixed) - mixed
        return np.asarray(np.diff(before[self._starts], append=before[-1:]), np.uint64)

    def matrix(self, which: NDArray[np.intp], padding: int) -> NDArray[np.int32]:
        sizes = self.sizes[which]
        places = np.arange(max(sizes.max(), 1))[:, None]
        letters: NDArray[np.int32] = self._codes.take(self._starts[which] + places, mode="clip")
        letters[places >= sizes] = padding
        return letters


def longest_shared(left: pl.Series, right: pl.Series) -> NDArray[np.int32]:
    """The start in `left`, and the length, of each pair's longest common substring."""
    lefts, rights = _CodePoints(left), _CodePoints(right)
    found: NDArray[np.int32] = np.zeros((2, len(left)), np.int32)
    # Pairs of like length go together, so that little padding is compared.
    order = np.argsort(lefts.sizes + rights.sizes, kind="stable")
    for first in range(0, len(order), _BATCH):
        batch = order[first : first + _BATCH]
        others = rights.matrix(batch, -1)
        runs = np.zeros((len(others) + 1, len(batch)), np.uint8)
        longest = np.zeros((_REACH, len(batch)), np.uint8)
        letters = lefts.matrix(batch, -2)
        for place, letter in enumerate(letters):
            runs[1:] = (runs[:-1] + 1) * (others == letter)
            runs.max(axis=0, out=longest[place])
        size = longest[: len(letters)].max(axis=0).astype(np.int32)
        end = longest[: len(letters)].argmax(axis=0) + 1
        found[:, batch] = np.where(size > 0, end - size, 0), size
    return found
