"""What can have happened to a row."""

from enum import StrEnum


class Story(StrEnum):
    SLIP = "slip"  # a letter or two are lost, added or changed
    CLASS = "class"  # it follows another class, or misses a sound change
    CELL = "cell"  # it is the form of another cell
    OTHER_WORD = "other word"  # it is another lemma's form
    STUMP = "stump"  # it is only a piece of the form
    GLUED = "glued"  # it is two forms in one
    LEMMA = "lemma"  # the form is right, and the lemma is not
