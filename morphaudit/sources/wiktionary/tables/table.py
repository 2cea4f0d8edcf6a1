"""Reads one rendered table as forms with their features."""

import re
from dataclasses import dataclass, field

from selectolax.lexbor import LexborNode

from morphaudit.sources.wiktionary.tables import features
from morphaudit.sources.wiktionary.tables.cell_bundles import (
    CellBundles,
    TableBundles,
    table_bundles,
)
from morphaudit.sources.wiktionary.tables.cell_forms import MAX_CELL_LENGTH, CellForm, is_prose
from morphaudit.sources.wiktionary.tables.cell_kinds import CellReader, read_header
from morphaudit.sources.wiktionary.tables.features import NOTHING, Tags
from morphaudit.sources.wiktionary.tables.grid import TableCells, TableTooLargeError, collect_cells
from morphaudit.sources.wiktionary.tables.headers import CellContent, CellKind
from morphaudit.sources.wiktionary.tables.marked_text import BREAK, mark_up, plain
from morphaudit.sources.wiktionary.tables.title_and_notes import (
    Footnotes,
    frame_title,
    is_title,
    read_title,
)
from morphaudit.sources.wiktionary.tables.vocabulary import Vocabulary

# A first row that says one of these, such as "Feminine, a-stem", describes the lexeme.
_OF_LEXEME = features.GENDERS | {"=skip", "=ordinal"}
_LABELLED_LINE = re.compile(rf"{BREAK}(?=[^{BREAK}:]{{1,80}}:)")


@dataclass
class TableReading:
    forms: list[tuple[str, str, str | None]] = field(default_factory=list)  # + bundle, qualifier
    lemma: str | None = None  # as the title gives it
    inflection_class: str | None = None
    cells_left_out: int = 0
    unknown_headers: list[str] = field(default_factory=list)


class _TableReader:
    def __init__(self, vocabulary: Vocabulary, pos: str, page: str, notes: Footnotes) -> None:
        self._vocabulary, self._pos, self._page, self._notes = vocabulary, pos, page, notes
        self.reading = TableReading()

    def take_title(self, marked: str) -> Tags:
        if not marked:
            return NOTHING
        title = read_title(marked, self._vocabulary)
        self.reading.lemma = self.reading.lemma or title.lemma
        self.reading.inflection_class = self.reading.inflection_class or title.inflection_class
        return title.tags

    def read(self, table: TableCells, context: tuple[Tags, ...]) -> None:
        """`context` is what the frame's title and any enclosing table say."""
        vocabulary, texts = self._vocabulary, table.texts
        if not texts:
            return
        reader = CellReader(vocabulary, self._page, texts)
        is_titled = table.is_titled or is_title(table.caption)
        title = self.take_title(table.caption) if is_titled else NOTHING
        if 0 not in table.inner and self._begins_with_title(table):
            title |= self.take_title(texts[0])
            texts = ["", *texts[1:]]
        found: list[CellContent | list[CellForm]] = [
            read_header(text, vocabulary) if is_header else reader.read(text)
            for text, is_header in zip(texts, table.is_header, strict=True)
        ]
        context = tuple(tags | title for tags in context)
        for index in [n for n, text in enumerate(texts) if ":" in text]:
            lines = () if index in table.inner else _LABELLED_LINE.split(texts[index])
            if sum(self._take_labelled(line, reader, context) for line in lines):
                found[index] = CellKind.GAP
        for index in table.inner:
            found[index] = []
        contents = tuple([CellKind.FORM if isinstance(item, list) else item for item in found])
        bundles = table_bundles(table.row_lengths, table.spans, contents, context, self._pos)
        self._fill(bundles, [item if isinstance(item, list) else [] for item in found])
        for index, tables in table.inner.items():
            if (cell := bundles.cells.get(index)) is not None:
                lead = self.take_title(texts[index]) if len(tables) == 1 else NOTHING
                for inner in tables:
                    self.read(inner, tuple(tags | lead for tags in cell.meanings))

    def _take_labelled(self, text: str, reader: CellReader, context: tuple[Tags, ...]) -> bool:
        """Reads a cell that is its own header, such as "Infinitive: pisati"."""
        label, _, rest = text[:MAX_CELL_LENGTH].partition(":")
        tags = self._vocabulary.known_tags(plain(label))
        if not tags or "=skip" in tags or not plain(rest) or is_prose(rest):
            return False
        cell = CellBundles(
            tuple(features.combine([tags, outer]) for outer in context), (), self._pos
        )
        self.reading.forms += [
            (form, *analysis) for form, own, _ in reader.forms(rest) for analysis in cell[own]
        ]
        return True

    def _begins_with_title(self, table: TableCells) -> bool:
        """Whether the first cell is about the whole table: "Aorist: ἔλυσα", or a class."""
        text = table.texts[0][:MAX_CELL_LENGTH]
        if table.row_lengths[0] > 1 or (table.spans[0][0] is None and not table.is_header[0]):
            return False
        lead, colon, _ = plain(text).partition(":")
        tags = self._vocabulary.known_tags(lead) if colon and table.is_header[0] else None
        if is_title(text) or (tags and not tags & features.NON_FINITE):
            return True
        label = self._vocabulary.header(text)
        return label.unknown or bool(label.options[0] & _OF_LEXEME)

    def _fill(self, bundles: TableBundles, forms: list[list[CellForm]]) -> None:
        ambiguous = _ambiguous_cells(bundles, forms)
        self.reading.cells_left_out += bundles.doubtful + len(ambiguous)
        self.reading.unknown_headers += bundles.unknown_headers
        add, usage = self.reading.forms.append, self._notes.usage
        for index, cell in bundles.cells.items():
            if index in ambiguous:
                continue
            for form, own, marks in forms[index]:
                if marks:
                    own |= usage(marks)
                if cell.footnotes:
                    own |= usage(cell.footnotes, of_header=True)
                for bundle, qualifier in cell[own]:
                    add((form, bundle, qualifier))


def _ambiguous_cells(bundles: TableBundles, forms: list[list[CellForm]]) -> set[int]:
    """Cells with different forms that neither their headers nor their pronouns tell apart."""
    ambiguous: set[int] = set()
    for indistinct in bundles.indistinct:
        by_subject: dict[Tags, dict[int, str]] = {}
        for index in indistinct:
            for form, own, _ in forms[index][:1]:
                by_subject.setdefault(features.without_qualifiers(own), {})[index] = form
        for cells in by_subject.values():
            if len(cells) > 1 and len(set(cells.values())) > 1:
                ambiguous.update(cells)
    return ambiguous


def read_table(
    node: LexborNode, vocabulary: Vocabulary, code: str, pos: str, page: str
) -> TableReading:
    """Reads a table and those inside it. `code` is the language's `lang` attribute."""
    mark_up(node, code)
    try:
        table = collect_cells(node)
        reader = _TableReader(vocabulary, pos, page, Footnotes(node, table.texts, code))
        reader.read(table, (reader.take_title(frame_title(node, code)),))
    except TableTooLargeError:
        return TableReading(cells_left_out=1, unknown_headers=["(a table past the size limits)"])
    reading = reader.reading
    if not page.startswith("-"):  # else "-ам" is only an alternative ending
        reading.forms = [row for row in reading.forms if row[0][0] not in "-\u2010\u2011"]
    if all(bundle == pos for _, bundle, _ in reading.forms):
        reading.forms.clear()
    return reading
