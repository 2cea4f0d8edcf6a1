"""Writes the files that describe a release: its manifest, data sheet, terms and checksums."""

import json
from pathlib import Path
from typing import Any

from morphaudit.curation.release.manifest import MANIFEST, Manifest
from morphaudit.reports.release.catalogues import citation, data_package, zenodo_record
from morphaudit.reports.release.data_sheet import data_sheet
from morphaudit.reports.release.licence_terms import licence_page
from morphaudit.system.files import checksum


def write_description(manifest: Manifest, staging: Path) -> None:
    def write(name: str, content: str | dict[str, Any]) -> None:
        if not isinstance(content, str):
            content = json.dumps(content, ensure_ascii=False, indent=2) + "\n"
        (staging / name).write_bytes(content.encode(errors="backslashreplace"))

    files: dict[str, tuple[str, int]] = {}

    def list_new_files() -> None:
        for path in staging.rglob("*"):
            if path.is_file() and (name := path.relative_to(staging).as_posix()) not in files:
                files[name] = checksum(path), path.stat().st_size

    list_new_files()
    write(MANIFEST, manifest)
    write("README.md", data_sheet(manifest))
    write("LICENSE.md", licence_page(manifest))
    write("CITATION.cff", citation(manifest))
    write(".zenodo.json", zenodo_record(manifest))
    write("datapackage.json", data_package(manifest, files))
    list_new_files()
    write("SHA256SUMS", "".join(f"{files[name][0]}  {name}\n" for name in sorted(files)))
