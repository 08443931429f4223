import io
import sys
import zipfile

import pytest
from django.core import mail

from compliance.actions import inbox as noting
from compliance.dispatch import folders, jobs
from compliance.models import Alert, BankFile, Batch, Event, FolderFile, InvoiceFile, Job
from compliance.models.companies import FIRST, within
from compliance.tasks import inbox, worker
from tests import office
from tests.bank import teller
from tests.intake.statements import writers

RUN = office.table(office.ROUTINE, office.LARGE)


def look():
    """A file is claimed at the second look that finds it as it was."""
    inbox.watch()
    inbox.watch()
    office.work()


def names(folder):
    return sorted(path.name.split("-", 3)[-1] for path in folder.iterdir())


def test_runs_invoices_and_statements_are_taken(home, reviewer, signed_in):
    (home / "runs/friday.csv").write_bytes(RUN)
    (home / "invoices/88123.pdf").write_bytes(office.invoice_for(office.ROUTINE).data)
    (home / "statements/may.xml").write_bytes(writers.camt053([teller.statement(teller.debit("Quillon", "Q-1", 44))]))
    look()
    batch = Batch.objects.get()
    assert (batch.name, batch.uploader, office.statuses(batch)) == (
        "friday.csv",
        "the watched folder",
        ["approved", "needs_review"],
    )
    assert (batch.payments.get(row=2).invoice_files, BankFile.objects.count()) == ([InvoiceFile.objects.get()], 1)
    assert Event.objects.get(kind="uploaded").actor_name == "watched folder"
    assert (names(home / "runs"), names(home / "taken")) == ([], ["88123.pdf", "friday.csv", "may.xml"])
    assert "friday.csv" in signed_in(reviewer).get("/settings/integrations/").text


def test_each_company_has_its_own(home):
    with within(second := office.company("Birch GmbH")):
        (folders.home() / "runs/theirs.csv").write_bytes(RUN)
    look()
    assert list(Batch.everywhere.values_list("company", "name")) == [(second, "theirs.csv")]
    with within(FIRST):
        assert not FolderFile.objects.exists()


def test_a_file_that_grows_or_has_a_passing_name_is_left(home, settings):
    for name in ("run.csv.part", ".run.csv", "~$run.xlsx", "RUN.TMP"):
        (home / "runs" / name).write_bytes(RUN)
    (home / "runs/empty.csv").touch()
    for size in (40, 80):
        (home / "runs/run.csv").write_bytes(RUN[:size])
        inbox.watch()
    (home / "runs/run.csv").write_bytes(RUN)
    settings.FOLDERS_QUIET_SECONDS = 3600
    look()
    assert not FolderFile.objects.exists()
    settings.FOLDERS_QUIET_SECONDS = 0
    look()
    assert (Batch.objects.get().size, len(names(home / "runs"))) == (2, 5)


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux says whether a file is open.")
def test_a_file_whose_writer_has_paused_is_left(home):
    with (home / "runs/run.csv").open("wb", buffering=0) as file:
        file.write(office.table(office.ROUTINE))
        look()
        file.write(f"{office.LARGE}\n".encode())
    look()
    assert Batch.objects.get().size == 2


def a_zip(**files):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(f"{name}.pdf", content)
    return data.getvalue()


@pytest.mark.parametrize(
    ("path", "content", "why"),
    [
        ("runs/scan.csv", b"%PDF-1.4", "This is a PDF"),
        ("runs/bad.csv", office.table("Ivy Cleaning,IC-12,twelve,2025-04-07,Windows", office.ROUTINE), "twelve"),
        ("runs/dates.csv", office.table("Ivy Cleaning,IC-12,12.00,03/04/2025,Windows"), "answer is remembered"),
        ("runs/again.csv", RUN, "uploaded before, as batch 1"),
        ("runs/fixed.csv", RUN.replace(b"18200", b"1820"), "corrected export of batch 1"),
        ("statements/run.xml", b"<Document/>", "not a statement"),
        ("invoices/broken.zip", a_zip(one=b"%PDF-1.4")[:-9], "damaged"),
    ],
    ids=lambda value: value if "/" in str(value)[:11] else "",
)
def test_a_refused_file_is_set_aside_with_its_reason_and_people_are_told(path, content, why, home, reviewer, settings):
    office.screened(office.ROUTINE, office.LARGE)
    settings.EMAIL_HOST = "127.0.0.1"
    (home / path).write_bytes(content)
    look()
    kept, reason = sorted((home / "refused").iterdir())
    assert (kept.read_bytes(), why in reason.read_text(), Batch.objects.count()) == (content, True, 1)
    assert why in Alert.objects.get(to=reviewer).text
    assert [(email.subject, email.to) for email in mail.outbox] == [("A file was set aside", [reviewer.email])]


@pytest.mark.parametrize("change", [(".40,", ".50,"), ("HP-", "HQ-")])
def test_a_corrected_export_is_set_aside_however_many_runs_have_come_since(change, home):
    office.screened(office.PAID)
    for number in range(6):
        office.screened(f"Birch Tools,BT-{number},1{number}.00,2025-03-03,Nails")
    look()
    (home / "runs" / "again.csv").write_bytes(office.table(office.PAID.replace(*change)))

    look()

    assert "corrected export of batch 1" in FolderFile.objects.get(name="again.csv").note


def test_a_link_is_not_followed_and_any_name_is_taken(home, tmp_path):
    (tmp_path / "private.csv").write_bytes(office.table(office.PAID))
    (home / "runs/link.csv").symlink_to(tmp_path / "private.csv")
    (home / "runs" / f"{'é' * 120}\n\udcff.csv").write_bytes(RUN)
    look()
    assert (Batch.objects.get().name[-7:], FolderFile.objects.get(state="refused").name) == ("é__.csv", "link.csv")


@pytest.mark.parametrize("step", [(noting, "note"), (folders.Claim, "put_away")], ids=["not noted", "not put away"])
def test_a_restart_takes_no_file_twice(step, home, monkeypatch):
    (home / "runs/run.csv").write_bytes(RUN)
    with monkeypatch.context() as patch, pytest.raises(TypeError):
        patch.setattr(*step, None)
        look()
    jobs.revoke_all()
    look()
    assert (Batch.objects.count(), FolderFile.objects.get().state, names(home / "taken")) == (1, "taken", ["run.csv"])


def test_two_workers_at_once_take_a_file_once(home):
    (home / "runs/run.csv").write_bytes(RUN)
    watchers = [folders.Watcher(), folders.Watcher()]
    for _ in range(2):
        office.at_once(*(watcher.claim_what_is_whole for watcher in watchers))
    inbox.watch()
    stalled = jobs.claim(jobs.due())
    jobs.revoke_all()
    leases = [stalled, jobs.claim(jobs.due())]
    office.at_once(*(lambda lease=lease: worker.perform(lease) for lease in leases))
    assert (Batch.objects.runs().count(), FolderFile.objects.get().state) == (1, "taken")


def test_a_file_that_keeps_crashing_its_job_does_not_hold_up_the_next(home):
    for name in ("first", "second"):
        (home / f"runs/{name}.csv").write_bytes(RUN)
        inbox.watch()
        inbox.watch()
    Job.objects.update(crashes=inbox.MOST_CRASHES)
    look()
    look()
    assert list(FolderFile.objects.order_by("pk").values_list("name", "state")) == [
        ("first.csv", "refused"),
        ("second.csv", "taken"),
    ]
