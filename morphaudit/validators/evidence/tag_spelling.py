"""What a tag that the schema lacks was probably meant to be."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from functools import cache, partial

import polars as pl

from morphaudit.schema.bundle import cell, conflicts, word_class
from morphaudit.schema.cells import told_apart
from morphaudit.schema.enums import Severity
from morphaudit.schema.inventory import (
    DIMENSIONS,
    OTHER_NAMES,
    OUTSIDE_GLOSSES,
    dimension,
    standard,
)
from morphaudit.text.edits import words_near
from morphaudit.text.scripts import twin_pairs
from morphaudit.validators.evidence.bundles import bundle_claims, bundles, tags
from morphaudit.validators.evidence.repeated_tags import repeated, without_repeats
from morphaudit.validators.rule import Subject, shared

_MAX_TAGS = 10  # reported for one bundle
_SLIP_ROWS = 3  # with more, a tag may well be meant
_TELLING_LENGTH = 6  # no two tags this long are a slip apart by chance
_KNOWN = [tag for tags in DIMENSIONS.values() for tag in tags]
_IN_LATIN = str.maketrans(dict(twin_pairs("Latin")))


def parted(tag: str) -> str | None:
    """The known tags that an unknown one joins: 3;SG;PST for `3SG.PST`, A/B for `A,B`."""
    pieces = re.findall(r"(?i)V\.(?:PTCP|MSDR|CVB)\b|[123](?=SG|PL|DU)|[^\s.,:|_\\-]+", tag)
    kinds = [dimension(piece) for piece in pieces]
    if len(pieces) < 2 or not all(kinds):
        return None
    return ("/" if len(set(kinds)) == 1 else ";").join(pieces)


@shared
def unknown_tags(subject: Subject) -> dict[str, str | None]:
    """Each tag outside the schema, other than tags wrongly joined, with the likely one if any."""
    uses, readable = bundles(subject).uses, bundles(subject).readable
    unknown = [tag for tag in uses if not dimension(tag) and not parted(tag)]
    if not unknown:
        return {}
    known: Counter[str] = Counter()
    having = defaultdict(list)  # bundles by tag
    for written in readable:
        for tag in tags(written.mended):
            having[standard(tag) if dimension(tag) else tag].append(written.mended)
            if dimension(tag):
                known[standard(tag)] += written.rows

    @cache
    def classes(tag: str) -> set[str | None]:
        return set(map(word_class, having[tag]))

    def fits(tag: str, meant: str, is_evident: bool) -> bool:
        """Unless the spelling makes it evident, the file must use it for that part of speech."""
        fixed = {old: _respelt(old, {tag: meant}) for old in having[tag]}
        is_used = any(word_class(new) in classes(meant) for new in fixed.values())
        return (is_evident or is_used) and all(
            (conflicts(new), repeated(new)) == (conflicts(old), repeated(old))
            for old, new in fixed.items()
        )

    likely = {tag: _likely(tag, uses[tag], known, partial(fits, tag)) for tag in unknown}
    # A tag whose rows stand beside those of the likely one, with other forms, is a cell of its own.
    right = {tag: meant for tag, meant in likely.items() if meant}
    cells = {b.text: cell(_respelt(b.mended, right)) for b in readable} if right else {}
    texts = told_apart(subject.rows, cells)
    apart = {tag for text, is_systematic in texts.items() if is_systematic for tag in tags(text)}
    return {tag: None if tag in apart else meant for tag, meant in likely.items()}


def _likely(
    written: str, rows: int, known: Counter[str], fits: Callable[[str, bool], bool]
) -> str | None:
    tag = written.upper().translate(_IN_LATIN)
    if dimension(tag):
        return tag
    if tag in OTHER_NAMES:
        return OTHER_NAMES[tag] if fits(OTHER_NAMES[tag], True) else None
    if len(tag) > 20 or tag in OUTSIDE_GLOSSES:
        return None
    templates = [
        name + number for number in re.findall(r"\d+$", tag) for name in ("LGSPEC", "BANTU")
    ]
    choices = sorted({*_KNOWN, *known, *templates})
    near = words_near(tag, choices, most=1 + (len(tag) > 7), swaps=True)
    ranked = sorted(
        (edits, sorted(choice) != sorted(tag), -known[choice], choice)
        for choice, edits in near
        if _is_slip(tag, rows, choice, known[choice])
        and fits(choice, sorted(choice) == sorted(tag) or len(choice) >= _TELLING_LENGTH)
    )
    if not ranked or (len(ranked) > 1 and ranked[0][:3] == ranked[1][:3]):
        return None
    return ranked[0][3]


def _is_slip(tag: str, rows: int, meant: str, meant_rows: int) -> bool:
    """Short tags are all a letter apart, so they need more than likeness."""
    if re.sub(r"\D", "", tag) != re.sub(r"\D", "", meant) or len(meant) < 2:
        return False
    if tag.startswith(("ARG", "PSS", "-")):
        return False  # an extension of the schema, such as ARGAC3SG or -PL
    is_swap = sorted(tag) == sorted(meant)
    if rows <= _SLIP_ROWS:
        return len(tag) >= 4 or meant_rows > rows or is_swap
    if tag.startswith(meant) or meant.startswith(tag):
        return False
    if len(tag) <= 3:
        return is_swap and meant_rows > 0
    return len(tag) >= 5 or (len(meant) == 4 and (is_swap or meant_rows >= rows))


def _respelt(text: str, right: dict[str, str]) -> str:
    """A bundle with all its wrong tags replaced, so that the fixes for each of them agree."""
    for tag in sorted(set(tags(text)) & right.keys())[:_MAX_TAGS]:
        whole = rf"(?<![^;,({{/+]){re.escape(tag)}(?![^;,()}}/+])"
        text = right[tag].join(re.split(whole, text))
    return text


def _fix(text: str, right: dict[str, str]) -> str:
    respelt = _respelt(text, right)
    return respelt if repeated(text) else without_repeats(respelt)


def tag_claims(
    subject: Subject,
    wrong: Mapping[str, str | None],
    severity: Severity,
    wording: Callable[[str], str],
) -> pl.DataFrame:
    """A pattern for each wrong tag. `wrong` has its right spelling, if that is known."""
    right = {tag: spelling for tag, spelling in wrong.items() if spelling}
    claims = [
        {
            "text": written.text,
            "cause": tag,
            "title": wording(tag),
            "severity": severity,
            "new_features": _fix(written.mended, right) if tag in right else None,
        }
        for written in (bundles(subject).readable if wrong else [])
        for tag in [tag for tag in dict.fromkeys(tags(written.mended)) if tag in wrong][:_MAX_TAGS]
    ]
    return bundle_claims(subject, claims)
