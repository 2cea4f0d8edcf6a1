"""A folder of small data sets, audited by the real rules, in which the commands are run."""

import json
import shutil
from pathlib import Path

import pytest

from morphaudit.curation.audit.folder import load_audit
from morphaudit.curation.decisions.record import DecisionsFile, decision

VERSION_1 = Path(__file__).with_name("version-1")
WORDS = ("lup", "pom", "fag", "nuc", "plop", "corb", "domn", "circ")
OTHER_WORDS = ("bal", "cal", "deal", "gard", "mal", "nor", "stog", "zid")


def nouns(words=WORDS):
    """The first two plurals have a stray space."""
    lines = (f"{w}\t{w}\tN;SG\n{w}\t{w}i{' ' * (w in words[:2])}\tN;PL\n" for w in words)
    return "".join(lines)


class Project:
    def __init__(self, cli):
        self.cli, self.out = cli, Path("out")

    def write(self, name, text=None):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(nouns() if text is None else text, "utf-8")
        return Path(name)

    def audit(self, *args):
        run = self.cli("audit", *args, "--out", self.out)
        assert run.status == 0, run.err
        return run.err

    def refused(self, *args):
        before = contents(self.out)
        run = self.cli("audit", *args, "--out", self.out)
        assert (run.status, contents(self.out)) == (2, before)
        return run.err

    def reject(self, lemma, file, name="ron"):
        audit = load_audit(self.out / name)
        record = decision(audit.dataset, audit.found.filter(lemma=lemma), "rows", "reject")
        DecisionsFile(Path(file)).write("Reviewer A", [record])

    def release(self, version="1", *options):
        return self.cli("release", self.out, "--version", version, "--out", "releases", *options)

    def manifest(self, version="1"):
        entries = json.loads(Path("releases", version, "manifest.json").read_bytes())["datasets"]
        return {entry["name"]: entry for entry in entries}

    def summary(self, name="ron"):
        return json.loads((self.out / name / "summary.json").read_bytes())

    def corrected(self, name="ron"):
        return (self.out / name / "corrected.tsv").read_text("utf-8")

    @property
    def folders(self):
        return sorted(path.parent.name for path in self.out.glob("*/summary.json"))


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


@pytest.fixture
def project(cli, tmp_path, monkeypatch):
    (tmp_path / "project").mkdir()
    monkeypatch.chdir(tmp_path / "project")
    return Project(cli)


@pytest.fixture
def stored(project):
    """The project as the first version of the formats left it."""
    shutil.copytree(VERSION_1 / "project", ".", dirs_exist_ok=True)
    return project
