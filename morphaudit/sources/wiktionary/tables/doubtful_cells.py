"""Settles the cells whose text is in doubt by where they stand."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby

from morphaudit.sources.wiktionary.tables.grid import CellArea
from morphaudit.sources.wiktionary.tables.headers import CellContent, CellKind, axes_of
from morphaudit.sources.wiktionary.tables.vocabulary import HeaderLabel, words_of

_PERSONS = [frozenset({person, number}) for number in ("SG", "PL") for person in "123"]
_LONGEST_I = 4  # letters in a word for "I"
_LONGEST_PRONOUN = 10


def settle_doubtful_cells(
    areas: Sequence[CellArea], contents: Sequence[CellContent], verbal: bool
) -> list[CellContent]:
    settled = list(contents)
    _clear_corner(areas, settled)
    _find_descriptions(areas, settled)
    if verbal:
        _name_persons(areas, settled)
    return settled


def _clear_corner(areas: Sequence[CellArea], contents: list[CellContent]) -> None:
    """A first ordinary cell with only headers beside it names an inflection class."""
    if CellKind.FORM in contents:
        first = contents.index(CellKind.FORM)
        rows, columns = areas[first]
        rest = [contents[n] for n in range(first + 1, len(areas)) if areas[n].rows[0] == rows[0]]
        if columns.start == 0 and rest and all(isinstance(other, HeaderLabel) for other in rest):
            contents[first] = CellKind.BLANK


def _find_descriptions(areas: Sequence[CellArea], contents: list[CellContent]) -> None:
    """A header such as "present of avoir" stands in for forms, unless it has forms of its own."""
    forms = [
        area for area, content in zip(areas, contents, strict=True) if content is CellKind.FORM
    ]
    starts = {(rows.start, columns.start) for rows, columns in forms}
    tops = {(rows.start, columns) for rows, columns in forms}
    for index, (rows, columns) in enumerate(areas):
        if isinstance(label := contents[index], HeaderLabel) and label.describes:
            has_forms = (rows.start, columns.stop) in starts or (rows.stop, columns) in tops
            contents[index] = label if has_forms else CellKind.GAP


def _runs(
    areas: Sequence[CellArea], contents: Sequence[CellContent]
) -> Iterator[dict[int, HeaderLabel]]:
    """Each series of unknown headers along a row or down a column, by their indexes."""
    lines = defaultdict(list)
    for index, (rows, columns) in enumerate(areas):
        if contents[index] is not CellKind.BLANK:
            lines["row", rows.start].append(index)
            lines["column", columns.start].append(index)
    unknown = {n: c for n, c in enumerate(contents) if isinstance(c, HeaderLabel) and c.unknown}
    for line in lines.values():
        for is_unknown, run in groupby(line, unknown.__contains__):
            if is_unknown:
                yield {index: unknown[index] for index in run}


def _name_persons(areas: Sequence[CellArea], contents: list[CellContent]) -> None:
    """Where a table has tenses but no persons, six short native headers are its pronouns."""
    axes = {
        axis
        for content in contents
        if isinstance(content, HeaderLabel)
        for axis in axes_of(content)
    }
    if "tense" not in axes or axes & {"person", "gender"}:
        return
    for run in list(_runs(areas, contents)):
        longest = [max(map(len, words_of(label.text)), default=0) for label in run.values()]
        if (
            len(run) == len(_PERSONS)
            and longest[0] <= _LONGEST_I
            and max(longest) <= _LONGEST_PRONOUN
            and not any(label.options[0] or label.describes for label in run.values())
            and not any(letter.isdigit() for label in run.values() for letter in label.text)
        ):
            for (index, label), tags in zip(run.items(), _PERSONS, strict=True):
                contents[index] = HeaderLabel(label.text, (tags,), pronoun=True)
