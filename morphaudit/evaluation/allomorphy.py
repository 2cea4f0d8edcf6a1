"""Whether edits that the language attests would give a wrong form from its lemma."""

from collections.abc import Iterator
from typing import NamedTuple

from morphaudit.inflection.attested_edits import (
    ANY_CELL,
    AttestedEdits,
    Example,
    Uses,
    with_neighbours,
)
from morphaudit.text.edits import difference, templates
from morphaudit.text.words import added_words, phrase

_LEAST_STEM = 2


class Misapplication(NamedTuple):
    """`kind` is affix, stem-change, template, construction or other-cell. `edit` is in words."""

    kind: str
    edit: str
    example: Example


def misapplication(
    attested: AttestedEdits, lemma: str, cell: str, gold: str, prediction: str
) -> Misapplication | None:
    """Every part of the prediction that the gold lacks must be attested. Names the first."""
    right, given = phrase(lemma, gold), phrase(lemma, prediction)
    if not given.pairs:
        return None
    golds = dict(right.pairs)
    parts = [
        _word(attested, cell, given.construction, word, form)
        or _on_gold_stem(attested, cell, given.construction, word, form, golds.get(word, word))
        for word, form in given.pairs
        if (word, form) not in right.pairs
    ]
    if given.construction != right.construction or not parts:
        parts.insert(
            0,
            _attested_construction(
                attested, cell, given.construction, right.construction, given.pairs[0][0]
            ),
        )
    return parts[0] if all(parts) else None


def _attested_construction(
    attested: AttestedEdits, cell: str, construction: str, right: str, word: str
) -> Misapplication | None:
    """The construction is attested whole, or is the gold's with other auxiliaries or pronouns."""
    if uses := attested.constructions.get((cell, construction)) or attested.constructions.get(
        (ANY_CELL, construction)
    ):
        edit = (
            f"the construction “{construction}”" if added_words(construction) else "no added word"
        )
        return Misapplication("construction", edit, attested.example(uses, word))
    ours, theirs = added_words(construction), added_words(right)
    new = [added for added in ours if added not in theirs]
    if new and len(ours) <= len(theirs) and all(added in attested.added_words for added in new):
        example = attested.example(attested.added_words[new[0]], word)
        return Misapplication("construction", f"the word “{new[0]}”", example)
    return None


def _word(
    attested: AttestedEdits, cell: str, construction: str, lemma: str, form: str
) -> Misapplication | None:
    """The cell's own edits are tried first."""
    for scope in (cell, ANY_CELL):
        found = min(_derivations(attested, scope, construction, lemma, form), default=None)
        if found:
            *_, kind, edit, uses = found
        else:
            old, new = templates(lemma, form)
            kind, edit = "template", f"{old} → {new}"
            uses = attested.templates_like(scope, lemma).get((old, new), []) if "_" in old else []
        if uses:
            kind = "other-cell" if scope == ANY_CELL and kind == "affix" else kind
            return Misapplication(kind, edit, attested.example(uses, lemma))
    return None


def _on_gold_stem(
    attested: AttestedEdits, cell: str, construction: str, lemma: str, form: str, gold: str
) -> Misapplication | None:
    """The system has found the word's irregular stem, and put another ending on it."""
    fits = attested.suffixes.fitting(cell, lemma, gold)
    endings = [(len(uses), cut, add) for cut, add, uses in fits if 0 < add < len(gold)]
    if not endings:
        return None
    _, cut, add = max(endings)
    base = gold[:-add] + lemma[len(lemma) - cut :]
    for scope in (cell, ANY_CELL) if base not in (lemma, form) else ():
        ways = _derivations(attested, scope, construction, base, form)
        if found := min((way for way in ways if way[2] == "affix"), default=None):
            kind = "affix" if scope == cell else "other-cell"
            edit = f"{found[3]}, on the gold's stem"
            return Misapplication(kind, edit, attested.example(found[4], lemma))
    return None


def _derivations(
    attested: AttestedEdits, cell: str, construction: str, lemma: str, form: str
) -> Iterator[tuple[int, int, str, str, Uses]]:
    """Each way to make the form with a prefix, a suffix and at most one change in the stem.

    The least is the simplest, and of equally simple ones the commonest.
    """
    prefixes = attested.prefixes.fitting(cell, lemma, form)
    suffixes = list(attested.suffixes.fitting(cell, lemma, form))
    for cut_start, add_start, starters in prefixes:
        for cut_end, add_end, enders in suffixes:
            old = lemma[cut_start : len(lemma) - cut_end]
            new = form[add_start : len(form) - add_end]
            if not old or not new:
                continue
            start = lemma[:cut_start], form[:add_start]
            end = lemma[len(lemma) - cut_end :], form[len(form) - add_end :]
            affixes = ", ".join(filter(None, (_affix(*start, "{}-"), _affix(*end, "-{}"))))
            if old == new:
                # The best example does just this, and nothing else.
                alike = attested.edits.get((cell, construction, *start, *end), [])
                uses = alike or (min(starters, enders, key=len) if any(start) else enders)
                yield 0, -len(alike), "affix", affixes or "no change", uses
                continue
            if cell == ANY_CELL and not all(map(attested.in_several_lemmas, (starters, enders))):
                continue  # rare affixes of any cell, with a change, could explain anything
            rest = difference(old, new)
            if len(rest.before) + len(rest.after) < min(_LEAST_STEM, len(old) - 1):
                continue
            for change in with_neighbours(rest):
                if (uses := attested.stem_changes.get(change, [])) and attested.in_several_lemmas(
                    uses
                ):
                    edit = f"{rest.old or '∅'} → {rest.new or '∅'} in the stem"
                    edit += f", with {affixes}" if affixes else ""
                    yield len(rest.old + rest.new), -len(enders), "stem-change", edit, uses


def _affix(cut: str, add: str, shape: str) -> str:
    return f"{shape.format(cut)} → {shape.format(add or '∅')}" if cut else add and shape.format(add)
