"""The parser of feature bundles, flat and layered."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import combinations, product
from math import prod

from morphaudit.schema.inventory import AGREEMENT, PARTS_OF_SPEECH, contrast, dimension, standard
from morphaudit.schema.tokens import CACHED_BUNDLES, tokens, words

MAX_LENGTH = 1000
MAX_NESTING = 8
MAX_READINGS = 4096
_TAG_OF_SLOT = re.compile(r"(?i)\(non\)|non(?=\{)|([^{}/+]+)")


class BundleError(ValueError):
    """A bundle whose structure can't be read."""


@dataclass(frozen=True)
class Slot:
    """One slot of a bundle, as written: `SG`, `IN+ESS`, `NOM/ACC`, `non{PST}` or `NOM(1,SG)`."""

    text: str
    children: tuple["Slot", ...] = ()

    @property
    def negated(self) -> bool:
        return self.text.strip().lower().startswith(("non{", "(non)"))

    @property
    def options(self) -> tuple[str, ...]:
        """The slot's alternatives in today's spelling; one for a plain tag."""
        return _options(self.text)

    @cached_property
    def tags(self) -> tuple[str, ...]:
        """Its tags as written. Unlike `tokens.tags`, this leaves wrongly joined ones joined."""
        return tuple(filter(None, _TAG_OF_SLOT.findall(self.text)))

    @cached_property
    def key(self) -> str:
        """The same for all spellings of the slot and its layer."""
        name = "/".join(sorted(self.options))
        name = f"non{{{name}}}" if self.negated else name
        return layer(name, _keys(self.children))

    @property
    def spelt(self) -> str:
        """The slot with its layer, as a bundle writes it."""
        return layer(self.text, [child.spelt for child in self.children])


Slots = tuple[Slot, ...]


def layer(head: str, inner: Sequence[str], separator: str = ",") -> str:
    """`NOM(1,SG)` from its parts, or the head alone where nothing is inside."""
    return f"{head}({separator.join(inner)})" if inner else head


@lru_cache(CACHED_BUNDLES)
def _options(slot: str) -> tuple[str, ...]:
    body = re.sub(r"(?i)^\s*(non(?=\{)|\(non\))|[{}]", "", slot)
    spelt = ("+".join(map(standard, option.split("+"))) for option in body.split("/"))
    return tuple(dict.fromkeys(option for option in spelt if option))


_leaf = lru_cache(CACHED_BUNDLES)(Slot)


def _slot(text: str, children: Slots) -> Slot:
    """Plain slots are shared, so that each works out its key once."""
    return Slot(text, children) if children else _leaf(text)


@lru_cache(CACHED_BUNDLES)
def parse(text: str) -> Slots:
    """A bundle's slots in their written order. Empty slots are kept, for rules to report."""
    if len(text) > MAX_LENGTH:
        raise BundleError(f"it is longer than {MAX_LENGTH:,} characters")
    levels: list[list[Slot]] = [[]]
    heads: list[str] = []
    name = ""
    children: Slots = ()
    for token in tokens(text):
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
            children = (*levels.pop(), _slot(name, children))
            name = heads.pop()
        elif token == ";" or (token == "," and heads):
            levels[-1].append(_slot(name, children))
            name, children = "", ()
        elif children and token.strip():
            raise BundleError("a separator is missing after ')'")
        else:
            name += token
    if heads:
        raise BundleError("a '(' is never closed")
    return (*levels[0], _slot(name, children))


def parse_leniently(text: str) -> Slots:
    """Text that can't be parsed is one slot, which is like no other."""
    try:
        return parse(text)
    except BundleError:
        return (Slot(text),)


@lru_cache(CACHED_BUNDLES)
def levels(text: str) -> tuple[Slots, ...]:
    """The slots of a bundle, and of each pair of parentheses in it; none if it can't be parsed."""
    try:
        found = [parse(text)]
    except BundleError:
        return ()
    for level in found:
        found += (slot.children for slot in level if slot.children)
    return tuple(found)


@lru_cache(CACHED_BUNDLES)
def _clash(one: str, other: str) -> str | None:
    """The contrast in which two slots' keys exclude each other, whichever option is meant."""
    names = {contrast(*pair) for pair in product(one.split("/"), other.split("/"))}
    return names.pop() if len(names) == 1 else None


