"""Converts one file."""

from pathlib import Path

import polars as pl

from morphaudit.curation.corrections.conversion import Conversion, Target, convert
from morphaudit.curation.corrections.rewrite import Rewrite
from morphaudit.errors import InputError
from morphaudit.schema.frames import FIELDS
from morphaudit.sources.unimorph.names import refuse_other_formats
from morphaudit.sources.unimorph.read import read_dataset
from morphaudit.system.files import whole_files


def refused_path(out: Path) -> Path:
    return out.with_name(f"{out.name}.refused")


def convert_file(path: Path, target: Target, lang: str | None, out: Path) -> Conversion:
    if out.is_dir():
        raise InputError(f"{out} is a folder, but --out names the file to write")
    refuse_other_formats(out)
    dataset = read_dataset(path, lang)
    conversion = convert(dataset, target)
    with whole_files(out.parent, [path]) as staging:
        with (staging / out.name).open("wb") as stream:
            stream.writelines(Rewrite(dataset, conversion.changes, unquote=True).corrected())
        # An earlier run's list is emptied, so that it can't be taken for this run's.
        if conversion.refused.height or refused_path(out).exists():
            _write_refused(conversion.refused, refused_path(staging / out.name))
    return conversion


def _write_refused(refused: pl.DataFrame, path: Path) -> None:
    from morphaudit.schema.models import RefusedRows, enforce

    listed = enforce(RefusedRows, refused.select(*FIELDS, "reason"))
    with path.open("wb") as stream:
        listed.write_csv(stream, separator="\t", include_header=False, quote_style="never")
