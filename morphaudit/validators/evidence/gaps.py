"""The cells that a word class would have if its table were whole."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import permutations
from typing import NamedTuple

import polars as pl

from morphaudit.schema import bundle
from morphaudit.schema.bundle import meant_tags
from morphaudit.schema.inventory import dimension
from morphaudit.schema.tokens import replace_slot, slot_texts

_NO_CONTRASTS = (None, "language-specific", "part-of-speech")


class Gap(NamedTuple):
    bundle: str
    contrast: frozenset[str]  # the two tags that set it apart from its neighbour
    # Two slots that differ as the neighbour and the gap do.
    like_own: int
    like_gap: int


class Table:
    def __init__(self, slots: pl.DataFrame) -> None:
        """Takes the rows of `paradigms.slots` that make up one table."""
        self._tags = {meant_tags(text) for text in slots["bundle"]}
        rivals: dict[tuple[str, str | None], dict[str, int]] = defaultdict(dict)
        fullest = slots.sort("lexemes", "slot", descending=[True, False])
        for slot, text in fullest.select("slot", "bundle").iter_rows():
            for place, tag in enumerate(slot_texts(text)):
                kind = dimension(tag.partition("/")[0])
                if kind not in _NO_CONTRASTS:
                    rivals[bundle.cell(replace_slot(text, place, "?")), kind][tag] = slot
        # Two tags contrast where two bundles differ in them alone.
        self._contrasts: dict[str, dict[str, tuple[int, int]]] = defaultdict(dict)
        for found in rivals.values():
            for own, other in permutations(found, 2):
                if set(re.split("[/+]", own)).isdisjoint(re.split("[/+]", other)):
                    self._contrasts[own].setdefault(other, (found[own], found[other]))

    def gaps(self, text: str) -> Iterator[Gap]:
        """The bundles that differ from this one in one contrast, and that no bundle covers."""
        for place, tag in enumerate(slot_texts(text)):
            for other, sisters in self._contrasts[tag].items():
                gap = replace_slot(text, place, other)
                if not self._covers(meant_tags(gap), meant_tags(text)):
                    gap = self._in_keeping(gap, other, text)
                    yield Gap(gap, frozenset((tag, other)), *sisters)

    def _in_keeping(self, gap: str, new: str, neighbour: str) -> str:
        """Exchanges a tag that never goes with the `new` one for its only rival that does.

        Where all past cells are indicative, a gap beside a present conditional is no past
        conditional.
        """
        company = frozenset().union(*(known for known in self._tags if known >= meant_tags(new)))
        choices = [
            replace_slot(gap, place, rival)
            for place, tag in enumerate(slot_texts(gap))
            if meant_tags(tag).isdisjoint(company)
            for rival in self._contrasts[tag]
            if meant_tags(rival) <= company
        ]
        is_open = len(choices) == 1 and not self._covers(
            meant_tags(choices[0]), meant_tags(neighbour)
        )
        return choices[0] if is_open else gap

    def _covers(self, gap: frozenset[str], neighbour: frozenset[str]) -> bool:
        """A vaguer bundle covers the gap, unless the tag that it lacks contrasts by its absence."""
        unmarked = (gap - {tag} for tag in gap & neighbour if neighbour - {tag} in self._tags)
        return any(known >= gap or known < gap for known in self._tags.difference(unmarked))
