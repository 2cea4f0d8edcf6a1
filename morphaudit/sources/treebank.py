"""Reads annotated running text as attestations: CoNLL-U, and form, lemma and tags a line."""

import io
import re
import tomllib
from collections.abc import Iterator, Sequence
from functools import cache, partial
from importlib.resources import files
from pathlib import Path
from typing import Any

import polars as pl

from morphaudit.errors import InputError
from morphaudit.schema import bundle
from morphaudit.schema.dataset import Source
from morphaudit.schema.frames import ATTESTATIONS, FIELDS, by_distinct, conform
from morphaudit.schema.profile import Profile, known_languages
from morphaudit.schema.tokens import outer_slots
from morphaudit.sources.compression import read_whole
from morphaudit.sources.encodings import in_utf8
from morphaudit.sources.unimorph.read import parse_dataset

_WORD_LINE = re.compile(rb"(?m)(^|\r)(\xef\xbb\xbf)?1(\t[^\t\r\n]*){9}")
_CONLLU_NAME = re.compile(r"\.conllu(\.(gz|xz|bz2|zst))?$", re.IGNORECASE)
_RELEASE_NAME = re.compile(r"([a-z]{2,3})_[a-z0-9]+-u[dm]-")
_BLOCK_CHARACTERS = 1 << 25
_UNANNOTATED = ("", "_")


def read_treebanks(paths: Sequence[Path], profile: Profile) -> Source:
    """One attestation for each distinct lemma, form and bundle, with its number of tokens."""
    found = list(dict.fromkeys(file.resolve() for path in paths for file in _files(path)))
    foreign = [file for file in found if _of_another_language(file, profile)]
    read = [file for file in found if file not in foreign]
    empty = pl.DataFrame(schema=ATTESTATIONS).select(*FIELDS, "where", "count")
    tokens = _counted(
        pl.concat([empty, *(part for file in read for part in _read_tokens(file, profile))])
    )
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
    return Source(name, "treebank", conform(attestations, ATTESTATIONS), coverage)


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
    if not named or profile.iso not in known_languages():
        return False
    served = _tag_mapping()["treebanks"]
    key = next((start for start in served if file.name.startswith(start)), None)
    return profile.iso not in served[key] if key else named[1] not in (profile.iso, profile.code)


def _read_tokens(file: Path, profile: Profile) -> Iterator[pl.DataFrame]:
    content = read_whole(file)
    try:
        content, _ = in_utf8(content)
    except InputError as error:
        raise InputError(f"{file}: {error}") from None
    blocks = (
        _conllu_tokens(content, file)
        if _WORD_LINE.search(content)
        else [_three_column_tokens(content, file)]
    )
    for tokens in blocks:
        yield _counted(_with_bundles(tokens, file, profile))


def _conllu_tokens(content: bytes, file: Path) -> Iterator[pl.DataFrame]:
    def field(index: int) -> pl.Expr:
        return pl.col("fields").list.get(index, null_on_oob=True).str.strip_chars()

    stream, first = io.TextIOWrapper(io.BytesIO(content), encoding="utf-8-sig"), 1
    try:
        while lines := stream.readlines(_BLOCK_CHARACTERS):
            block = (
                pl.Series("fields", lines).str.split("\t").to_frame().with_row_index("line", first)
            )
            first += len(lines)
            # Ranges such as 3-4 and empty nodes such as 5.1 are not words.
            yield block.filter(field(0).str.contains(r"^\d+$")).select(
                "line", form=field(1), lemma=field(2), word_class=field(3), features=field(5)
            )
    except UnicodeDecodeError as error:
        raise InputError(f"{file}: the text is not UTF-8; save it as UTF-8") from error


def _three_column_tokens(content: bytes, file: Path) -> pl.DataFrame:
    expected = "a treebank is CoNLL-U, or has a token's form, lemma and tags on each line"
    try:
        dataset = parse_dataset(content, file, None, file.name)
    except InputError as error:
        raise InputError(f"{error} ({expected})") from None
    if dataset.layout.kind != "sentences":
        raise InputError(f"{file}: {expected}; give a file of paradigms as --reference")
    return dataset.rows.select("line", pl.col(FIELDS).str.strip_chars(), word_class=pl.lit("_"))


def _with_bundles(tokens: pl.DataFrame, file: Path, profile: Profile) -> pl.DataFrame:
    tokens = tokens.fill_null("_").with_columns(
        features=pl.concat_str("word_class", "features", separator="\t"),
        where=pl.format("{}:{}", pl.lit(file.name), "line"),
        count=pl.lit(1, pl.UInt32),
    )
    form, lemma = pl.col("form"), pl.col("lemma")
    # A capital that only marks the start of a sentence or a heading is no part of the form.
    uncapitalised = pl.when(lemma == lemma.str.to_lowercase()).then(form.str.to_lowercase())
    return tokens.with_columns(
        by_distinct(tokens["features"], partial(_bundle, profile.iso)),
        lemma=lemma.str.replace_all(r"\b[#_]\b", ""),  # marks between a compound's parts
        form=uncapitalised.otherwise(form),
    )


def _counted(tokens: pl.DataFrame) -> pl.DataFrame:
    return tokens.group_by(FIELDS, maintain_order=True).agg(
        pl.col("where").first(), pl.col("count").sum()
    )


@cache
def _tag_mapping() -> dict[str, Any]:
    return tomllib.loads((files(__package__) / "treebank.toml").read_text(encoding="utf-8"))


def _bundle(iso: str, annotation: str) -> str:
    """The UniMorph bundle for `word class<tab>features`; empty where the token is of no use."""
    word_class, features = annotation.split("\t")
    mapping = _tag_mapping()
    if "=" not in features and bundle.word_class(features):
        return features if bundle.word_class(features) in mapping["word-classes"].values() else ""
    if word_class not in mapping["word-classes"]:
        return ""
    pairs = (pair.partition("=") for pair in features.split("|"))
    values = {name.removesuffix("[subj]"): value.split(",") for name, _, value in pairs}
    tables = {
        name: general | mapping["languages"].get(iso, {}).get(name, {})
        for name, general in mapping["features"].items()
    }
    if any(_is_outside_paradigm(name, values, tables) for name in values):
        return ""
    tags = [mapping["word-classes"][word_class]]
    for name, table in tables.items():
        options = filter(None, (table[value] for value in values.get(name, ())))
        tags += outer_slots("/".join(dict.fromkeys(options)))
    for layer, prefix in mapping["layers"].items():
        if f"Person[{layer}]" in values:
            letters = (
                table.get(",".join(values.get(f"{name}[{layer}]", ())), "")
                for name, table in mapping["layer-features"].items()
            )
            tags.append(prefix + "".join(letters))
    return ";".join(dict.fromkeys(filter(None, tags)))


def _is_outside_paradigm(
    name: str, values: dict[str, list[str]], tables: dict[str, dict[str, str]]
) -> bool:
    """Whether a feature makes the token another form than its other features say."""
    mapping = _tag_mapping()
    if name in tables:
        return not set(values[name]) <= tables[name].keys()
    if name.endswith("]") and name not in mapping["of-the-lexeme"]:
        layer = name[:-1].rpartition("[")[2]
        person = ",".join(values.get(f"Person[{layer}]", ()))
        return layer not in mapping["layers"] or person not in mapping["layer-features"]["Person"]
    return any({name, f"{name}={value}"} & {*mapping["left-out"]} for value in values[name])
