"""Tells from a file's first lines which column holds what, or why the file isn't UniMorph."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from morphaudit.errors import InputError
from morphaudit.schema.bundle import is_bundle, word_class
from morphaudit.schema.dataset import READING_VERSION, Layout

CONLLU = Layout(lemma=2, form=1, features=5, kind="sentences")
_HEADER_WORDS = {
    "lemma": r"lemma(s|ta)?|lexemes?|citation( form)?|base( form)?|headword",
    "form": r"((inflected|word|surface|target) ?)?forms?|inflect(ion|ed)|word|target",
    "features": r"(\w+ )?(features?|feats|tags?|tagset|bundles?)|msd|unimorph|morphology",
}
_MAX_HEADINGS = 10
# With fewer rows than this, the shape of a file says little, and the usual layout is taken.
_SCORED_ROWS = 150
_ENOUGH_ROWS = 20

Fields = list[str]  # of one line
ColumnNumbers = tuple[int, int, int]  # of the lemma, the form and the features


class NotUniMorphError(InputError):
    """The file is some other kind of table or document."""


class NoRowsError(InputError):
    """The file holds no rows of any kind."""


def find_layout(
    lines: Sequence[str], comments: Sequence[str], version: int = READING_VERSION
) -> tuple[Layout, dict[int, str]]:
    """The layout, and the title and header rows by line. In `lines`, comments are empty."""
    rows = {n: _fields(line) for n, line in enumerate(lines, 1) if line.strip()}
    if not rows:
        raise NoRowsError("the file has no rows")
    headings, named = _headings(rows)
    if version > 1:
        headings, named = _data_frame_headings(rows, headings, named)
    data = [row for n, row in rows.items() if n not in headings]
    if not data:
        raise NoRowsError("the file has a heading, but no rows")
    if most([len(row) == 10 and bool(re.match(r"\d+([-.]\d+)?$", row[0])) for row in data]):
        if most(["=" in _field(row, 5) for row in data if _field(row, 5) != "_"]):
            raise NotUniMorphError(
                "a Universal Dependencies treebank, which `audit --treebank` reads"
            )
        return CONLLU, {}
    named = named or next(filter(None, (named_columns(_fields(text)) for text in comments)), None)
    is_text = _is_running_text(rows)
    lemma, form, features = named or (_token_order(data) if is_text else _columns(data))
    bundles = [_field(row, features).rpartition(" ")[2] for row in data]
    is_clauses = most(["(" in text and not word_class(text) for text in bundles])
    layout = Layout(
        lemma, form, features, "sentences" if is_text else "clauses" if is_clauses else "paradigms"
    )
    is_inferred = not named and layout.kind == "paradigms" and form < lemma != features
    layout = replace(layout, order="named" if named else "inferred" if is_inferred else "usual")
    layout = replace(layout, is_numbered=min(lemma, form, features) > 0 and is_numbered(data))
    return layout, {n: lines[n - 1].strip() for n in headings}


def _fields(line: str) -> Fields:
    return [cell.strip() for cell in line.split("\t")]


def _field(row: Fields, column: int) -> str:
    return row[column] if column < len(row) else ""


def most(facts: Sequence[bool]) -> bool:
    return 2 * sum(facts) > len(facts)


def has_tabs(lines: Sequence[str]) -> bool:
    """Whether tabs separate the columns, even if many lines have lost theirs."""
    full = sum(line.count("\t") > 1 for line in lines)
    return _are_enough_full_rows(full, len(lines)) or most(["\t" in line.strip() for line in lines])


def _are_enough_full_rows(full: int, rows: int) -> bool:
    return full > 0 and (rows < _ENOUGH_ROWS or 10 * full >= rows)


def is_numbered(rows: Sequence[Fields]) -> bool:
    """Spreadsheets and data frames leave an empty or numbered column in front."""
    full = [row for row in rows if len(row) >= 3]
    return all(re.fullmatch(r"[\d.]*", row[0]) for row in full) and most(
        [bool(_field(row, 3)) for row in full]
    )


def _is_running_text(rows: dict[int, Fields]) -> bool:
    """Whether most runs of rows end in a full stop or the like, as sentences do."""
    last = [row for (n, row), (m, _) in pairwise([*rows.items(), (0, [])]) if m != n + 1]
    ends = [bool(re.fullmatch(r"[^\w\s,-]+", r[0])) and _field(r, 1) in (r[0], "_") for r in last]
    return 2 <= len(rows) / len(last) <= (200 if len(last) > 1 else 50) and most(ends)


def _header_words(row: Fields) -> dict[str, int]:
    return {
        name: column
        for column, cell in reversed(list(enumerate(row)))
        for name, words in _HEADER_WORDS.items()
        if re.fullmatch(words, re.sub(r"[\W_]+", " ", cell).strip().lower())
    }


def named_columns(row: Fields) -> ColumnNumbers | None:
    named = _header_words(row)
    return (named["lemma"], named["form"], named["features"]) if len(named) == 3 else None


def _headings(rows: dict[int, Fields]) -> tuple[list[int], ColumnNumbers | None]:
    """The lines above the data, and the columns if a header names all three."""
    numbers = list(rows)[:_MAX_HEADINGS]
    for count, number in enumerate(numbers, 1):
        row = rows[number]
        if named := named_columns(row):
            return numbers[:count], named
        words = _header_words(row)
        others = [cell for column, cell in enumerate(row) if column not in words.values()]
        if any(is_bundle(cell) or re.search(r"[A-Z\d][;.][A-Z\d]", cell) for cell in others):
            break
        if sum(map(bool, row)) >= 3 and words.keys() - {"form"}:
            return numbers[:count], None
    # A row that lost its tabs, or its features, is a fault to report and not a title.
    for count, number in enumerate(numbers):
        row = rows[number]
        if sum(map(bool, row)) > 1 or re.search(r"[A-Z\d];[A-Z\d]|\b[NV]$", "".join(row)):
            return numbers[:count], None
    return [], None


def _data_frame_headings(
    rows: dict[int, Fields], headings: list[int], named: ColumnNumbers | None
) -> tuple[list[int], ColumnNumbers | None]:
    """R and pandas write a header even for columns with no names, and R leaves out its first."""
    data = [row for n, row in rows.items() if n not in headings]
    if named:
        lemma, form, features = named
        width, sample = len(rows[headings[-1]]), data[:_SCORED_ROWS]
        here, beside = (sum(_bundle_score(_field(r, features + n)) for r in sample) for n in (0, 1))
        has_row_names = beside > here and most([len(row) == width + 1 for row in sample])
        return headings, (lemma + 1, form + 1, features + 1) if has_row_names else named
    if len(data) < 2:
        return headings, None
    first = [cell for cell in data[0] if cell]
    numbers = [re.sub(r"(?i)^(v|x|column|col|field)[ ._]?", "", cell) for cell in first]
    is_counted = numbers in ([str(n + start) for n in range(len(first))] for start in (0, 1))
    is_unnumbered = not data[0][0].isdigit() and all(row[0].isdigit() for row in data[1:])
    has_no_tags = not any(_bundle_score(cell) == 1 for cell in first)
    if len(first) > 2 and (is_counted or (is_unnumbered and has_no_tags)):
        return list(rows)[: len(headings) + 1], None
    return headings, None


def _token_order(data: list[Fields]) -> ColumnNumbers:
    """The shared tasks put a token's form first. Forms are more varied and longer than lemmas."""
    first, second = ({_field(row, column) for row in data} for column in (0, 1))
    has_gaps = any((_field(row, 0) == "_") != (_field(row, 1) == "_") for row in data)
    is_form_first = has_gaps or len("".join(first)) >= len("".join(second))
    return (1, 0, 2) if is_form_first else (0, 1, 2)


