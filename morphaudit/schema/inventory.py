"""The UniMorph tags, by dimension."""

import re
import tomllib
from functools import lru_cache
from importlib.resources import files
from itertools import permutations, product

_CACHED_TAGS = 1 << 16
_DATA = tomllib.loads((files(__package__) / "features.toml").read_text(encoding="utf-8"))
DIMENSIONS: dict[str, tuple[str, ...]] = {
    name: tuple(tags.split()) for name, tags in _DATA["dimensions"].items()
}
# With those that have only tags of a template, such as ARGNO1S.
DIMENSION_NAMES = tuple(dict.fromkeys(("part-of-speech", *DIMENSIONS, *_DATA["templates"])))
OLDER_SPELLINGS: dict[str, str] = _DATA["older-spellings"]
PARTS_OF_SPEECH = DIMENSIONS["part-of-speech"]
OTHER_NAMES = {name: tag for tag, names in _DATA["other-names"].items() for name in names.split()}
OUTSIDE_GLOSSES = frozenset(_DATA["glosses"]["outside"].split())
AGREEMENT = ("person", "number", "gender", "politeness", "animacy")
_CONTRASTS = {
    (first, second): name
    for name, lists in _DATA["contrasts"].items()
    for values in lists
    for one, other in permutations(values.split(), 2)
    for first, second in product(one.split("|"), other.split("|"))
}
_DIMENSION_OF = {tag: name for name, tags in DIMENSIONS.items() for tag in tags}


@lru_cache(_CACHED_TAGS)
def standard(tag: str) -> str:
    """A tag in today's spelling: INST is INS, and LGSPEC01 is LGSPEC1."""
    tag = re.sub(r"^LGSPEC0+(?=\d)", "LGSPEC", tag.strip().upper())
    tag = re.sub(r"^BANT0?(?=\d+$)", "BANTU", tag)
    tag = re.sub(r"^(?=(NO|AC|AB|ER|DA|BE)[0-4][SDP]?[IEMF]?$)", "ARG", tag)
    return OLDER_SPELLINGS.get(tag, tag)


@lru_cache(_CACHED_TAGS)
def dimension(tag: str) -> str | None:
    """The dimension of a tag, or of a compound such as IN+ESS; None for an unknown tag."""
    if "+" in tag:
        parts = [dimension(part) for part in tag.split("+")]
        return parts[0] if all(parts) else None
    tag = standard(tag)
    templates = (name for name, form in _DATA["templates"].items() if re.fullmatch(form, tag))
    return _DIMENSION_OF.get(tag) or next(templates, None)


@lru_cache(_CACHED_TAGS)
def contrast(first: str, second: str) -> str | None:
    """The contrast in which two tags, in today's spelling, exclude each other; else None."""
    for name, form in _DATA["template-contrasts"].items():
        one, other = re.fullmatch(form, first), re.fullmatch(form, second)
        if one and other and one[1] == other[1] and first != second:
            return str(name)
    return _CONTRASTS.get((first, second))
