"""UniMorph 3's canonical order of tags, as um-canonicalize defines it."""

import re

from morphaudit.schema.bundle import Slot, Slots, in_sequence, layer, parse
from morphaudit.schema.inventory import dimension

# Spellings in UniMorph 3's own tag list that the schema's guide has otherwise or not at all.
_LISTED_AS = {r"PRX": "case", r"BANT\d\d": "gender", r"(NO|AC|AB|ER|DA|BE)\d[SP]": "argument"}


def canonical(features: str) -> str:
    """The part of speech, the other dimensions by name, unknown tags, then LGSPEC by number.

    Layers are ordered within. Tags keep their spelling. Raises BundleError.
    """
    return ";".join(_ordered(parse(features)))


def _ordered(level: Slots) -> list[str]:
    """Tags whose order is their meaning stay in it, and stand where the first of them sorts."""
    sequence = in_sequence(level)
    runs = [
        [slot] for slot in level if slot not in sequence and (slot.text.strip() or slot.children)
    ]
    placed = [
        (min(map(_place, run)), [layer(slot.text, _ordered(slot.children)) for slot in run])
        for run in (*runs, sequence)
        if run
    ]
    return [text for _, texts in sorted(placed) for text in texts if text]


def _place(slot: Slot) -> tuple[int, str, int]:
    listed = (name for form, name in _LISTED_AS.items() if re.fullmatch(form, slot.text))
    tag = next(iter(slot.options), "")
    name = next(listed, None) or dimension(tag)
    if name == "language-specific":
        return 3, "", int(re.sub(r"\D", "", tag)[:9] or 0)
    return (0, "", 0) if name == "part-of-speech" else (1, name, 0) if name else (2, "", 0)
