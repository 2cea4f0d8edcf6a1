"""Converts one file."""

from pathlib import Path

from morphaudit.curation.corrections.conversion import Conversion, Target, convert
from morphaudit.curation.corrections.rewrite import Rewrite
from morphaudit.errors import InputError
from morphaudit.sources.unimorph.discovery import refuse_other_formats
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
            with refused_path(staging / out.name).open("wb") as stream:
                conversion.refused.select("lemma", "form", "features", "reason").write_csv(
                    stream, separator="\t", include_header=False, quote_style="never"
                )
    return conversion
