"""The words that say what kind of thing a finding, a change or a decision is.

Each member is also the text that frames and files hold, so it compares with a column as it is.
"""

from enum import StrEnum


class Category(StrEnum):
    """Where a fault comes from."""

    FORMAT = "format"
    SCHEMA = "schema"
    EXTRACTION = "extraction"
    WIKTIONARY = "wiktionary"
    FREE_VARIATION = "free-variation"
    UNATTRIBUTED = "unattributed"


# The faults that `check` finds are in how a row is written. The others, which Gorman et al. (2019)
# call target errors, are in what it says.
WRITING_CATEGORIES = (Category.FORMAT, Category.SCHEMA)
TARGET_CATEGORIES = tuple(each for each in Category if each not in WRITING_CATEGORIES)


class Severity(StrEnum):
    """From the gravest down. An `info` finding is a note, and no fault."""

    ERROR = "error"
    WARNING = "warning"
    INFO = "info"


class Action(StrEnum):
    """What a fix proposes for its row."""

    REPLACE = "replace"
    DROP = "drop"
    ADD = "add"


class Change(StrEnum):
    """What the applied fixes do to a row. It is merged if, once fixed, it repeats another."""

    REPLACE = Action.REPLACE
    DROP = Action.DROP
    MERGE = "merge"
    ADD = Action.ADD


class Verdict(StrEnum):
    """What one reviewer answers in a decision."""

    ACCEPT = "accept"
    REJECT = "reject"
    DEFER = "defer"


class Status(StrEnum):
    """What the verdicts of all reviewers make of a finding."""

    OPEN = "open"
    ACCEPTED = "accepted"
    REJECTED = "rejected"
    DEFERRED = "deferred"
    DISPUTED = "disputed"


class Scope(StrEnum):
    """What a decision was made on, from the widest to the narrowest."""

    PATTERN = "pattern"
    PART = "part"
    ROWS = "rows"
