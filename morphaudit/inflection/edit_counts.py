"""How often each edit leads from one cell to another, by the last letters of the first form."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from morphaudit.inflection.paradigms import looked_up
from morphaudit.text.code_points import packed_edges
from morphaudit.text.edits import EDIT

LONGEST_ENDING = 5
_BITS = 8 * LONGEST_ENDING
_SMOOTHING = 2.0  # so many lemmas' worth of trust goes to the next shorter ending
_RHYMES = (-9, -3, -1, 0, 1, 3, 9)  # the places in rhyming order whose edits are tried
_ENTRY = pl.col("pair").hash() ^ pl.col("edit")


class _Rhymes:
    """Weights in rhyming order, in which those of any one ending stand together.

    A key is a group's number followed by a byte for each letter, from the last letter backwards.
    """

    def __init__(self, keys: NDArray[np.int64], weights: NDArray[np.float64]) -> None:
        self.order = np.argsort(keys, kind="stable")
        self.keys = keys[self.order]
        self._before = np.r_[0, np.cumsum(weights[self.order])]

    def counts(self, keys: NDArray[np.int64]) -> NDArray[np.float32]:
        """For each length of ending, from none, the weight of those that share it with each key."""
        distinct, places = np.unique(keys, return_inverse=True)
        found = np.empty((LONGEST_ENDING + 1, len(distinct)), np.float32)
        for size in range(LONGEST_ENDING + 1):
            rest = (1 << (_BITS - 8 * size)) - 1
            start = np.searchsorted(self.keys, distinct & ~rest)
            end = np.searchsorted(self.keys, distinct | rest, side="right")
            found[size] = self._before[end] - self._before[start]
        return found[:, places]


class EditCounts:
    """Learnt from links: a `pair` of cells, a `source` form, and the `edit` to the other form.

    A link stands for `weight` lemmas. Its cell holds `forms` forms, so that where every lemma has
    two variants, both are certain. `edits` numbers each pair's edits as its `way`.
    """

    def __init__(self, links: pl.DataFrame) -> None:
        links = links.with_columns(entry=_ENTRY)
        self.edits = (
            links.group_by("entry")
            .agg(pl.col("pair", *EDIT).first(), lemmas=pl.col("weight").sum(), seen=pl.len())
            .sort("pair", "lemmas", "entry", descending=True)
            .with_row_index("way")
        )
        start, end = (
            pl.concat_str(f"cut_{side}", f"add_{side}", separator="\t").filter(pl.col("seen") > 1)
            for side in ("start", "end")
        )
        # A pair goes by the number of its commonest edit.
        self._pairs = self.edits.group_by("pair").agg(
            number=pl.col("way").min(),
            is_prefixing=start.n_unique() > end.n_unique(),
            is_sampled=(pl.col("lemmas") > pl.col("seen")).any(),
        )
        self.links = self.keyed(links.drop("entry", *EDIT))
        ways, keys = self.links["way"].to_numpy(), self.links["key"].to_numpy()
        weights = links["weight"].to_numpy().astype(np.float64)
        self._by_pair = _Rhymes(keys, weights / links["forms"].to_numpy())
        self._by_way = _Rhymes(_with_number(keys, ways), weights)
        self._rhyming_ways = ways[self._by_pair.order]

    def keyed(self, links: pl.DataFrame) -> pl.DataFrame:
        """Adds each link's `key`, and its `edit` as a `way`, if that is known.

        A key holds the source's ending, or its beginning where that is what varies.
        """
        links = links.hstack(looked_up(links, self._pairs, "pair"))
        is_prefixing = links["is_prefixing"].fill_null(False).to_numpy()
        numbers = links["number"].fill_null(self.edits.height).to_numpy()
        return links.with_columns(
            key=_with_number(packed_edges(links["source"], LONGEST_ENDING, is_prefixing), numbers),
            way=_ENTRY.replace_strict(self.edits["entry"], self.edits["way"], default=None),
        )

    def likely_ways(self, keyed: pl.DataFrame) -> pl.DataFrame:
        """Each `link` with its own way, its pair's commonest, and those of its nearest rhymes."""
        keys = keyed["key"].to_numpy()
        known = self._by_pair.keys
        middle = np.searchsorted(known, keys) + np.searchsorted(known, keys, "right")
        places = (middle[:, None] // 2 + np.array(_RHYMES)).clip(0, len(self._rhyming_ways) - 1)
        usual = keys[:, None] >> _BITS
        is_of_pair = known[places] >> _BITS == usual
        own = keyed["way"].fill_null(keyed["number"]).fill_null(self.edits.height).to_numpy()
        ways = np.c_[own, usual, np.where(is_of_pair, self._rhyming_ways[places], usual)]
        ways.sort(axis=1)
        is_new = np.diff(ways, prepend=-1) > 0
        link, _ = np.nonzero(is_new)
        tried = pl.DataFrame({"link": link, "way": ways[is_new]}).cast(pl.UInt32)
        return tried.filter(pl.col("way") < self.edits.height)

    def chances(self, keyed: pl.DataFrame, tried: pl.DataFrame, counted: bool) -> pl.DataFrame:
        """Adds to `tried` the `chance` of each `way` for its `link`, an index into `keyed`.

        Links that were `counted` are left out. `count` of `total` other lemmas go that way, among
        those that share an `ending` of so many letters: the one that speaks most for it.
        """
        link, keys = tried["link"].to_numpy(), keyed["key"].to_numpy()
        own_total = own_count = np.zeros(1, np.float32)
        if counted:
            own_total = self._own(keyed, pl.col("weight") / pl.col("forms"), "pair")
            own_count = self._own(
                tried.with_columns(keyed["lexeme"].gather(link)), pl.col("weight"), "way"
            )
        totals = self._by_pair.counts(keys) - own_total
        totals = totals.clip(0)[:, link]
        ways = tried["way"].fill_null(self.edits.height).to_numpy()
        is_own = (keyed["way"].gather(link) == tried["way"]).fill_null(False).to_numpy() & counted
        counts = np.minimum(self._by_way.counts(_with_number(keys[link], ways)) - own_count, totals)
        chance = np.zeros(len(link), np.float32)
        for count, total in zip(counts, totals, strict=True):
            chance = (count + _SMOOTHING * chance) / (total + _SMOOTHING)
        ending = (counts / (totals + 5)).argmax(axis=0)
        shown = ending, np.arange(len(link))
        return tried.with_columns(
            overall=counts[0] / (totals[0] + _SMOOTHING),
            chance=chance,
            count=counts[shown],
            total=totals[shown],
            ending=ending,
            is_own=is_own,
        )

    def _own(self, asked: pl.DataFrame, weight: pl.Expr, key: str) -> NDArray[np.float32]:
        """The weight of the links of each row's own lexeme that have its `key`."""
        sums = self.links.group_by("lexeme", key).agg(own=weight.sum().cast(pl.Float32))
        return looked_up(asked, sums, "lexeme", key)["own"].fill_null(0).to_numpy()

    def models(self, keyed: pl.DataFrame, ways: pl.Series, endings: pl.Series) -> pl.DataFrame:
        """For each link, the `source` and `form` of one with that ending which goes that way."""
        keys = _with_number(keyed["key"].to_numpy(), ways.to_numpy())
        rest = _BITS - 8 * endings.to_numpy()
        first = np.searchsorted(self._by_way.keys, keys >> rest << rest)
        at = self._by_way.order.take(first, mode="clip")
        first += self.links["lexeme"].to_numpy()[at] == keyed["lexeme"].to_numpy()
        found = pl.Series(self._by_way.order.take(first, mode="clip"))
        return self.links.select("source", "form")[found]


def _with_number(keys: NDArray[np.int64], numbers: NDArray[np.integer]) -> NDArray[np.int64]:
    return numbers.astype(np.int64) << _BITS | keys & ((1 << _BITS) - 1)
