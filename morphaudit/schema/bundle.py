"""The parser of feature bundles, flat and layered."""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import product
from math import prod

from morphaudit.schema.inventory import PARTS_OF_SPEECH, dimension, standard

MAX_LENGTH = 1000
MAX_NESTING = 8
MAX_READINGS = 4096
_CACHED_BUNDLES = 1 << 17
# A tag as written: all between the marks that give a bundle its structure.
TAG = re.compile(r"(?<![^;,(){}/+\s])(?!(?i:non[{)]))[^;,(){}/+\s]+")


class BundleError(ValueError):
    """A bundle whose structure can't be read."""


@dataclass(frozen=True)
class Feature:
    """One slot of a bundle, as written: `SG`, `IN+ESS`, `NOM/ACC`, `non{PST}` or `NOM(1,SG)`."""

    text: str
    children: tuple["Feature", ...] = ()

    @property
    def negated(self) -> bool:
        return self.text.strip().lower().startswith(("non{", "(non)"))

    @property
    def options(self) -> tuple[str, ...]:
        """The slot's alternatives in today's spelling; one for a plain tag."""
        return _options(self.text)

    @cached_property
    def key(self) -> str:
        name = "/".join(sorted(self.options))
        name = f"non{{{name}}}" if self.negated else name
        inner = ",".join(sorted({child.key for child in self.children} - {""}))
        return f"{name}({inner})" if inner else name


Bundle = tuple[Feature, ...]


@lru_cache(_CACHED_BUNDLES)
def _options(slot: str) -> tuple[str, ...]:
    body = re.sub(r"(?i)^\s*(non(?=\{)|\(non\))|[{}]", "", slot)
    spelt = ("+".join(map(standard, option.split("+"))) for option in body.split("/"))
    return tuple(dict.fromkeys(option for option in spelt if option))


_leaf = lru_cache(_CACHED_BUNDLES)(Feature)


def _feature(text: str, children: Bundle) -> Feature:
    """Plain slots are shared, so that each works out its key once."""
    return Feature(text, children) if children else _leaf(text)


@lru_cache(_CACHED_BUNDLES)
def parse(text: str) -> Bundle:
    """A bundle's slots in their written order. Empty slots are kept, for rules to report."""
    if len(text) > MAX_LENGTH:
        raise BundleError(f"it is longer than {MAX_LENGTH:,} characters")
    levels: list[list[Feature]] = [[]]
    heads: list[str] = []
    name = ""
    children: Bundle = ()
    for token in re.findall(r"\(non\)|[();,]|[^();,]+", text):
        if token == "(":
            if children:
                raise BundleError("a separator is missing between ')' and '('")
            if len(heads) == MAX_NESTING:
                raise BundleError(f"parentheses are nested more than {MAX_NESTING} deep")
            heads.append(name)
            levels.append([])
            name = ""
        elif token == ")":
            if not heads:
                raise BundleError("a ')' closes nothing")
            children = (*levels.pop(), _feature(name, children))
            name = heads.pop()
        elif token == ";" or (token == "," and heads):
            levels[-1].append(_feature(name, children))
            name, children = "", ()
        elif children and token.strip():
            raise BundleError("a separator is missing after ')'")
        else:
            name += token
    if heads:
        raise BundleError("a '(' is never closed")
    return (*levels[0], _feature(name, children))


def _lenient(text: str) -> Bundle:
    try:
        return parse(text)
    except BundleError:
        return (Feature(text),)


@lru_cache(_CACHED_BUNDLES)
def cell(text: str) -> str:
    """A key that is equal for bundles of the same meaning, whatever their order and spelling."""
    return ";".join(sorted({feature.key for feature in _lenient(text)} - {""}))


def part_of_speech(text: str) -> str | None:
    """The word class: V for `V;V.PTCP;PST` and for `V.PTCP;PST` alike."""
    tags = (option for feature in _lenient(text) for option in feature.options)
    return min((tag.partition(".")[0] for tag in tags if tag in PARTS_OF_SPEECH), default=None)


def _slots(bundle: Bundle, path: str = "") -> list[tuple[str, ...]]:
    slots: list[tuple[str, ...]] = []
    for feature in (feature for feature in bundle if feature.options):
        options = (feature.key,) if feature.negated else feature.options
        slots.append(tuple(path + option for option in options))
        slots += _slots(feature.children, f"{path}{'/'.join(sorted(options))}>")
    return slots


def count_readings(text: str) -> int:
    return prod(map(len, _slots(_lenient(text)))) if "/" in text else 1


@lru_cache(_CACHED_BUNDLES)
def readings(text: str) -> frozenset[frozenset[str]]:
    """Each way to read a bundle as a set of tags: `N;NOM/ACC` is {N, NOM} or {N, ACC}.

    A nested tag carries its path: `NOM(1,SG)` is {NOM, NOM>1, NOM>SG}.
    """
    slots = _slots(_lenient(text))
    if count_readings(text) > MAX_READINGS:
        slots = [("/".join(sorted(options)),) for options in slots]
    return frozenset(map(frozenset, product(*slots)))


def without_empty_slots(text: str) -> str:
    """`V;;PST;` as `V;PST`, and `NOM(1,)` as `NOM(1)`."""
    for _ in range(MAX_NESTING + 1):
        before = text
        for empty in (r"(?<![^;,({/+])[,/+]+", r"[,/+](?![^;,)}])", r"(?<![^;(]);+", r";(?![^)])"):
            text = re.sub(empty, "", text)
        text = re.sub(r"\(\)|(?i:non)?\{\}", "", text)
        if text == before:
            break
    return text


@lru_cache(_CACHED_BUNDLES)
def is_bundle(text: str) -> bool:
    """Whether at least half of a text's words are tags, in whichever case and however parted."""
    words = re.findall(r"[\w.]+", text)
    known = sum(dimension(word) is not None for word in words)
    return known > 0 and 2 * known >= len(words)


@lru_cache(_CACHED_BUNDLES)
def slot_dimension(slot: str) -> str | None:
    """The dimension of a slot as written: case for `NOM/ACC` and for `NOM(1,SG)`."""
    options = Feature(slot.partition("(")[0]).options
    return dimension(options[0]) if options else None
