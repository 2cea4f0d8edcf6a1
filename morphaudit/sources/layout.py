"""Tells from a file's first lines which column holds what, or why the file isn't UniMorph."""

import re
from collections.abc import Sequence
from itertools import pairwise

from morphaudit.errors import InputError
from morphaudit.schema.bundle import is_bundle, part_of_speech
from morphaudit.schema.dataset import Layout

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

Row = list[str]


def find_layout(lines: Sequence[str], comments: Sequence[str]) -> tuple[Layout, dict[int, str]]:
    """The layout, and the title and header rows by line. In `lines`, comments are empty."""
    rows = {n: _cells(line) for n, line in enumerate(lines, 1) if line.strip()}
    if not rows:
        raise InputError("the file has no rows")
    headings, named = _headings(rows)
    data = [row for n, row in rows.items() if n not in headings]
    if not data:
        raise InputError("the file has a heading, but no rows")
    if _most([len(row) == 10 and bool(re.match(r"\d+([-.]\d+)?$", row[0])) for row in data]):
        if _most(["=" in _at(row, 5) for row in data if _at(row, 5) != "_"]):
            raise InputError("a Universal Dependencies treebank, which `audit --treebank` reads")
        return CONLLU, {}
    named = named or next(filter(None, (_named(_cells(text)) for text in comments)), None)
    is_text = _is_running_text(rows)
    lemma, form, features = named or (_token_order(data) if is_text else _columns(data))
    bundles = [_at(row, features).rpartition(" ")[2] for row in data]
    is_clauses = _most(["(" in text and not part_of_speech(text) for text in bundles])
    layout = Layout(
        lemma, form, features, "sentences" if is_text else "clauses" if is_clauses else "paradigms"
    )
    return layout, {n: lines[n - 1].strip() for n in headings}


def _cells(line: str) -> Row:
    return [cell.strip() for cell in line.split("\t")]


def _at(row: Row, column: int) -> str:
    return row[column] if column < len(row) else ""


def _most(facts: Sequence[bool]) -> bool:
    return 2 * sum(facts) > len(facts)


def _is_running_text(rows: dict[int, Row]) -> bool:
    """Whether most runs of rows end in a full stop or the like, as sentences do."""
    last = [row for (n, row), (m, _) in pairwise([*rows.items(), (0, [])]) if m != n + 1]
    ends = [bool(re.fullmatch(r"[^\w\s,-]+", r[0])) and _at(r, 1) in (r[0], "_") for r in last]
    return 2 <= len(rows) / len(last) <= (200 if len(last) > 1 else 50) and _most(ends)


def _header_words(row: Row) -> dict[str, int]:
    return {
        name: column
        for column, cell in reversed(list(enumerate(row)))
        for name, words in _HEADER_WORDS.items()
        if re.fullmatch(words, re.sub(r"[\W_]+", " ", cell).strip().lower())
    }


def _named(row: Row) -> tuple[int, int, int] | None:
    named = _header_words(row)
    return (named["lemma"], named["form"], named["features"]) if len(named) == 3 else None


def _headings(rows: dict[int, Row]) -> tuple[list[int], tuple[int, int, int] | None]:
    """The lines above the data, and the columns if a header names all three."""
    numbers = list(rows)[:_MAX_HEADINGS]
    for count, number in enumerate(numbers, 1):
        row = rows[number]
        if named := _named(row):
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


def _token_order(data: list[Row]) -> tuple[int, int, int]:
    """The shared tasks put a token's form first. Forms are more varied and longer than lemmas."""
    first, second = ({_at(row, column) for row in data} for column in (0, 1))
    has_gaps = any((_at(row, 0) == "_") != (_at(row, 1) == "_") for row in data)
    is_form_first = has_gaps or len("".join(first)) >= len("".join(second))
    return (1, 0, 2) if is_form_first else (0, 1, 2)


def _columns(data: list[Row]) -> tuple[int, int, int]:
    """The columns of lemma, form and features."""
    full = [row for row in data if len(row) >= 3]
    if not full or (len(data) >= _ENOUGH_ROWS and 10 * len(full) < len(data)):
        return _two_columns(data)
    # Spreadsheets and data frames leave an empty or numbered column in front.
    start = int(
        all(re.fullmatch(r"\d*", row[0]) for row in full)
        and _most([bool(_at(row, 3)) for row in full])
    )
    sample = full[:: len(full) // _SCORED_ROWS + 1]
    scores = {
        column: sum(_likeness(_at(row, column)) for row in sample) / len(sample)
        for column in (start + 2, start + 1, start, *range(start + 3, start + 8))
    }
    if scores[start] > 0.5 < scores[start + 2] and _most([bool(_at(r, 3)) for r in full]):
        return start + 1, start + 3, start + 2  # reinflection: the source form stands as lemma
    best = max(scores, key=lambda column: scores[column])
    is_chance = len(full) < _ENOUGH_ROWS and not any(";" in _at(row, best) for row in full)
    if scores[best] < 0.4 or (is_chance and best not in (start + 1, start + 2)):
        written = (_at(row, start + 2) for row in full)
        if len(full) >= _ENOUGH_ROWS and not _most([t.isupper() or ";" in t for t in written]):
            raise InputError("no column holds UniMorph features, such as V;PST")
        best = start + 2
    if best == start + 1:
        return start, start + 2, best
    if best != start + 2:
        raise InputError(
            f"the features are in column {best + 1}, so the lemma's and form's columns are "
            "unclear; name them in a header row: lemma, form, features"
        )
    words = [row for row in full if all(map(str.isalpha, row[start:best]))]
    first, second = (len({row[column] for row in words}) for column in (start, start + 1))
    if first >= _ENOUGH_ROWS and first >= 2 * second >= 6:
        return start + 1, start, best
    return start, start + 1, best


def _likeness(text: str) -> float:
    """Words such as `in` and `art` are tags too, so lower case counts for less."""
    return is_bundle(text) * (0.6 if text.islower() and ";" not in text else 1)


def _two_columns(data: list[Row]) -> tuple[int, int, int]:
    analyses = (_at(row, 1).rpartition(" ") for row in data)
    if _most([bool(lemma) and "(" in tags and is_bundle(tags) for lemma, _, tags in analyses]):
        return 1, 0, 1  # a clause, then its lemma and features in one column
    if _most([len(row) == 2 for row in data]):
        has_features = _most([is_bundle(_at(row, 1)) for row in data])
        raise InputError(
            f"the rows have two columns, with no {'forms' if has_features else 'features'}; "
            "UniMorph has three: lemma, form and features"
        )
    for mark, name in {",": "commas", "|": "bars", " ": "spaces", ";": "semicolons"}.items():
        if _most([row[0].count(mark) >= 2 for row in data]):
            raise InputError(
                f"no tabs: the columns seem to be separated by {name}; "
                "save the file as tab-separated text"
            )
    raise InputError("not UniMorph: its lines do not have three tab-separated columns")
