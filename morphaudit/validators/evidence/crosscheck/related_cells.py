"""Lets the shifts of a file's cells bear on each other."""

from collections import defaultdict
from dataclasses import dataclass, replace

import polars as pl

from morphaudit.schema.compatibility import ComparedBundle, Values
from morphaudit.validators.evidence.crosscheck.bundle_writer import BundleWriter
from morphaudit.validators.evidence.crosscheck.comparison import Comparison

Change = tuple[str, Values, Values]  # a word class, the values that go and those that come


@dataclass(frozen=True)
class Shift:
    """A cell of the file that holds the forms of `target` in many lemmas."""

    cell_id: int
    target: str
    hits: int = 0  # lemmas whose form here the source has in the target, and not here
    agreeing: int = 0  # the same, with those that it has in both
    chances: int = 0  # lemmas for which it has any form in the target
    whole: bool = True  # next to none of the cell's rows are at home
    vacant: bool = True  # the file lacks the target's true forms
    sure: bool = False
    waiting: bool = False  # sure as soon as the target's own rows surely belong elsewhere
    borrowed: bool = False  # the evidence is that of sibling cells


def with_siblings(comparison: Comparison, shifts: list[Shift]) -> list[Shift]:
    """A change of tags that several whole cells share is sure for all of them, and extends to
    their siblings that the source is too thin to judge."""
    cells, writer = comparison.cells, BundleWriter(comparison.cells)
    families: dict[Change, list[Shift]] = defaultdict(list)
    found = []
    for shift in _down_chains(comparison, shifts):
        cell, target = cells[shift.cell_id], writer.read(shift.target)
        if shift.whole and shift.vacant and cell.series == target.series:
            families[_change(cell, target)].append(shift)
        else:
            found.append(shift)

    # One match in a thinly attested cell may be a syncretic form or a tagging error.
    doubtful = pl.col("confirmed").sum() <= 1 + 0.15 * pl.col("filled").sum()
    unjudged = comparison.rows.group_by("cell_id").agg(doubtful).filter("confirmed")["cell_id"]
    unjudged_ids = sorted(set(unjudged) - {shift.cell_id for shift in shifts})
    borrowed: dict[int, Shift] = {}
    for change, family in families.items():
        sure = sum(shift.sure for shift in family) > 1
        found += (replace(shift, sure=shift.sure or sure) for shift in family)
        for cell_id in unjudged_ids if len(family) > 1 else ():
            if target_text := _applied(change, cells[cell_id], writer):
                borrowed[cell_id] = Shift(cell_id, target_text, sure=sure, borrowed=True)
    emptied = borrowed.keys() | {shift.cell_id for shift in found if shift.whole}
    occupied = {cell.text for cell_id, cell in enumerate(cells) if cell_id not in emptied}
    return found + [shift for shift in borrowed.values() if shift.target not in occupied]


def _down_chains(comparison: Comparison, shifts: list[Shift]) -> list[Shift]:
    """Cells that have changed places look the same whichever side misread the table, so a ring of
    shifts stays in doubt. A chain that ends in a cell which the file lacks does not."""
    waiting: dict[str, list[Shift]] = defaultdict(list)
    for shift in (shift for shift in shifts if shift.waiting):
        waiting[shift.target].append(shift)
    settled = [shift for shift in shifts if shift.sure]
    for shift in settled:
        if shift.whole:
            settled += waiting.pop(comparison.cells[shift.cell_id].text, [])
    sure = set(settled)
    return [replace(shift, sure=shift in sure) for shift in shifts]


def _change(cell: ComparedBundle, target: ComparedBundle) -> Change:
    def only(own: Values, other: Values) -> Values:
        return tuple(a if a != b else frozenset() for a, b in zip(own, other, strict=True))

    return cell.pos, only(cell.values, target.values), only(target.values, cell.values)


def _applied(change: Change, cell: ComparedBundle, writer: BundleWriter) -> str | None:
    pos, old, new = change
    if cell.pos != pos or any(a and a != b for a, b in zip(old, cell.values, strict=True)):
        return None
    target = writer.changed(cell, new)
    return target.text if target and target.text != cell.text else None
