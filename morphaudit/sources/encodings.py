"""Turns UTF-16 and UTF-32 into UTF-8, and refuses text in older encodings."""

from morphaudit.errors import InputError
from morphaudit.sources.file_kinds import HEAD_BYTES


def in_utf8(content: bytes) -> tuple[bytes, str | None]:
    """Only UTF-16 and UTF-32 can be told for certain, and their tabs and line ends hold a NUL."""
    if b"\0" not in content[:HEAD_BYTES]:
        return content, None
    import chardet

    encoding = (chardet.detect(content[:HEAD_BYTES])["encoding"] or "").upper()
    if not encoding.startswith(("UTF-16", "UTF-32")):
        return content, None
    try:
        return content.decode(encoding).encode(), encoding[:6]
    except UnicodeDecodeError as error:
        raise InputError(
            f"the {encoding[:6]} text is damaged or cut off ({error.reason})"
        ) from None


def refuse_older_encodings(content: bytes) -> None:
    """A few damaged letters pass, so that a rule can report them."""
    try:
        content[:HEAD_BYTES].decode()
    except UnicodeDecodeError as error:
        if _is_mostly_damaged(content[:HEAD_BYTES]) and _is_mostly_damaged(content):
            line = content.count(b"\n", 0, error.start) + 1
            raise InputError(
                f"the text is not UTF-8 (first at line {line}), and which older encoding it is in "
                "can't be told for certain; save it as UTF-8"
            ) from None


def _is_mostly_damaged(content: bytes) -> bool:
    """In an older encoding, hardly any letter beyond ASCII happens to be valid UTF-8."""
    text = content.decode(errors="replace")
    damaged = text.count("\ufffd") - content.count("\ufffd".encode())
    return damaged > 3 and 2 * damaged > len(text) - len(text.encode("ascii", "ignore"))
