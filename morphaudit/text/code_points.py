"""Whole columns of words as NumPy arrays, for the work on letters that polars can't do."""

import unicodedata
from collections.abc import Iterator

import numpy as np
import polars as pl
from numpy.typing import NDArray

# A stem is sought this far into a string, which keeps the work for a row bounded.
_REACH = 96
_BATCH = 8192


def letter_bags(texts: pl.Series) -> pl.DataFrame:
    """Hashes of what each string has, in any order: its `letters`, its `bare` letters without their
    accents, and its `pairs` of neighbouring letters. They subtract as the bags do."""
    points = _CodePoints(texts + " ")
    codes = points.codes[:-1]
    bare = np.zeros(points.codes.max() + 1, np.int32)
    for code in np.flatnonzero(np.bincount(codes)):
        base = unicodedata.normalize("NFD", chr(code))[0]
        bare[code] = 0 if unicodedata.combining(base) else ord(base)
    pairs = np.roll(codes, 1).astype(np.int64) << 21 | codes
    bags = {"letters": codes, "bare": bare[codes], "pairs": pairs}
    return pl.DataFrame({name: points.sums(_mixed(bag)) for name, bag in bags.items()})


def letter_runs(texts: pl.Series, longest: int) -> Iterator[pl.DataFrame]:
    """For each size from one letter up, a hash of each such `run`, and its string's `index`."""
    points = _CodePoints(texts)
    index = np.repeat(np.arange(len(texts), dtype=np.uint32), points.lengths)
    runs = np.zeros(len(index) + 1, np.uint64)
    for size in range(longest):
        runs = _mixed(runs[:-1] + points.codes[size:-1].astype(np.uint64))
        first = index[: len(runs)]
        yield pl.DataFrame({"index": first, "run": runs}).filter(first == index[size:])


def packed_edges(texts: pl.Series, size: int, from_start: NDArray[np.bool_]) -> NDArray[np.int64]:
    """A byte for each of the first `size` letters, or else of the last, from the outside in.

    The letters of one alphabet get different bytes.
    """
    points = _CodePoints(texts)
    codes = ((points.codes + (points.codes >> 8) * 0x53) & 0xFF).astype(np.uint8)
    edge = np.where(from_start, points.starts, points.starts + points.lengths - 1)
    step, packed = np.where(from_start, 1, -1), np.zeros(len(texts), np.int64)
    for depth in range(size):
        packed = packed << 8 | codes.take(edge + depth * step, mode="clip") * (
            depth < points.lengths
        )
    return packed


def _mixed(numbers: NDArray[np.integer]) -> NDArray[np.uint64]:
    mixed = numbers.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    return np.asarray((mixed >> np.uint64(29) ^ mixed) * np.uint64(0xBF58476D1CE4E5B9), np.uint64)


class _CodePoints:
    """Strings as code points, to be read as matrices with a column for each string."""

    def __init__(self, texts: pl.Series) -> None:
        sizes = texts.str.len_chars().to_numpy().astype(np.int64)
        self.starts, self.lengths = np.cumsum(sizes) - sizes, sizes
        self.codes = np.frombuffer(f"{texts.str.join().item()} ".encode("utf-32-le"), np.int32)
        self.sizes = np.minimum(sizes, _REACH).astype(np.int16)

    def sums(self, values: NDArray[np.uint64]) -> NDArray[np.uint64]:
        """Each string's sum, given a value for each code point. No string may be empty."""
        return np.asarray(np.add.reduceat(values, self.starts), np.uint64)

    def matrix(self, which: NDArray[np.intp], padding: int) -> NDArray[np.int32]:
        sizes = self.sizes[which]
        places = np.arange(max(sizes.max(), 1))[:, None]
        letters: NDArray[np.int32] = self.codes.take(self.starts[which] + places, mode="clip")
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
