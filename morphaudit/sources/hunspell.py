"""Opens a Hunspell dictionary as a spell checker."""

import sys
from dataclasses import dataclass, field
from pathlib import Path

import polars as pl
from hunspell import Hunspell, HunspellFilePathError

from morphaudit.errors import InputError


@dataclass
class HunspellSpeller:
    name: str
    checker: Hunspell
    verdicts: dict[str, bool] = field(default_factory=dict, repr=False)

    def accepts(self, words: pl.Series) -> pl.Series:
        """Whether the dictionary has each word. A phrase is accepted if all of its words are."""
        distinct = words.drop_nulls().unique()
        phrases = distinct.str.normalize("NFC")
        known = [bool(parts) and all(map(self._has, parts)) for parts in map(str.split, phrases)]
        accepted = distinct.filter(pl.Series(known, dtype=pl.Boolean))
        return words.is_in(accepted.implode()).fill_null(False)

    def _has(self, word: str) -> bool:
        if word not in self.verdicts:
            try:
                self.verdicts[word] = "\0" not in word and self.checker.spell(word)
            except UnicodeEncodeError:  # a letter that the dictionary's character set lacks
                self.verdicts[word] = False
        return self.verdicts[word]


def open_hunspell(path: Path) -> HunspellSpeller:
    """Takes the .dic file, the .aff file beside it, or their common name."""
    if path.is_dir():
        raise InputError(f"{path} is a folder; name one Hunspell dictionary, such as es_ES.dic")
    base = path.with_suffix("") if path.suffix in (".dic", ".aff") else path
    words, affixes = Path(f"{base}.dic"), Path(f"{base}.aff")
    if not words.is_file():
        raise InputError(f"{path}: not a Hunspell dictionary, as there is no file {words}")
    if not affixes.is_file():
        raise InputError(f"{words}: a Hunspell dictionary needs its affix file, {affixes}")
    try:
        _check_header(words)
        checker = Hunspell(base.name, str(base.parent), sys.getfilesystemencoding())
    except (OSError, HunspellFilePathError) as error:
        raise InputError(f"{words}: the Hunspell dictionary can't be read: {error}") from error
    # chunspell falls back on ASCII for a name that Python lacks, and would then reject most words.
    if checker._dic_encoding == "ascii":
        raise InputError(f"{affixes}: its character set is not supported; convert both to UTF-8")
    return HunspellSpeller(base.name, checker)


def _check_header(words: Path) -> None:
    """Hunspell loads any other file as an empty dictionary, which rejects every word."""
    with words.open(encoding="utf-8-sig", errors="replace", newline="\n") as lines:
        first = lines.readline(200).strip()
    if "\r" in first:
        raise InputError(f"{words}: its lines end in a bare CR, and Hunspell reads only LF or CRLF")
    count = first.split()[:1]
    if not (count and count[0].isascii() and count[0].isdigit() and int(count[0])):
        raise InputError(
            f"{words}: not a Hunspell dictionary, whose first line is the number of its words"
        )
