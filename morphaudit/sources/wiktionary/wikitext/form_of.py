"""Reads form-of templates, which name a lemma and the cells that the page's word fills."""

import re
from itertools import islice, product

from morphaudit.schema.profile import Profile
from morphaudit.sources.wiktionary.tables.features import MAX_BUNDLES
from morphaudit.sources.wiktionary.wikitext.templates import KNOWN_TEMPLATES, Template

_FORM_OF = KNOWN_TEMPLATES["form-of"]
_NOT_THE_WORD = re.compile(r"#.*|<.*")  # a link's anchor, inline modifiers


def is_inflectional(name: str) -> bool:
    """Whether the template is known to name cells, whatever its name says."""
    return any(name in _FORM_OF[kind] for kind in ("general", "named", "own"))


def terms_in_name(name: str) -> tuple[str, ...]:
    return tuple(name.removesuffix(" of").split())


def lemma_and_terms(template: Template, profile: Profile) -> tuple[str, list[str]]:
    """The lemma is empty where the template is about another language."""
    name, args = template.name, template.numbered
    if own := _FORM_OF["own"].get(name):
        means, terms = own.get("means", {}), []
        for key in own["terms"].split():
            value = template.args.get(key, "")
            terms += means.get(f"{key}={value}", means.get(value, value)).split()
        return next(template.values(own.get("lemma", "1"), "verb", "inf"), ""), terms
    language = template.args.get("lang")
    # The language moved from `lang=` to the front in 2019; before, it could be left out.
    if not language and len(args) > 1 and args[1] and not name.startswith(f"{profile.code}-"):
        is_shown_text = profile.title_of(args[1]) == args[0] not in profile.codes
        language = None if is_shown_text else args.pop(0)
    if language and language not in profile.codes:
        return "", []
    lemma, shown, *terms = (*args, "", "")
    lemma = _NOT_THE_WORD.sub("", lemma)
    if profile.title_of(shown) == profile.title_of(lemma):
        lemma = shown
    if name in _FORM_OF["general"]:
        return lemma, terms
    return lemma, _FORM_OF["named"].get(name, "").split() or list(terms_in_name(name))


def term_sets(terms: list[str]) -> list[tuple[str, ...]]:
    """`;` parts the cells, `//` gives alternatives, and `:` joins terms in one alternative."""
    groups: list[list[list[str]]] = [[]]
    for term in terms:
        if term == ";":
            groups.append([])
        elif term == "ed-form":  # English: the past and its participle
            groups[-1].append(["past", "past:part"])
        elif term not in ("", "and", ",", "(", ")", "/"):
            groups[-1].append(term.split("//"))
    return [
        tuple(term for option in choice for term in option.split(":"))
        for group in groups
        if group
        for choice in islice(product(*group), MAX_BUNDLES)
    ]
