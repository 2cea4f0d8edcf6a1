"""Combines what a cell's headers say into UniMorph bundles."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice, pairwise, product

from morphaudit.schema.inventory import DIMENSIONS, dimension

Tags = frozenset[str]

NOTHING: Tags = frozenset()
NOUNS = ("N", "PROPN")
MAX_BUNDLES = 64  # for one cell; a form that fills more says nothing
NON_FINITE = frozenset({"NFIN", "V.PTCP", "V.CVB", "V.MSDR"})
GENDERS = frozenset({"MASC", "FEM", "NEUT"})
_COMBINING = frozenset(
    {"PRF", "PROG", "PROSP", "HAB", "FREQ", "ITER", "RCT", "RMT", "IMMED"}
    | {"CAUS", "AB", "RL", "INCL", "EXCL"}
)
_ORDER = (
    "mood",
    "voice",
    "tense",
    "aspect",
    "case",
    "person",
    "number",
    "gender",
    "animacy",
    "definiteness",
)
_PAST_IN_FUTURE = (frozenset({"PST"}), frozenset({"FUT"}))
_NUMBER_LETTERS = {"SG": "S", "DU": "D", "PL": "P"}
_OBJECT_CASES = {"ACC": "AC", "DAT": "DA"}


@lru_cache(1 << 12)
def axis(tag: str) -> str:
    """Tags on one axis exclude each other. Others, such as perfect and progressive, combine."""
    if tag in NON_FINITE:
        return "mood"
    if tag in _COMBINING or tag[0] in "~=?" or "LGSPEC" in tag:
        return tag
    return dimension(tag) or tag


def on_axis(tags: Iterable[str], name: str) -> set[str]:
    return {tag for tag in tags if axis(tag) == name}


def _personal_tags(prefix: str, persons: set[str], numbers: set[str]) -> set[str]:
    letters = [_NUMBER_LETTERS[number] for number in numbers if number in _NUMBER_LETTERS]
    return {f"{prefix}{person}{letter}" for person in persons for letter in letters or [""]}


def _with_outside_person(headers: Sequence[Tags], prefix: str) -> Sequence[Tags]:
    """Rewrites a possessor's or subject's person, and its number, as a tag such as PSS1S."""
    owner = next((n for n, header in enumerate(headers) if on_axis(header, "person")), None)
    if owner is None:
        named = any(on_axis(header, "possession") for header in headers)
        return headers if named else [*headers, frozenset({"PSSD"})]
    counter = owner
    if not on_axis(headers[owner], "number") and "=possessor" not in headers[owner]:
        numbered = [
            n for n, h in enumerate(headers) if on_axis(h, "number") and "=possessor" not in h
        ]
        has_case = any(on_axis(header, "case") for header in headers)
        counter = numbered[0] if numbered and (len(numbered) > 1 or not has_case) else owner
    persons, numbers = on_axis(headers[owner], "person"), on_axis(headers[counter], "number")
    tags = on_axis(headers[owner], "possession") or _personal_tags(prefix, persons, numbers)
    rest = [h - persons - numbers if n in (owner, counter) else h for n, h in enumerate(headers)]
    return [frozenset(tags), *rest]


def _with_object(headers: Sequence[Tags]) -> Sequence[Tags]:
    """Rewrites the column's person and number, with the row's case, as a tag such as ARGAC1S."""
    cases = {_OBJECT_CASES[tag] for header in headers for tag in header if tag in _OBJECT_CASES}
    own = [header for header in headers if on_axis(header, "mood")]
    other = frozenset().union(*(header for header in headers if header not in own))
    if len(cases) != 1 or not on_axis(other, "number"):
        return [frozenset({"=skip"})]
    persons, numbers = on_axis(other, "person"), on_axis(other, "number")
    return [*own, frozenset(_personal_tags(f"ARG{cases.pop()}", persons, numbers))]


def combine(headers: Sequence[Tags]) -> Tags:
    """The tags of a cell whose headers are given nearest first: on each axis, the nearest wins."""
    everything = frozenset().union(*headers)
    if "=object" in everything:
        headers = _with_object(headers)
    elif "=possessor" in everything:
        headers = _with_outside_person(headers, "PSS")
    elif "~predicative" in everything and on_axis(everything, "person"):
        headers = _with_outside_person(headers, "ARGNO")
    elif everything & NON_FINITE and not on_axis(everything, "number"):
        ordinals = [on_axis(h, "person") if "=ordinal" in h else set() for h in headers]
        headers = [
            header - numbers | {f"~number {number}" for number in numbers - {"1"}}
            for header, numbers in zip(headers, ordinals, strict=True)
        ]
    # A row "past" within the rows "future" is the future in the past.
    tags = {"PROSP"} if _PAST_IN_FUTURE in pairwise(headers) else set()
    for header in headers:
        filled = {axis(tag) for tag in tags}
        if "ACC" in header and (look_alikes := tags & {"NOM", "GEN"}):
            # Under "accusative", a row "gen." is the accusative that looks like a genitive.
            tags -= look_alikes
            filled.remove("case")
        tags |= {tag for tag in header if axis(tag) not in filled}
    if "NFIN" in tags:
        tags.discard("IMPRS")  # only the contrast to a personal infinitive
    return frozenset(tags - {"=ordinal", "=possessor", "=object"})


def _rank(tag: str) -> tuple[int, bool, str]:
    name = dimension(tag) if tag == "PRF" else axis(tag)
    return (_ORDER.index(name) if name in _ORDER else len(_ORDER), tag not in NON_FINITE, tag)


def bundles(tags: Tags, pos: str) -> Iterator[str]:
    """A bundle for each choice among the tags that exclude each other."""
    by_axis: dict[str, list[str]] = {}
    for tag in sorted((tag for tag in tags if tag[0] not in "~=?"), key=_rank):
        # One header may give both a non-finite form and a mood: "conditional participle".
        by_axis.setdefault("non-finite" if tag in NON_FINITE else axis(tag), []).append(tag)
    for choice in islice(product(*by_axis.values()), MAX_BUNDLES):
        named = any(tag in DIMENSIONS["part-of-speech"] for tag in choice)
        yield ";".join(choice if named else (pos, *choice))


def qualifiers(tags: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(tag[1:] for tag in tags if tag[0] == "~"))


@lru_cache(1 << 10)
def without_qualifiers(tags: Tags) -> Tags:
    return frozenset(tag for tag in tags if tag[0] != "~")
