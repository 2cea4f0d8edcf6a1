"""Whether two bundles can describe the same form, though one may say more than the other.

`compatible` is the one test. It compares values, dimension by dimension, and there are two ways
to get those from a bundle.

- `all_values` is strict: it takes each tag at its word, so PRS contradicts PST.
- `read_bundle` is for a file beside an outside source. Person, number, case, gender and
  definiteness mean the same to everyone, so only these are values. The rest, a bundle's `series`,
  is named differently from source to source (perfect or perfective, with or without ACT).
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from morphaudit.schema import bundle, tokens
from morphaudit.schema.inventory import DIMENSION_NAMES, dimension, standard

_COMPARED = ("person", "case", "gender", "number", "definiteness")
# Tags that only restate the rest of a bundle.
_REDUNDANT = frozenset({"FIN", "N", "PROPN", "ADJ", "V"})
_POLITE = frozenset({"FORM", "POL", "ELEV", "HUMB"})

Values = tuple[frozenset[str], ...]  # for each dimension; empty where it is left open
_OPEN = frozenset[str]()


@dataclass(frozen=True)
class ComparedBundle:
    """A bundle as `read_bundle` gives it."""

    text: str
    pos: str
    series: frozenset[str]
    values: Values

    def differences(self, other: "ComparedBundle") -> set[str]:
        pairs = zip(_COMPARED, self.values, other.values, strict=True)
        return {name for name, ours, theirs in pairs if ours != theirs}

    def distance(self, other: "ComparedBundle") -> int:
        return len(self.differences(other)) + len(self.series ^ other.series)


def broad_word_class(text: str) -> str:
    """Sources differ on which nouns are proper."""
    return (bundle.word_class(text) or "").replace("PROPN", "N")


def compatible(left: Values, right: Values) -> bool:
    """Whether the two share a value in each dimension that both state.

    `N;NOM/ACC;SG` is compatible with `N;ACC`, and not with `N;ACC;PL`.
    """
    return all(not a or not b or a & b for a, b in zip(left, right, strict=True))


def vaguer(left: Values, right: Values) -> bool:
    """Whether `left` leaves open a dimension that `right` states."""
    return any(b and not a for a, b in zip(left, right, strict=True))


def can_be_one_cell(theirs: ComparedBundle, ours: ComparedBundle) -> bool:
    """Whether they are compatible, of one word class, and one series holds the other."""
    is_nested = theirs.series <= ours.series or ours.series <= theirs.series
    return theirs.pos == ours.pos and is_nested and compatible(theirs.values, ours.values)


@lru_cache(tokens.CACHED_BUNDLES)
def all_values(text: str) -> Values:
    """A bundle's values in every dimension of the schema, whatever their layer."""
    values: dict[str | None, set[str]] = defaultdict(set)
    for tag in map(standard, tokens.tags(text)):
        values[dimension(tag)].add(tag)
    if len(values["part-of-speech"]) > 1:
        values["part-of-speech"].discard("V")  # V;V.PTCP is a participle
    return tuple(frozenset(values[name]) if name in values else _OPEN for name in DIMENSION_NAMES)


def _flat(slots: Iterable[bundle.Slot], is_verb: bool) -> Iterator[bundle.Slot]:
    """Lifts a noun's number out of its case, and a verb's subject out of its layer."""
    for slot in slots:
        if slot.children and is_verb and slot.options == ("NOM",):
            yield from slot.children
        elif slot.children and not is_verb and dimension(slot.text) == "case":
            yield bundle.Slot(slot.text)
            yield from _flat(slot.children, is_verb)
        elif slot.options:
            yield slot


def read_bundle(text: str) -> ComparedBundle:
    pos = broad_word_class(text)
    values: dict[str | None, set[str]] = defaultdict(set)
    series = set()
    for slot in _flat(bundle.parse_leniently(text.replace(":", ";")), pos in ("V", "")):
        name, *others = {dimension(option) for option in slot.options}
        if name in _COMPARED and not (others or slot.children or slot.negated):
            values[name].update(slot.options)
        else:
            series.add(slot.key)
    if series & _POLITE:
        # A polite form is second person to some, and third person to others.
        series |= values.pop("person", set())
    stated = tuple(frozenset(values[name]) for name in _COMPARED)
    return ComparedBundle(text, pos, frozenset(series - _REDUNDANT), stated)


def _values_in_use(side: Iterable[ComparedBundle]) -> dict[tuple[str, int], set[str]]:
    used: dict[tuple[str, int], set[str]] = defaultdict(set)
    for pos, values in {(each.pos, each.values) for each in side}:
        for place, options in enumerate(values):
            used[pos, place] |= options
    return used


def read_both(
    ours: Sequence[str], theirs: Sequence[str]
) -> tuple[list[ComparedBundle], list[ComparedBundle]]:
    """Reads the bundles of a file and of a source.

    Where each side has values that the other never uses (ESS and LOC), they may be two
    spellings of one thing, so they join the series.
    """
    sides = list(map(read_bundle, ours)), list(map(read_bundle, theirs))
    left, right = map(_values_in_use, sides)
    unshared = {
        key: frozenset(left[key] ^ right[key])
        for key in left.keys() & right.keys()
        if left[key] - right[key] and right[key] - left[key]
    }

    def with_unshared_moved(each: ComparedBundle) -> ComparedBundle:
        moved = [
            options if options <= unshared.get((each.pos, place), frozenset()) else frozenset()
            for place, options in enumerate(each.values)
        ]
        values = tuple(options - gone for options, gone in zip(each.values, moved, strict=True))
        return ComparedBundle(each.text, each.pos, each.series.union(*moved), values)

    return list(map(with_unshared_moved, sides[0])), list(map(with_unshared_moved, sides[1]))
