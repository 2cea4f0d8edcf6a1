import os
import random
import time
from pathlib import Path

import pytest

from morphaudit.cli.commands import pull
from morphaudit.sources.pull import cache
from morphaudit.system.files import cache_folder
from tests.support.loopback import Reply, cut_at

OLD, NEW = (random.Random(seed).randbytes(600_000) for seed in (1, 2))
KAIKKI = "/kaikki/raw.jsonl.gz"


def publish_zim(upstream, month, content, complete=True):
    name = f"wiktionary_en_all_nopic_{month}.zim"
    upstream.publish("/zim", complete and f"{name}.sha256", {name: content})


def pull_dump(cli, kind, *options):
    run = cli("pull", "--wiktionary", kind, *options)
    assert run.status == 0, run.err
    return Path(run.out.split()[-1])


def starts(upstream, name):
    ranges = (
        s.headers.get("Range", "0") for s in upstream.store.asked("") if s.path.endswith(name)
    )
    return [int(text.strip("bytes=-")) for text in ranges]


def test_takes_the_newest_zim_that_has_a_checksum_once(upstream, cli):
    publish_zim(upstream, "2025-01", b"oldest")
    publish_zim(upstream, "2025-06", OLD)
    publish_zim(upstream, "2025-09", NEW, complete=False)
    upstream.publish("/zim", None, {"wiktionary_fr_all_nopic_2026-01.zim": b"French"})
    path = pull_dump(cli, "zim")
    assert path.read_bytes() == OLD
    assert pull_dump(cli, "zim") == pull_dump(cli, "zim", "--offline") == path
    assert starts(upstream, ".zim") == [0]


def test_passes_over_half_published_xml_dumps(upstream, cli):
    shards = {"a-p1p9.xml.bz2": OLD, "a-p10p19.xml.bz2": NEW}
    upstream.publish("/xml/2026-01-01/xml/bzip2", "SHA256SUMS", shards)
    upstream.publish("/xml/2026-02-01/xml/bzip2", "SHA256SUMS", shards)
    del upstream.store.files["/xml/2026-02-01/xml/bzip2/a-p1p9.xml.bz2"]
    upstream.publish("/xml/2026-03-01/xml/bzip2", None, shards)
    folder = pull_dump(cli, "xml")
    assert folder.name == "wiktionary-xml-2026-01-01"
    assert {path.name: path.read_bytes() for path in folder.iterdir()} == shards


def test_shows_the_size_and_needs_consent_for_a_large_dump(upstream, cli, monkeypatch):
    monkeypatch.setattr(pull, "_ASK_ABOVE_BYTES", 1000)
    publish_zim(upstream, "2025-06", OLD)
    run = cli("pull", "--wiktionary", "zim")
    assert run.status == 2 and "600.0 kB" in run.out and "--yes" in run.err
    assert starts(upstream, ".zim") == []
    assert pull_dump(cli, "zim", "--yes").read_bytes() == OLD


def test_resumes_for_as_long_as_it_gets_further(upstream, cli):
    publish_zim(upstream, "2025-06", OLD)
    upstream.store.faults[".zim"] = [cut_at(70_000)] * 8
    assert pull_dump(cli, "zim").read_bytes() == OLD
    offsets = starts(upstream, ".zim")
    assert len(offsets) == 9 and offsets == sorted(set(offsets))


def test_the_next_run_resumes_a_failed_one(upstream, cli):
    publish_zim(upstream, "2025-06", OLD)
    upstream.store.faults[".zim"] = [cut_at(300_000)] + [Reply(503)] * 5
    assert cli("pull", "--wiktionary", "zim").status == 2
    assert "no zim dump is in the cache" in cli("pull", "--wiktionary", "zim", "--offline").err
    assert "partial" in cli("pull", "--list").out
    assert pull_dump(cli, "zim").read_bytes() == OLD
    assert starts(upstream, ".zim")[-1] > 200_000


def test_starts_again_where_the_server_ignores_ranges(upstream, cli):
    publish_zim(upstream, "2025-06", OLD)
    upstream.store.faults[".zim"] = [cut_at(300_000), Reply(body=OLD)]
    assert pull_dump(cli, "zim").read_bytes() == OLD


@pytest.mark.parametrize("heeds_if_range", [True, False])
def test_never_joins_halves_of_two_versions(upstream, cli, heeds_if_range):
    upstream.store.files[KAIKKI] = OLD
    if not heeds_if_range:
        upstream.store.route = lambda seen: seen.headers.pop("If-Range", None) and None

    def change(reply):
        upstream.store.files[KAIKKI] = NEW
        return cut_at(300_000)(reply)

    upstream.store.faults[KAIKKI] = [change]
    assert pull_dump(cli, "kaikki").read_bytes() == NEW


def test_a_wrong_checksum_is_tried_once_more_and_then_refused(upstream, cli):
    publish_zim(upstream, "2025-06", OLD)
    upstream.store.faults[".zim"] = [Reply(body=NEW)] * 3
    run = cli("pull", "--wiktionary", "zim")
    assert run.status == 2 and "does not match its published checksum" in run.err
    assert not list(cache_folder().rglob("*.zim*"))
    assert pull_dump(cli, "zim").read_bytes() == OLD


def test_says_when_no_dump_is_complete(upstream, cli):
    assert "lists no complete xml dump" in cli("pull", "--wiktionary", "xml").err


def test_lists_and_prunes(upstream, cli):
    upstream.store.files[KAIKKI] = OLD
    old = pull_dump(cli, "kaikki")
    upstream.store.files[KAIKKI] = NEW
    new = pull_dump(cli, "kaikki")
    reading = cache_folder() / "readings" / "one.parquet"
    reading.parent.mkdir()
    reading.write_bytes(OLD)
    stranger = cache_folder() / "notes.txt"
    stranger.write_text("not ours")

    assert "Freed 0 bytes" in cli("pull", "--prune").out  # a run may still be reading it
    os.utime(old.parents[1], (0, time.time() - 2 * 86400))
    listing = cli("pull", "--list").out
    assert all(word in listing for word in ("superseded", "current", "derived", "1.8 MB"))
    with cache.lock(old.parents[2]):
        assert "Freed 0 bytes" in cli("pull", "--prune").out
    assert "Freed 600.0 kB" in cli("pull", "--prune").out
    assert (old.exists(), new.exists(), reading.exists()) == (False, True, True)
    cli("pull", "--prune", "--older-than", 0)
    assert (new.exists(), reading.exists(), stranger.exists()) == (False, False, True)


def test_a_bad_address_is_named(upstream, cli, monkeypatch):
    monkeypatch.setenv("MORPHAUDIT_ZIM_URL", "127.0.0.1/zim")
    assert "MORPHAUDIT_ZIM_URL must be an address" in cli("pull", "--wiktionary", "zim").err
