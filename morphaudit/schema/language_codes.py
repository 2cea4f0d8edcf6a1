"""Language codes as users type them. The command line loads this, so it imports no polars."""

import re


def iso_code(text: str) -> str:
    """The code in lower case. Raises ValueError for text that can't be one."""
    if not re.fullmatch("[A-Za-z]{3}", text):
        raise ValueError(f"{text!r} is not an ISO 639-3 code, such as ron or lat")
    return text.lower()
