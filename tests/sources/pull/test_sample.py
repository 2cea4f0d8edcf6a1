"""The API client, against a real MediaWiki."""

import json
import os
import shutil
import socket
import subprocess
import time
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import parse_qs, unquote

import pytest
import requests

from morphaudit.schema.profile import load_profile
from morphaudit.sources.pull import mediawiki, sample
from tests.support.loopback import Reply, json_reply

pytestmark = pytest.mark.xdist_group("mediawiki")

MEDIAWIKI = Path("/usr/share/mediawiki")
CACHED_ROUTE = "/api/rest_v1/page/html/"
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
        self.url, self.route = url, CACHED_ROUTE

    def edit(self, title, text):
        form = {"action": "edit", "title": title, "text": text, "token": "+\\", "format": "json"}
        assert requests.post(self.url, form, timeout=120).json()["edit"]["result"] == "Success"

    def relay(self, seen):
        if seen.path.endswith("api.php"):
            answer = requests.request(
                seen.method, self.url, params=seen.query, data=seen.body, headers=seen.headers
            )
            return Reply(answer.status_code, answer.content)
        if seen.path.startswith(self.route):
            title = seen.path.removeprefix(self.route).removesuffix("/html")
            address = self.url.replace("api.php", f"rest.php/v1/page/{title}/html")
            answer = requests.get(address, headers=seen.headers, timeout=120)
            kept = {name: answer.headers.get(name, "") for name in ("Content-Type", "ETag")}
            return Reply(answer.status_code, answer.content, kept)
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
    return [unquote(seen.path.removeprefix(CACHED_ROUTE)) for seen in upstream.store.asked("/html")]


def test_renders_only_the_languages_lemmas_and_only_once(wiki, upstream, cli, monkeypatch):
    monkeypatch.setenv("MORPHAUDIT_CONTACT", "someone@example.org")
    pages = pull_pages(cli, 20)
    assert sorted(pages) == sorted(rendered(upstream)) == sorted(STEMS)
    assert ">stēllās</span>" in pages["stella"]["article_body"]["html"]
    assert pages["stella"]["version"]["identifier"] > 0
    calls = [seen for seen in upstream.store.seen if "api.php" in seen.path]
    (query,) = (parse_qs(seen.body.decode()) for seen in calls)
    assert (query["action"], query["maxlag"]) == (["query"], ["5"])
    for seen in (*calls, *upstream.store.asked("/html")):
        assert "someone@example.org" in seen.headers["User-Agent"] and not seen.query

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
    assert cli("pull", "lat").status == 0
    upstream.store.faults[""] = [lag, passed, Reply(429), passed, Reply(403)]
    run = cli("pull", "lat", "--sample", 20)
    assert run.status == 2 and "answered 403" in run.err and "--sample 0" in run.err
    upstream.store.seen.clear()
    assert len(pull_pages(cli, 20)) == 4 and len(rendered(upstream)) == 3


def test_a_slow_reply_is_followed_by_a_pause(wiki, upstream, cli, monkeypatch):
    pauses, clock = [], [0]

    def slowly(reply):
        clock[0] += 1.5
        return reply

    fake = SimpleNamespace(time=time.time, monotonic=lambda: clock[0], sleep=pauses.append)
    monkeypatch.setattr(mediawiki, "time", fake)
    pull_pages(cli, 1)
    assert max(pauses, default=0) < 1
    upstream.store.faults["api.php"] = [slowly]
    pull_pages(cli, 2)
    assert 1 < pauses[-1] <= 5


def test_odd_titles_are_fetched_and_redirects_are_not(wiki, upstream, cli):
    odd = ["et/aut", "via lata", "quid?", "a+b%", "æra"]
    for title in odd:
        wiki.edit(title, entry("ros"))
    wiki.edit("rossa", "#REDIRECT [[rosa]]\n[[Category:Latin lemmas]]")
    upstream.commit("lat", {"lat": "".join(f"{each}\tx\tN;SG\n" for each in [*odd, "rossa"])})
    assert sorted(pull_pages(cli, 20)) == sorted(odd)


def test_a_page_that_goes_after_it_was_listed_is_left_out(wiki, upstream, cli):
    gone = json_reply({}, status=404, headers={"Content-Type": "application/problem+json"})
    upstream.store.faults = {
        "/rosa": [gone],
        "/via": [Reply(307, headers={"Location": "porta"})],
        "/stella": [Reply(301, headers={"Location": "stella"})],
    }
    assert sorted(pull_pages(cli, 20)) == ["porta", "stella"]


def test_a_lagging_copy_of_a_page_is_fetched_again(wiki, upstream, cli, monkeypatch):
    upstream.store.faults["/via"] = [Reply(body=b"<h2>Latin</h2>", headers={"ETag": 'W/"1/x"'})]
    assert pull_pages(cli, 20)["via"]["version"]["identifier"] == 1
    for module in (mediawiki, sample):
        monkeypatch.setattr(module, "FRESH_SECONDS", 0)
    assert pull_pages(cli, 20)["via"]["version"]["identifier"] > 1


def test_another_wiki_is_asked_by_its_own_route(wiki, upstream, cli, monkeypatch):
    monkeypatch.setattr(wiki, "route", "/nowhere/")
    run = cli("pull", "lat", "--sample", 20)
    assert run.status == 2 and "gave no rendered page" in run.err
    monkeypatch.setenv("MORPHAUDIT_MEDIAWIKI_URL", wiki.url)
    assert sorted(pull_pages(cli, 20)) == sorted(STEMS)


def test_a_lemma_is_found_under_either_of_its_languages_names(wiki, upstream, cli):
    wiki.edit("aru", "==Māori==\n[[Category:Māori lemmas]]")
    wiki.edit("kai", "==Maori==\n[[Category:Maori lemmas]]")
    upstream.commit("mao", {"mao": "aru\taru\tV;ACT\nkai\tkainga\tV;PASS\n"})
    sampled = Path(cli("pull", "mao", "--sample", 5).out.split()[-1])
    assert len(sampled.read_text().splitlines()) == 2


def test_a_language_code_is_audited_against_its_sample(wiki, upstream, cli, tmp_path):
    upstream.commit("lat", {"lat": rows(*STEMS.values(), "absent")})
    run = cli("audit", "lat", "--out", tmp_path / "out")
    assert run.status == 0, run.err
    summary = json.loads((tmp_path / "out/lat/summary.json").read_text())
    assert ([s["lemmas_covered"] for s in summary["sources"]], summary["lemmas"]) == ([4], 5)
    assert summary["sources"][0]["coverage"]["tables_read"] == 4


def test_the_sample_takes_from_each_word_class_and_survives_edits(write_rows):
    nouns = [(f"noun{n}", "form", "N;SG") for n in range(500)]
    verbs = [(f"verb{n}", "form", "V;PST") for n in range(20)]
    profile = load_profile("lat")
    titles = sample.choose_titles([write_rows(nouns + verbs)], profile, 20)
    assert sum(title.startswith("verb") for title in titles) == 10
    edited = sample.choose_titles([write_rows(verbs + nouns[::-1][1:])], profile, 20)
    assert len(set(edited) - set(titles)) <= 1
