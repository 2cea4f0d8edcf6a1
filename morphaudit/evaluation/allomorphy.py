"""Whether patterns that the language attests would give a wrong form from its lemma."""

from collections.abc import Iterator
from typing import NamedTuple

from morphaudit.inflection.attested_edits import ANY_CELL, Attested, Example, Users, anchored
from morphaudit.text.words import added_words, difference, phrase, template

_LEAST_STEM = 2


class Misapplied(NamedTuple):
    """`kind` is affix, stem-change, template, construction or other-cell."""

    kind: str
    pattern: str
    example: Example


def misapplied(
    attested: Attested, lemma: str, cell: str, gold: str, prediction: str
) -> Misapplied | None:
    """Every part of the prediction that the gold lacks must be attested. Names the first."""
    right, said = phrase(lemma, gold), phrase(lemma, prediction)
    if not said.pairs:
        return None
    golds = dict(right.pairs)
    parts = [
        _word(attested, cell, said.frame, word, form)
        or _on_gold_stem(attested, cell, said.frame, word, form, golds.get(word, word))
        for word, form in said.pairs
        if (word, form) not in right.pairs
    ]
    if said.frame != right.frame or not parts:
        parts.insert(0, _construction(attested, cell, said.frame, right.frame, said.pairs[0][0]))
    return parts[0] if all(parts) else None


def _construction(
    attested: Attested, cell: str, frame: str, right: str, word: str
) -> Misapplied | None:
    """The frame is attested whole, or is the gold's with other auxiliaries or pronouns."""
    if users := attested.frames.get((cell, frame)) or attested.frames.get((ANY_CELL, frame)):
        pattern = f"the construction “{frame}”" if added_words(frame) else "no added word"
        return Misapplied("construction", pattern, attested.example(users, word))
    ours, theirs = added_words(frame), added_words(right)
    new = [added for added in ours if added not in theirs]
    if new and len(ours) <= len(theirs) and all(added in attested.added for added in new):
        example = attested.example(attested.added[new[0]], word)
        return Misapplied("construction", f"the word “{new[0]}”", example)
    return None


def _word(attested: Attested, cell: str, frame: str, lemma: str, form: str) -> Misapplied | None:
    """The cell's own patterns are tried first."""
    for scope in (cell, ANY_CELL):
        found = min(_derivations(attested, scope, frame, lemma, form), default=None)
        if found:
            *_, kind, pattern, users = found
        else:
            old, new = template(lemma, form)
            kind, pattern = "template", f"{old} → {new}"
            users = attested.templates(scope, lemma).get((old, new), []) if "_" in old else []
        if users:
            kind = "other-cell" if scope == ANY_CELL and kind == "affix" else kind
            return Misapplied(kind, pattern, attested.example(users, lemma))
    return None


def _on_gold_stem(
    attested: Attested, cell: str, frame: str, lemma: str, form: str, gold: str
) -> Misapplied | None:
    """The system has found the word's irregular stem, and put another ending on it."""
    fits = attested.suffixes.fitting(cell, lemma, gold)
    endings = [(len(users), cut, add) for cut, add, users in fits if 0 < add < len(gold)]
    if not endings:
        return None
    _, cut, add = max(endings)
    base = gold[:-add] + lemma[len(lemma) - cut :]
    for scope in (cell, ANY_CELL) if base not in (lemma, form) else ():
        ways = _derivations(attested, scope, frame, base, form)
        if found := min((way for way in ways if way[2] == "affix"), default=None):
            kind = "affix" if scope == cell else "other-cell"
            pattern = f"{found[3]}, on the gold's stem"
            return Misapplied(kind, pattern, attested.example(found[4], lemma))
    return None


def _derivations(
    attested: Attested, cell: str, frame: str, lemma: str, form: str
) -> Iterator[tuple[int, int, str, str, Users]]:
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
                alike = attested.edits.get((cell, frame, *start, *end), [])
                users = alike or (min(starters, enders, key=len) if any(start) else enders)
                yield 0, -len(alike), "affix", affixes or "no change", users
                continue
            if cell == ANY_CELL and not all(map(attested.is_shared, (starters, enders))):
                continue  # rare affixes of any cell, with a change, could explain anything
            rest = difference(old, new)
            if len(rest.before) + len(rest.after) < min(_LEAST_STEM, len(old) - 1):
                continue
            for change in anchored(rest):
                if (users := attested.changes.get(change, [])) and attested.is_shared(users):
                    pattern = f"{rest.old or '∅'} → {rest.new or '∅'} in the stem"
                    pattern += f", with {affixes}" if affixes else ""
                    yield len(rest.old + rest.new), -len(enders), "stem-change", pattern, users


def _affix(cut: str, add: str, shape: str) -> str:
    return f"{shape.format(cut)} → {shape.format(add or '∅')}" if cut else add and shape.format(add)
