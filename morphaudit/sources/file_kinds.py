"""What a file's name or its first bytes show of its kind."""

import re
from pathlib import Path

HEAD_BYTES = 1 << 18  # enough of a text file to tell how it is written
LFS_POINTER = b"version https://git-lfs"
TAR_ARCHIVE = re.compile(rb"(?s)\A.{257}ustar[ \0]")

COMPRESSED = r"(\.(gz|xz|bz2|zst|zip))?$"
OFFICE_DOCUMENT = r"\.(xlsx?|docx?|pptx?|od[stp])$"
_NOT_INFLECTION = {
    "a side file": rf"[._-](derivations?|segmentations?|gloss(es)?)(\.\w+)?{COMPRESSED}"
    r"|\.(attestations\.tsv|lexemes\.tsv|refused)$",  # from extract and convert
    "an office document": r"\.(docx?|pptx?|od[tp])$|^~\$",  # or the lock on an open one
    "documentation": r"^(readme|licen[cs]e|copying|changelog|citation|contributing)\b"
    r"|\.(md|rst|pdf|html?|bib|tex|cff)$",
    "not a data file": r"^(makefile|(sha\d+|md5)sums)$|~$|\.(py|pyc|sh|ipynb|ya?ml|toml|ini"
    r"|cfg|jsonl?|ndjson|zim|xml|diff|patch|log|lock|bak|png|jpe?g|svg|css|js|parquet)$",
}


def skip_reason(path: Path) -> str | None:
    """Why a file's name shows that it holds no inflections, or None if it may."""
    return next(
        (why for why, name in _NOT_INFLECTION.items() if re.search(name, path.name.lower())), None
    )
