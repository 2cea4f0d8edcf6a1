"""Reads the text of a header as features."""

import re
import tomllib
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from importlib.resources import files

from morphaudit.schema.profile import Profile
from morphaudit.schema.tokens import outer_slots
from morphaudit.sources.wiktionary.tables.features import NON_FINITE, Tags, axis, on_axis
from morphaudit.sources.wiktionary.tables.marked_text import NOTES, outside_words, plain

_DATA = tomllib.loads((files(__package__) / "vocabulary.toml").read_text(encoding="utf-8"))
_LONGEST_PHRASE = 7
_CACHED_HEADERS = 1 << 14
_ALTERNATIVES = re.compile(r"[/,+&]| or | and ")
_PARENTHESES = re.compile(r"\(([^()]*)\)")
_NUMBERING = re.compile(r"(?i)(?<=[a-z]{4})(?<!class)(?<!person) \d$")  # "Present active 2"
_MARKS = re.compile(r"[*†‡]+")
DESCRIPTION = re.compile(r"\+|\bof\b|\bfollowed by\b")


def _listed(text: str) -> list[str]:
    return [" ".join(phrase.split()) for phrase in text.split(",")]


def _by_phrase(meanings: Mapping[str, str]) -> dict[str, Tags]:
    return {
        phrase: frozenset(outer_slots(meaning))
        for meaning, phrases in meanings.items()
        for phrase in _listed(phrases)
    }


USAGE_WORDS = frozenset(_listed(_DATA["usage"]["words"]))


def words_of(text: str) -> list[str]:
    return re.findall(r"(?:[^\W_]|[\u0300-\u036f])+", unicodedata.normalize("NFC", text.lower()))


@dataclass(frozen=True, eq=False)
class HeaderLabel:
    """What a header says. Equal labels are one object, so a layout is quick to look up."""

    text: str
    options: tuple[Tags, ...]  # several where the header names cells that share a form
    unknown: bool = False
    pronoun: bool = False  # the tags come from a pronoun alone
    footnotes: tuple[str, ...] = ()
    describes: bool = False  # it may stand in the place of forms: "present of avoir"


_label = lru_cache(_CACHED_HEADERS)(HeaderLabel)


