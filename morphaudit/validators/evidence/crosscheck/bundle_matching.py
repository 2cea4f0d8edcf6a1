"""Reads the bundles of a file and of a source so that they can be compared.

Person, number, case, gender and definiteness mean the same to everyone, so two bundles can
contradict each other there: these are a bundle's `values`. The rest, its `series`, is named
differently from source to source (perfect or perfective, with or without ACT), and which series
answers to which is learnt from the forms.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from morphaudit.schema import bundle
from morphaudit.schema.inventory import dimension, standard

_COMPARED = ("person", "case", "gender", "number", "definiteness")
# Tags that only restate the rest of a bundle.
_REDUNDANT = frozenset({"FIN", "N", "PROPN", "ADJ", "V"})
_POLITE = frozenset({"FORM", "POL", "ELEV", "HUMB"})
# Tags that go without saying, so that many sources leave them out.
UNMARKED = frozenset({"POS", "IND", "ACT", "INFM", "PRS"})

Values = tuple[frozenset[str], ...]  # for each compared dimension; empty where left open


@dataclass(frozen=True)
class Tags:
    text: str
    pos: str
    series: frozenset[str]
    values: Values

    def differences(self, other: "Tags") -> set[str]:
        pairs = zip(_COMPARED, self.values, other.values, strict=True)
        return {name for name, ours, theirs in pairs if ours != theirs}

    def distance(self, other: "Tags") -> int:
        return len(self.differences(other)) + len(self.series ^ other.series)


def word_class(text: str) -> str:
    """Sources differ on which nouns are proper."""
    return (bundle.part_of_speech(text) or "").replace("PROPN", "N")


def compatible(left: Values, right: Values) -> bool:
    return all(not a or not b or a & b for a, b in zip(left, right, strict=True))


def vaguer(left: Values, right: Values) -> bool:
    """Whether `left` leaves open a dimension that `right` states."""
    return any(b and not a for a, b in zip(left, right, strict=True))


def clashes(left: frozenset[str], right: frozenset[str]) -> set[str]:
    """The dimensions in which each of two series has a tag that the other lacks."""
    found = {dimension(tag) for tag in left - right} & {dimension(tag) for tag in right - left}
    return {name for name in found if name}


def _flat(features: Iterable[bundle.Feature], is_verb: bool) -> Iterator[bundle.Feature]:
    """Lifts a noun's number out of its case, and a verb's subject out of its layer."""
    for feature in features:
        if feature.children and is_verb and feature.options == ("NOM",):
            yield from feature.children
        elif feature.children and not is_verb and dimension(feature.text) == "case":
            yield bundle.Feature(feature.text)
            yield from _flat(feature.children, is_verb)
        elif feature.options:
            yield feature


def _read(text: str) -> Tags:
    pos = word_class(text)
    values: dict[str | None, set[str]] = defaultdict(set)
    series = set()
    try:
        features = bundle.parse(text.replace(":", ";"))
    except bundle.BundleError:
        features = (bundle.Feature(text),)
    for feature in _flat(features, pos in ("V", "")):
        name, *others = {dimension(option) for option in feature.options}
        if name in _COMPARED and not (others or feature.children or feature.negated):
            values[name].update(feature.options)
        else:
            series.add(feature.key)
    if series & _POLITE:
        # A polite form is second person to some, and third person to others.
        series |= values.pop("person", set())
    stated = tuple(frozenset(values[name]) for name in _COMPARED)
    return Tags(text, pos, frozenset(series - _REDUNDANT), stated)


def _inventory(side: Iterable[Tags]) -> dict[tuple[str, int], set[str]]:
    used: dict[tuple[str, int], set[str]] = defaultdict(set)
    for pos, values in {(tags.pos, tags.values) for tags in side}:
        for place, options in enumerate(values):
            used[pos, place] |= options
    return used


def read_both(ours: Sequence[str], theirs: Sequence[str]) -> tuple[list[Tags], list[Tags]]:
    """Where each side has values that the other never uses (ESS and LOC), they may be two
    spellings of one thing, so they join the series."""
    sides = list(map(_read, ours)), list(map(_read, theirs))
    left, right = map(_inventory, sides)
    unshared = {
        key: frozenset(left[key] ^ right[key])
        for key in left.keys() & right.keys()
        if left[key] - right[key] and right[key] - left[key]
    }

    def settled(tags: Tags) -> Tags:
        moved = [
            options if options <= unshared.get((tags.pos, place), frozenset()) else frozenset()
            for place, options in enumerate(tags.values)
        ]
        values = tuple(options - gone for options, gone in zip(tags.values, moved, strict=True))
        return Tags(tags.text, tags.pos, tags.series.union(*moved), values)

    return list(map(settled, sides[0])), list(map(settled, sides[1]))


class Conventions:
    """Writes bundles as a file does: its tags, its order and its layers."""

    def __init__(self, cells: Sequence[Tags]) -> None:
        self._existing = {(tags.pos, tags.series, tags.values): tags for tags in reversed(cells)}
        self._written = {tags.text: tags for tags in cells}
        self._slots: dict[frozenset[str], str] = {}
        for tags in cells:
            for slot in re.split("[;,()]", tags.text):
                self._slots.setdefault(frozenset(map(standard, slot.split("/"))), slot)

    def read(self, text: str) -> Tags:
        return self._written.get(text) or _read(text)

    def changed(self, cell: Tags, values: Values) -> Tags | None:
        """The cell with those of its values replaced that `values` contradicts.

        None where the file has no way to say so.
        """
        text, result = cell.text, list(cell.values)
        for place, (old, new) in enumerate(zip(cell.values, values, strict=True)):
            if not old or not new or old & new:
                continue
            written = self._slot_for(new)
            slots = [
                slot
                for slot in re.finditer("[^;,()]+", text)
                if frozenset(map(standard, slot[0].split("/"))) == old
            ]
            if written is None or len(slots) != 1:
                return None
            text = text[: slots[0].start()] + self._slots[written] + text[slots[0].end() :]
            result[place] = written
        made = Tags(text, cell.pos, cell.series, tuple(result))
        return self._existing.get((made.pos, made.series, made.values), made)

    def _slot_for(self, options: frozenset[str]) -> frozenset[str] | None:
        if options in self._slots:
            return options
        return min((slot for slot in self._slots if slot & options), key=sorted, default=None)
