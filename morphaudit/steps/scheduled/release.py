"""The release that ends a scheduled run."""

import json
from contextlib import suppress
from pathlib import Path

from morphaudit.curation.audit.folder import audit_folders
from morphaudit.curation.history.runs import FOLDER, Run, has_news
from morphaudit.curation.release.manifest import releases_in
from morphaudit.errors import InputError
from morphaudit.reports.wording import printable
from morphaudit.steps.audit.run import print_notes
from morphaudit.steps.release.run import ReleaseResult, release, same_inputs
from morphaudit.steps.scheduled import webhook
from morphaudit.steps.scheduled.settings import ScheduledRelease, Settings
from morphaudit.steps.scheduled.suites import suite_inputs
from morphaudit.system.files import whole_file
from morphaudit.system.fingerprints import digest

_FAILED_GATE = "failed-gate.json"


def release_if_changed(
    audit_dir: Path, run: Run, settings: ScheduledRelease
) -> ReleaseResult | None:
    """Returns None where the newest release was made of the same inputs.

    A gate that failed is run again only once something that it judges has changed.
    """
    if others := [f.name for f in audit_folders(audit_dir) if f.name not in run["datasets"]]:
        raise InputError(f"{audit_dir} also holds {', '.join(others)}; delete what is not audited")
    if same_inputs(audit_dir, settings.out):
        return None
    version = f"{run['time'][:10].replace('-', '.')}.{run['run']}"
    datasets = [
        (name, entry["inputs"], suite_inputs(audit_dir / name))
        for name, entry in run["datasets"].items()
    ]
    inputs = digest((datasets, settings.model_dump_json(), releases_in(settings.out)))
    note = audit_dir / FOLDER / _FAILED_GATE
    with suppress(FileNotFoundError, ValueError, LookupError):
        return ReleaseResult(settings.out / version, {}, json.loads(note.read_bytes())[inputs], [])
    attempt = release(audit_dir, settings.out, version, settings)
    if attempt.passed:
        note.unlink(missing_ok=True)
    else:
        with whole_file(note) as staged:
            staged.write_text(json.dumps({inputs: attempt.failures}))
    return attempt


def announce_release(result: ReleaseResult, run: Run, settings: Settings) -> None:
    if result.passed:
        print(f"Release: {result.folder}", *map(printable, result.notes), sep="\n", flush=True)
        webhook.post_text(settings, f"Release {result.folder.name}", result.notes)
        return
    title = "The release gate failed, and nothing was published"
    print_notes([title, *result.failures])
    if has_news(run):
        webhook.post_text(settings, title, result.failures)
