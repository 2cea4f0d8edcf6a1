"""Numbers and text as every report words them."""

import re
from collections.abc import Sequence


def counted(count: int, noun: str, plural: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def percent(part: float, whole: float = 1) -> str:
    """A share that is never rounded to nothing, or to all, unless it is."""
    share = part / whole if whole else 0
    if 0 < share < 0.001:
        return "<0.1%"
    if 0.999 < share < 1:
        return ">99.9%"
    return f"{share:.0%}" if share in (0, 1) else f"{share:.1%}"


def printable(text: str) -> str:
    """With control and direction characters spelt out, so that data can't steer a terminal."""
    unseen = "[\0-\x1f\x7f-\x9f\xad\u200b\u200e\u200f\u2028-\u202e\u2060-\u2069\ufeff]"
    return re.sub(unseen, lambda found: f"<U+{ord(found[0]):04X}>", text)


def listed(names: Sequence[object], most: int) -> str:
    """The first names, and how many more there are."""
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(map(str, names[:most])) + more


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[:most]}…"
