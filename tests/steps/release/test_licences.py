"""The terms that a release states."""

import json

import pytest
import yaml

from tests.steps.release.small_audits import ROWS, is_valid


def test_a_pulled_language_is_released_with_its_commit_and_licence(project, upstream, cli):
    text = "".join("\t".join(row) + "\n" for row in ROWS)
    files = {"nouns/fin": text, "README.md": "Source: Wiktionary", "LICENSE": "CC BY 4.0"}
    commit = upstream.commit("fin", files)
    assert cli("audit", "fin", "--sample", "0", "--out", project.audits).status == 0
    assert "licence CC-BY-4.0" in project.release().out
    (entry,) = json.loads(project.text("manifest.json"))["datasets"]
    assert entry["input"]["commit"] == commit
    assert entry["input"]["sha256"] in project.text("SHA256SUMS")
    assert commit in project.text("README.md")
    assert "names Wiktionary as a source" in project.text("LICENSE.md")


@pytest.mark.parametrize(
    ("est", "fin", "options", "zenodo"),
    [
        ("n/a", "n/a", [], "notspecified"),
        ("CC BY 4.0", "n/a", [], "other-closed"),
        ("CC BY 4.0", "ask us first", [], "other-closed"),
        ("CC BY 4.0", "CC BY-ND 4.0", [], "other-closed"),
        ("CC BY 4.0", "CC BY-SA 3.0", [], "other-open"),
        ("CC BY-SA", "CC BY-SA", [], "other-open"),
        ("CC BY 4.0", "CC BY 4.0 for nouns and CC BY-NC 4.0 for verbs", [], "other-nc"),
        ("CC BY 4.0", "CC BY-NC 4.0", ["--license", "fin=CC-BY-4.0"], "other-nc"),
    ],
)
def test_mixed_or_unstated_terms_are_never_relicensed(
    project, write_rows, est, fin, options, zenodo
):
    for lang, terms in {"est": est, "fin": fin}.items():
        write_rows([f"License: {terms}"], f"{lang}/README.md")
        project.audit(ROWS, f"{lang}/{lang}")
    assert project.release("1", *options).status == 0
    assert json.loads(project.text(".zenodo.json"))["license"] == zenodo
    assert "license" not in yaml.safe_load(project.text("CITATION.cff"))
    assert yaml.safe_load(project.text("README.md").split("---\n")[1])["license"] == "other"
    package = json.loads(project.text("datapackage.json"))
    assert "licenses" not in package
    assert {len(resource["licenses"]) for resource in package["resources"]} == {1}


def test_no_licence_is_assumed(project, write_rows):
    write_rows(["License: CC BY-NC-SA 4.0"], "repository/README.md")
    project.claim(ROWS[0], "slip", action="replace", new_form="kalu", page="kalo", safe=True)
    for name in ("est.tsv", "fin.tsv", "vot.tsv"):
        project.audit(ROWS, name)
    upstream = f"est={project.input.parent / 'repository'}"
    run = project.release("1", "--upstream", upstream, "--license", "vot=CC-BY-SA-4.0")
    assert "est: Its licence allows only non-commercial use." in run.out
    assert "fin: No licence was found" in run.out
    assert "est: It has forms from Wiktionary" in run.out
    assert "as declared by the makers" in project.text("LICENSE.md")
    assert "license" not in yaml.safe_load(project.text("CITATION.cff"))
    assert "licenses" not in json.loads(project.text("datapackage.json"))
    assert is_valid(project.folder)
