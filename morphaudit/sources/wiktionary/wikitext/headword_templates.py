"""Reads a headword template: the word with its marks, its inherent features, its listed forms."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from morphaudit.schema.profile import Profile
from morphaudit.sources.wiktionary.terms import is_form, joined
from morphaudit.sources.wiktionary.wikitext.abbreviations import EXPANSIONS
from morphaudit.sources.wiktionary.wikitext.templates import KNOWN_TEMPLATES, Template

_GENDERS = {"m": "MASC", "f": "FEM", "n": "NEUT", "c": "MASC/FEM", "mf": "MASC/FEM"}
_GENDERS["mfbysense"] = _GENDERS["mf"]
_ANIMACIES = {"an": "ANIM", "anml": "ANIM", "in": "INAN", "pr": "HUM"}
_ASPECTS = {"impf": "IPFV", "i": "IPFV", "pf": "PFV", "p": "PFV", "both": "IPFV/PFV"}
_NOT_THE_WORD = re.compile(r"/[^<]*|<[^<>]*>|^\*")  # a stem, a class, a reconstruction's star
_VARIANT = re.compile(r"([^,:/<\[(]*(?:\(\w+\)\w*)?)(?:[<\[(](?:\w+:)?([^<>\[\]()]*)[>\])])?")
_SEPARATOR = re.compile(r"(?:[,:/]| or )(?![^<\[(]*[>\])])")

ListedForm = tuple[str, list[str], str | None]  # a form, the terms of its cells, its qualifier

_SIGNATURES: dict[str, list[dict[str, Any]]] = {}
for _signature in KNOWN_TEMPLATES["headword"]:
    for _name in _signature["names"].split(","):
        _SIGNATURES.setdefault(_name.strip(), []).append(_signature)


@dataclass(frozen=True)
class HeadwordTemplate:
    gender: str | None
    animacy: str | None
    aspect: str | None
    inflection_class: str | None
    forms: list[ListedForm]


def marked_words(template: Template, title: str, profile: Profile) -> list[str]:
    """The title as the template writes it; several where the marks vary, none if it doesn't."""
    # Without marks to drop, a leading argument that equals the title adds nothing.
    for keys in (("head",), ("1",), ("2",), ("3",)) if profile.title_drops else (("head",),):
        words = (_NOT_THE_WORD.sub("", value) for value in template.values(*keys))
        if found := [word for word in words if profile.title_of(word) == title]:
            return found
    return []


def variants(value: str) -> Iterator[tuple[str, str | None]]:
    """Each of the values in `a, b<q:rare>` or `a:b[rare]`, with its qualifier."""
    for part in _SEPARATOR.split(value):
        if (match := _VARIANT.fullmatch(part.strip())) and match[1]:
            yield match[1].strip(), match[2]


def read_headword_template(template: Template, lemma: str, is_stated: bool) -> HeadwordTemplate:
    """`is_stated` tells that the lemma comes from the template, and so has its marks."""
    signature: dict[str, Any] = {}
    numbered = "|".join(template.numbered)
    for candidate in _SIGNATURES.get(template.name, ()):
        if match := re.match(candidate.get("when", ""), numbered):
            signature = candidate
            template = Template(template.name, template.args | match.groupdict(""))
            break
    forms: list[ListedForm] = []
    if is_stated and "cites" in signature:
        forms.append((lemma, signature["cites"].split(), None))
    spell = EXPANSIONS.get(signature.get("spelling", ""), lambda value, _: [value])
    for key, cell in signature.get("forms", {}).items():
        for name in (key,) if key.isdigit() else (key, f"{key}2", f"{key}3"):
            if not template.args.get(name):
                continue
            label = template.args.get(f"{name}_qual") or template.args.get(f"{name}qual")
            forms += [
                (form, cell.split(), qualifier or label)
                for value, qualifier in variants(template.args[name])
                for form in spell(value, lemma)
                if is_form(form)
            ]
    specs = template.values("g", *signature.get("inherent", "").split())
    codes = [code for spec in specs for code in re.split("[-:,]", spec)]
    return HeadwordTemplate(
        joined("/".join(_GENDERS.get(code, "") for code in codes).split("/")),
        joined(map(_ANIMACIES.get, codes)),
        joined(map(_ASPECTS.get, codes)),
        template.args.get(signature.get("class", "class")) or None,
        forms,
    )
