import itertools
import json
import lzma
import string
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from morphaudit.sources.pull import web
from morphaudit.sources.pull.github import list_languages, pull_language
from morphaudit.sources.pull.languages import LanguageRef
from morphaudit.sources.pull.services import load_services
from tests.support.loopback import Reply, cut_at, json_reply, password_of

ROWS = "lup\tlupi\tN;PL\nlup\tlup\tN;SG\n"


def pulled(run):
    assert run.status == 0, run.err
    _, commit, folder = run.out.split()
    return commit, Path(folder)


@pytest.mark.parametrize("branch", ["master", "main"])
def test_pulls_the_default_branch_with_its_readme(upstream, cli, branch):
    commit = upstream.commit("ron", {"ron": ROWS, "README.md": "CC BY-SA 3.0"}, branch)
    short, folder = pulled(cli("pull", "RON"))
    assert commit.startswith(short)
    assert {path.name: path.read_text() for path in folder.iterdir()} == {
        "ron": ROWS,
        "README.md": "CC BY-SA 3.0",
    }
    assert all(seen.headers["User-Agent"].startswith("morphaudit/") for seen in upstream.hub.seen)


@pytest.mark.parametrize("ref", ["old/branch", "light", "annotated", 40, 8])
def test_pulls_a_branch_tag_or_commit_and_finds_it_offline(upstream, cli, ref):
    first = upstream.commit("ron", {"ron": ROWS})
    upstream.git("ron", "branch", "old/branch")
    upstream.git("ron", "tag", "light")
    upstream.git("ron", "tag", "-a", "annotated", "-m", "Release")
    upstream.commit("ron", {"ron": "changed"})
    name = f"ron@{first[:ref] if isinstance(ref, int) else ref}"
    short, folder = pulled(cli("pull", name))
    assert (short, (folder / "ron").read_text()) == (first[:12], ROWS)
    upstream.hub.seen.clear()
    assert pulled(cli("pull", name, "--offline")) == (short, folder)
    assert not upstream.hub.seen


def test_downloads_only_what_has_changed(upstream, cli):
    upstream.commit("ron", {"ron": ROWS})
    assert pulled(cli("pull", "ron")) == pulled(cli("pull", "ron"))
    assert len(upstream.store.asked("codeload")) == 1
    upstream.commit("ron", {"ron": ROWS * 2})
    assert (pulled(cli("pull", "ron"))[1] / "ron").read_text() == ROWS * 2


def test_audits_every_layout_of_a_repository(upstream, cli, tmp_path):
    files = {
        "ces.1": ROWS,
        "ces.2": ROWS,
        "north/dialect.tsv": ROWS,
        "ces.xz": upstream.large_file(lzma.compress(ROWS.encode() * 3)),
        "ces.derivations": "a\tb\tN:N\t-b\n",
    }
    commit = upstream.commit("ces", files)
    run = cli("audit", "ces", "--sample", 0, "--out", tmp_path / "out")
    assert run.status == 0, run.err
    summaries = [json.loads(path.read_text()) for path in tmp_path.glob("out/*/summary.json")]
    rows = {summary["name"]: summary["rows"] for summary in summaries}
    assert rows == {"ces.1": 2, "ces.2": 2, "ces-dialect": 2, "ces": 6}
    assert {(s["lang"], s["input"]["commit"]) for s in summaries} == {("ces", commit)}
    assert upstream.store.asked("/lfs/")[0].headers["X-Signed"] == "yes"


def test_all_languages_take_two_api_calls(upstream):
    codes = ["q" + "".join(pair) for pair in itertools.product(string.ascii_lowercase, repeat=2)]
    upstream.other_repositories += codes[:170]
    assert [language.iso for language in list_languages(load_services())] == codes[:170]
    assert len(upstream.hub.asked("/api/")) == 2


def test_pulling_all_spends_no_api_call_on_a_language(upstream, cli):
    for iso in ("ron", "lat", "hun"):
        upstream.commit(iso, {iso: ROWS})
    online = cli("pull", "all")
    assert [line[:3] for line in online.out.splitlines()] == ["hun", "lat", "ron"]
    assert len(upstream.hub.asked("/api/")) == 1
    assert cli("pull", "all", "--offline") == online


def test_the_token_goes_to_github_alone(upstream, cli, monkeypatch, tmp_path):
    monkeypatch.setenv("MORPHAUDIT_GITHUB_TOKEN", "made-up-token")
    upstream.commit("ces", {"ces": upstream.large_file(ROWS.encode())})
    run = cli("audit", "all", "ron", "--sample", 0, "--out", tmp_path / "out")
    assert "MORPHAUDIT_GITHUB_TOKEN was refused" in run.err
    assert {password_of(seen) for seen in upstream.hub.seen} == {"made-up-token"}
    assert [password_of(seen) for seen in upstream.store.seen] == ["", ""]
    written = b"".join(path.read_bytes() for path in tmp_path.glob("out/**/*.*"))
    assert "made-up-token" not in run.out + run.err and b"made-up-token" not in written


def test_waits_as_long_as_the_server_asks(upstream, cli, monkeypatch):
    pauses = []
    monkeypatch.setattr(web.time, "sleep", pauses.append)
    upstream.commit("ron", {"ron": ROWS})
    spent = {"X-RateLimit-Remaining": 0, "X-RateLimit-Reset": int(time.time()) + 600}
    upstream.hub.faults["/refs"] = [
        Reply(502),
        Reply(503),
        Reply(429, headers={"Retry-After": 7}),
        Reply(403, headers=spent),
    ]
    upstream.store.faults[""] = [cut_at(50)]
    pulled(cli("pull", "ron"))
    assert pauses[:4] == [0.001, 0.002, 7, pytest.approx(600, abs=60)]


