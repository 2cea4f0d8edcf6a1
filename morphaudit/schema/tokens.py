"""A bundle's text, piece by piece. The parser starts here, and these take any text, parsed or not.

In `V;NOM/ACC(1,SG)`, the slots are V, NOM/ACC, 1 and SG, and the tags are V, NOM, ACC, 1 and SG.
"""

import re
from collections.abc import Mapping
from functools import lru_cache

CACHED_BUNDLES = 1 << 17
_PUNCTUATION = frozenset("();,")
_TOKEN = re.compile(r"(?:[^();,]+|\(non\))+|[();,]")
_TAG = re.compile(r"(?<![^;,(){}/+\s])(?!(?i:non[{)]))[^;,(){}/+\s]+")


def tokens(text: str) -> list[str]:
    """The slots and the punctuation between them. Joined, they are the text again."""
    return _TOKEN.findall(text)


@lru_cache(CACHED_BUNDLES)
def slot_texts(text: str) -> tuple[str, ...]:
    """The slots as written, whatever their layer."""
    return tuple(token for token in tokens(text) if token not in _PUNCTUATION)


def outer_slots(text: str) -> list[str]:
    """The slots outside any parentheses, each with its layer: V and NOM/ACC(1,SG)."""
    slots, depth = [""], 0
    for token in tokens(text):
        depth += (token == "(") - (token == ")")
        if token == ";" and depth <= 0:
            slots.append("")
        else:
            slots[-1] += token
    return [slot for slot in slots if slot]


def replace_slot(text: str, place: int, new: str) -> str:
    """The text with `new` for the slot at this place among its `slot_texts`."""
    pieces = tokens(text)
    pieces[[at for at, piece in enumerate(pieces) if piece not in _PUNCTUATION][place]] = new
    return "".join(pieces)


def tags(text: str) -> list[str]:
    """The tags as written, whatever their layer."""
    return _TAG.findall(text)


def replace_tags(text: str, new: Mapping[str, str]) -> str:
    return _TAG.sub(lambda tag: new.get(tag[0], tag[0]), text)


def words(text: str) -> list[str]:
    """What may be tags, however they are parted or quoted: PL and PFV in `"PL:PFV"`."""
    return re.findall(r"[\w.]+", text)
