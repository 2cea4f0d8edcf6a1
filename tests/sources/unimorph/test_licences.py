import random

import pytest

from morphaudit.sources.unimorph.licences import read_terms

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


SA, NC = "CC BY-SA 3.0", "CC BY-NC-SA 4.0"


@pytest.mark.parametrize(
    "readme",
    [
        TWO_FILES,
        TWO_FILES.replace("fin.xz", "fin.zip"),
        TWO_FILES.replace("\n\n", "\n"),
        f"`fin` is licensed under {SA}. `fin.xz` is licensed under {NC}.",
        f"The file fin is under {SA}, while fin.xz is under {NC}.",
        f"## Licence\n- fin: {SA}\n- **fin.tar.gz**: {NC}",
        f"## Licence\nfin: {SA}\nfin.xz: {NC}",
        f"| file | terms |\n| --- | --- |\n| fin | {SA} |\n| fin.xz | {NC} |",
        f"# fin\n## Licences\n### fin\n{SA}\n### fin.xz\n\n{NC}\n## Tools\nMIT, GPL",
        f"# fin\n## fin.xz\nLicense: {NC}\n\n## fin\nLicense: {SA}",
        f"# fin\n\nThe fin file is licensed under:\n\n{BY_SA}\n\nfin.xz:\n\nBig.\n\nLicense: {NC}",
        f"All data is licensed under {SA}, except fin.xz, which is under {NC}.",
        f"fin.xz is under {NC}. All other files are under {SA}.",
    ],
)
def test_terms_for_single_files_reach_those_files(stated, readme):
    assert stated("fin/fin", README=readme, fin="", **{"fin.xz": ""}) == ("CC-BY-SA-3.0",)
    assert stated("fin/fin.xz") == ("CC-BY-NC-SA-4.0",)


def test_an_unpacked_archive_does_not_take_the_terms_of_the_file_beside_it(stated):
    assert stated("fin/fin.tsv", README=TWO_FILES) == ("CC-BY-SA-3.0",)
    assert stated("fin/fin.tsv", fin="") == ("CC-BY-NC-SA-4.0",)
    assert stated("fin/fin.north") == ()


@pytest.mark.parametrize(
    "start", ["[badge](x)\n\n# fin", "## `fin`", "# Finnish\n\nThe rows of `fin` look like this:"]
)
def test_a_file_named_in_passing_does_not_narrow_the_terms(stated, start):
    assert stated("fin/fin.2", README=f"{start}\n\nLicense: {SA}", fin="") == ("CC-BY-SA-3.0",)


def test_terms_for_one_file_add_to_those_for_all(stated):
    readme = f"# fin\n\nLicense: {NC}, see LICENSE.md\n\nsavo_words has nouns licensed {SA}."
    assert stated("fin/savo_words", README=readme, savo_words="") == (
        "CC-BY-NC-SA-4.0",
        "CC-BY-SA-3.0",
    )
    assert stated("fin/fin") == ("CC-BY-NC-SA-4.0",)


def test_no_text_breaks_the_reader_or_yields_a_licence_that_it_lacks(stated):
    chance = random.Random(0)
    pieces = ["#", "##", "\n", "\n\n", "fin", "`fin.xz`", "file", ":", ".", "|", "except", "-", SA]
    for _ in range(200):
        readme = " ".join(chance.choices(pieces, k=12))
        assert set(stated(README=readme)) <= {"other", "CC-BY-SA-3.0" * (SA in readme)}
