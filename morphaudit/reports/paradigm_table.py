"""Lays rows out as a paradigm table and marks changed characters, as plain data for any page."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any, TypedDict

from morphaudit.schema.bundle import Slot, parse_leniently, slot_dimension
from morphaudit.schema.inventory import DIMENSIONS
from morphaudit.text.edits import letter_by_letter

# The dimension that goes across is the first of these that varies; the others go down.
_ACROSS = ("number", "gender", "definiteness", "person", "polarity")
_DOWN = ("part-of-speech", "finiteness", "voice", "mood", "tense", "aspect", "possession", "case")


class Piece(TypedDict):
    text: str
    changed: bool


class TableRow(TypedDict):
    label: str
    cells: list[list[Mapping[str, Any]]]


class ParadigmTable(TypedDict):
    caption: str
    columns: list[str]
    rows: list[TableRow]


def mark_changes(old: str, new: str) -> tuple[list[Piece], list[Piece]]:
    """Both texts in pieces, each marked as changed or not."""
    pairs = list(letter_by_letter(old, new))
    return (
        [Piece(text=was, changed=was != now) for was, now in pairs if was],
        [Piece(text=now, changed=was != now) for was, now in pairs if now],
    )


@cache
def _tags(features: str) -> tuple[str, ...]:
    """A bundle's tags. A lone layer is opened, so that `ACC(SG)` has a row and a column."""
    slots = parse_leniently(features)
    layers = [slot for slot in slots if slot.children]
    if len(layers) == 1:
        slots = (*(Slot(slot.text) for slot in slots), *layers[0].children)
    return tuple(dict.fromkeys(slot.spelt for slot in slots if slot.text))


def _dimension(tag: str) -> str | None:
    return slot_dimension(parse_leniently(tag)[0].text)


@cache
def _rank(tag: str) -> tuple[int, str, int, str]:
    name, first = _dimension(tag) or "", tag.partition("/")[0]
    values = DIMENSIONS.get(name, ())
    return (
        _DOWN.index(name) if name in _DOWN else len(_DOWN),
        name,
        values.index(first) if first in values else len(values),
        tag,
    )


def paradigm_table(entries: Iterable[Mapping[str, Any]], also: Iterable[str] = ()) -> ParadigmTable:
    """Places each entry by its `features`, with empty cells for the bundles in `also`.

    Two tables over the same bundles have the same shape, so they can stand side by side.
    """
    listed = list(entries)
    tags = {text: _tags(text) for text in {*also, *(entry["features"] or "" for entry in listed)}}
    common = set.intersection(*map(set, tags.values())) if len(tags) > 1 else set()
    varying = {_dimension(tag) for bundle in tags.values() for tag in bundle if tag not in common}
    across = next((name for name in _ACROSS if name in varying), None)

    def place(bundle: tuple[str, ...]) -> tuple[tuple[str, ...], tuple[str, ...]]:
        own = sorted(set(bundle) - common, key=_rank)
        column = tuple(tag for tag in own if across and _dimension(tag) == across)
        return tuple(tag for tag in own if tag not in column), column

    def in_order(labels: Iterable[tuple[str, ...]]) -> list[tuple[str, ...]]:
        return sorted(set(labels), key=lambda label: [_rank(tag) for tag in label])

    places = {text: place(bundle) for text, bundle in tags.items()}
    cells: defaultdict[object, list[Mapping[str, Any]]] = defaultdict(list)
    for entry in listed:
        cells[places[entry["features"] or ""]].append(entry)
    columns = in_order(column for _, column in places.values())
    return ParadigmTable(
        caption=";".join(sorted(common, key=_rank)),
        columns=[";".join(column) for column in columns],
        rows=[
            TableRow(label=";".join(row), cells=[cells[row, column] for column in columns])
            for row in in_order(row for row, _ in places.values())
        ],
    )
