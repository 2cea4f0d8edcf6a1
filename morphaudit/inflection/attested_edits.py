"""The edits that a language's data attests, each with lemmas that take it."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import polars as pl

from morphaudit.schema.frames import by_distinct
from morphaudit.text.edits import EDIT, Difference, align, difference, templates
from morphaudit.text.letters import vowel_skeleton
from morphaudit.text.words import BLANK, SEPARATORS, added_words, phrase

_LONGEST_STEM_CHANGE = 3
ANY_CELL = "\t"  # no cell has this name

Edit = tuple[str, str]  # what is cut from the lemma, and what is added in its place
Uses = list[int]  # the words that have an edit, as places in `AttestedEdits.words`, ascending
StemChange = tuple[str, str, str]  # old letters, new letters, and the neighbour that anchors them


class Example(NamedTuple):
    lemma: str
    form: str
    features: str


def _also_in_any_cell(words: pl.DataFrame) -> pl.DataFrame:
    return pl.concat([words, words.with_columns(cell=pl.lit(ANY_CELL))])


class AffixEdits:
    """The edits at one end of a word, by cell, by what they cut, and by what they add."""

    def __init__(self, words: pl.DataFrame, end: str) -> None:
        self._by_cell: dict[str, dict[str, dict[str, Uses]]] = defaultdict(dict)
        self._turn = -1 if end == "start" else 1
        edit = [pl.col(f"cut_{end}"), pl.col(f"add_{end}")]
        if end == "start":  # read backwards, a prefix is a suffix
            edit = [text.str.reverse() for text in edit]
        both = _also_in_any_cell(words)
        for cell, cut, add, uses in both.group_by("cell", *edit).agg("place").iter_rows():
            self._by_cell[cell].setdefault(cut, {})[add] = uses

    def fitting(self, cell: str, lemma: str, form: str) -> Iterator[tuple[int, int, Uses]]:
        """The edits that these two words could show: the lengths cut and added, and the uses."""
        cuts = self._by_cell.get(cell, {})
        lemma, form = lemma[:: self._turn], form[:: self._turn]
        for cut in range(len(lemma) + 1):
            if adds := cuts.get(lemma[len(lemma) - cut :]):
                for add in range(len(form) + 1):
                    if uses := adds.get(form[len(form) - add :]):
                        yield cut, add, uses

    def remainders(self) -> Iterator[tuple[Difference, Uses]]:
        """What is left of an edit without a commoner one: `olar > uela` less `r >` is `o > ue`."""
        turn = self._turn
        for cell, cuts in self._by_cell.items():
            edits = (
                (c[::turn], a[::turn], us) for c, adds in cuts.items() for a, us in adds.items()
            )
            for cut, add, uses in edits if cell != ANY_CELL else ():
                rests = [
                    difference(*(self._less(cut, shorter), self._less(add, less)))
                    for shorter, less, others in self.fitting(cell, cut, add)
                    if len(others) > len(uses)
                ]
                if rests:
                    yield min(rests, key=lambda rest: len(rest.old) + len(rest.new)), uses

    def _less(self, text: str, size: int) -> str:
        return text[: len(text) - size] if self._turn == 1 else text[size:]


def with_neighbours(change: Difference) -> list[StemChange]:
    """A letter put in or left out means little without a neighbour, so it is known by each."""
    if max(len(change.old), len(change.new)) > _LONGEST_STEM_CHANGE:
        return []
    if change.old and change.new:
        return [(change.old, change.new, "")]
    sides = (change.before[-1:] + "_", "_" + change.after[:1])
    return [(change.old, change.new, side) for side in sides if side != "_"]


class AttestedEdits:
    """One word class of a language. `words` pairs each word of a lemma with its inflected form,
    in the order of a rhyming dictionary."""

    def __init__(self, rows: pl.DataFrame) -> None:
        self.words = _word_pairs(rows)
        self.lemma_words: list[str] = self.words["lemma_word"].to_list()
        self.form_words: list[str] = self.words["form_word"].to_list()
        self.lemmas: list[str] = self.words["lemma"].to_list()
        self._backwards = [word[::-1] for word in self.lemma_words]
        self._templates: dict[tuple[str, str], dict[Edit, Uses]] = {}
        self.prefixes = AffixEdits(self.words, "start")
        self.suffixes = AffixEdits(self.words, "end")

    @cached_property
    def _examples(self) -> list[tuple[str, str, str]]:
        return self.words.select("lemma", "form", "features").rows()

    @cached_property
    def constructions(self) -> dict[tuple[str, str], Uses]:
        """By cell and construction."""
        found = _also_in_any_cell(self.words).group_by("cell", "construction").agg("place")
        return {(cell, construction): uses for cell, construction, uses in found.iter_rows()}

    @cached_property
    def edits(self) -> dict[tuple[str, ...], Uses]:
        """By cell, construction and the edits at both ends, as in `EDIT`."""
        found = _also_in_any_cell(self.words).group_by("cell", "construction", *EDIT).agg("place")
        return {row[:-1]: row[-1] for row in found.iter_rows()}

    @cached_property
    def added_words(self) -> dict[str, Uses]:
        """The words that constructions add."""
        found: dict[str, Uses] = defaultdict(list)
        for (cell, construction), uses in self.constructions.items():
            for word in added_words(construction) if cell == ANY_CELL else ():
                found[word] += uses
        return {word: sorted(uses) for word, uses in found.items()}

    @cached_property
    def stem_changes(self) -> dict[StemChange, Uses]:
        """The small changes that go with affixes, in any cell."""
        found: dict[StemChange, Uses] = defaultdict(list)
        for affixes in (self.prefixes, self.suffixes):
            for rest, uses in affixes.remainders():
                for change in with_neighbours(rest):
                    found[change] += uses
        return {change: sorted(uses) for change, uses in found.items()}

    @cached_property
    def _by_shape(self) -> dict[tuple[str, str], Uses]:
        shapes = by_distinct(self.words["lemma_word"], vowel_skeleton)
        found = _also_in_any_cell(self.words.select("place", "cell", shape=shapes))
        return {row[:2]: row[2] for row in found.group_by("cell", "shape").agg("place").iter_rows()}

    def templates_like(self, cell: str, word: str) -> dict[Edit, Uses]:
        """Those of the lemmas that have this word's vowels in the same places."""
        key = cell, vowel_skeleton(word)
        if key not in self._templates:
            found = self._templates[key] = {}
            for place in self._by_shape.get(key, ()):
                pair = templates(self.lemma_words[place], self.form_words[place])
                found.setdefault(pair, []).append(place)
        return self._templates[key]

    def ending_in(self, letters: str) -> range:
        """The places of the lemmas' words that end in these letters."""
        start = letters[::-1]
        ends = (start, start + "\U0010ffff")
        return range(*(bisect_left(self._backwards, end) for end in ends))

    def in_several_lemmas(self, uses: Uses) -> bool:
        """Whether they are the words of more than one lemma."""
        return self.lemmas[uses[0]] != self.lemmas[uses[-1]]

    def example(self, uses: Uses, word: str) -> Example:
        """The use that rhymes best with a lemma's word, and if possible is not that word."""
        own = word[::-1]
        first = bisect_left(uses, own, key=self._backwards.__getitem__)
        last = bisect_left(uses, own + "\0", key=self._backwards.__getitem__)
        near = [uses[at] for at in (first - 1, last) if 0 <= at < len(uses)] or [uses[first]]
        best = max(near, key=lambda place: len(difference(own, self._backwards[place]).before))
        return Example(*self._examples[best])


def _word_pairs(rows: pl.DataFrame) -> pl.DataFrame:
    is_phrase = pl.any_horizontal(pl.col("lemma", "form").str.contains(SEPARATORS))
    phrases = rows.filter(is_phrase)
    parted = pl.DataFrame(
        [
            (row, parts.construction, *pair)
            for row, parts in enumerate(map(phrase, phrases["lemma"], phrases["form"]))
            # A word that a phrase leaves alone, such as się, shows nothing of the cell.
            for pair in [pair for pair in parts.pairs if pair[0] != pair[1]] or parts.pairs[:1]
        ],
        schema={"row": pl.UInt32}
        | dict.fromkeys(("construction", "lemma_word", "form_word"), pl.String),
        orient="row",
    )
    single = rows.filter(~is_phrase).with_columns(
        construction=pl.lit(BLANK), lemma_word="lemma", form_word="form"
    )
    words = pl.concat([single, phrases[parted["row"]].hstack(parted.drop("row"))])
    words = words.sort(pl.col("lemma_word").str.reverse(), "lemma", "cell", "form", "features")
    return words.hstack(align(words["lemma_word"], words["form_word"])).with_row_index("place")
