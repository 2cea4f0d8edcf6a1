"""Works out the bundles of a table's cells. Tables from one template share the result."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice, product
from typing import NamedTuple

from morphaudit.sources.wiktionary.tables import features
from morphaudit.sources.wiktionary.tables.doubtful_cells import settle_doubtful_cells
from morphaudit.sources.wiktionary.tables.features import GENDERS, NOUNS, Tags, on_axis
from morphaudit.sources.wiktionary.tables.grid import Spans, lay_out
from morphaudit.sources.wiktionary.tables.headers import CellContent, HeaderFinder, HeaderPath
from morphaudit.sources.wiktionary.tables.vocabulary import HeaderLabel

_CACHED_LAYOUTS = 512
_CACHED_ANALYSES = 16  # for each cell
_ASPECTS = frozenset({"IPFV", "PFV"})
_OF_SUBJECT = frozenset({"person", "number", "politeness"})


class CellBundles(dict[Tags, tuple[tuple[str, str | None], ...]]):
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


class TableBundles(NamedTuple):
    """What the headers say of a table's cells, whichever forms they hold."""

    cells: dict[int, CellBundles]  # by the cell's index
    doubtful: int  # how many cells are under a header that we don't know
    unknown_headers: tuple[str, ...]
    indistinct: tuple[tuple[int, ...], ...]  # cells that no header tells apart


@lru_cache(1 << 13)
def _meanings(
    paths: tuple[HeaderPath, ...], context: tuple[Tags, ...], genders: Tags
) -> list[Tags]:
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


def _with_implied(tags: Tags, in_table: set[str]) -> Tags:
    """Adds what follows from the contrast with the table's other headers."""
    if "=lexical" in tags and not in_table >= _ASPECTS and not in_table & {"HAB", "PROG"}:
        tags -= _ASPECTS
    if "?PFV" in tags and "IPFV" in in_table and not on_axis(tags, "aspect"):
        tags |= {"PFV"}
    counted = on_axis(tags, "number") or on_axis(tags, "possession")
    if "PL" in in_table and tags & GENDERS and not counted:
        tags |= {"SG"}  # masculine, feminine, neuter, plural
    if "ABL" in tags and "AT+ESS" in in_table and not features.qualifiers(tags):
        tags = tags - {"ABL"} | {"AT+ABL"}  # the partner of an adessive
    return tags


def _is_pronoun(tags: Tags) -> bool:
    """Among a verb's tenses, a cell with a person and no more holds the pronoun."""
    axes = {features.axis(tag) for tag in features.without_qualifiers(tags)}
    return {"person", "number"} <= axes <= _OF_SUBJECT


def _drop_own_gender(cells: dict[int, CellBundles]) -> None:
    """A gender that all of a noun's cells share belongs to the lexeme."""
    genders = {tags & GENDERS for cell in cells.values() for tags in cell.meanings}
    if len(genders) == 1:
        for cell in cells.values():
            cell.meanings = tuple(tags - GENDERS for tags in cell.meanings)


def _tell_apart(
    cells: dict[int, CellBundles], paths: dict[int, list[HeaderPath]]
) -> list[tuple[int, ...]]:
    """Where headers differ in words but not in tags, later cells get those words as a qualifier."""
    by_meaning = defaultdict(list)
    for index, cell in cells.items():
        by_meaning[cell.meanings].append(index)
    indistinct: dict[tuple[int, frozenset[str]], list[int]] = defaultdict(list)
    for first, *others in by_meaning.values():
        usual = {label.text for path in paths[first] for label in path}
        for index in (first, *others):
            moods = on_axis(frozenset().union(*cells[index].meanings), "mood")
            labels = (label for path in paths[index] for label in path)
            # A mood that a nearer header overrode belongs to other cells.
            own = (
                frozenset(x.text for x in labels if on_axis(x.options[0], "mood") <= moods) - usual
            )
            indistinct[first, own].append(index)
            if own:
                extra = {f"~{text}" for text in own}
                cells[index].meanings = tuple(tags | extra for tags in cells[index].meanings)
    return [tuple(group) for group in indistinct.values() if len(group) > 1]


@lru_cache(_CACHED_LAYOUTS)
def table_bundles(
    row_lengths: tuple[int, ...],
    spans: tuple[Spans, ...],
    contents: tuple[CellContent, ...],
    context: tuple[Tags, ...],
    pos: str,
) -> TableBundles:
    """`context` is what the title and any enclosing table say."""
    verbal = pos == "V"
    areas = lay_out(row_lengths, spans)
    settled = settle_doubtful_cells(areas, contents, verbal)
    paths = HeaderFinder(areas, settled, verbal).paths()
    in_table = {
        tag for c in settled if isinstance(c, HeaderLabel) for tags in c.options for tag in tags
    }
    genders = GENDERS & in_table if verbal else features.NOTHING
    cells, doubtful = {}, 0
    unknown: dict[str, None] = {}
    for index, own in paths.items():
        labels = [label for path in own for label in path]
        meanings = [tags for tags in _meanings(tuple(own), context, genders) if "=skip" not in tags]
        if "=form" in in_table and not verbal:
            meanings = [tags - {"=form"} for tags in meanings if "=form" in tags]
        if verbal and on_axis(in_table, "tense") and not any(label.unknown for label in labels):
            meanings = [tags for tags in meanings if not _is_pronoun(tags)]
        if meanings and (strange := [label.text for label in labels if label.unknown]):
            unknown |= dict.fromkeys(strange)
            doubtful += 1
        elif meanings:
            meanings = [_with_implied(tags, in_table) for tags in meanings]
            footnotes = tuple(mark for label in labels for mark in label.footnotes)
            cells[index] = CellBundles(tuple(meanings), footnotes, pos)
    if pos in NOUNS:
        _drop_own_gender(cells)
    if "=form" in in_table:
        # Two columns of nouns differ by the header of the articles before them.
        paths = {index: own + paths.get(index - 1, [])[:1] for index, own in paths.items()}
    indistinct = _tell_apart(cells, paths)
    return TableBundles(cells, doubtful, tuple(unknown), tuple(indistinct))
