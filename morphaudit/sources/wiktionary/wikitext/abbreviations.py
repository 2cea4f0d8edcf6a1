"""Writes out the forms that a headword template abbreviates. Each takes a value and the lemma.

Only what the value itself states is written; a default, which Lua would work out, gives nothing.
"""

import re
from collections.abc import Callable

_UMLAUTS = str.maketrans("aouAOU", "äöüÄÖÜ")
_STEM_VOWEL = re.compile(r"(?i)(?<![aeiou])(?:a(?=u)|[aou])(?=u?[^aeiouäöüy]*(?:e[lnr]?)?$)")


def english(value: str, lemma: str) -> list[str]:
    if value in ("s", "es"):
        return [lemma + value]
    return [] if value in ("~", "d", "ies") else [value.replace("~", lemma)]


def german(value: str, lemma: str) -> list[str]:
    """An ending, `-` for none, `^` for an umlaut, `(e)s` for two, or `!` and a whole form."""
    if value.startswith("!"):
        return [value[1:]]
    if optional := re.fullmatch(r"\((\w+)\)(\w*)", value):
        return german(optional[1] + optional[2], lemma) + german(optional[2] or "-", lemma)
    stem, ending = lemma, value.lstrip("^-")
    if value.startswith("^"):
        stem = _STEM_VOWEL.sub(lambda vowel: vowel[0].translate(_UMLAUTS), lemma)
        if stem == lemma:
            return []
    # Lua may double a final letter or drop a Latin ending ahead of a vowel.
    reshaped = ending.startswith(("e", "i")) and re.search(r"(?:[aeo]|nis|[^a]u[sm]|in|on)$", lemma)
    return [] if reshaped or " " in lemma else [stem + ending]


def unless_stem(value: str, lemma: str) -> list[str]:
    """Older templates took a stem or an ending where newer ones take the plural."""
    is_whole = value[0] == lemma[0] and (value == lemma or not lemma.startswith(value))
    return [value] if is_whole else []


EXPANSIONS: dict[str, Callable[[str, str], list[str]]] = {
    function.__name__: function for function in (english, german, unless_stem)
}
