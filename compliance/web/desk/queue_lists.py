"""The queue's lists: what waits for the viewer, all that waits, and what is on hold. An office sees those it uses."""

from collections.abc import Iterable
from functools import cached_property

from django.db.models import QuerySet

from compliance.actions.approvers import Approvers
from compliance.actions.permissions import May, allows
from compliance.history import questions, sql
from compliance.models import Payment, User
from compliance.models.payments import PaymentQuerySet
from compliance.web.shell import Office

MINE, ALL, HELD = "me", "all", "held"


class QueueLists:
    def __init__(self, user: User, asked_for: str | None = None) -> None:
        self.user, self.approvers = user, Approvers()
        self.has_mine = self.approvers.are_named and allows(user, May.DECIDE)
        self.shown = asked_for if asked_for in (ALL, HELD) else MINE if self.has_mine else ALL

    @property
    def payments(self) -> PaymentQuerySet:
        if self.shown == HELD:
            return Payment.objects.held()
        waiting = Payment.objects.waiting()
        return waiting.filter(pk__in=sql.each_of(self.mine)) if self.shown == MINE else waiting

    @cached_property
    def office(self) -> Office:
        return Office.now()

    @cached_property
    def mine(self) -> set[int]:
        return self._mine_among(Payment.objects.all())

    def asked_with(self, payments: Iterable[Payment]) -> QuerySet[Payment]:
        """The rest of their questions. A decision is for all or none, so one's own bring along only one's own."""
        payments = list(payments)
        others, own = questions.asked_with(payments), {payment.pk for payment in payments}
        if not self.has_mine:
            return others
        mine = self._mine_among(
            Payment.objects.filter(pk__in=sql.each_of([*own, *others.values_list("pk", flat=True)]))
        )
        return others.filter(pk__in=sql.each_of(mine)) if own <= mine else others

    def _mine_among(self, payments: PaymentQuerySet) -> set[int]:
        """What nobody can approve waits for those who can mend the rules."""
        mends = allows(self.user, May.ADMINISTER)
        awaited = self.approvers.by_payment(payments).items()
        return {pk for pk, people in awaited if self.user.pk in people or (mends and not people)}
