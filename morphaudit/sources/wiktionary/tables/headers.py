"""Finds the headers that govern each cell of a grid.

The grid is read from the top. A header to the left of a form is a *row header*. Any other is a
*column header*, in force until one at least as wide comes beneath it, or a *band*, which stands
alone in its row and governs all that follows. The column headers above a cell's row headers are
its *corner*, where tables like to name the mood.
"""

from collections.abc import Iterator, Sequence
from enum import StrEnum
from itertools import chain
from typing import NamedTuple

from morphaudit.schema.inventory import dimension
from morphaudit.sources.wiktionary.tables.features import axis
from morphaudit.sources.wiktionary.tables.grid import CellArea
from morphaudit.sources.wiktionary.tables.vocabulary import HeaderLabel


class CellKind(StrEnum):  # strings hash quickly, and a layout is looked up by its contents
    BLANK = "blank"
    GAP = "gap"  # a dash or a remark, where a form could stand
    FORM = "form"


CellContent = CellKind | HeaderLabel
HeaderPath = tuple[HeaderLabel, ...]  # the headers of one place in the grid, nearest first


class _PlacedHeader(NamedTuple):
    label: HeaderLabel
    area: CellArea


def axes_of(label: HeaderLabel) -> set[str]:
    return {axis(tag) for option in label.options for tag in option if tag[0] != "="}


def _alike(one: _PlacedHeader, other: _PlacedHeader) -> bool:
    """Whether two headers name values of one dimension, as "perfect" and "imperfective" do."""
    ours, theirs = ({*map(dimension, chain(*h.label.options))} - {None} for h in (one, other))
    return bool(ours & theirs)


def _names_person(headers: Sequence[_PlacedHeader]) -> bool:
    return any("person" in axes_of(header.label) and not header.label.pronoun for header in headers)


def _is_feature(label: HeaderLabel) -> bool:
    """Of corners that we can't read whole, only one with a mood or tense bears on its cells."""
    bears = not label.unknown or axes_of(label) & {"mood", "tense"}
    return bool(bears) and "=skip" not in label.options[0]


def _within(inner: range, outer: range) -> bool:
    return outer.start <= inner.start and inner.stop <= outer.stop


