"""Works out the bundles of a table's cells. Tables from one template share the result."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice, product
from typing import NamedTuple

from morphaudit.sources.wiktionary.tables import features
from morphaudit.sources.wiktionary.tables.doubtful_cells import settle
from morphaudit.sources.wiktionary.tables.features import GENDERS, NOUNS, Tags, on_axis
from morphaudit.sources.wiktionary.tables.grid import Spans, lay_out
from morphaudit.sources.wiktionary.tables.headers import Content, Layout, Path
from morphaudit.sources.wiktionary.tables.vocabulary import Label

_CACHED_LAYOUTS = 512
_CACHED_ANALYSES = 16  # for each cell
_ASPECTS = frozenset({"IPFV", "PFV"})
_OF_SUBJECT = frozenset({"person", "number", "politeness"})


class Slot(dict[Tags, tuple[tuple[str, str | None], ...]]):
    """What the headers say of one cell. It maps a form's own tags to its bundles and qualifiers."""

    def __init__(self, meanings: tuple[Tags, ...], footnotes: tuple[str, ...], pos: str) -> None:
        self.meanings, self.footnotes, self._pos = meanings, footnotes, pos

    def __missing__(self, own: Tags) -> tuple[tuple[str, str | None], ...]:
        if len(self) >= _CACHED_ANALYSES:
            self.clear()
        found = (analysis for tags in self.meanings for analysis in self._analyses(tags, own))
        self[own] = tuple(dict.fromkeys(found))
        return self[own]

    def _analyses(self, tags: Tags, own: Tags) -> Iterator[tuple[str, str | None]]:
        filled = set(map(features.axis, tags))
        tags |= {tag for tag in own if features.axis(tag) not in filled}
        if self._pos in NOUNS and "CMPR" in tags:
            tags = tags - {"CMPR"} | {"COMPV"}  # on a noun it is a case
        qualifier = ", ".join(features.qualifiers(tags)) or None
        for bundle in features.bundles(tags, self._pos):
            # Only the positive degree is a cell without features.
            if bundle != self._pos or bundle in ("ADJ", "ADV"):
                yield bundle, qualifier


class Plan(NamedTuple):
    slots: dict[int, Slot]  # by the cell's index
    doubtful: int  # how many cells are under a header that we don't know
    unknown_headers: tuple[str, ...]
    twins: tuple[tuple[int, ...], ...]  # cells that no header tells apart


@lru_cache(1 << 13)
def _meanings(paths: tuple[Path, ...], context: tuple[Tags, ...], genders: Tags) -> list[Tags]:
    """A form that serves all of `genders` has none."""
    choices = (choice for path in paths for choice in product(*(h.options for h in path), context))
    found = list(dict.fromkeys(map(features.combine, islice(choices, features.MAX_BUNDLES))))
    genderless = {tags - GENDERS for tags in found}
    if len(genders) > 1 and len(genderless) == 1 and frozenset().union(*found) >= genders:
        return list(genderless)
    # A gerund that is spread under the persons' columns has no person.
    if len(found) > 3 and all(
        tags & features.NON_FINITE and on_axis(tags, "person") for tags in found
    ):
        found = [tags - on_axis(tags, "person") - on_axis(tags, "number") for tags in found]
        return list(dict.fromkeys(found))
    return found


def _with_implied(tags: Tags, said: set[str]) -> Tags:
    """Adds what follows from the contrast with the table's other headers."""
    if "=lexical" in tags and not said >= _ASPECTS and not said & {"HAB", "PROG"}:
        tags -= _ASPECTS
    if "?PFV" in tags and "IPFV" in said and not on_axis(tags, "aspect"):
        tags |= {"PFV"}
    counted = on_axis(tags, "number") or on_axis(tags, "possession")
    if "PL" in said and tags & GENDERS and not counted:
        tags |= {"SG"}  # masculine, feminine, neuter, plural
    if "ABL" in tags and "AT+ESS" in said and not features.qualifiers(tags):
        tags = tags - {"ABL"} | {"AT+ABL"}  # the partner of an adessive
    return tags


def _is_pronoun(tags: Tags) -> bool:
    """Among a verb's tenses, a cell with a person and no more holds the pronoun."""
    axes = {features.axis(tag) for tag in features.without_qualifiers(tags)}
    return {"person", "number"} <= axes <= _OF_SUBJECT


def _drop_own_gender(slots: dict[int, Slot]) -> None:
    """A gender that all of a noun's cells share belongs to the lexeme."""
    genders = {tags & GENDERS for slot in slots.values() for tags in slot.meanings}
    if len(genders) == 1:
        for slot in slots.values():
            slot.meanings = tuple(tags - GENDERS for tags in slot.meanings)


def _tell_apart(slots: dict[int, Slot], paths: dict[int, list[Path]]) -> list[tuple[int, ...]]:
    """Where headers differ in words but not in tags, later cells get those words as a qualifier."""
    by_meaning = defaultdict(list)
    for index, slot in slots.items():
        by_meaning[slot.meanings].append(index)
    twins: dict[tuple[int, frozenset[str]], list[int]] = defaultdict(list)
    for first, *others in by_meaning.values():
        usual = {label.text for path in paths[first] for label in path}
        for index in (first, *others):
            moods = on_axis(frozenset().union(*slots[index].meanings), "mood")
            labels = (label for path in paths[index] for label in path)
            # A mood that a nearer header overrode belongs to other cells.
            own = (
                frozenset(x.text for x in labels if on_axis(x.options[0], "mood") <= moods) - usual
            )
            twins[first, own].append(index)
            if own:
                extra = {f"~{text}" for text in own}
                slots[index].meanings = tuple(tags | extra for tags in slots[index].meanings)
    return [tuple(group) for group in twins.values() if len(group) > 1]


@lru_cache(_CACHED_LAYOUTS)
def make_plan(
    row_lengths: tuple[int, ...],
    spans: tuple[Spans, ...],
    contents: tuple[Content, ...],
    context: tuple[Tags, ...],
    pos: str,
) -> Plan:
    """`context` is what the title and any enclosing table say."""
    verbal = pos == "V"
    boxes = lay_out(row_lengths, spans)
    settled = settle(boxes, contents, verbal)
    paths = Layout(boxes, settled, verbal).paths()
    said = {tag for c in settled if isinstance(c, Label) for tags in c.options for tag in tags}
    genders = GENDERS & said if verbal else features.NOTHING
    slots, doubtful = {}, 0
    unknown: dict[str, None] = {}
    for index, own in paths.items():
        labels = [label for path in own for label in path]
        meanings = [tags for tags in _meanings(tuple(own), context, genders) if "=skip" not in tags]
        if "=form" in said and not verbal:
            meanings = [tags - {"=form"} for tags in meanings if "=form" in tags]
        if verbal and on_axis(said, "tense") and not any(label.unknown for label in labels):
            meanings = [tags for tags in meanings if not _is_pronoun(tags)]
        if meanings and (strange := [label.text for label in labels if label.unknown]):
            unknown |= dict.fromkeys(strange)
            doubtful += 1
        elif meanings:
            meanings = [_with_implied(tags, said) for tags in meanings]
            footnotes = tuple(mark for label in labels for mark in label.footnotes)
            slots[index] = Slot(tuple(meanings), footnotes, pos)
    if pos in NOUNS:
        _drop_own_gender(slots)
    if "=form" in said:
        # Two columns of nouns differ by the header of the articles before them.
        paths = {index: own + paths.get(index - 1, [])[:1] for index, own in paths.items()}
    twins = _tell_apart(slots, paths)
    return Plan(slots, doubtful, tuple(unknown), tuple(twins))
