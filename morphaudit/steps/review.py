"""Opens an audit for review, and moves workbooks and patches between it and the disk."""

import getpass
import shutil
import subprocess
from io import BytesIO
from pathlib import Path
from typing import Any

from morphaudit.curation.audit.folder import decisions_path
from morphaudit.errors import InputError
from morphaudit.review.filters import Filters
from morphaudit.review.reviewed_folder import ReviewedFolder
from morphaudit.review.upstream import upstream_files
from morphaudit.system.files import whole_file, whole_files


def open_review(out: Path, decisions: Path | None, reviewer: str | None) -> ReviewedFolder:
    return ReviewedFolder(out, decisions or decisions_path(out), reviewer or _usual_name())


def _usual_name() -> str:
    if git := shutil.which("git"):
        asked = subprocess.run([git, "config", "user.name"], capture_output=True, check=False)
        if name := asked.stdout.decode(errors="replace").strip():
            return name
    try:
        return getpass.getuser()
    except (KeyError, OSError) as error:
        raise InputError("this account has no name, so pass --reviewer NAME") from error


def import_workbook(folder: ReviewedFolder, path: Path) -> dict[str, Any]:
    # openpyxl is slow to import, and `--status` and `--upstream` do without it.
    from morphaudit.review.workbooks.import_decisions import import_decisions

    with path.open("rb") as stream:
        try:
            return import_decisions(folder, stream, folder.reviewer)
        except InputError as error:
            raise InputError(f"{path}: {error}; nothing was imported") from error


def export_workbook(folder: ReviewedFolder, path: Path, filters: Filters) -> int:
    """Returns how many findings it holds."""
    from morphaudit.review.workbooks.export import export_queue

    if path.suffix.lower() != ".xlsx":
        raise InputError(f"{path}: the workbook's name must end in .xlsx")
    if path.exists():
        raise InputError(f"{path} exists and may hold decisions; remove it or choose another name")
    content = BytesIO()  # openpyxl prints tracebacks when a write to a file fails
    if not (count := export_queue(folder, filters, content)):
        is_filtered = filters != Filters()
        raise InputError(
            "no finding passes --where" if is_filtered else "the audit has no findings"
        )
    with whole_file(path) as staged:
        staged.write_bytes(content.getbuffer())
    return count


def write_upstream(folder: ReviewedFolder, out: Path) -> list[Path]:
    """Returns the files written."""
    if out.exists() and any(out.iterdir()):
        raise InputError(f"{out} is not empty, and old patches would pass for current ones")
    paths = []
    with whole_files(out) as staging:
        for name, content in upstream_files(folder):
            (staging / name).parent.mkdir(exist_ok=True)
            (staging / name).write_bytes(content)
            paths.append(out / name)
    return paths
