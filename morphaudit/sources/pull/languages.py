"""How users name a language to pull: `ron`, or `ron@REF`."""

import re
from dataclasses import dataclass

from morphaudit.sources.pull import cache

ALL = "all"
_LANGUAGE = re.compile(r"([A-Za-z]{3})(?:@(\S+))?")


@dataclass(frozen=True)
class LanguageRef:
    iso: str
    ref: str | None = None  # a branch, tag or commit; None is the default branch

    @classmethod
    def parse(cls, text: str) -> "LanguageRef | None":
        found = _LANGUAGE.fullmatch(text)
        return cls(found[1].lower(), found[2]) if found else None

    def __str__(self) -> str:
        return f"{self.iso}@{self.ref}" if self.ref else self.iso


def is_pulled(iso: str) -> bool:
    return bool(cache.versions(cache.versions_folder("unimorph", iso)))
