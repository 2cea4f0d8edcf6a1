import pytest

from morphaudit.sources.licences import read_terms

BY_SA = "https://creativecommons.org/licenses/by-sa/3.0/"
TWO_FILES = f"""# fin
## License:
The small list (fin file) is licensed as Creative Commons BY-SA:
{BY_SA}

The large list (fin.xz file) is licensed as CC BY-NC-SA 4.0.
"""


@pytest.fixture
def stated(tmp_path):
    def read(data="fin/fin", **files):
        path = tmp_path / data
        path.parent.mkdir(parents=True, exist_ok=True)
        for name, text in files.items():
            (tmp_path / data.split("/")[0] / name).write_bytes(text.encode())
        return read_terms(path, "fin").licences

    return read


@pytest.mark.parametrize(
    ("readme", "expected"),
    [
        (f"Finnish\n\nLicense: {BY_SA}", ("CC-BY-SA-3.0",)),
        (f"\ufeff## LICENCE\r\n\r\n{BY_SA}\r\n\r\n## Source\r\n\r\nMIT", ("CC-BY-SA-3.0",)),
        (f"## License: {BY_SA}", ("CC-BY-SA-3.0",)),
        ("## License\n- Creative Commons Attribution 4.0 International", ("CC-BY-4.0",)),
        ("Licensed under Attribution-NonCommercial-NoDerivatives 4.0", ("CC-BY-NC-ND-4.0",)),
        ("License: cc by-nc-sa", ("CC-BY-NC-SA",)),
        ("License: CC0", ("CC0-1.0",)),
        ("Licensed under the GNU Lesser General Public License.", ("LGPL",)),
        (f"License: {BY_SA}\n\nNouns are licensed CC BY-NC 4.0", ("CC-BY-NC-4.0", "CC-BY-SA-3.0")),
        ("License: n/a", ()),
        ("Source: Wiktionary", ()),
        ("No licence yet, but attribution is welcome.", ()),
        ("This data is not licensed under CC BY 4.0.", ("other",)),
        ("## License\nFor research only; write to us before sharing it.", ("other",)),
        ("```\n@misc{a, license = {CC BY 4.0}}\n```", ()),
        ("`fin2` is licensed under the LGPL.", ()),
    ],
)
def test_a_readme_is_read_for_what_it_states(stated, readme, expected):
    assert stated(README=readme) == expected


def test_each_file_gets_its_own_licence(stated):
    assert stated("fin/fin", README=TWO_FILES) == ("CC-BY-SA-3.0",)
    assert stated("fin/fin.xz") == ("CC-BY-NC-SA-4.0",)


def test_a_licence_file_is_known_by_its_title(stated):
    text = f"Attribution-ShareAlike 4.0 International\n{'terms ' * 100} the GPL, or CC0"
    assert stated("fin/nouns/fin", LICENSE=text) == ("CC-BY-SA-4.0",)
    assert stated(LICENSE="All rights reserved.") == ("other",)


def test_another_projects_licence_is_not_the_datas(stated):
    assert stated("tagger/fin.tsv", README="# A tagger", LICENSE="MIT License") == ()
    assert stated("tagger/fin.tsv", README="# Finnish") == ("MIT",)


def test_a_link_is_not_followed_into_the_release(tmp_path):
    (tmp_path / "fin").mkdir()
    (tmp_path / "private").write_text("License: CC0")
    (tmp_path / "fin/README.md").symlink_to(tmp_path / "private")
    assert read_terms(tmp_path / "fin/fin", "fin").notices == {}


def test_real_repositories_state_what_their_links_say(corpus):
    for folder in (corpus / "unimorph").iterdir():
        readme = (folder / "README.md").read_text("utf-8")
        licences = read_terms(folder / folder.name, folder.name).licences
        assert len(licences) == ("creativecommons.org/licenses" in readme), folder.name
        for name in licences:
            assert f"/{name[3:-4].lower()}/{name[-3:]}" in readme
