"""Converts bundles between the flat schema and the layered one of Guriel et al. (2022)."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from importlib.resources import files

from morphaudit.schema.bundle import (
    BundleError,
    Slot,
    Slots,
    has_two_persons,
    layer,
    levels,
    parse,
    slot_dimension,
    word_class,
)
from morphaudit.schema.inventory import AGREEMENT

_DATA = tomllib.loads((files(__package__) / "layers.toml").read_text(encoding="utf-8"))
_ROLES, _NUMBERS, _QUALITIES = _DATA["roles"], _DATA["numbers"], _DATA["qualities"]
_PACKED = re.compile(
    rf"(?:PSS|(?:ARG)?({'|'.join(_ROLES)}))([0-5])(SG|DU|PL|S|D|P)?({'|'.join(_QUALITIES)})?"
)
_DECLENSION = ("number", "gender", "animacy", "definiteness", "possession")


@dataclass(frozen=True)
class Conventions:
    """How one file uses the two schemas."""

    participles_decline: bool = False  # whether NOM(…) on a participle is its case
    prefix: str = "ARG"
    packs_subject: bool = False
    formal_by_default: Sequence[str] = ()  # roles whose flat 2;SG is formal unless marked INFM
    politeness_apart: bool = False  # FORM;PSS2S rather than PSS2SFORM
    spelt_out: Mapping[str, str] = field(default_factory=dict)
    subject_tags: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, lang: str | None, bundles: Iterable[str]) -> "Conventions":
        return cls(any(map(_is_declined_participle, bundles)), **_DATA["languages"].get(lang, {}))


def _is_verbal(features: str) -> bool:
    return word_class(features) in ("V", "AUX", None)


def _is_participle(tags: Iterable[str]) -> bool:
    return any(tag.upper() in ("V.PTCP", "V.MSDR") for tag in tags)


def _is_declined_participle(features: str) -> bool:
    """Whether a participle has a layer that is its case, and no argument, as it holds no person."""
    slots = [slot for level in levels(features) for slot in level] if "(" in features else []
    return _is_participle(slot.text for slot in slots) and any(
        slot.text in ("GEN", "DAT", "ACC") and slot.children and not re.search(r"\d", slot.spelt)
        for slot in slots
    )


def to_layered(features: str, conventions: Conventions) -> str:
    """Nests agreement under its role, a possessor under PSS and declension under its case.

    A bundle that has layers already stays as it is. Raises BundleError.
    """
    slots = parse(features)
    if any(slot.children for slot in slots):
        return features
    if has_two_persons(slots):
        raise BundleError("it has two persons, and no tag says which role each has")
    tags, layers = _unpacked([slot.text for slot in slots if slot.text.strip()], conventions)
    has_person = any(slot_dimension(tag) == "person" for tag in tags)
    if "2" in layers.get("PSS", ()) and not has_person:
        layers["PSS"] += _take(tags, ("politeness",))
    verbal = _is_verbal(features)
    agrees = verbal and (has_person or not _is_participle(tags))
    # A verb with a case and no person is a nominal form, such as a declined infinitive.
    cases = [tag for tag in tags if slot_dimension(tag) == "case"]
    # Beside other arguments, agreement with no person is not the subject's: Basque's addressee.
    if agrees and (has_person or not (cases or layers.keys() - {"PSS"})) and "NOM" not in layers:
        subject = [part for tag in _take(tags, AGREEMENT) for part in tag.split("+")]
        layers = {"NOM": subject} | layers if subject else layers
    nested = [layer(role, inner) for role, inner in layers.items()]
    if len(cases) == 1 and not agrees:
        tags.remove(cases[0])
        outer = ("part-of-speech", "comparison")
        names = _DECLENSION if verbal else {slot_dimension(tag) for tag in tags}.difference(outer)
        possessor = [nested.pop(list(layers).index("PSS"))] if "PSS" in layers else []
        tags.append(layer(cases[0], _take(tags, names) + possessor, ";"))
    return ";".join(tags + nested)


def _take(tags: list[str], dimensions: Iterable[str | None]) -> list[str]:
    wanted = set(dimensions)
    taken = [tag for tag in tags if slot_dimension(tag) in wanted]
    tags[:] = [tag for tag in tags if tag not in taken]
    return taken


def _unpacked(tags: list[str], conventions: Conventions) -> tuple[list[str], dict[str, list[str]]]:
    """The plain tags, and the features of each argument and possessor."""
    plain: list[str] = []
    layers: dict[str, list[str]] = defaultdict(list)
    for tag in tags:
        spelt_out = [role for role, start in conventions.spelt_out.items() if tag.startswith(start)]
        if spelt_out:
            layers[spelt_out[0]].append(tag.removeprefix(conventions.spelt_out[spelt_out[0]]))
        elif packed := _PACKED.fullmatch(tag.strip().upper()):
            code, person, number, quality = packed.groups()
            if (role := _ROLES.get(code, "PSS")) in layers:
                raise BundleError(f"two tags fill the one {role} layer")
            layers[role] += filter(
                None, (person, _NUMBERS.get(number, number), _QUALITIES.get(quality))
            )
        else:
            plain.append(conventions.subject_tags.get(tag, tag))
    for role in conventions.formal_by_default:
        if set(layers.get(role, ())) == {"2", "SG"}:
            layers[role].append("FORM")
    return plain, dict(layers)


def to_flat(features: str, conventions: Conventions) -> str:
    """The flat bundle of the same meaning. Raises BundleError, saying why, where there is none."""
    slots = parse(features)
    if not any(slot.children for slot in slots):
        return features
    declines = conventions.participles_decline and _is_participle(slot.text for slot in slots)

    def is_argument(slot: Slot) -> bool:
        has_person = any(slot_dimension(child.text) == "person" for child in slot.children)
        if not _is_verbal(features):
            return has_person and (
                len(layered) > 1 or (conventions.packs_subject and slot.text == "NOM")
            )
        return has_person or (not declines and (slot.text == "NOM" or len(layered) > 1))

    layered = [slot for slot in slots if slot.children and slot.text != "PSS"]
    arguments = list(filter(is_argument, layered))
    if len(layered) - len(arguments) > 1:
        raise BundleError("a flat bundle has one set of number and gender, and this has two")
    tags: list[str] = []
    for slot in slots:
        if slot in arguments:
            tags += _argument_tags(slot, len(layered) == 1, conventions)
        else:
            tags += _nominal_tags(slot, conventions)
    return ";".join(tag for tag in tags if tag)


def _nominal_tags(slot: Slot, conventions: Conventions) -> list[str]:
    if slot.text == "PSS" and slot.children:
        polite = [c for c in slot.children if slot_dimension(c.text) == "politeness"]
        if not conventions.politeness_apart and (packed := _packed("PSS", slot.children)):
            return [packed]
        if packed := _packed("PSS", tuple(c for c in slot.children if c not in polite)):
            return [*(child.text for child in polite), packed]
        raise BundleError("no PSS tag stands for this possessor")
    if any(slot_dimension(child.text) == "case" for child in slot.children):
        raise BundleError("a flat bundle can't stack cases")
    return [
        slot.text,
        *(tag for child in slot.children for tag in _nominal_tags(child, conventions)),
    ]


def _argument_tags(slot: Slot, alone: bool, conventions: Conventions) -> list[str]:
    if any(child.children for child in slot.children):
        raise BundleError(f"a flat bundle can't nest features inside the {slot.text} argument")
    inner = [child.text for child in slot.children]
    if slot.text in conventions.formal_by_default and set(inner) == {"2", "SG", "FORM"}:
        inner.remove("FORM")
    if slot.text in conventions.spelt_out:
        return [conventions.spelt_out[slot.text] + tag for tag in inner]
    code = next((code for code, role in _ROLES.items() if role == slot.text), None)
    packed = code and _packed(conventions.prefix + code, slot.children)
    if slot.text == "NOM" and not (packed and (conventions.packs_subject or not alone)):
        own_tags = {tag: own for own, tag in conventions.subject_tags.items()}
        return _with_clusivity_joined(own_tags.get(tag, tag) for tag in inner)
    if not packed:
        raise BundleError(f"no ARG tag stands for {layer(slot.text, inner)}")
    return [packed]


def _with_clusivity_joined(tags: Iterable[str]) -> list[str]:
    """A flat bundle writes 1+INCL for the 1,INCL of a layer."""
    joined: list[str] = []
    for tag in tags:
        if tag.startswith(("INCL", "EXCL")) and joined and joined[-1][-1:].isdigit():
            joined[-1] += f"+{tag}"
        else:
            joined.append(tag)
    return joined


def _packed(start: str, slots: Slots) -> str | None:
    """One tag for a person with at most a number and a quality; None for anything else."""
    rest = {slot.key for slot in slots}
    persons = {person: person for person in "012345"}
    codes = [
        [code for code, tag in table.items() if tag in rest]
        for table in (persons, _NUMBERS, _QUALITIES)
    ]
    if not codes[0] or max(map(len, codes)) > 1 or sum(map(len, codes)) != len(rest):
        return None
    return start + "".join(code for found in codes for code in found)
