"""Loading the sample company, and taking it out again without a trace in later screening."""

from datetime import timedelta

from django.utils import timezone

from compliance import sample
from compliance.actions import withdrawal
from compliance.actions.audit import Refused, action
from compliance.actions.uploads import import_history, set_cut_off, submit
from compliance.checks.keys import vendor_key
from compliance.intake import Options
from compliance.models import Batch, PolicyVersion, User, Vendor
from compliance.permissions import May, require
from compliance.upload import Upload, today


def load(*, by: User) -> Batch:
    """Returns the reference run."""
    if Batch.objects.live().filter(is_sample=True).exists():
        raise Refused("The sample is already loaded. Withdraw it to start it afresh.")
    policy = PolicyVersion.current().policy
    history, run = sample.files(today(policy))
    import_history(Upload.read(history, "sample-history.csv", policy), by=by, is_sample=True)
    for name, phone in sample.PHONES.items():
        Vendor.objects.filter(key=vendor_key(name), phone="").update(phone=phone)
    typed = Upload.read(sample.REFERENCE_RUN.encode(), "sample-reference-run.txt", policy, Options(currency="USD"))
    reference = submit(typed, by=by, is_sample=True)
    weekly = submit(Upload.read(run, "sample-weekly-run.csv", policy), by=by, is_sample=True)
    set_cut_off(weekly, timezone.now().replace(minute=0, second=0, microsecond=0) + timedelta(hours=3), by=by)
    return reference


@action
def withdraw(*, by: User) -> None:
    require(by, May.ADMINISTER)
    for batch in Batch.objects.live().filter(is_sample=True).order_by("-pk"):
        withdrawal.withdraw(batch, by=by, reason="It was only a sample.")
    Vendor.objects.filter(phone__in=sample.PHONES.values()).update(phone="")