@pytest.mark.parametrize(
    ("name", "faults", "message"),
    [
        ("lat", [], "has no repository unimorph/lat"),
        ("ron@nope", [], "no branch or tag 'nope'; it has master"),
        ("ron@abcdef12", [], "no branch, tag or commit 'abcdef12'"),
        ("romanian", [], "not an ISO 639-3 code"),
        ("ron", [Reply(500)] * 6, "answered 500 Internal Server Error"),
        ("ron", [Reply(body=b"<html>Sign in</html>")], "is damaged"),
        ("ron", [lambda reply: Reply(body=reply.body[:-6])], "is damaged"),
    ],
)
def test_a_failure_names_its_cause_and_spoils_nothing(upstream, cli, name, faults, message):
    upstream.commit("ron", {"ron": ROWS})
    upstream.store.faults[""] = list(faults)
    run = cli("pull", name)
    assert run.status == 2 and message in run.err
    assert "not in the cache" in cli("pull", "ron", "--offline").err
    assert (pulled(cli("pull", "ron"))[1] / "ron").read_text() == ROWS


def test_a_long_wait_holds_for_every_language(upstream, cli):
    upstream.hub.faults["/refs"] = [Reply(429, headers={"Retry-After": 3600})]
    run = cli("pull", "ron", "lat", "hun")
    assert run.status == 2 and "a wait of 60 minutes" in run.err
    assert len(upstream.hub.seen) == 1


def test_a_host_that_is_down_gets_one_attempt_a_language_until_it_is_back(upstream, cli):
    upstream.commit("ron", {"ron": ROWS})
    upstream.hub.faults["/refs"] = [Reply(503)] * (3 * 6 + 2)
    run = cli("pull", "lat", "hun", "ita", "spa", "por", "ron")
    assert run.out.startswith("ron") and run.err.count("answered 503") == 5


@pytest.mark.parametrize(
    ("place", "faults", "reason"),
    [
        ("batch", [json_reply({"objects": [{"error": {"message": "Not here"}}]})], "Not here"),
        ("batch", [json_reply({"message": "Over its quota"}, status=403)], "Over its quota"),
        ("batch", [json_reply([])], "no address"),
        ("batch", [Reply(503)] * 6, "answered 503"),
        ("object", [Reply(404)], "answered 404"),
        ("object", [Reply(body=b"wrong")] * 2, "checksum"),
    ],
)
def test_a_failed_large_file_is_named_and_comes_with_the_next_pull(
    upstream, cli, place, faults, reason
):
    files = {"ces": ROWS, "ces.1": upstream.large_file(b"first")}
    upstream.commit("ces", files | {"ces.2": upstream.large_file(b"second")})
    upstream.hub.faults["/batch"] = list(faults) if place == "batch" else []
    upstream.store.faults[next(iter(upstream.store.files))] = list(faults) * (place == "object")

    run = cli("pull", "ces")

    folder = Path(run.out.split()[-1])
    assert run.status == 2 and "did not give ces.1: " in run.err and reason in run.err
    assert [(folder / name).read_text() for name in ("ces", "ces.2")] == [ROWS, "second"]
    assert "did not give ces.1" in cli("pull", "ces", "--offline").err
    assert pulled(cli("pull", "ces"))[1] == folder and (folder / "ces.1").read_text() == "first"
    assert len(upstream.store.asked("codeload")) == 1


def test_an_audit_goes_on_without_a_large_file(upstream, cli, tmp_path):
    upstream.commit("ces", {"ces": ROWS, "ces.1.xz": upstream.large_file(b"lost")})
    upstream.commit("ron", {"ron": ROWS})
    upstream.store.files.clear()
    run = cli("audit", "all", "--sample", 0, "--out", tmp_path / "out")
    assert run.status == 2 and "ces.1.xz" in run.err
    for name in ("ces", "ron"):
        assert (tmp_path / "out" / name / "corrected.tsv").read_text() == ROWS


def test_runs_that_share_the_cache_download_once(upstream):
    upstream.commit("ron", {"ron": ROWS})
    with ThreadPoolExecutor(4) as pool:
        checkouts = set(pool.map(pull_language, [LanguageRef("ron")] * 4, [load_services()] * 4))
    assert len(checkouts) == len(upstream.store.asked("codeload")) == 1


def test_a_path_wins_over_a_code_and_touches_no_network(upstream, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("ron").write_text(ROWS)
    assert cli("audit", "ron").status == 0
    assert "nor a known language code" in cli("audit", "tmp").err
    assert "gone.zim: no such file" in cli("audit", "lat", "--wiktionary", "gone.zim").err
    assert not upstream.hub.seen and not upstream.store.seen


def test_two_versions_of_a_language_get_a_folder_each(upstream, cli, tmp_path):
    upstream.commit("ron", {"ron": ROWS})
    upstream.git("ron", "tag", "v1")
    upstream.commit("ron", {"ron": ROWS + "om\tom\tN;SG\n"})
    assert cli("audit", "ron", "ron@v1", "--sample", 0, "--out", tmp_path / "out").status == 0
    assert (tmp_path / "out/ron@v1/corrected.tsv").read_text() == ROWS
    assert (tmp_path / "out/ron/corrected.tsv").read_text() != ROWS
