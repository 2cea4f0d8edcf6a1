"""The API client, against a real MediaWiki."""

import json
import os
import shutil
import socket
import subprocess
import time
from pathlib import Path
from urllib.parse import parse_qs

import pytest
import requests

from morphaudit.schema.profile import load_profile
from morphaudit.sources.pull import mediawiki, sample
from tests.loopback import Reply, json_reply

pytestmark = pytest.mark.xdist_group("mediawiki")

MEDIAWIKI = Path("/usr/share/mediawiki")
STEMS = {"rosa": "ros", "porta": "port", "via": "vi", "stella": "stēll"}
ENDINGS = {"NOM": ("a", "ae"), "ACC": ("am", "ās"), "ABL": ("ā", "īs")}
CASES = {"NOM": "Nominative", "ACC": "Accusative", "ABL": "Ablative"}
TABLE = (
    '{| class="inflection-table"\n! Case !! Singular !! Plural\n'
    + "".join(
        f"|-\n! {CASES[case]}\n"
        + "".join(f'| <span lang="la">{{{{{{1}}}}}}{e}</span>\n' for e in ends)
        for case, ends in ENDINGS.items()
    )
    + "|}"
)


def entry(stem):
    headword = f'<strong class="headword" lang="la">{stem}a</strong>'
    table = f"{{{{decline|{stem}}}}}"
    return (
        f"==Latin==\n===Noun===\n{headword}\n====Declension====\n{table}\n[[Category:Latin lemmas]]"
    )


def rows(*stems):
    return "".join(
        f"{stem}a\t{stem}{ending}\tN;{case};{number}\n"
        for stem in stems
        for case, endings in ENDINGS.items()
        for number, ending in zip(("SG", "PL"), endings, strict=True)
    )


class Wiki:
    def __init__(self, url):
        self.url = url

    def edit(self, title, text):
        form = {"action": "edit", "title": title, "text": text, "token": "+\\", "format": "json"}
        assert requests.post(self.url, form, timeout=120).json()["edit"]["result"] == "Success"

    def relay(self, seen):
        if seen.path.endswith("api.php"):
            answer = requests.request(
                seen.method, self.url, params=seen.query, data=seen.body, headers=seen.headers
            )
            return Reply(answer.status_code, answer.content)
        return None


@pytest.fixture(scope="module")
def real_wiki(tmp_path_factory):
    if not (MEDIAWIKI.exists() and shutil.which("php")):
        pytest.skip("needs Debian's mediawiki, php-sqlite3 and php-cli")
    folder = tmp_path_factory.mktemp("mediawiki")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = f"127.0.0.1:{probe.getsockname()[1]}"
    settings = folder / "LocalSettings.php"
    environment = os.environ | {"MW_CONFIG_FILE": str(settings)}
    install = [MEDIAWIKI / "maintenance/install.php", "--dbtype=sqlite", f"--dbpath={folder}"]
    install += [f"--confpath={folder}", f"--server=http://{address}", "--scriptpath="]
    install += ["--pass=a-password-for-tests", "--skins=Vector", "Dictionary", "Admin"]
    subprocess.run(["php", *install], env=environment, check=True, capture_output=True)
    with settings.open("a") as stream:
        stream.write("\n$wgCapitalLinks = false; $wgRateLimits = []; $wgPingback = false;\n")
        stream.write("$wgUseInstantCommons = false; $wgJobRunRate = 20;\n")
    with (folder / "log").open("w") as log:
        command = ["php", "-d", "opcache.enable_cli=1", "-S", address, "-t", MEDIAWIKI]
        server = subprocess.Popen(command, env=environment, stdout=log, stderr=log)
    try:
        while "started" not in (folder / "log").read_text():
            assert server.poll() is None, (folder / "log").read_text()
            time.sleep(0.05)
        wiki = Wiki(f"http://{address}/api.php")
        wiki.edit("Template:decline", TABLE)
        for title, stem in STEMS.items():
            wiki.edit(title, entry(stem))
        wiki.edit("pizza", "==Italian==\n[[Category:Italian lemmas]]")
        yield wiki
    finally:
        server.terminate()
        server.wait()