class HeaderFinder:
    """Goes down one grid, and keeps the headers that are in force."""

    def __init__(
        self, areas: Sequence[CellArea], contents: Sequence[CellContent], verbal: bool
    ) -> None:
        self._areas, self._contents, self._verbal = areas, contents, verbal
        height = max((area.rows.stop for area in areas), default=0)
        self._width = max((area.columns.stop for area in areas), default=0)
        self._grid: list[list[int | None]] = [[None] * self._width for _ in range(height)]
        for index, (rows, columns) in enumerate(areas):
            for row in rows:
                self._grid[row][columns.start : columns.stop] = [index] * len(columns)
        self._stacks: list[list[_PlacedHeader]] = [
            [] for _ in range(self._width)
        ]  # outermost first
        self._bands: list[_PlacedHeader] = []
        self._pronouns: dict[tuple[HeaderLabel, range], list[_PlacedHeader]] = {}
        self._block_start = 0  # the row after the last one with forms
        self._above: set[int] = set()  # headers in a row of forms that govern what is below

    def paths(self) -> dict[int, list[HeaderPath]]:
        """For each cell with forms, by its index, the headers of each place that it covers."""
        found: dict[int, dict[HeaderPath, None]] = {}
        for row, slots in enumerate(self._grid):
            cells = [index for index in dict.fromkeys(slots) if index is not None]
            starting = [index for index in cells if self._areas[index].rows.start == row]
            headers = [header for header in map(self._header, starting) if header]
            has_forms = any(self._contents[index] is CellKind.FORM for index in cells)
            if any(map(self._is_data, starting)) or (has_forms and headers):
                self._take_stray_headers(row, starting)
                self._block_start = row + 1
            else:
                if headers and not self._is_empty_row(row, headers[-1]):
                    self._take_header_row(row, starting, headers)
                continue
            for index in cells:
                if self._contents[index] is CellKind.FORM:
                    found.setdefault(index, {}).update(dict.fromkeys(self._paths(row, index)))
        return {index: list(paths) for index, paths in found.items()}

    def _is_data(self, index: int | None) -> bool:
        return index is not None and self._contents[index] in (CellKind.FORM, CellKind.GAP)

    def _header(self, index: int | None) -> _PlacedHeader | None:
        if index is not None and isinstance(label := self._contents[index], HeaderLabel):
            return _PlacedHeader(label, self._areas[index])
        return None

    def _is_empty_row(self, row: int, header: _PlacedHeader) -> bool:
        """Whether this is a row header like its neighbours, whose cells happen to be empty."""
        columns = header.area.columns
        for other in (row - 1, row + 1):
            if 0 <= other < len(self._grid) and any(map(self._is_data, self._grid[other])):
                neighbour = self._header(self._grid[other][columns.start])
                if neighbour and neighbour.area.columns == columns and neighbour != header:
                    alike = axes_of(neighbour.label) & axes_of(header.label)
                    if alike and any(map(self._is_data, self._grid[other][columns.stop :])):
                        return True
        return False

    def _take_header_row(self, row: int, cells: list[int], headers: list[_PlacedHeader]) -> None:
        if len(headers) == 1 and self._is_band(row, headers[0]):
            self._take_band(headers[0])
            return
        pronouns = [header for header in headers if self._take_pronoun(header)]
        for index in cells:
            header, columns = self._header(index), self._areas[index].columns
            among_pronouns = pronouns and _names_person(self._stacks[columns.start])
            if header in pronouns or (header is None and among_pronouns):
                continue
            self._clear(columns, header)
            if header:
                self._push(header)
        # A narrow block has a short band, which still ends the one of its kind before it.
        last = self._bands[-1] if self._bands else None
        if len(headers) == 1 and last and not self._is_fresh(last) and _alike(last, headers[0]):
            self._bands.pop()

    def _take_pronoun(self, header: _PlacedHeader) -> bool:
        """A strange word under a person is its pronoun, and further down it stands for that."""
        if not (header.label.pronoun or header.label.unknown):
            return False
        columns = header.area.columns
        if _names_person(self._stacks[columns.start]):
            self._pronouns[header.label, columns] = self._stacks[columns.start]
        elif stack := self._pronouns.get((header.label, columns)):
            self._stacks[columns.start : columns.stop] = [stack] * len(columns)
        return (header.label, columns) in self._pronouns

    def _is_band(self, row: int, header: _PlacedHeader) -> bool:
        rows, columns = header.area
        if len(rows) > 1 or any(self._header(i) not in (None, header) for i in self._grid[row]):
            return False
        if columns.start == 0:
            return True
        # Beneath column headers of its own kind, it is one more of them.
        replaces = any(_alike(old, header) for old in self._stacks[columns.start][-1:])
        return columns.stop == self._width and len(columns) > 1 and not replaces

    def _take_band(self, band: _PlacedHeader) -> None:
        fresh = [old for old in self._bands if old.area.rows.start >= self._block_start]
        earlier = [old for old in self._bands if old not in fresh]
        # It replaces the band of its own kind and those below it, or else the innermost.
        alike = (n for n, old in enumerate(earlier) if axes_of(old.label) & axes_of(band.label))
        self._bands = [*earlier[: next(alike, -1)], *fresh[-4:], band]
        for column, stack in enumerate(self._stacks):
            if stack and not self._has_data(column, stack[-1].area.rows.stop, band.area.rows.start):
                self._stacks[column] = [old for old in stack if self._is_fresh(old)]

    def _has_data(self, column: int, start: int, stop: int) -> bool:
        return any(self._is_data(row[column]) for row in self._grid[start:stop])

    def _is_fresh(self, header: _PlacedHeader) -> bool:
        return header.area.rows.start >= self._block_start

    def _outlasts(self, old: _PlacedHeader, columns: range, new: _PlacedHeader | None) -> bool:
        """Whether a header of an earlier block still holds when these columns are headed anew."""
        last_band = self._bands[-1].area.rows.start if self._bands else 0
        if old.area.rows.start < last_band or not _within(columns, old.area.columns):
            return False
        if new and _alike(old, new):
            return False
        if old.area.columns != columns:
            return True
        # One as wide may only take the place of the narrower ones beneath it.
        lowest = self._stacks[columns.start][-1]
        return new is not None and lowest.area.columns != columns and _alike(lowest, new)

    def _clear(self, columns: range, new: _PlacedHeader | None) -> None:
        ended = {
            old
            for column in columns
            for old in self._stacks[column]
            if not self._is_fresh(old) and not self._outlasts(old, columns, new)
        }
        for header in ended:
            for column in header.area.columns:
                self._stacks[column] = [old for old in self._stacks[column] if old != header]

    def _push(self, header: _PlacedHeader) -> None:
        for column in header.area.columns:
            self._stacks[column] = [*self._stacks[column][-7:], header]

    def _take_stray_headers(self, row: int, cells: list[int]) -> None:
        """Where two tables stand side by side, one may begin while the other goes on."""
        for position, index in enumerate(cells):
            if (header := self._header(index)) is None:
                continue
            rows, columns = header.area
            below = (
                self._grid[rows.stop][columns.start : columns.stop]
                if rows.stop < len(self._grid)
                else []
            )
            if not any(map(self._is_data, below)) or len(rows) > 1:
                continue
            leads_nowhere = not any(map(self._is_data, self._grid[row][columns.stop :]))
            before_header = any(map(self._header, cells[position + 1 : position + 2]))
            if leads_nowhere or (before_header and self._header(below[0])):
                self._above.add(index)
                self._clear(columns, header)
                self._push(header)

    def _row_headers(self, row: int, column: int) -> tuple[list[_PlacedHeader], list[int]]:
        """The nearest run of headers to the left, and the columns of that run."""
        headers: list[_PlacedHeader] = []
        columns: list[int] = []
        for left in range(column - 1, -1, -1):
            index = self._grid[row][left]
            if self._is_data(index) or index in self._above:
                if headers:
                    break
                columns = []
                continue
            header, stack = self._header(index), self._stacks[left]
            # An empty cell in a column of forms is a missing form, whose headers are its own.
            if header or not (stack and self._has_data(left, stack[-1].area.rows.stop, row + 2)):
                columns.append(left)
            if header and header not in headers:
                headers.append(header)
        if _names_person(headers) and (headers[0].label.unknown or headers[0].label.pronoun):
            del headers[0]
        return headers, columns

    def _column_stacks(self, row: int, columns: range) -> list[list[_PlacedHeader]]:
        """A form that fills all the columns under a header doesn't vary as they do."""
        stacks = self._stacks[columns.start : columns.stop]
        shared = [header for header in stacks[0] if all(header in stack for stack in stacks)]
        if len(stacks) == 1 or not (shared or self._verbal):
            return stacks
        parent = shared[-1].area.columns if shared else range(self._width)
        before = self._grid[row][parent.start : columns.start]
        after = self._stacks[columns.stop : parent.stop]
        fills = not any(map(self._is_data, before)) and not any(len(s) > len(shared) for s in after)
        return [shared] if fills else stacks

    def _paths(self, row: int, index: int) -> Iterator[HeaderPath]:
        columns = self._areas[index].columns
        beside, corner_columns = self._row_headers(row, columns.start)
        corner = [header for left in corner_columns for header in reversed(self._stacks[left])]
        # A corner may also name an inflection class or a stem, which says nothing of the cell.
        corner = [header for header in corner if _is_feature(header.label)]
        # A number at the edge of several rows holds across them, past any nearer headers.
        edge = self._header(self._grid[row][0])
        spanning = edge and beside and len(edge.area.rows) > len(beside[-1].area.rows)
        far = [edge] if edge and spanning and axes_of(edge.label) == {"number"} else []
        for stack in self._column_stacks(row, columns):
            above = (*reversed(stack), *corner, *reversed(self._bands))
            headers = (*beside, *sorted(above, key=lambda header: -header.area.rows.stop), *far)
            yield tuple(header.label for header in dict.fromkeys(headers))