def _columns(data: list[Fields]) -> ColumnNumbers:
    full = [row for row in data if len(row) >= 3]
    if not _are_enough_full_rows(len(full), len(data)):
        return _two_columns(data)
    start = int(is_numbered(full))
    sample = full[:: len(full) // _SCORED_ROWS + 1]
    scores = {
        column: sum(_bundle_score(_field(row, column)) for row in sample) / len(sample)
        for column in (start + 2, start + 1, start, *range(start + 3, start + 8))
    }
    if scores[start] > 0.5 < scores[start + 2] and most([bool(_field(r, 3)) for r in full]):
        return start + 1, start + 3, start + 2  # reinflection: the source form stands as lemma
    best = max(scores, key=lambda column: scores[column])
    is_chance = len(full) < _ENOUGH_ROWS and not any(";" in _field(row, best) for row in full)
    if scores[best] < 0.4 or (is_chance and best not in (start + 1, start + 2)):
        written = (_field(row, start + 2) for row in full)
        if len(full) >= _ENOUGH_ROWS and not most([t.isupper() or ";" in t for t in written]):
            raise NotUniMorphError("no column holds UniMorph features, such as V;PST")
        best = start + 2
    if best == start + 1:
        return start, start + 2, best
    if best != start + 2:
        raise NotUniMorphError(
            f"the features are in column {best + 1}, so the lemma's and form's columns are "
            "unclear; name them in a header row: lemma, form, features"
        )
    words = [row for row in full if all(map(str.isalpha, row[start:best]))]
    first, second = (len({row[column] for row in words}) for column in (start, start + 1))
    if first >= _ENOUGH_ROWS and first >= 2 * second >= 6:
        return start + 1, start, best
    return start, start + 1, best


def _bundle_score(text: str) -> float:
    """Words such as `in` and `art` are tags too, so lower case counts for less."""
    return is_bundle(text) * (0.6 if text.islower() and ";" not in text else 1)


def _two_columns(data: list[Fields]) -> ColumnNumbers:
    analyses = (_field(row, 1).rpartition(" ") for row in data)
    if most([bool(lemma) and "(" in tags and is_bundle(tags) for lemma, _, tags in analyses]):
        return 1, 0, 1  # a clause, then its lemma and features in one column
    if most([len(row) == 2 for row in data]):
        has_features = most([is_bundle(_field(row, 1)) for row in data])
        raise NotUniMorphError(
            f"the rows have two columns, with no {'forms' if has_features else 'features'}; "
            "UniMorph has three: lemma, form and features"
        )
    raise NotUniMorphError(
        "not UniMorph: its lines are not a lemma, a form and features such as V;PST, "
        "separated by tabs, commas, semicolons or spaces"
    )
