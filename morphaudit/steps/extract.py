"""Writes what Wiktionary's dumps say of a language as UniMorph, with what UniMorph leaves out."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polars as pl

from morphaudit.errors import InputError
from morphaudit.schema.frames import FIELDS
from morphaudit.schema.models import Triples, enforce
from morphaudit.schema.profile import known_languages, load_profile
from morphaudit.sources.wiktionary.read import parse_into_cache, total_coverage
from morphaudit.system.files import refuse_to_overwrite, whole_files

_ATTESTED = (*FIELDS, "qualifier", "origin", "source", "page", "lexeme", "revision")


@dataclass(frozen=True)
class Extraction:
    files: dict[str, Path]  # triples, attestations, lexemes and coverage
    coverage: dict[str, Any]


def _write(frame: pl.LazyFrame, path: Path, header: bool) -> None:
    with path.open("wb") as stream:
        frame.sink_csv(stream, separator="\t", include_header=header, quote_style="never")


def _count(frame: pl.LazyFrame) -> int:
    return int(frame.select(pl.len()).collect().item())


def extract(dumps: Sequence[Path], lang: str, out: Path) -> Extraction:
    """Writes triples to `out`, and the other files beside it."""
    if lang not in known_languages():
        raise InputError(f"{lang}: Wiktionary's name for this language isn't known")
    if out.is_dir():
        raise InputError(f"{out} is a folder, but --out names the file to write")
    stem = out.name.removesuffix(".tsv")
    files = {
        "triples": out,
        "attestations": out.with_name(f"{stem}.attestations.tsv"),
        "lexemes": out.with_name(f"{stem}.lexemes.tsv"),
        "coverage": out.with_name(f"{stem}.coverage.json"),
    }
    inputs = [file for path in dumps for file in (path, *path.rglob("*"))]
    for target in files.values():
        refuse_to_overwrite(target, inputs)
    profile = load_profile(lang)
    stored = [part for path in dumps for part in parse_into_cache(path, profile)]
    coverage = total_coverage(stored)
    if not coverage.pages:
        bad = f" ({coverage.bad_pages:,} could not be read)" if coverage.bad_pages else ""
        raise InputError(f"no page in {', '.join(map(str, dumps))} has {profile.name}{bad}")
    attestations = pl.concat(part.attestations for part in stored).rename({"where": "page"})
    lexemes = pl.concat(part.lexemes for part in stored)
    with whole_files(out.parent, inputs) as scratch:
        rows = 0
        with (scratch / out.name).open("wb") as stream:
            # A page's rows lie in one part, so repeats can be dropped a part at a time.
            for batch in (batch for part in stored for batch in part.attestation_parts()):
                triples = enforce(
                    Triples, batch.select(FIELDS).unique(maintain_order=True).collect()
                )
                triples.write_csv(stream, separator="\t", include_header=False, quote_style="never")
                rows += triples.height
        _write(attestations.select(_ATTESTED), scratch / files["attestations"].name, True)
        _write(lexemes, scratch / files["lexemes"].name, True)
        report = {"format": 1, "lang": lang, "rows": rows, "lexemes": _count(lexemes)}
        report |= coverage.as_json()
        text = json.dumps(report, ensure_ascii=False, indent=2)
        (scratch / files["coverage"].name).write_text(f"{text}\n", encoding="utf-8")
    return Extraction(files, report)
