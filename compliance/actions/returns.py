"""Taking back released payments that the bank did not pay."""

from collections.abc import Sequence

from django.db.models import Exists, OuterRef, QuerySet

from compliance.actions import look_back, repeats, trust
from compliance.actions.audit import ChangedMeanwhile, Refused, action
from compliance.actions.moves import announce, move, renew_summary
from compliance.actions.permissions import May, require
from compliance.lifecycle import Act, Attempt, Life, refusal
from compliance.matching.values import WRONG_MONEY
from compliance.models import BankException, Payment, Release, ReleasedPayment, Return, Status, User
from compliance.models.bulk import chunks, insert


@action
def mark_returned(payment: Payment, *, by: User, reason: str) -> None:
    _take_back(ReleasedPayment.objects.filter(payment=payment), by, reason.strip(), not_sent=False)


@action
def mark_all_returned(places: Sequence[int], *, by: User, reason: str) -> None:
    for chunk in chunks(places, 20_000):
        _take_back(ReleasedPayment.objects.filter(pk__in=chunk), by, reason.strip(), not_sent=False)


@action
def mark_not_sent(release: Release, *, by: User, reason: str) -> None:
    if cleared := release.cleared:
        raise Refused(
            f"The bank did get {str(release).lower()}: a statement shows {cleared:,} of its payments as paid."
        )
    if doubt := BankException.objects.open().filter(release=release, kind__in=WRONG_MONEY).by_urgency().first():
        raise Refused(f"The bank seems to have got {str(release).lower()}. Answer “{doubt}” on the Bank page first.")
    _take_back(release.contents.all(), by, reason.strip(), not_sent=True)
    announce(release.batch_id, [], queue=False)


def _take_back(places: QuerySet[ReleasedPayment], by: User, reason: str, *, not_sent: bool) -> None:
    require(by, May.RELEASE)
    if refused := refusal(Act.RETURN, Life(Status.RELEASED), Attempt(by.pk, note=reason)):
        raise Refused(refused.text)
    # A payment that came back from one release may be out again in another.
    came_back = Return.objects.filter(release=OuterRef("release"), payment=OuterRef("payment"))
    out = places.filter(~Exists(came_back), payment__status=Status.RELEASED)
    rows = list(out.values_list("release", "payment", "payment__batch"))
    if not rows:
        raise ChangedMeanwhile("Only a released payment can be marked as not paid.")
    payments = Payment.objects.filter(pk__in=out.values("payment"))
    payees = trust.vouched_by(payments)
    look_back.forget_pairs(payments)
    move(payments, Act.RETURN, by=by, reason=reason)
    insert(Return, ("release_id", "payment_id", "reason", "not_sent"), [(*row[:2], reason, not_sent) for row in rows])
    repeats.free(Payment.objects.filter(pk__in=places.values("payment"), status=Status.RETURNED), "returned")
    trust.take_back(payees, "It passed on the strength of a payment that the bank did not make.")
    for batch_id in sorted({batch_id for *_, batch_id in rows}):
        renew_summary(batch_id)
