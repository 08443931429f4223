"""Taking back a batch's unreleased payments, or an import of history."""

from django.core.exceptions import PermissionDenied
from django.db.models import Q, QuerySet

from compliance.actions import conversations, look_back, repeats, trust
from compliance.actions.audit import RULES, Refused, action, record
from compliance.actions.moves import announce, move, refresh_vendors, renew_summary
from compliance.actions.permissions import May, allows, require
from compliance.actions.proposals import Change, Description, Difference, make_or_propose
from compliance.dispatch import push
from compliance.history.lives import progress_of
from compliance.lifecycle import Act
from compliance.lifecycle.status import OPEN
from compliance.models import Batch, Conversation, Event, Link, Payment, Proposal, Status, User
from compliance.models.bulk import chunks

UNDER_WAY = (Conversation.State.RUNNING, Conversation.State.WAITING, Conversation.State.ASKING)


def may_withdraw(batch: Batch, user: User) -> bool:
    if not batch.is_run or batch.is_sample:
        return allows(user, May.ADMINISTER)
    return allows(user, May.DECIDE) or (allows(user, May.SUBMIT) and batch.uploaded_by_id == user.pk)


def require_own(batch: Batch, by: User | None) -> None:
    require(by, May.SUBMIT)
    if by and not may_withdraw(batch, by):
        raise PermissionDenied(f"{batch} is not yours to withdraw or replace.")


class ImportWithdrawal(Change[Batch]):
    """Once a vendor's account is forgotten, another is no longer a change, and needs no call-back."""

    kind = "import_withdrawal"
    batch_id: int
    reason: str

    def needs_two(self) -> bool:
        return bool(self._accounts())

    def describe(self) -> Description:
        batch = _withdrawable(self.batch_id)
        difference = Difference(batch.name, f"Bank accounts that it makes known: {self._accounts():,}", "Withdrawn")
        advice = f"A payment to another account may then no longer be stopped as a change. {self.reason}".strip()
        return Description(f"Withdraw {str(batch).lower()}", [difference], advice)

    def make(self, by: User | None, signer: User | None) -> Batch:
        batch = _withdrawable(self.batch_id)
        close(batch, by=by, reason=self.reason)
        return batch

    def _accounts(self) -> int:
        vouching = Payment.objects.filter(batch=self.batch_id, vouches=True, account_key__gt="")
        return vouching.values("account_key").distinct().count()


@action
def withdraw(batch: Batch, *, by: User | None, reason: str = "") -> Batch | Proposal:
    require_own(batch, by)
    batch = _withdrawable(batch.pk)
    if not (batch.is_run or batch.is_sample):
        return make_or_propose(ImportWithdrawal(batch_id=batch.pk, reason=reason), by=by)
    close(batch, by=by, reason=reason)
    return batch


def close(batch: Batch, *, by: User | None, reason: str) -> None:
    """Inside an action."""
    Batch.objects.filter(pk=batch.pk).update(state=Batch.State.WITHDRAWN, hold="")
    act, leaving = _leaving(batch)
    payees = trust.vouched_by(leaving)
    if not move(leaving, act, by=by, reason=reason):
        record(Event.Kind.WITHDRAWN, batch, by=by, reason=reason)
    withdrawn = batch.payments.filter(status=Status.WITHDRAWN)
    conversations.note_decisions(
        withdrawn.filter(conversation__state__in=UNDER_WAY), Status.WITHDRAWN, by=by, text=reason
    )
    _restore_merged(withdrawn)
    repeats.free(withdrawn, "withdrawn")
    trust.take_back(payees, f"It passed on the strength of {str(batch).lower()}, which has been withdrawn.")
    renew_summary(batch.pk)
    if batch.is_run:
        conversations.report_progress(batch, f"The batch was withdrawn. {reason}".strip())
        conversations.drop_tool_requests(conversations.of_batch(batch))
    announce(batch.pk, [])
    push.changed("payments")


def _withdrawable(batch_id: int) -> Batch:
    batch = Batch.objects.get(pk=batch_id)
    if why := progress_of(batch).why_not_withdraw:
        raise Refused(why)
    return batch


def _leaving(batch: Batch) -> tuple[Act, QuerySet[Payment]]:
    if batch.is_sample or not batch.is_run:
        return Act.WITHDRAW_SAMPLE if batch.is_sample else Act.WITHDRAW_IMPORT, batch.payments.all()
    # A person's rejection stands, or withdrawing and uploading again would wipe it out.
    return Act.WITHDRAW, batch.payments.filter(Q(status__in=OPEN) | Q(status=Status.REJECTED, decided_by=None))


def _restore_merged(withdrawn: QuerySet[Payment]) -> None:
    """Where later imports also had these payments, the first of their rows now counts."""
    orphans = Link.objects.filter(
        kind=Link.Kind.SAME,
        earlier__in=withdrawn,
        earlier__returns=None,  # a row that booked what the bank sent back was never paid either
        payment__status=Status.MERGED,
        payment__batch__kind=Batch.Kind.HISTORY,
    )
    despite = dict(Link.objects.filter(kind=Link.Kind.DESPITE, payment__in=withdrawn).values_list("payment", "earlier"))
    heirs: dict[int, int] = {}
    links = []
    for pk, original in orphans.order_by("payment").values_list("payment", "earlier"):
        if (heir := heirs.setdefault(original, pk)) != pk:
            links.append(Link(payment_id=pk, earlier_id=heir, kind=Link.Kind.SAME))
        elif original in despite:
            links.append(Link(payment_id=pk, earlier_id=despite[original], kind=Link.Kind.DESPITE))
    Link.objects.bulk_create(links, batch_size=1000)
    for ids in chunks(sorted(heirs.values()), 20_000):
        move(Payment.objects.filter(pk__in=ids), Act.RESTORE, by=RULES)
    look_back.hand_on_pairs(heirs)
    doubted = Payment.objects.filter(pk__in=[link.payment_id for link in links if link.kind == Link.Kind.DESPITE])
    doubted.update(vouches=False)
    refresh_vendors(set(doubted.values_list("vendor_key", flat=True)))
