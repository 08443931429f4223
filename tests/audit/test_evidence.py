import json
from io import BytesIO
from zipfile import ZipFile

import pytest
from django.core.management import CommandError, call_command
from django.urls import reverse

from compliance.actions import decisions, releases, returns
from compliance.exports import evidence
from compliance.exports.verification.pack import verify
from compliance.models.companies import within
from tests import office
from tests.processes import Site


def files_of(pack):
    with ZipFile(BytesIO(pack)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def forged(pack, changes, *, with_manifest):
    """Packed again by someone who knows how the closing digest, and perhaps the manifest, are made."""
    files, archive = files_of(pack) | changes, evidence.Archive()
    manifest = json.loads(files.pop("manifest.json"))
    for name, content in files.items():
        if content is not None:
            archive.add(name, [content])
    archive.add(
        "manifest.json", [json.dumps(manifest | ({"files": archive.digests} if with_manifest else {})).encode()]
    )
    return archive.close()


def test_a_pack_holds_the_batchs_whole_story(batch, auditor, signed_in):
    pack = signed_in(auditor).get(reverse("evidence", args=[batch.pk])).content
    files, verdict = files_of(pack), verify(pack)

    assert verdict.faults == []
    assert files["original-run.csv"] == bytes(batch.original.content)
    assert files[verdict.manifest["releases"]["1"]] == bytes(batch.releases.get().content)
    assert json.loads(files["policy.json"])["rules"] == batch.policy_version.rules
    assert b'"file": "history.csv"' in files["findings.jsonl"]
    assert b"check_duplicate_payment" in files["transcripts.jsonl"]
    assert b"Not ordered" in files["summary.html"]


def test_a_self_approval_is_marked_in_the_summary_and_the_decisions(batch):
    files = files_of(evidence.pack(batch))
    for name, separator in [("decisions.csv", "\n"), ("summary.html", "<tr>")]:
        rows = files[name].decode().split(separator)
        assert {"Self-approved" in row for row in rows if "Ashby Steel" in row} == {True}
        assert {"Self-approved" in row for row in rows if "Birch Tools" in row} == {False}


def test_any_one_changed_byte_is_reported(batch):
    """Every byte of the zip's headers, directory and comment, and one in seven of the compressed data."""
    pack = evidence.pack(batch)
    with ZipFile(BytesIO(pack)) as archive:
        headers = [range(file.header_offset, file.header_offset + 30 + len(file.filename)) for file in archive.filelist]
        places = set(range(0, len(pack), 7)).union(*headers, range(archive.start_dir, len(pack)))
    for place in places:
        changed = bytearray(pack)
        changed[place] ^= 1 << place % 8
        assert verify(bytes(changed)).faults, place


def test_a_pack_cut_short_or_added_to_is_reported(batch):
    pack = evidence.pack(batch)
    assert all(verify(other).faults for other in (b"", pack[:-1], pack[:500], pack + b"\0", b"\0" + pack))


@pytest.mark.parametrize(
    ("changes", "fault"),
    [
        ({"summary.html": b"All fine"}, "'summary.html' has changed."),
        ({"findings.jsonl": None}, "'findings.jsonl' is missing."),
        ({"more.txt": b""}, "'more.txt' has been added."),
    ],
)
def test_the_manifest_names_the_file(batch, changes, fault):
    assert verify(forged(evidence.pack(batch), changes, with_manifest=False)).faults == [fault]


@pytest.mark.parametrize(
    ("name", "old", "new", "fault"),
    [
        ("original-run.csv", b"95.00", b"59.00", "not the file that its event names"),
        ("payments.jsonl", b'"rejected"', b'"released"', "but its events say rejected"),
        ("payments.jsonl", b'"self_approved": true', b'"self_approved": false', "self-approved"),
        ("payments.jsonl", b"Ashby", b"Other", "has changed since it came in"),
        ("policy.json", b'"USD"', b'"EUR"', "not the policy"),
        ("events.jsonl", b"Per contract", b"Per Ada", "was altered"),
    ],
)
def test_a_new_manifest_does_not_hide_a_change(batch, name, old, new, fault):
    pack = evidence.pack(batch)
    changed = forged(pack, {name: files_of(pack)[name].replace(old, new)}, with_manifest=True)
    assert fault in verify(changed).faults[0]


def test_the_installation_notices_an_event_left_out_of_a_pack(batch, tmp_path):
    call_command("evidence", batch.number, to=tmp_path)
    path = tmp_path / "batch-1-evidence.zip"
    office.screened("Elm Print,7,40.00,2025-03-05,Cards")
    call_command("verify_audit", evidence=path)

    events = files_of(path.read_bytes())["events.jsonl"].splitlines(keepends=True)
    fewer = b"".join(line for line in events if b'"completed"' not in line)
    path.write_bytes(forged(path.read_bytes(), {"events.jsonl": fewer}, with_manifest=True))
    with pytest.raises(CommandError, match="not those that this installation's log has"):
        call_command("verify_audit", evidence=path)


def test_a_decision_that_was_carried_over_comes_with_its_event(reviewer):
    first = office.screened(office.LARGE, office.ROUTINE)
    decisions.approve(office.seen(first.payments.get(row=2)), by=reviewer, note="Per contract")
    pack = evidence.pack(office.screened(office.ROUTINE, office.LARGE, replaces=first))

    assert verify(pack).faults == []
    assert b"Per contract" in files_of(pack)["events.jsonl"]


@pytest.mark.parametrize("name", ["..", "<script>.csv", "é" * 255])
def test_names_stay_text_and_inside_the_pack(transactional_db, name):
    files = files_of(evidence.pack(office.screened("<script>x</script>,1,5.00,2025-03-03,=1+1", name=name)))
    assert all("/" not in name and not name.startswith(".") and len(name.encode()) < 256 for name in files)
    assert b"<script>" not in files["summary.html"]
    assert b"'=1+1" in files["decisions.csv"]


def test_a_pack_is_checked_with_no_database(batch, tmp_path):
    (path := tmp_path / "pack.zip").write_bytes(evidence.pack(batch))
    assert "is intact" in Site(tmp_path / "home").manage("verify_evidence", path).stdout
    assert not list(tmp_path.rglob("*.sqlite3"))

    path.write_bytes(path.read_bytes().replace(b"PK", b"pk", 1))
    with pytest.raises(CommandError, match="bytes have changed"):
        call_command("verify_evidence", path)


def test_earlier_evidence_is_not_written_over(batch, tmp_path):
    call_command("evidence", batch.number, to=tmp_path)
    with pytest.raises(CommandError, match="File exists"):
        call_command("evidence", batch.number, to=tmp_path)


def test_a_corrected_runs_pack_has_its_earlier_releases_and_what_came_back_from_them(reviewer):
    first = releases.release(office.screened(office.PAID, office.ROUTINE), by=reviewer)
    returns.mark_returned(first.batch.payments.get(row=2), by=reviewer, reason="Account closed")

    pack = evidence.pack(office.screened(office.PAID, office.ROUTINE))

    files, verdict = files_of(pack), verify(pack)
    name = verdict.manifest["releases"]["1"]
    assert (verdict.faults, files[name]) == ([], bytes(first.content))
    assert "not the file that its event names" in verify(forged(pack, {name: b"Other"}, with_manifest=True)).faults[0]
    reissued, paid = (row["Earlier releases"] for row in office.rows_of(files["decisions.csv"]))
    assert (reissued.startswith("Release 1 by Rita"), reissued.endswith("“Account closed”."), paid) == (True, True, "")


def test_a_pack_or_head_is_checked_against_the_company_that_it_is_of(manage, tmp_path):
    with within(office.company("Birch GmbH")):
        (tmp_path / "pack.zip").write_bytes(pack := evidence.pack(office.screened(office.ROUTINE)))

    assert "is intact" in manage("verify_audit", "--evidence", tmp_path / "pack.zip")
    assert "is intact" in manage("verify_audit", "--head", verify(pack).manifest["head"]["hash"])
