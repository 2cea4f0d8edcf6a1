"""Opens a Hunspell dictionary as a spell checker."""

import re
import shutil
import sys
import unicodedata
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl
from hunspell import Hunspell, HunspellFilePathError

from morphaudit.errors import InputError

# Hunspell 1.7.2 drops a whole dictionary, in silence, for one word of over 255 bytes. The Korean
# dictionary has such a word. An entry's word ends at its flags or at its description.
_OVERLONG_ENTRY = re.compile(rb"\n(?=.{256})(?:(?! [a-z]{2}:)[^/\t\r\n]){256}.*")
_PROBE = "qqxqq"  # a last word, which shows that the whole dictionary was loaded


@dataclass
class HunspellChecker:
    name: str
    checker: Hunspell
    answers: dict[str, bool] = field(default_factory=dict, repr=False)

    def accepts(self, words: pl.Series) -> pl.Series:
        """Whether the dictionary has each word. A phrase is accepted if all of its words are."""
        distinct = words.drop_nulls().unique()
        phrases = distinct.str.normalize("NFC")
        known = [bool(parts) and all(map(self._has, parts)) for parts in map(str.split, phrases)]
        accepted = distinct.filter(pl.Series(known, dtype=pl.Boolean))
        return words.is_in(accepted.implode()).fill_null(False)

    def _has(self, word: str) -> bool:
        if word not in self.answers:
            # A dictionary may store its letters decomposed, and not convert its input.
            spellings = dict.fromkeys((word, unicodedata.normalize("NFD", word)))
            self.answers[word] = word != _PROBE and any(map(self._spells, spellings))
        return self.answers[word]

    def _spells(self, word: str) -> bool:
        try:
            return "\0" not in word and bool(self.checker.spell(word))
        except UnicodeEncodeError:  # a letter that the dictionary's character set lacks
            return False


def open_hunspell(path: Path) -> HunspellChecker:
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
        checker = _load(words, affixes)
    except (OSError, HunspellFilePathError) as error:
        raise InputError(f"{words}: the Hunspell dictionary can't be read: {error}") from error
    # chunspell falls back on ASCII for a name that Python lacks, and would then reject most words.
    if checker._dic_encoding == "ascii":
        raise InputError(f"{affixes}: its character set is not supported; convert both to UTF-8")
    if not checker.spell(_PROBE):
        raise InputError(f"{words}: Hunspell could not load it, and would reject every word")
    return HunspellChecker(base.name, checker)


def _load(words: Path, affixes: Path) -> Hunspell:
    """Loads a copy of the dictionary, without the entries that are too long to be looked up."""
    entries = _OVERLONG_ENTRY.sub(b"", words.read_bytes()).rstrip(b"\r\n")
    with TemporaryDirectory() as folder:
        Path(folder, "copy.dic").write_bytes(entries + f"\n{_PROBE}\n".encode())
        shutil.copyfile(affixes, Path(folder, "copy.aff"))
        return Hunspell("copy", folder, sys.getfilesystemencoding())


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
