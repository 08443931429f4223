"""An office that does things in any order, through the real actions: what all its people share, and what must hold."""

from collections import Counter
from contextlib import suppress
from itertools import count

from hypothesis import note
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant

from compliance.actions import releases
from compliance.actions.audit import Refused
from compliance.exports.verification.record import verify
from compliance.exports.void_list import void_list
from compliance.intake import Options
from compliance.models import Batch, Payment, Status
from tests import office
from tests.lifecycle.authority import STAFF
from tests.lifecycle.passbook import Passbook
from tests.lifecycle.world import Line, Transfer, World

AS_WRITTEN = Options(payments_are="positive")

people = st.integers(0, len(STAFF) - 1)
anything = st.data()


class Office(RuleBasedStateMachine):
    def __init__(self, staff, done: Counter):
        super().__init__()
        self.staff, self.done, self.world = staff, done, World()
        self.numbers, self.passbook = count(1), Passbook()
        self.uploader, self.touched, self.statuses = {}, None, set()

    def close_the_books(self):
        for run in self.world.runs:  # so that a payment which is wrongly ready does not go unnoticed
            self.send(run, 0)
            self.reconcile(run)
        assert verify().faults == []

    @invariant()
    def the_books_less_the_void_list_are_what_the_bank_paid(self):
        self.done["steps"] += 1
        if self.touched:
            self.reconcile(self.touched)
        self.touched = None
        self.statuses = set(self.payments(*Status).values_list("status", flat=True))

    def did(self, what, *details):
        """Hypothesis prints the notes of a history that fails."""
        self.done[what] += 1
        note(f"> {what}: {'; '.join(map(str, details))}")

    def reconcile(self, run):
        self.world.reconcile(run, office.rows_of(void_list(Batch.objects.get(pk=run.batch.pk))))

    def send(self, run, who):
        person = next(each for each in self.in_turn(who) if not releases.why_not_release(run.batch, each))
        with suppress(Refused):
            made = releases.release(run.batch, by=person)
            assert person != run.batch.uploaded_by, "Released by its uploader"
            lines = [Line.read(row) for row in office.rows_of(made.content)]
            self.did("release", run.batch, *lines)
            ids = made.contents.order_by("payment__row").values_list("payment", flat=True)
            transfers = [Transfer(line, run.day, run, made, pk) for line, pk in zip(lines, ids, strict=True)]
            for transfer in transfers:
                self.world.send(transfer)
            self.passbook.pay(transfers)

    def in_turn(self, first):
        return [*self.staff[first:], *self.staff[:first]]

    def payments(self, *statuses):
        latest = [run.batch for run in self.world.runs]
        return Payment.objects.filter(batch__in=latest, status__in=statuses).order_by("pk")

    def has(self, *statuses):
        return not self.statuses.isdisjoint(statuses)

    def a_payment(self, data, *statuses):
        payment = data.draw(st.sampled_from(list(self.payments(*statuses))))
        return self.run_of(payment), payment

    def run_of(self, payment):
        self.touched = next(run for run in self.world.runs if run.batch.pk == payment.batch_id)
        return self.touched

    def a_run(self, data):
        self.touched = data.draw(st.sampled_from(self.world.runs))
        return self.touched