class Vocabulary:
    """The header words, pronouns and articles of one language, for verbs or for other words."""

    def __init__(self, profile: Profile, verbal: bool) -> None:
        self.verbal = verbal
        own = profile.tables
        self._phrases = {word: frozenset({f"~{word}"}) for word in USAGE_WORDS}
        self._phrases |= {f"class {n}": frozenset({f"BANTU{n}"}) for n in range(1, 24)}
        for meanings in (_DATA["any"], _DATA["verb" if verbal else "nominal"]):
            self._phrases |= _by_phrase(meanings)
        self._phrases |= _by_phrase(own.get("headers", {}))
        if verbal:
            self._phrases |= _by_phrase(own.get("verb_headers", {}))
        self.pronouns = _by_phrase(own.get("pronouns", {}))
        self.markers = _by_phrase(own.get("markers", {}))
        self.particles = frozenset(_listed(own.get("verb_particles" if verbal else "articles", "")))
        openings = (phrase.partition(" ")[0] for phrase in self.markers)
        self.function_words = self.particles.union(self.pronouns, openings)
        self.header = lru_cache(_CACHED_HEADERS)(self._header)
        self.title = lru_cache(_CACHED_HEADERS)(self._title)

    def _scan(self, words: list[str]) -> Iterator[Tags | str]:
        """The meaning of each phrase, or the word itself where it is unknown."""
        start = 0
        while start < len(words):
            for stop in range(min(start + _LONGEST_PHRASE, len(words)), start, -1):
                if (tags := self._phrases.get(" ".join(words[start:stop]))) is not None:
                    yield tags
                    break
            else:
                yield words[start]
            start = stop

    def _read(self, text: str) -> tuple[Tags, list[str], bool]:
        """The text's tags, its unknown words, and whether it has any known word."""
        found = list(self._scan(words_of(text)))
        known = [tags for tags in found if not isinstance(tags, str)]
        unknown = [word for word in found if isinstance(word, str)]
        return frozenset().union(*known), unknown, bool(known)

    def known_tags(self, text: str) -> Tags | None:
        """The tags of a text in which every word is known."""
        tags, unknown, any_known = self._read(text)
        return tags if any_known and not unknown else None

    def _options(self, text: str, whole: Tags) -> tuple[Tags, ...]:
        """`imperfect/conditional` names two cells; `feminine + neuter singular` is one phrase."""
        parts = [tags for part in _ALTERNATIVES.split(text) if (tags := self._read(part)[0])]
        if len(parts) < 2 or frozenset().union(*parts) != whole:
            return (whole,)
        axes = [{axis(tag) for tag in part if tag[0] not in "=~"} for part in parts]
        related = bool(set.intersection(*axes))
        would_fuse = whole & NON_FINITE and on_axis(whole - NON_FINITE, "mood")
        if would_fuse or all(len(found) > 1 for found in axes) or (not related and "/" in text):
            return tuple(parts)
        return (whole,)

    def _spelt_out(self, note: re.Match[str]) -> str:
        """A gender's abbreviation is marked up as an aside, but in a header it is a word."""
        is_word = note[1][:1].isalpha() and self.known_tags(note[1])
        return f" {note[1]} " if is_word else note[0]

    def _header(self, marked: str) -> HeaderLabel:
        marked = NOTES.sub(self._spelt_out, marked)
        footnotes = (*NOTES.findall(marked), *_MARKS.findall(marked))
        marked = NOTES.sub(" ", marked)
        english = plain(outside_words(marked))
        unbracketed = _PARENTHESES.sub(" ", english).strip()
        main = _NUMBERING.sub("", unbracketed or english)
        tags, unknown, any_known = self._read(main)
        describes = bool(DESCRIPTION.search(main))
        if main.lower() != "noun":  # and not "strong noun"
            tags -= {"=form"}
        natives = words_of(plain(marked))
        persons = [self.pronouns[word] for word in natives if word in self.pronouns]
        if persons and not (any_known and unbracketed):
            return _label(plain(marked), (frozenset.intersection(*persons),), False, True)
        if not any_known:
            # A gloss may say what the native term doesn't: "benim (my)".
            glosses = map(self.known_tags, _PARENTHESES.findall(english))
            if (gloss := next(filter(None, glosses), None)) is not None:
                return _label(english, (gloss,), False, False, footnotes)
            return _label(plain(marked), (frozenset(),), True, False, (), describes)
        options = self._options(main, tags)
        for remark in _PARENTHESES.findall(english):
            if remark.startswith("or "):  # "plural (or polite)" is plural
                continue
            given = {axis(tag) for tag in tags}
            extra = {tag for tag in self.known_tags(remark) or () if axis(tag) not in given}
            options = tuple(option | (extra - {"=skip"}) for option in options)
        # Beside a person or gender, strange words are pronouns; others in ASCII may be English.
        has_subject = any(axis(tag) in ("person", "gender") for tag in tags) and self.verbal
        doubtful = any(word.isascii() and (len(word) > 4 or not has_subject) for word in unknown)
        # Only a pronoun in brackets is kept: other native words vary with the lemma.
        text = plain(marked) if has_subject and "(" in english else english
        return _label(text, options, doubtful, False, footnotes, doubtful and describes)

    def _title(self, text: str) -> Tags:
        """What a title such as "Possessive forms of" says of the whole table."""
        tags = self._read(plain(text))[0]
        # "Third declension" and "masculine a-stem" describe the lexeme, not its cells.
        inherent = {"gender", "animacy", "=form"}
        if "=ordinal" in tags:
            inherent |= {"=ordinal", "person"}
        if "mutation" not in text.lower():
            tags -= {"=skip"}
        return frozenset(tag for tag in tags if axis(tag) not in inherent)
