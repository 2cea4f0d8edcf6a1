"""What the gate refuses."""

import json
import shutil
from pathlib import Path

from tests.steps.release.small_audits import ROWS


def test_a_third_of_the_rows_dropped_is_refused(project):
    for row in ROWS[:15]:
        project.claim(row, "junk", action="drop")
    project.audit()
    project.decide("accept", pattern="junk")
    run = project.release()
    assert run.status == 1
    for name in ("rows", "lemmas", "cells"):
        assert f"fin: share of the input's {name} lost: 33.3%" in run.err
        assert f"--max-{name}-lost" in run.err
    assert "(15 attested-variant)" in run.err
    assert not project.out.exists()
    limits = ("--max-rows-lost", "34%", "--max-lemmas-lost", "0.34", "--max-cells-lost", "1")
    assert project.release("1.0", *limits).status == 0


def test_dropping_every_row_is_refused_whatever_the_limits(project):
    project.claim(ROWS[0], "junk", action="drop", safe=True)
    project.audit(ROWS[:1])
    run = project.release("1", *(f"--max-{name}-lost=1" for name in ("rows", "lemmas", "cells")))
    assert (run.status, "no row is left" in run.err) == (1, True)


def test_an_open_error_blocks_until_it_is_decided(project):
    project.audit([ROWS[0], *ROWS, ("kalo", "{{{2}}}a", "N;PRT;SG")])
    run = project.release()
    assert (run.status, "1 markup-residue" in run.err) == (1, True)
    project.decide("reject", rule="markup-residue")
    assert project.release().status == 0


def test_hand_edits_are_refused_and_not_ignored(project):
    project.audit()
    corrected = project.audits / "fin/corrected.tsv"
    corrected.write_bytes(b"".join(corrected.read_bytes().splitlines(True)[15:]))
    run = project.release()
    assert (run.status, "edited by hand in the audit's corrected.tsv: 15" in run.err) == (1, True)


def test_a_release_is_held_to_the_one_before(project, cli):
    project.audit(ROWS, "est/est")
    project.audit()
    assert project.release("1.9").status == 0
    project.audit(ROWS[3:])
    shutil.rmtree(project.audits / "est")
    run = project.release("1.10")
    assert run.status == 1
    assert "fin: share of the previous release's rows missing: 6.7%" in run.err
    assert "est: it is in the previous release and not in this one" in run.err
    assert [path.name for path in project.out.iterdir()] == ["1.9"]

    assert "also against 1.9" in project.release("1.10", "--max-shrinkage", "1").out
    assert "**Paradigms removed** (3 rows, 1 lemma)" in project.text("diff/previous/diff.md")
    compared = cli("diff", project.out / "1.9", project.folder).out
    assert "est: only in the old version" in compared
    assert "3  Paradigms removed" in compared
    assert "no change" in cli("diff", project.audits, project.folder).out


def test_a_first_format_manifest_still_serves_as_the_previous_release(project, write_rows):
    previous = write_rows(ROWS, "old/data/fin/fin").parents[2]
    shutil.copy(Path(__file__).with_name("manifest-v1.json"), previous / "manifest.json")
    project.audit()
    assert "also against 0.1" in project.release("1.0", "--previous", previous).out
    manifest = json.loads((previous / "manifest.json").read_bytes())
    for damage, message in (({"format_version": 2}, "newer"), ({"datasets": [{}]}, "damaged")):
        (previous / "manifest.json").write_text(json.dumps(manifest | damage))
        assert message in project.release("1.1", "--previous", previous).err
