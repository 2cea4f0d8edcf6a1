import pytest

from morphaudit.flows.cron import is_cron
from morphaudit.steps.scheduled.settings import read_settings

# As the first release reads it. Later releases must read it too, so never edit it.
VERSION_1 = """\
version = 1
datasets = ["ron@master", "data/lat.tsv"]
wiktionary = ["data/pages.ndjson"]
treebank = []
reference = []
apply = "all"
out = "reports"
dumps = ["zim"]
sample = 10
offline = true
prune = true
cron = "0 3 * * 1"
timezone = "Europe/Bucharest"
fail_on_new = true
webhook = "http://127.0.0.1:1/hook"
workers = 2

[languages.ron]
hunspell = "data/ro_RO.dic"

[services]
contact = "someone@example.org"
requests_per_minute = 30
"""


@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
def test_reads_version_1_with_paths_from_the_files_folder(tmp_path, saved):
    (tmp_path / "data").mkdir()
    for name in ("lat.tsv", "pages.ndjson", "ro_RO.dic", "ro_RO.aff"):
        (tmp_path / "data" / name).touch()
    (tmp_path / "audit.toml").write_bytes(saved(VERSION_1).encode())
    request = read_settings(tmp_path / "audit.toml", is_cron).request
    assert (request.out, request.apply, request.sample) == (tmp_path / "reports", "all", 10)
    assert request.sources_for("ron").paths == (
        tmp_path / "data/pages.ndjson",
        tmp_path / "data/ro_RO.dic",
    )
    assert request.sources_for("lat").hunspell is None
    assert (request.services.offline, request.services.seconds_between_requests) == (True, 2)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("wiktonary = []", "wiktonary: is not a setting; did you mean wiktionary?"),
        ("fail-on-new = true", "fail-on-new: is not a setting; did you mean fail_on_new?"),
        ('wiktionary = ["gone.zim"]', "gone.zim: no such file"),
        ('wiktionary = "~no-such-user/a.zim"', "a.zim: no such file"),
        ('out = "a\\u0000"', "out: a path can't hold a NUL"),
        pytest.param("exclude = " + "[" * 5000, "nested too deeply", id="nested"),
        ("wiktionary = [3]", "wiktionary: should be a path in quotes"),
        ('hunspell = "ro_RO"', "ro_RO.dic: no such file"),
        ('apply = "some"', "apply: should be 'none', 'safe' or 'all'"),
        ("apply = all", "in `apply`"),
        ('cron = "every day"', "cron: 'every day' is not a cron schedule"),
        ('timezone = "Paris"', "timezone: 'Paris' is not a time zone"),
        ("workers = 0", "workers: should be greater than or equal to 1"),
        ('offline = "yes"', "offline: should be a valid boolean"),
        ('workers = 2\nscheduler = "tcp://127.0.0.1:1"', "scheduler: brings its own workers"),
        ('webhook = "secret"', "webhook: it, or MORPHAUDIT_WEBHOOK, should start with https://"),
        ("[release]", "release.out: is missing"),
        (
            '[release]\nout = "r"\ntitel = "x"',
            "release.titel: is not a setting; did you mean title?",
        ),
        ("version = 2", "version: the file is for a newer morphaudit"),
        ('out = "audit.toml"', "is a file, not a folder"),
        ('lang = "lat"', "lang: is for paths"),
        ('languages = ["ron"]', "languages: holds each language's own sources"),
        ("[languages.romanian]", "languages.romanian: 'romanian' is not an ISO 639-3 code"),
        ('[languages.ron]\nout = "x"', "languages.ron.out: belongs at the top of the file"),
        ('[services]\nzim = "x"', "services: zim is not a setting; did you mean zim_url?"),
        ('[services]\nzim_url = "x"', "services: zim_url must be an address"),
    ],
)
def test_a_mistake_is_named_before_anything_runs(cli, tmp_path, line, message):
    config = tmp_path / "audit.toml"
    config.write_text(f'datasets = ["ron"]\n{line}\n')
    run = cli("flow", "run", config)
    assert run.status == 2 and message in run.err and "secret" not in run.err
    assert list(tmp_path.iterdir()) == [config]


def test_all_mistakes_are_named_at_once(cli, settings):
    lines = cli("flow", "run", settings(dataset=["ron"], sample=-1)).err.splitlines()
    assert [line.split(": ")[-2] for line in lines] == ["datasets", "sample", "dataset"]


def test_serving_needs_a_schedule(cli, settings):
    assert "cron: is missing" in cli("flow", "serve", settings(datasets="ron")).err
