"""The UniMorph tags, by dimension."""

import re
import tomllib
from functools import lru_cache
from importlib.resources import files

_CACHED_TAGS = 1 << 16
_DATA = tomllib.loads((files(__package__) / "features.toml").read_text(encoding="utf-8"))
DIMENSIONS: dict[str, tuple[str, ...]] = {
    name: tuple(tags.split()) for name, tags in _DATA["dimensions"].items()
}
OLDER_SPELLINGS: dict[str, str] = _DATA["older-spellings"]
PARTS_OF_SPEECH = DIMENSIONS["part-of-speech"]
CONTRASTS = {tag: name for name, tags in _DATA["contrasts"].items() for tag in tags.split()}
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
