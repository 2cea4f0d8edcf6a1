"""Settles the cells whose text is in doubt by where they stand."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby

from morphaudit.sources.wiktionary.tables.grid import Box
from morphaudit.sources.wiktionary.tables.headers import Content, Kind, axes_of
from morphaudit.sources.wiktionary.tables.vocabulary import Label, words_of

_PERSONS = [frozenset({person, number}) for number in ("SG", "PL") for person in "123"]
_LONGEST_I = 4  # letters in a word for "I"
_LONGEST_PRONOUN = 10


def settle(boxes: Sequence[Box], contents: Sequence[Content], verbal: bool) -> list[Content]:
    settled = list(contents)
    _clear_corner(boxes, settled)
    _find_descriptions(boxes, settled)
    if verbal:
        _name_persons(boxes, settled)
    return settled


def _clear_corner(boxes: Sequence[Box], contents: list[Content]) -> None:
    """A first ordinary cell with only headers beside it names an inflection class."""
    if Kind.FORM in contents:
        first = contents.index(Kind.FORM)
        rows, columns = boxes[first]
        rest = [contents[n] for n in range(first + 1, len(boxes)) if boxes[n].rows[0] == rows[0]]
        if columns.start == 0 and rest and all(isinstance(other, Label) for other in rest):
            contents[first] = Kind.BLANK


def _find_descriptions(boxes: Sequence[Box], contents: list[Content]) -> None:
    """A header such as "present of avoir" stands in for forms, unless it has forms of its own."""
    forms = [box for box, content in zip(boxes, contents, strict=True) if content is Kind.FORM]
    starts = {(rows.start, columns.start) for rows, columns in forms}
    tops = {(rows.start, columns) for rows, columns in forms}
    for index, (rows, columns) in enumerate(boxes):
        if isinstance(label := contents[index], Label) and label.describes:
            has_forms = (rows.start, columns.stop) in starts or (rows.stop, columns) in tops
            contents[index] = label if has_forms else Kind.GAP


def _runs(boxes: Sequence[Box], contents: Sequence[Content]) -> Iterator[dict[int, Label]]:
    """Each series of unknown headers along a row or down a column, by their indexes."""
    lines = defaultdict(list)
    for index, (rows, columns) in enumerate(boxes):
        if contents[index] is not Kind.BLANK:
            lines["row", rows.start].append(index)
            lines["column", columns.start].append(index)
    unknown = {n: c for n, c in enumerate(contents) if isinstance(c, Label) and c.unknown}
    for line in lines.values():
        for is_unknown, run in groupby(line, unknown.__contains__):
            if is_unknown:
                yield {index: unknown[index] for index in run}


def _name_persons(boxes: Sequence[Box], contents: list[Content]) -> None:
    """Where a table has tenses but no persons, six short native headers are its pronouns."""
    axes = {axis for content in contents if isinstance(content, Label) for axis in axes_of(content)}
    if "tense" not in axes or axes & {"person", "gender"}:
        return
    for run in list(_runs(boxes, contents)):
        longest = [max(map(len, words_of(label.text)), default=0) for label in run.values()]
        if (
            len(run) == len(_PERSONS)
            and longest[0] <= _LONGEST_I
            and max(longest) <= _LONGEST_PRONOUN
            and not any(label.options[0] or label.describes for label in run.values())
            and not any(letter.isdigit() for label in run.values() for letter in label.text)
        ):
            for (index, label), tags in zip(run.items(), _PERSONS, strict=True):
                contents[index] = Label(label.text, (tags,), pronoun=True)
