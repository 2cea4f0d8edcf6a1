"""Data as Markdown that shows it as written."""

import re

from morphaudit.reports.wording import printable


def prose(text: object) -> str:
    """Text without markup, in which GitHub finds no link, emoji, issue or person to notify."""
    escaped = re.sub(r"[\\`*_\[\]<>|&~$#]", r"\\\g<0>", printable(str(text)))
    return re.sub(r"@|:(?=//|[a-z]+:)|(?<=www)(?=\.)", "\\g<0>\N{WORD JOINER}", escaped)


def code(text: str | None, in_table: bool = False) -> str:
    if not text:
        return "(empty)"
    text = printable(text)
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    padding = " " if "`" in text or text != text.strip() else ""
    span = f"{fence}{padding}{text}{padding}{fence}"
    return span.replace("|", "\\|") if in_table else span
