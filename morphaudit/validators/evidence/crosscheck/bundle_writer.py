"""Writes a bundle that a file lacks as the file would."""

from collections.abc import Sequence

from morphaudit.schema.compatibility import ComparedBundle, Values, read_bundle
from morphaudit.schema.inventory import standard
from morphaudit.schema.tokens import replace_slot, slot_texts


def _options(slot: str) -> frozenset[str]:
    return frozenset(map(standard, slot.split("/")))


class BundleWriter:
    """Writes bundles as a file does: its tags, its order and its layers."""

    def __init__(self, cells: Sequence[ComparedBundle]) -> None:
        self._existing = {(tags.pos, tags.series, tags.values): tags for tags in reversed(cells)}
        self._written = {tags.text: tags for tags in cells}
        self._slots: dict[frozenset[str], str] = {}
        for tags in cells:
            for slot in slot_texts(tags.text):
                self._slots.setdefault(_options(slot), slot)

    def read(self, text: str) -> ComparedBundle:
        return self._written.get(text) or read_bundle(text)

    def changed(self, cell: ComparedBundle, values: Values) -> ComparedBundle | None:
        """The cell with those of its values replaced that `values` contradicts.

        None where the file has no way to say so.
        """
        text, result = cell.text, list(cell.values)
        for place, (old, new) in enumerate(zip(cell.values, values, strict=True)):
            if not old or not new or old & new:
                continue
            written = self._slot_for(new)
            places = [at for at, slot in enumerate(slot_texts(text)) if _options(slot) == old]
            if written is None or len(places) != 1:
                return None
            text = replace_slot(text, places[0], self._slots[written])
            result[place] = written
        made = ComparedBundle(text, cell.pos, cell.series, tuple(result))
        return self._existing.get((made.pos, made.series, made.values), made)

    def _slot_for(self, options: frozenset[str]) -> frozenset[str] | None:
        if options in self._slots:
            return options
        return min((slot for slot in self._slots if slot & options), key=sorted, default=None)
