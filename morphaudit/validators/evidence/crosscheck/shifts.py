"""Finds the cells of a file that hold another cell's forms in many lemmas."""

from collections import defaultdict
from dataclasses import dataclass

import polars as pl

from morphaudit.validators.evidence.crosscheck.comparison import Comparison
from morphaudit.validators.evidence.crosscheck.leads import leads
from morphaudit.validators.evidence.crosscheck.tags import Conventions, Tags, Values

_MIN_LEMMAS = 3
_SURE_LEMMAS = 5
_USUAL_SHARE = 0.6
_STRAY_SHARE = 0.1  # of a cell's rows that may stay, if the whole column is to have moved

_SHIFTS = pl.Schema(
    {
        "cell_id": pl.UInt32,
        "target": pl.String,
        "hits": pl.UInt32,  # lemmas whose form here the source has in the target, and not here
        "agreeing": pl.UInt32,  # the same with those that it has in both
        "chances": pl.UInt32,  # lemmas for which it has any form in the target
        "whole": pl.Boolean,  # whether next to none of the cell's rows are at home
        "vacant": pl.Boolean,  # whether the file lacks the target's true forms
        "sure": pl.Boolean,
        "borrowed": pl.Boolean,  # whether the evidence is that of sibling cells
    }
)


@dataclass(frozen=True)
class Testimony:
    comparison: Comparison
    leads: pl.DataFrame  # each row's other cells, the likeliest first; `shifted` if in `shifts`
    shifts: pl.DataFrame


def hear(comparison: Comparison) -> Testimony:
    found = leads(comparison)
    counts = _counts(comparison, found)
    shifts = counts.filter(_established(comparison)).with_columns(sure=_sure(comparison))
    marked = shifts.select("cell_id", "target", shifted=True)
    # Where a form fits two targets, the better one takes it, and the other may have no rows left.
    chosen = _ranked(found, counts, marked).filter("shifted", ~pl.col("confirmed"))
    chosen = chosen.unique("line", keep="first").group_by("cell_id", "target").len()
    shifts = shifts.join(chosen.filter(pl.col("len") >= _MIN_LEMMAS), on=["cell_id", "target"])
    shifts = _with_siblings(comparison, shifts, counts)
    marked = shifts.select("cell_id", "target", shifted=True)
    return Testimony(comparison, _ranked(found, counts, marked), shifts)


def _ranked(found: pl.DataFrame, counts: pl.DataFrame, marked: pl.DataFrame) -> pl.DataFrame:
    keys = ["cell_id", "target"]
    return (
        found.join(marked, on=keys, how="left")
        .with_columns(pl.col("shifted").fill_null(False))
        .join(counts.select(*keys, "hits"), on=keys)
        .sort(
            *("line", "shifted", "distance", "vacant", "hits", "target"),
            descending=[False, True, False, True, True, False],
        )
    )


def _counts(comparison: Comparison, found: pl.DataFrame) -> pl.DataFrame:
    def lemmas(condition: pl.Expr) -> pl.Expr:
        return pl.col("paradigm").filter(condition).n_unique()

    confirmed = pl.col("confirmed")
    cells = comparison.rows.group_by("cell_id").agg(
        size=pl.len(), at_home=confirmed.sum(), compared=(pl.col("filled") | confirmed).sum()
    )
    at_home, compared, in_both, hits = map(pl.col, ("at_home", "compared", "in_both", "hits"))
    return (
        found.group_by("cell_id", "target")
        .agg(
            pl.col("chances", "same_series", "recased", "new").first(),
            hits=lemmas(~confirmed),
            agreeing=pl.col("paradigm").n_unique(),
            contradicted=lemmas(~confirmed & pl.col("filled")),
            irregular=lemmas(~confirmed & pl.col("filled") & ~pl.col("regular")),
            in_both=confirmed.sum(),
            vacant=pl.col("vacant").mean() > 0.5,
            tabled=pl.col("complete").mean() > 0.5,
            in_text=(pl.col("origin") == "token").any(),
        )
        .join(cells, on="cell_id")
        .with_columns(refuted=(compared >= _SURE_LEMMAS) & (at_home <= 0.15 * compared))
        .with_columns(
            whole=pl.col("refuted")
            | ((at_home - in_both <= _STRAY_SHARE * hits + 0.5) & (in_both < hits))
        )
    )


