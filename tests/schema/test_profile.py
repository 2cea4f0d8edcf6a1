"""Profiles that inherit their settings."""

import shutil
from collections import Counter
from pathlib import Path

import pytest

from morphaudit import schema
from morphaudit.errors import InputError
from morphaudit.schema import profile
from morphaudit.schema.profile import load_profile

LANGUAGES = Path(schema.__file__).with_name("languages")


@pytest.fixture
def profiles(tmp_path, monkeypatch):
    """Writes profiles into a folder that stands in for the package's."""
    (tmp_path / "shared").mkdir()
    shutil.copy(LANGUAGES / "names.tsv", tmp_path)
    monkeypatch.setattr(profile, "_FOLDER", tmp_path)

    def write(texts):
        for name, text in texts.items():
            (tmp_path / f"{name}.toml").write_text(text, "utf-8")
        load_profile.cache_clear()

    yield write
    load_profile.cache_clear()


def test_tables_are_merged_and_the_nearest_value_wins(profiles):
    profiles(
        {
            "shared/family": 'recurring_tags = ["PST"]\n[tables.headers]\nESS = "a"\nDAT = "a"',
            "shared/script": 'title_keeps = ["ć"]\n[tables.headers]\nDAT = "b"\nGEN = "b"',
            "ces": 'inherits = "shared/family"',
            "slk": 'inherits = ["ces", "shared/script"]\ntitle_keeps = ["ś"]\n'
            '[tables.headers]\nGEN = "c"',
        }
    )
    slovak = load_profile("slk")
    assert slovak.tables == {"headers": {"ESS": "a", "DAT": "b", "GEN": "c"}}
    assert (slovak.recurring_tags, slovak.title_keeps) == (("PST",), ("ś",))
    assert (slovak.code, slovak.headings) == ("sk", ("Slovak",))
    assert load_profile("ces").tables == {"headers": {"ESS": "a", "DAT": "a"}}


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        ({"slk": 'inherits = ["shared/slavik"]'}, "slk.toml inherits from 'shared/slavik', but"),
        ({"slk": 'inherits = ["ces"]', "ces": 'inherits = ["slk"]'}, "itself: slk -> ces -> slk"),
        ({"slk": 'inherits = ["ces"]', "ces": "title_drop = []"}, "ces.toml: .* named title_drop"),
        ({"slk": '[tables.header]\nESS = "locative"'}, "no key named tables.header"),
        ({"slk": 'title_drops = ["MACRON X"]'}, "slk.toml: title_drops .* 'MACRON X'"),
        ({"slk": 'recurring_tags = "PST"'}, "slk.toml: recurring_tags must be a list"),
        ({"slk": "inherits = [ces]"}, "slk.toml: .*line 1"),
    ],
)
def test_a_faulty_profile_is_named_with_its_fault(profiles, texts, message):
    profiles(texts)
    with pytest.raises(InputError, match=message):
        load_profile("slk")


def test_every_profile_loads_and_every_shared_file_is_shared_for_a_stated_reason():
    heirs = Counter()
    for file in LANGUAGES.glob("*.toml"):
        assert load_profile(file.stem).iso == file.stem
        heirs.update(file.read_text("utf-8").split('"'))
    for file in LANGUAGES.glob("shared/*.toml"):
        assert heirs[f"shared/{file.stem}"] > 1, file.name
        assert file.read_text("utf-8").startswith("# "), file.name