@pytest.fixture
def wiki(real_wiki, upstream):
    """The wiki behind the stand-in, which counts the requests and adds the faults."""
    upstream.store.route = real_wiki.relay
    upstream.commit("lat", {"lat": rows(*STEMS.values(), "pizz", "absent", "a|b", "{{x}}", "a&b")})
    return real_wiki


def pull_pages(cli, size, *options):
    run = cli("pull", "lat", "--sample", size, *options)
    assert run.status == 0, run.err
    lines = Path(run.out.split()[-1]).read_text().splitlines()
    return {page["name"]: page for page in map(json.loads, lines)}


def rendered(upstream):
    return [seen.query["page"][0] for seen in upstream.store.asked("api.php")]


def test_renders_only_the_languages_lemmas_and_only_once(wiki, upstream, cli, monkeypatch):
    monkeypatch.setenv("MORPHAUDIT_CONTACT", "someone@example.org")
    pages = pull_pages(cli, 20)
    assert sorted(pages) == sorted(rendered(upstream)) == sorted(STEMS)
    assert '<span lang="la">stēllās</span>' in pages["stella"]["article_body"]["html"]
    assert pages["stella"]["version"]["identifier"] > 0
    calls = [seen for seen in upstream.store.seen if "api.php" in seen.path]
    assert all((seen.query or parse_qs(seen.body.decode()))["maxlag"] == ["5"] for seen in calls)
    assert all("someone@example.org" in seen.headers["User-Agent"] for seen in calls)

    upstream.store.seen.clear()
    assert pull_pages(cli, 20) == pull_pages(cli, 30) == pull_pages(cli, 40, "--offline") == pages
    assert not upstream.store.seen


def test_keeps_to_the_size_and_the_pace(wiki, upstream, cli, monkeypatch):
    pauses = []
    monkeypatch.delenv("MORPHAUDIT_REQUESTS_PER_MINUTE")
    monkeypatch.setattr(mediawiki.time, "sleep", pauses.append)
    assert len(pull_pages(cli, 2)) == len(rendered(upstream)) == 2
    assert len(pauses) == 2 and all(0 < pause <= 6 for pause in pauses)


def test_an_old_sample_fetches_only_the_edited_page(wiki, upstream, cli, monkeypatch):
    before = pull_pages(cli, 20)
    wiki.edit("via", entry("vi") + "\nA road.")
    for module in (mediawiki, sample):
        monkeypatch.setattr(module, "FRESH_SECONDS", 0)
    upstream.store.seen.clear()
    after = pull_pages(cli, 20)
    assert rendered(upstream) == ["via"]
    assert "A road." in after["via"]["article_body"]["html"] and after["rosa"] == before["rosa"]


def test_waits_out_lag_and_keeps_what_it_got_before_a_failure(wiki, upstream, cli):
    lag = json_reply({"error": {"code": "maxlag"}}, headers={"Retry-After": 0})
    passed = lambda reply: reply  # noqa: E731
    upstream.store.faults["api.php"] = [lag, Reply(429), passed, passed, Reply(403)]
    run = cli("pull", "lat", "--sample", 20)
    assert run.status == 2 and "answered 403" in run.err and "--sample 0" in run.err
    upstream.store.seen.clear()
    assert len(pull_pages(cli, 20)) == 4 and len(rendered(upstream)) == 3


def test_a_language_code_is_audited_against_its_sample(wiki, upstream, cli, tmp_path):
    upstream.commit("lat", {"lat": rows(*STEMS.values(), "absent")})
    run = cli("audit", "lat", "--out", tmp_path / "out")
    assert run.status == 0, run.err
    summary = json.loads((tmp_path / "out/lat/summary.json").read_text())
    assert ([s["lemmas_covered"] for s in summary["sources"]], summary["lemmas"]) == ([4], 5)


def test_the_sample_takes_from_each_word_class_and_survives_edits(write_rows):
    nouns = [(f"noun{n}", "form", "N;SG") for n in range(500)]
    verbs = [(f"verb{n}", "form", "V;PST") for n in range(20)]
    profile = load_profile("lat")
    titles = sample.choose_titles([write_rows(nouns + verbs)], profile, 20)
    assert sum(title.startswith("verb") for title in titles) == 10
    edited = sample.choose_titles([write_rows(verbs + nouns[::-1][1:])], profile, 20)
    assert len(set(edited) - set(titles)) <= 1
