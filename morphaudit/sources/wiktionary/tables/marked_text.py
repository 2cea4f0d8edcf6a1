"""Turns HTML into marked text: plain text in which a few characters stand for the markup."""

import re

from selectolax.lexbor import LexborNode

# Unicode sets these noncharacters aside for a program's own use, so no page has them.
WORD, END_WORD = "\ufdd0", "\ufdd1"  # around text that is in the entry's language
NOTE, END_NOTE = "\ufdd2", "\ufdd3"  # around a footnote mark, qualifier or gender
BREAK = "\ufdd4"

WORDS = re.compile(f"{WORD}([^{WORD}{END_WORD}]*){END_WORD}")
NOTES = re.compile(f"{NOTE}([^{NOTE}{END_NOTE}]*){END_NOTE}")
_UNSEEN = re.compile(f"[{WORD}-{BREAK}\u00ad\u200b\u200e\u200f\ufeff]")

_NOT_TEXT = (
    "style, script, .tr, [lang$='-Latn'], .IPA, .mention-gloss, .annotation-paren, .ib-brac,"
    ".mention-gloss-paren, .mention-gloss-double-quote, .NavToggle, .vsToggle, rt, rp"
)
_LONGEST_ASIDE = 200
_LINES = ("br", "hr", "p", "div", "li", "dd")
_ASIDES_AND_LINES = ", ".join(("sup", ".ib-content", ".gender", *_LINES))


def mark_up(node: LexborNode, code: str) -> None:
    """Writes the marks into the tree, so that `text()` of any part of it is marked text."""
    for unwanted in reversed(node.css(_NOT_TEXT)):
        unwanted.decompose()
    for part in reversed(node.css(_ASIDES_AND_LINES)):
        if part.tag in _LINES:
            part.insert_before(BREAK)
        else:
            part.replace_with(
                f"{NOTE}{plain(part.text()[:_LONGEST_ASIDE].replace(NOTE, ' '))}{END_NOTE}"
            )
    for word in node.css(f"[lang|='{code}']:not(td, th, table), .selflink"):
        word.insert_before(WORD)
        word.insert_after(END_WORD)


def plain(marked: str) -> str:
    """The text as a reader sees it, on one line."""
    return " ".join(_UNSEEN.sub("", marked.replace(BREAK, " ")).split())


def outside_words(marked: str) -> str:
    """The part of the text that isn't marked as being in the entry's language."""
    count = 1
    while count:
        marked, count = WORDS.subn(" ", marked)
    return marked
