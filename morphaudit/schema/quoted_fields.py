"""A field in quotes, as spreadsheets and R write it."""

import re
from typing import Literal

# Which fields a program has wrapped in quotes: `needed` is those that hold a quote or a comma.
Quoting = Literal["none", "needed", "all"]
# A quote inside is doubled, or follows a backslash as in R.
QUOTED_FIELD = r'^"((?:[^"]|""|\\")*)"$'
ESCAPED_QUOTE = r'""|\\"'


def unquoted_field(text: str) -> str:
    return re.sub(ESCAPED_QUOTE, '"', text[1:-1]) if re.match(QUOTED_FIELD, text) else text


def needs_quotes(text: str) -> bool:
    """A spreadsheet wraps each field that holds a quote or a comma, and no other."""
    return '"' in text or "," in text


def written_field(text: str, quoting: Quoting) -> str:
    """The field as a file with this quoting has it."""
    if quoting == "all" or (quoting == "needed" and needs_quotes(text)):
        return '"{}"'.format(text.replace('"', '""'))
    return text
