"""Plants errors in a data set, of the kinds and in the groups in which real ones come."""

import random
import unicodedata
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce

import polars as pl

from morphaudit.text.edits import difference, words_near
from morphaudit.text.letters import is_vowel, split_letters, without_accents
from morphaudit.validators.model.stories import Story

_STRAYS = "aeiocpxy'´`*-1íéа"  # from another keyboard
_TRIES = 30


@dataclass
class Row:
    lemma: str
    form: str
    features: str
    true_form: str
    kind: str | None = None
    story: Story | None = None
    group: int | None = None  # the rows that one mistake made wrong


Changes = list[tuple[Row, str]]


def _stem(one: str, other: str) -> str:
    return difference(one, other).before


def _fits(row: Row, model: Row) -> bool:
    """Whether the row's lemma has the ending that the model's gives up."""
    shared = len(_stem(model.lemma, model.true_form))
    return shared > 1 and row.lemma[2:].endswith(model.lemma[shared:])


class Planter:
    """Each kind of error is a method, which takes a row and returns the new forms of some rows.

    The rows that are not `shown` are left out of the result, which is how a sample is made.
    """

    def __init__(self, triples: pl.DataFrame, seed: int, shown: float = 1.0) -> None:
        """Takes lemma, form, features and pos."""
        self.random = random.Random(seed)
        self.paradigms: dict[tuple[str, str], list[Row]] = defaultdict(list)
        self.cells: dict[str, list[Row]] = defaultdict(list)
        self._rhymes: dict[tuple[str, str], list[Row]] = defaultdict(list)
        self._pos: dict[str, str] = {}
        for lemma, form, features, pos in triples.iter_rows():
            row = Row(lemma, form, features, form)
            self._pos[features] = pos
            self.paradigms[lemma, pos].append(row)
            self.cells[features].append(row)
            self._rhymes[features, lemma[-3:]].append(row)
        every = [row for rows in self.paradigms.values() for row in rows]
        self.rows = [row for row in every if self.random.random() < shown]
        self._shown = {id(row) for row in self.rows}
        self._letters = [
            c for row in every[::11] for c in split_letters(row.form) if c[0].isalpha()
        ]
        self._groups = 0

    def plant(self, share: float) -> pl.DataFrame:
        """Makes about one mistake for each 1 / `share` rows. Returns the columns of `Row`."""
        kinds: dict[Callable[[Row], Changes], tuple[Story, float]] = {
            self.slip: (Story.SLIP, 28),
            self.slip_in_stem: (Story.SLIP, 8),
            self.slip_in_ending: (Story.SLIP, 8),
            self.slip_throughout: (Story.SLIP, 4),
            self.ending_left_on: (Story.SLIP, 2),
            self.other_class: (Story.CLASS, 16),
            self.missed_change: (Story.CLASS, 12),
            self.other_class_in_block: (Story.CLASS, 3),
            self.other_cell: (Story.CELL, 16),
            self.other_word: (Story.OTHER_WORD, 9),
            self.other_table: (Story.OTHER_WORD, 1.5),
            self.stump: (Story.STUMP, 5),
            self.glued: (Story.GLUED, 3),
            self.slip_in_lemma: (Story.LEMMA, 0.7),
        }
        weights = [weight for _, weight in kinds.values()]
        for kind in self.random.choices(list(kinds), weights, k=int(share * len(self.rows)) + 1):
            for row in self.random.choices(self.rows, k=_TRIES):
                if not row.kind and self._make(kind(row), kind.__name__, kinds[kind][0]):
                    break
        return self.frame()

    def frame(self) -> pl.DataFrame:
        schema = dict.fromkeys(Row.__annotations__, pl.String) | {"group": pl.Int64}
        return pl.DataFrame([tuple(vars(row).values()) for row in self.rows], schema, orient="row")

    def misread_tables(self) -> None:
        """In a share of one word class's lemmas, cells are swapped, shifted or merged."""
        start = self.random.choice(self.rows)
        cells = list(dict.fromkeys(row.features for row in self._paradigm(start)))
        way = self.random.choice(["swap", "shift", "merge"])
        count = self.random.randint(3, 14) if way == "shift" else 2
        chain = self.random.sample(cells, min(count, len(cells)))
        share = self.random.uniform(0.02, 0.4 if way == "merge" else 0.14)
        onward = chain[1:] + (chain[:1] if way == "swap" or self.random.random() < 0.5 else [])
        moves = dict(zip(chain, onward, strict=False))
        moves = dict(list(moves.items())[:1]) if way == "merge" else moves
        tables = [self._paradigm(row) for row in self.cells[chain[0]]]
        self._groups += 1
        for table in self.random.sample(tables, min(len(tables), int(share * len(tables)) + 1)):
            held = {(row.features, row.form) for row in table}
            for row in table if not any(row.kind for row in table) else ():
                if row.features in moves:
                    row.features = moves[row.features]
                    if (row.features, row.form) not in held:
                        row.kind, row.story, row.group = way, Story.CELL, self._groups
                elif way == "shift" and row.features in onward:
                    self._shown.discard(id(row))
        self.rows = [row for row in self.rows if id(row) in self._shown]

    def _make(self, changes: Changes, kind: str, story: Story) -> bool:
        self._groups += 1
        made = False
        for row, new in changes:
            right = {r.true_form for r in self._paradigm(row) if r.features == row.features}
            if (
                new.strip()
                and not row.kind
                and new not in right
                and new != row.lemma * (story == Story.LEMMA)
            ):
                setattr(row, "lemma" if story == Story.LEMMA else "form", new)
                row.kind, row.story, row.group = kind, story, self._groups
                made |= id(row) in self._shown
        return made

    def _paradigm(self, row: Row) -> list[Row]:
        return self.paradigms.get((row.lemma, self._pos[row.features]), [row])

    def _alike(self, row: Row, new: str) -> Changes:
        """A table often takes several cells from one parameter, and then all have its mistake."""
        rows = self._paradigm(row) if self.random.random() < 0.4 else [row]
        return [(other, new) for other in rows if other.form == row.form]

    def _block(self, row: Row) -> list[Row]:
        """The forms that begin most like this one."""
        rows = sorted(self._paradigm(row), key=lambda r: -len(_stem(r.form, row.form)))
        most = max(2, len(rows) // 2 if self.random.random() < 0.25 else min(6, len(rows) // 3))
        return rows[: self.random.randint(2, most)]

    def _slipped(self, word: str, start: int = 0) -> str:
        letters = split_letters(word)
        at = self.random.randrange(min(start, len(letters) - 1), len(letters))
        own, other = letters[at], self.random.choice(self._letters)
        like = [c for c in self.random.choices(self._letters, k=8) if is_vowel(c) == is_vowel(own)]
        ways = {
            "": 5,
            other + own: 3,
            own + other: 1.5,
            other: 3,
            (like or [other])[0]: 2,
            own * 2: 0.7,
            without_accents(own): 1,
            self.random.choice(_STRAYS): 0.5,
        }
        if self.random.random() < 0.2:
            letters[at : at + 2] = letters[at : at + 2][::-1]
        elif own[0].isalpha():
            letters[at] = self.random.choices(list(ways), list(ways.values()))[0]
        return unicodedata.normalize("NFC", "".join(letters)).strip() if len(letters) > 2 else word

    def slip(self, row: Row) -> Changes:
        return self._alike(row, self._slipped(row.form))

    def _with_stem_slipped(self, rows: list[Row], stem: str) -> Changes:
        slipped = self._slipped(stem) if stem else stem
        return [(row, row.form.replace(stem, slipped, 1)) for row in rows]

    def slip_in_stem(self, row: Row) -> Changes:
        block = self._block(row)
        return self._with_stem_slipped(block, reduce(_stem, (r.form for r in block)))

    def slip_throughout(self, row: Row) -> Changes:
        spared = row.lemma if self.random.random() < 0.5 else None
        rows = [r for r in self._paradigm(row) if r.form != spared]
        return self._with_stem_slipped(rows, _stem(row.lemma, row.form))

    def slip_in_lemma(self, row: Row) -> Changes:
        stem = _stem(row.lemma, row.form)
        lemma = row.lemma.replace(stem, self._slipped(stem), 1) if stem else row.lemma
        return [(r, lemma) for r in self._paradigm(row)]

    def slip_in_ending(self, row: Row) -> Changes:
        """A template has the mistake, and so do the few lemmas that use it."""
        ending = row.form[-self.random.randint(2, 3) :]
        alike = [
            r for r in self.cells[row.features] if r.form.endswith(ending) and id(r) in self._shown
        ]
        group = self.random.sample(alike, min(self.random.randint(2, 14), len(alike) // 8))
        doubled = self.random.random() < 0.25
        new = ending * 2 if doubled else self._slipped(f"--{ending}", 2).lstrip("-")
        return [(r, r.form.removesuffix(ending) + new) for r in group] if len(group) > 1 else []

    def ending_left_on(self, row: Row) -> Changes:
        stem = _stem(row.lemma, row.form)
        rows = self._paradigm(row) if self.random.random() < 0.3 else [row]
        kept = row.lemma[: len(stem) + self.random.randint(1, 3)]
        return [
            (r, kept + r.form[len(stem) :])
            for r in rows
            if len(stem) > 2 and r.form.startswith(stem)
        ]

    def _as_if(self, row: Row, model: Row) -> str:
        """The form that the row would have if it inflected as the model does."""
        shared = len(_stem(model.lemma, model.true_form))
        stem = row.lemma.removesuffix(model.lemma[shared:])
        return stem + model.true_form[shared:] if _fits(row, model) else row.form

    def _model(self, row: Row) -> Row:
        """A lemma of another class that ends alike, more or less."""
        ending = row.lemma[len(row.lemma) - self.random.choice([0, 1, 1, 1, 2]) :]
        models = self.random.choices(self.cells[row.features], k=_TRIES)
        others = (m for m in models if m.lemma.endswith(ending) and self._as_if(row, m) != row.form)
        return next(others, row)

    def other_class(self, row: Row) -> Changes:
        return self._alike(row, self._as_if(row, self._model(row)))

    def missed_change(self, row: Row) -> Changes:
        """The usual ending is put on, though the lemmas that rhyme with this one all change."""
        rhymes = self._rhymes[row.features, row.lemma[-3:]]
        if len(rhymes) < 3 or any(
            self._as_if(row, rhyme) != row.form for rhyme in self.random.choices(rhymes, k=3)
        ):
            return []
        models = self.random.choices(self.cells[row.features], k=9)
        made = [self._as_if(row, model) for model in models if _fits(row, model)]
        usual = max(made, key=made.count, default=row.form)
        return self._alike(row, usual) if words_near(usual, [row.form], 2) else []

    def other_class_in_block(self, row: Row) -> Changes:
        models = {model.features: model for model in self._paradigm(self._model(row))}
        rows = self._block(row) if self.random.random() < 0.7 else self._paradigm(row)
        return [(r, self._as_if(r, models[r.features])) for r in rows if r.features in models]

    def other_cell(self, row: Row) -> Changes:
        return [(row, self.random.choice(self._paradigm(row)).true_form)]

    def other_word(self, row: Row) -> Changes:
        return [(row, self.random.choice(self.cells[row.features]).true_form)]

    def other_table(self, row: Row) -> Changes:
        """Copied from another entry, which the file may lack."""
        donor = self._paradigm(self.random.choice(self.cells[row.features]))
        forms = {r.features: r.true_form for r in donor}
        rows = self._block(row) if self.random.random() < 0.5 else self._paradigm(row)
        return [(r, forms[r.features]) for r in rows if r.features in forms]

    def stump(self, row: Row) -> Changes:
        at = self.random.randrange(len(row.form))
        piece = row.form[:at] if self.random.random() < 0.6 else row.form[at:]
        return self._alike(row, piece.strip()) if len(piece) + 1 < len(row.form) else []

    def glued(self, row: Row) -> Changes:
        """A second variant is run on to the form, in one cell of several lemmas or in one lemma."""
        cell = self.cells[row.features]
        rows = (
            self._block(row)
            if self.random.random() < 0.5
            else self.random.sample(cell, min(len(cell) // 10, 4))
        )
        changes = []
        for other in (row, *rows):
            variant = self._as_if(other, self._model(other))
            variant = variant if variant != other.form else self._slipped(variant, 2)
            changes.append((other, "".join(self.random.sample([other.form, variant], 2))))
        return changes
