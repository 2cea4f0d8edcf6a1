"""The search for sets of moves from cell to cell that whole lemmas make together.

A minor inflection class also borrows other cells' markers, but by syncretism: the other cell keeps
its form. In a shift the other cell's form has moved too, so the moves make chains.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import chain, islice

import polars as pl

from morphaudit.inflection.paradigms import pair
from morphaudit.validators.evidence.markers import homes, judged, strays
from morphaudit.validators.rule import Subject, shared

_MOST_SEEDS = 40
_MOST_ROUNDS = 8
# A sample shows a shift's moves; the whole of its group is found afterwards.
_MOST_VOTERS = 300
_MOST_ROWS = 60_000
_SPARSE_CELLS = 5

Moves = dict[int, int]  # the slot that a form stands in -> the slot that it belongs in
Homes = dict[int, list[int]]  # a lexeme's slots -> the slots whose markers they hold

# A rough marker is clear evidence only on an intact stem, and where its slot all but lacks it.
IS_CLEAR = pl.col("is_exact") | (
    (pl.col("cut_start").str.len_chars() + pl.col("cut_end").str.len_chars() < 2)
    & (pl.col("count") < 3)
)


@shared
def _displaced(subject: Subject) -> pl.DataFrame:
    """The clear strays whose home slot does not hold a form of its own."""
    links = strays(subject).filter(pl.col("forms") < 3, IS_CLEAR)
    settled = judged(subject).filter("is_home", pl.col("lexeme").is_in(links["lexeme"].implode()))
    return links.filter(~pair("lexeme", "home").is_in(settled["place"].implode()))


def census(subject: Subject) -> list[Moves]:
    """For each sparse word class, each slot's commonest move.

    In a sample, too few lemmas have two rows for `candidates` to pass from one move to the next.
    """
    sparse = (
        judged(subject)
        .group_by("word_class")
        .agg(cells=pl.len() / (pl.col("row") == pl.col("lexeme")).sum())
        .filter(pl.col("cells") < _SPARSE_CELLS)
    )
    votes = (
        _displaced(subject)
        .filter(pl.col("word_class").is_in(sparse["word_class"].implode()))
        .group_by("word_class", "slot", "home")
        .len()
        .filter(pl.col("len") >= 3, pl.col("len") >= 0.7 * pl.col("len").max().over("slot"))
    )
    ballots: dict[int, Counter[tuple[int, int]]] = defaultdict(Counter)
    for word_class, slot, home, count in votes.sort("slot", "home").iter_rows():
        ballots[word_class][slot, home] = count
    return [_assign(list(ballot), ballot) for ballot in ballots.values()]


def candidates(subject: Subject) -> list[Moves]:
    """The sets of moves that recur and make chains, the best attested first."""
    lexemes = _suspects(subject)
    having: dict[tuple[int, int], list[int]] = defaultdict(list)
    for number, lexeme in enumerate(lexemes):
        for move in _moves(lexeme):
            having[move].append(number)
    sources = {slot for slot, _ in having}

    def promise(number: int) -> tuple[int, int]:
        lexeme = lexemes[number]
        moves = [(slot, home) for slot, home in _moves(lexeme) if home in sources]
        chained = {slot for slot, home in moves if home in lexeme}
        return -len(chained), -len({slot for slot, _ in moves})

    found: list[Moves] = []
    tried: set[int] = set()
    seeds = (number for number in sorted(range(len(lexemes)), key=promise) if number not in tried)
    for seed in islice(seeds, _MOST_SEEDS):
        group = [seed]
        for _ in range(_MOST_ROUNDS):
            moves = _elect([lexemes[number] for number in group])
            near = set(chain.from_iterable(having[move] for move in moves.items())) - tried
            following = (number for number in sorted(near) if _follows(lexemes[number], moves))
            before, group = group, list(following)
            if group == before or len(before) >= _MOST_VOTERS:
                break
        tried.update(group)
        if group and any(home in moves for home in moves.values()):
            found.append(moves)
    return found


def _suspects(subject: Subject) -> list[Homes]:
    """The lexemes with displaced forms in two slots or more."""
    links = (
        _displaced(subject)
        .group_by("lexeme", "slot", maintain_order=True)
        .agg(pl.col("home").unique(maintain_order=True))
        .filter(pl.len().over("lexeme") > 1)
    )
    settled = judged(subject).filter("is_home", pl.col("lexeme").is_in(links["lexeme"].implode()))
    stride = (links.height + settled.height) // _MOST_ROWS + 1
    sample = links["lexeme"].unique().sort().gather_every(stride)
    lexemes: dict[int, Homes] = {lexeme: {} for lexeme in sample}
    is_sampled = pl.col("lexeme").is_in(sample.implode())
    staying = (
        settled.filter(is_sampled)
        .join(homes(subject), on="marker", how="left", maintain_order="left")
        .group_by("lexeme", "slot", maintain_order=True)
        .agg(pl.coalesce("home", "slot").alias("home"))
    )
    for lexeme, slot, found in pl.concat([links.filter(is_sampled), staying]).iter_rows():
        lexemes[lexeme][slot] = found
    return list(lexemes.values())


def _moves(lexeme: Homes) -> Iterable[tuple[int, int]]:
    return ((slot, home) for slot, found in lexeme.items() if slot not in found for home in found)


def _elect(group: list[Homes]) -> Moves:
    """The moves that most of the group make."""
    voters = group[:_MOST_VOTERS]
    votes = Counter(chain.from_iterable(map(_moves, voters)))
    # A form that suits both slots has no say.
    turnout = Counter(chain.from_iterable(voters))
    neutral = Counter(
        (slot, home)
        for voter in voters
        for slot, found in voter.items()
        if slot in found
        for home in found
    )
    carried = [move for move in votes if 2 * votes[move] > turnout[move[0]] - neutral[move]]
    return _assign(carried, votes)


def _assign(carried: list[tuple[int, int]], votes: Counter[tuple[int, int]]) -> Moves:
    """One move for a slot, and no two ending in one slot."""
    vacated = {slot for slot, _ in carried}
    choices = Counter(slot for slot, _ in carried)
    moves: Moves = {}
    taken = set()
    for slot, home in sorted(
        carried, key=lambda move: (-votes[move], choices[move[0]], move[1] not in vacated, move)
    ):
        if slot not in moves and home not in taken:
            moves[slot] = home
            taken.add(home)
    return moves


def _follows(lexeme: Homes, moves: Moves) -> bool:
    moving = [(slot, lexeme[slot]) for slot in lexeme.keys() & moves.keys()]
    agreeing = sum(slot not in found and moves[slot] in found for slot, found in moving)
    return agreeing > 2 * sum(moves[slot] not in found for slot, found in moving)
