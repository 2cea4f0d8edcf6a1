"""Finds what a README says of licences, and which of its statements are about one file."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass

_TOPIC = re.compile(r"(?i)licen[cs]|\bcc[ -]?(by|0)")
_BLOCK_END = re.compile(r"\n\s*\n|\n(?=#|\s*[-*•] |\|)")
_THE_REST = r"(?i:\b(?:other|remaining) (?:files?|data)|\bthe rest\b|\beverything else)"
_EXCEPT = r"(?i:\b(?:except|apart from|other than|with the exception of)\b)"
_CLAUSE_END = re.compile(rf"(?<=[.;])\s+|\n|\s+(?={_EXCEPT}|(?:while|whereas)\b)")
_LABEL_WORDS = 3  # "The ukr.xz file:"
_PACKED = r"(\.(tar|zip|xz|gz|bz2|zst|7z|tgz))+$"
_ADDRESS = re.compile(r"\w+://\S+")
_NAME = re.compile(r"\w(?:[\w.-]*\w)?")


@dataclass(frozen=True)
class _Statement:
    text: str
    files: frozenset[str]  # none where it is about the whole repository


def statements_about(readme: str, file: str, stem: str, beside: Collection[str]) -> list[str]:
    """The README's words on the terms of `file`: those for it, and those for all files.

    `beside` are the repository's files, most of whose names start with `stem`.
    """
    statements = list(_statements(readme, stem, {file, *beside}))
    meant = _names_for(file, {name for each in statements for name in each.files}, beside)
    own = [each for each in statements if each.files & meant]
    is_excepted = any(re.match(_EXCEPT, each.text) for each in own)
    return [
        each.text
        for each in statements
        if each in own
        or not (each.files or is_excepted or (own and re.search(_THE_REST, each.text)))
    ]


def _names_for(file: str, named: set[str], beside: Collection[str]) -> set[str]:
    """The names that mean the file. A README may say `ukr.zip` of what is now `ukr.xz`."""
    if file in named:
        return {file}
    alike = {
        name
        for name in named
        if name not in beside and _without_endings(name) == _without_endings(file)
    }
    return {name for name in alike if _is_packed(name) == _is_packed(file)} or alike


def _is_packed(name: str) -> bool:
    return bool(re.search(_PACKED, name))


def _without_endings(name: str) -> str:
    return re.sub(r"\.(tsv|txt|csv)$", "", re.sub(_PACKED, "", name))


def _statements(readme: str, stem: str, files: Collection[str]) -> Iterator[_Statement]:
    """A heading, or a line that ends in a colon, names the files for what stands under it."""
    text = re.sub(r"(?s)```.*?```", "", readme.replace("\r\n", "\n"))
    headings: dict[int, str] = {}
    introduced: frozenset[str] = frozenset()
    for place, block in enumerate(_BLOCK_END.split(text.strip())):
        if level := len(block) - len(block.lstrip("#")):
            heading, _, rest = block.partition("\n")
            headings = {above: words for above, words in headings.items() if above < level}
            is_title = level == 1 or not place
            if not (is_title and _files_named(heading, stem, files) == {stem}):
                headings[level] = heading
            introduced = frozenset()
            block = block if re.search(r"(?i)licen[cs]\w*:\s*\S|\bcc[ -]?(by|0)", heading) else rest
        above = "\n".join(headings.values())
        block = block.strip().lstrip("#-*• ")
        parts = _paragraph_statements(
            block, introduced or _files_named(above, stem, files), stem, files
        )
        if block.endswith(":"):
            is_label = len(block.split()) <= _LABEL_WORDS or _TOPIC.search(block)
            introduced = _files_named(block, stem, files) if is_label else frozenset()
        if _TOPIC.search(above) or _TOPIC.search(block):
            yield from parts


def _paragraph_statements(
    paragraph: str, about: frozenset[str], stem: str, files: Collection[str]
) -> list[_Statement]:
    """Cuts a paragraph where it turns to other files, once it has given terms for the last."""
    parts: list[_Statement] = []
    for clause in filter(None, _CLAUSE_END.split(paragraph)):
        named, words = _files_named(clause, stem, files), " ".join(clause.split())
        turns = named or re.search(_THE_REST, clause)
        if parts and not (turns and _gives_terms(parts[-1].text)):
            last = parts.pop()
            parts.append(_Statement(f"{last.text} {words}", last.files | named))
        else:
            parts.append(_Statement(words, named if turns else about))
    return parts


def _gives_terms(text: str) -> bool:
    return bool(re.search(r"(?i)\bcc[ -]?(by|0)|commons|gpl\b|\bmit\b|apache|licen[cs]ed", text))


def _files_named(text: str, stem: str, files: Collection[str]) -> frozenset[str]:
    """The file names in the text. A name that is also a word or a code must be marked as one."""
    text = _ADDRESS.sub("", text)

    def is_file(name: str) -> bool:
        if not (name in files or re.match(rf"{own}(\W|[_\d]|$)", name)):
            return False
        word = re.escape(name)
        marked = rf"(?m)[`*\"]{word}[`*\"]|^\W*{word}\s*([:|—–-]|$)|\bfiles? {word}\b"
        return not name.isalpha() or bool(
            re.search(rf"{marked}|\b{word}\b.{{0,40}} files?\b", text)
        )

    own = re.escape(stem)
    return frozenset(filter(is_file, _NAME.findall(text)))
