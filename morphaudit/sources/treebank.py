"""Reads annotated running text as attestations: CoNLL-U, and form, lemma and tags a line."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from functools import cache, partial
from importlib.resources import files
from pathlib import Path
from typing import Any

import polars as pl
from xopen import xopen

from morphaudit.errors import InputError
from morphaudit.schema import bundle
from morphaudit.schema.dataset import Witness
from morphaudit.schema.frames import ATTESTATIONS, FIELDS, by_distinct, conform
from morphaudit.schema.profile import Profile, known_languages

_CONLLU_COLUMNS = 10
_CONLLU_NAME = re.compile(r"\.conllu(\.(gz|xz|bz2|zst))?$", re.IGNORECASE)
_RELEASE_NAME = re.compile(r"([a-z]{2,3})_[a-z0-9]+-u[dm]-")
_BLOCK_CHARACTERS = 1 << 25
_UNANNOTATED = ("", "_")


def read_treebanks(paths: Sequence[Path], profile: Profile) -> Witness:
    """One attestation for each distinct lemma, form and bundle, with its number of tokens."""
    found = list(dict.fromkeys(file.resolve() for path in paths for file in _files(path)))
    foreign = [file for file in found if _of_another_language(file, profile)]
    read = [file for file in found if file not in foreign]
    empty = pl.DataFrame(schema=ATTESTATIONS).select(*FIELDS, "where", "count")
    tokens = _merged(pl.concat([empty, *(part for file in read for part in _read(file, profile))]))
    usable = tokens.filter(~pl.col(name).is_in(_UNANNOTATED) for name in FIELDS)
    attestations = usable.with_columns(source=pl.lit("treebank"), origin=pl.lit("token"))
    coverage = {
        "files": len(read),
        "tokens": tokens["count"].sum(),
        "tokens_used": usable["count"].sum(),
        "files_of_other_languages": [file.name for file in foreign],
    }
    names = sorted({file.parent.name for file in read}) if len(read) > 1 else [f.name for f in read]
    name = ", ".join(names) or paths[0].name
    return Witness(name, "treebank", conform(attestations, ATTESTATIONS), coverage)


def _files(path: Path) -> list[Path]:
    if not path.exists():
        raise InputError(f"{path}: no such treebank file or folder")
    if not path.is_dir():
        return [path]
    found = sorted(file for file in path.rglob("*") if _CONLLU_NAME.search(file.name))
    if not found:
        raise InputError(f"{path}: the folder holds no .conllu file")
    return found


def _of_another_language(file: Path, profile: Profile) -> bool:
    """Universal Dependencies names its files after their language: `ro_rrt-ud-dev.conllu`."""
    named = _RELEASE_NAME.match(file.name)
    if not named or profile.iso not in known_languages() or named[1] in (profile.iso, profile.code):
        return False
    return any(named[1] == language["code"] for language in known_languages().values())


def _read(file: Path, profile: Profile) -> Iterator[pl.DataFrame]:
    count = 0
    for lines in _blocks(file):
        tokens = _tokens(lines, profile).with_columns(
            where=pl.format("{}:{}", pl.lit(file.name), "line"), count=pl.lit(1, pl.UInt32)
        )
        count += tokens.height
        yield _merged(tokens)
    if not count:
        raise InputError(
            f"{file}: not a treebank; expected CoNLL-U's ten tab-separated columns,"
            " or three with a form, its lemma and its tags"
        )


def _blocks(file: Path) -> Iterator[pl.DataFrame]:
    first = 1
    try:
        with xopen(file, "rt", encoding="utf-8-sig", threads=0) as stream:
            while lines := stream.readlines(_BLOCK_CHARACTERS):
                yield pl.DataFrame({"text": lines}).with_row_index("line", first)
                first += len(lines)
    except UnicodeDecodeError as error:
        raise InputError(f"{file}: a treebank must be UTF-8 text, and this is not") from error
    except (OSError, EOFError) as error:
        raise InputError(f"{file}: can't be read: {error}") from error


def _tokens(lines: pl.DataFrame, profile: Profile) -> pl.DataFrame:
    def field(index: int) -> pl.Expr:
        return pl.col("fields").list.get(index, null_on_oob=True).str.strip_chars()

    split = lines.select("line", fields=pl.col("text").str.strip_chars_end().str.split("\t"))
    width = pl.col("fields").list.len()
    # Ranges such as 3-4 and empty nodes such as 5.1 are not words.
    words = split.filter(width >= _CONLLU_COLUMNS, field(0).str.contains(r"^\d+$"))
    if words.height:
        annotation = pl.concat_str(field(3), field(5), separator="\t")
        tokens = words.select("line", form=field(1), lemma=field(2), features=annotation)
    else:
        annotation = pl.lit("_\t") + field(2)
        tokens = split.filter(width == len(FIELDS)).select(
            "line", form=field(0), lemma=field(1), features=annotation
        )
    form, lemma = pl.col("form"), pl.col("lemma")
    # A capital that only marks the start of a sentence or a heading is no part of the form.
    uncapitalised = pl.when(lemma == lemma.str.to_lowercase()).then(form.str.to_lowercase())
    return tokens.with_columns(
        by_distinct(tokens["features"], partial(_bundle, profile.iso)),
        lemma=lemma.str.replace_all(r"\b[#_]\b", ""),  # marks between a compound's parts
        form=uncapitalised.otherwise(form),
    )


def _merged(tokens: pl.DataFrame) -> pl.DataFrame:
    return tokens.group_by(FIELDS, maintain_order=True).agg(
        pl.col("where").first(), pl.col("count").sum()
    )


@cache
def _mapping() -> dict[str, Any]:
    return tomllib.loads((files(__package__) / "treebank.toml").read_text(encoding="utf-8"))


def _bundle(iso: str, annotation: str) -> str:
    """The UniMorph bundle for `word class<tab>features`; empty where the token is of no use."""
    word_class, features = annotation.split("\t")
    mapping = _mapping()
    if "=" not in features and bundle.part_of_speech(features):
        return (
            features if bundle.part_of_speech(features) in mapping["word-classes"].values() else ""
        )
    pairs = features.split("|")
    if word_class not in mapping["word-classes"] or set(pairs) & set(mapping["unreliable"]):
        return ""
    values = {name: value for name, _, value in (pair.partition("=") for pair in pairs)}
    tags = [mapping["word-classes"][word_class]]
    for name, general in mapping["features"].items():
        table = general | mapping["languages"].get(iso, {}).get(name, {})
        options = [table[value] for value in values.get(name, "").split(",") if value in table]
        if options and name == "Person[psor]":
            tags.append(
                options[0] + mapping["possessor-number"].get(values.get("Number[psor]"), "")
            )
        elif options:
            tags += "/".join(dict.fromkeys(options)).split(";")
    return ";".join(dict.fromkeys(tags))