def _clashes(level: Slots) -> list[tuple[str, str, str]]:
    values: dict[str | None, set[str]] = {}
    for slot in level:
        if not slot.children and (name := slot_dimension(slot.text)):
            values.setdefault(name, set()).add(slot.key)
    pairs = (p for keys in values.values() if len(keys) > 1 for p in combinations(sorted(keys), 2))
    return [(name, *pair) for pair in pairs if (name := _clash(*pair))]


@lru_cache(CACHED_BUNDLES)
def conflicts(text: str) -> dict[str, tuple[str, ...]]:
    """Each contrast of which a bundle has several values side by side, with those values."""
    found: dict[str, tuple[str, ...]] = {}
    for name, *values in (clash for level in levels(text) for clash in _clashes(level)):
        found[name] = tuple(sorted({*found.get(name, ()), *values}))
    return found


def has_two_persons(level: Slots) -> bool:
    numbered = (slot for slot in level if slot.key[:1].isdigit())
    return sum(slot_dimension(slot.text) == "person" for slot in numbered) > 1


def in_sequence(level: Slots) -> list[Slot]:
    """The slots whose written order is their meaning: in `V;1;SG;3;PL`, who does it to whom.

    These are values that exclude each other and, beside two persons, all tags of agreement.
    """
    rivals = {value for _, *values in _clashes(level) for value in values}
    bound = AGREEMENT if has_two_persons(level) else ()
    if not (rivals or bound):
        return []
    return [slot for slot in level if slot.key in rivals or slot_dimension(slot.text) in bound]


def _keys(level: Slots) -> list[str]:
    sequence = [slot.key for slot in in_sequence(level)]
    return sorted(slot.key for slot in level if slot.key and slot.key not in sequence) + sequence


@lru_cache(CACHED_BUNDLES)
def cell(text: str) -> str:
    """A key that is equal for bundles of the same meaning, whatever their order and spelling.

    A tag that stands twice counts twice, and tags that are `in_sequence` keep their order.
    """
    return ";".join(_keys(parse_leniently(text)))


@lru_cache(CACHED_BUNDLES)
def word_class(text: str) -> str | None:
    """The word class: V for `V;V.PTCP;PST` and for `V.PTCP;PST` alike."""
    tags = (option for slot in parse_leniently(text) for option in slot.options)
    return min((tag.partition(".")[0] for tag in tags if tag in PARTS_OF_SPEECH), default=None)


def _choices(level: Slots, path: str = "") -> list[tuple[str, ...]]:
    """The options of each slot, at any depth."""
    choices: list[tuple[str, ...]] = []
    for slot in (slot for slot in level if slot.options):
        options = (slot.key,) if slot.negated else slot.options
        choices.append(tuple(path + option for option in options))
        choices += _choices(slot.children, f"{path}{'/'.join(sorted(options))}>")
    return choices


def count_readings(text: str) -> int:
    """In how many ways a bundle can be read: `N;NOM/ACC` in two."""
    return prod(map(len, _choices(parse_leniently(text)))) if "/" in text else 1


@lru_cache(CACHED_BUNDLES)
def meant_tags(text: str) -> frozenset[str]:
    """All that a bundle may mean, in today's spelling. `NOM(1,SG)` gives NOM, NOM>1 and NOM>SG."""
    return frozenset().union(*_choices(parse_leniently(text)))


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


@lru_cache(CACHED_BUNDLES)
def is_bundle(text: str) -> bool:
    """Whether at least half of a text's words are tags, in whichever case and however parted."""
    is_tag = [dimension(word) is not None for word in words(text)]
    return any(is_tag) and 2 * sum(is_tag) >= len(is_tag)


@lru_cache(CACHED_BUNDLES)
def slot_dimension(slot: str) -> str | None:
    """The dimension of a slot's text: case for `NOM/ACC`. `(non)NOM` is left without one."""
    options = () if "(non)" in slot else _options(slot)
    return dimension(options[0]) if options else None


def inverts_roles(one: str, other: str) -> bool:
    """Whether two bundles give an argument different roles, as experiencer verbs' forms do."""

    def arguments(bundle: str) -> dict[str, set[str]]:
        roles: dict[str, set[str]] = {}
        for role, _, tag in (tag.partition(">") for tag in meant_tags(bundle) if ">" in tag):
            roles.setdefault(role, set()).add(tag)
        return {role: who for role, who in roles.items() if any(map(str.isdigit, who))}

    before, after = arguments(one), arguments(other)
    return any(
        who == whom != before.get(other_role)
        for role, who in before.items()
        for other_role, whom in after.items()
        if other_role != role
    )
