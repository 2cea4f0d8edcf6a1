import re
import shlex
import shutil
from pathlib import Path

import pytest

from morphaudit.schema.models import Claims, enforce
from morphaudit.schema.profile import load_profile
from morphaudit.sources.unimorph.read import read_dataset
from morphaudit.validators.rule import Subject

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def test_the_rule_reference_is_current(cli):
    assert cli("rules", "--markdown").out == (ROOT / "docs/rules.md").read_text("utf-8")


def test_the_walk_through_runs(cli, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "morphaudit/example", tmp_path / "morphaudit/example")
    monkeypatch.chdir(tmp_path)
    script = "".join(
        re.findall(r"```sh\n(.*?)```", (ROOT / "docs/walkthrough.md").read_text("utf-8"), re.S)
    )
    commands = [shlex.split(line)[1:] for line in script.replace("\\\n", " ").splitlines()]
    statuses = {command[0]: cli(*command).status for command in commands}
    assert statuses == {"check": 1, "audit": 0, "release": 0, "diff": 0}
    assert "fēmina\tfēmina\t" in (tmp_path / "releases/1.0/data/lat/lat").read_text("utf-8")


def test_the_architectures_rule_finds_and_fixes_its_own_example(write_rows):
    page, rule = (ROOT / "docs/architecture.md").read_text("utf-8"), {}
    exec(re.search(r"(?s)```python\n(.*?)```", page)[1], rule)
    wrong, right = (line.split(" | ") for line in re.findall(r"(?m)^    (.*)", rule["__doc__"]))
    dataset = read_dataset(write_rows([wrong, right]))
    claims = rule["find"](Subject(dataset, dataset.rows, load_profile(None)))
    assert enforce(Claims, claims).select("line", "new_form").rows() == [(1, right[1])]


def test_the_architecture_names_every_module_and_no_other():
    page, package = (ROOT / "docs/architecture.md").read_text("utf-8"), ROOT / "morphaudit"
    named = set()
    for folder, section in re.findall(r"(?ms)^### `(\S+)`(.*?)(?=^##)", page):
        paths = re.findall(r"(?m)^\| (`.*?) \|", section)
        named |= {package / folder / name for name in re.findall(r"`(.*?)`", " ".join(paths))}
    assert [path for path in named if not path.exists()] == []
    modules = set(package.glob("*/**/[a-z]*.py"))
    assert sorted(path for path in modules if not {path, *path.parents} & named) == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(
        r"\]\((?!https?:)([\w./-]*)(?:#([\w-]+))?\)", page.read_text("utf-8")
    ):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