def _established(comparison: Comparison) -> pl.Expr:
    hits, contradicted, vacant = pl.col("hits"), pl.col("contradicted"), pl.col("vacant")
    usual = pl.col("agreeing") >= _USUAL_SHARE * pl.col("chances")
    # A source that lists only some cells can't deny that a form fills two of them.
    distinct = pl.col("tabled") | (contradicted >= 4 * pl.col("in_both"))
    # In running text, a few tagging errors would pass for that.
    recurs = pl.col("irregular") >= (0.05 * pl.col("compared")).clip(_MIN_LEMMAS, 20)
    displaced = recurs & distinct & ~pl.col("in_text")

    # Failing that, the cell must hold just the forms that the file lacks, and not by syncretism.
    is_sparse = comparison.rows.height < _SURE_LEMMAS * comparison.rows["paradigm"].n_unique()
    # A case that the source never shows is more often rare or syncretic than misnamed.
    unknown_cell = pl.col("whole") & ~pl.col("recased")
    misnamed = (
        (vacant & usual & pl.col("same_series"))
        & (pl.col("refuted") | (contradicted >= _MIN_LEMMAS) | unknown_cell)
        & (pl.col("whole") | (hits >= 3 * pl.col("in_both")))
        & (
            hits
            >= pl.when(pl.col("tabled") | pl.col("refuted"))
            .then(_MIN_LEMMAS)
            .otherwise(_SURE_LEMMAS)
        )
        & (pl.col("size") >= (_SURE_LEMMAS if is_sparse else 0))
    )
    return displaced | misnamed


def _sure(comparison: Comparison) -> pl.Expr:
    """Whether the shift can't be the source's own fault, a newer analysis or another naming."""
    if comparison.source == "reference":
        return pl.lit(False)
    tabled, vacant, whole = pl.col("tabled"), pl.col("vacant"), pl.col("whole")
    # Cells that have changed places look the same whichever side misread the table.
    exchanged = vacant & ~pl.col("new") & pl.lit(comparison.is_wiktionary)
    return (
        (
            pl.col("hits")
            >= pl.when(tabled | pl.col("refuted")).then(_SURE_LEMMAS).otherwise(2 * _SURE_LEMMAS)
        )
        & (vacant | (whole & tabled))
        & (pl.col("same_series") | (tabled & pl.col("refuted")))
        & ~exchanged
        & ~(pl.col("recased") & whole & vacant)
    )


Change = tuple[str, Values, Values]


def _change(cell: Tags, target: Tags) -> Change:
    nothing: frozenset[str] = frozenset()
    pairs = [
        (a, b) if a != b else (nothing, nothing)
        for a, b in zip(cell.values, target.values, strict=True)
    ]
    return cell.pos, tuple(old for old, _ in pairs), tuple(new for _, new in pairs)


def _with_siblings(
    comparison: Comparison, shifts: pl.DataFrame, counts: pl.DataFrame
) -> pl.DataFrame:
    """Extends a change of tags that whole cells share to their siblings that the source is too
    thin to judge."""
    cells = comparison.cells
    if shifts.is_empty():
        return _SHIFTS.to_frame()
    conventions = Conventions(cells)
    families: dict[Change, list[bool]] = defaultdict(list)
    records = []
    changes = []
    for shift in shifts.sort("cell_id", "target").iter_rows(named=True):
        change = _change(cells[shift["cell_id"]], conventions.read(shift["target"]))
        if shift["whole"] and shift["vacant"] and shift["same_series"]:
            families[change].append(shift["sure"])
        records.append(shift | {"borrowed": False})
        changes.append(change)
    for record, change in zip(records, changes, strict=True):
        record["sure"] |= record["whole"] and record["vacant"] and sum(families.get(change, ())) > 1

    judged = set(shifts["cell_id"])
    doubtful = pl.col("confirmed").sum() <= 1 + 0.15 * pl.col("filled").sum()
    unconfirmed = dict(comparison.rows.group_by("cell_id").agg(doubtful).iter_rows())
    tallies = {(row["cell_id"], row["target"]): row for row in counts.iter_rows(named=True)}
    borrowed: dict[str, dict[str, object]] = {}
    for change, sure in families.items():
        pos, old, new = change
        for cell_id, cell in enumerate(cells if len(sure) > 1 else ()):
            alike = all(not a or a == b for a, b in zip(old, cell.values, strict=True))
            if cell_id in judged or cell.pos != pos or not alike:
                continue
            if target := conventions.changed(cell, new):
                tally = tallies.get((cell_id, target.text), {})
                if unconfirmed[cell_id]:
                    borrowed[cell.text] = (
                        {"hits": 0, "agreeing": 0, "chances": 0}
                        | tally
                        | {
                            **{"cell_id": cell_id, "target": target.text},
                            **{
                                "whole": True,
                                "vacant": True,
                                "sure": sum(sure) > 1,
                                "borrowed": True,
                            },
                        }
                    )
    emptied = borrowed.keys() | {cells[s["cell_id"]].text for s in records if s["whole"]}
    occupied = {cell.text for cell in cells} - emptied
    records += [shift for shift in borrowed.values() if shift["target"] not in occupied]
    return pl.DataFrame([[r[name] for name in _SHIFTS] for r in records], _SHIFTS, orient="row")
