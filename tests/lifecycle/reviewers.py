"""The reviewers' moves. They are as careless as the product lets them be.

They try to approve anything, their own uploads too, unless a finding points them to a live payment of the same debt,
or to a statement.
"""

from contextlib import suppress

from hypothesis import strategies as st
from hypothesis.stateful import precondition, rule

from compliance.actions import decisions
from compliance.actions.audit import Refused
from compliance.models import Match, Payment
from tests import office
from tests.lifecycle.authority import STAFF
from tests.lifecycle.machine import Office, anything, people

LIVE = ("screening", "needs_review", "held", "approved", "released", "imported")


class Reviewers(Office):
    @precondition(lambda self: self.has("needs_review"))
    @rule(data=anything, who=people)
    def approve(self, data, who):
        self.try_to_approve(*self.a_payment(data, "needs_review"), self.staff[who])

    @precondition(lambda self: self.has("needs_review", "held"))
    @rule(data=anything, who=people)
    def reject(self, data, who):
        self.undo(decisions.reject, *self.a_payment(data, "needs_review", "held"), self.staff[who])

    @precondition(lambda self: self.has("approved", "rejected"))
    @rule(data=anything, who=people)
    def reopen(self, data, who):
        self.undo(decisions.reopen, *self.a_payment(data, "approved", "rejected"), self.staff[who])

    @precondition(lambda self: self.world.calls)
    @rule(data=anything, who=people, as_fraud=st.booleans())
    def doubt_a_call_back(self, data, who, as_fraud):
        called = data.draw(st.sampled_from(list(self.world.calls)))
        for payment in self.payments("approved", "needs_review").filter(pk=called):
            for decide in (decisions.reopen, decisions.reject)[: 1 + as_fraud]:
                self.undo(decide, self.run_of(payment), payment, self.staff[who])

    @precondition(lambda self: self.has("needs_review"))
    @rule(data=anything, who=people, then_release=st.booleans())
    def clear_the_queue(self, data, who, then_release):
        run, _ = self.a_payment(data, "needs_review")
        for person in self.in_turn(who):
            for payment in run.batch.payments.waiting().order_by("row"):
                self.try_to_approve(run, payment, person)
        others = [{name} for name in STAFF if name not in run.uploaders]
        for payment in run.batch.payments.waiting():
            line = run.lines[payment.row - 2]
            if line.debt not in self.world.repeated and not self.is_warned_off(payment, line):
                assert not self.world.authority.allows(line, others, at_least=2), f"Nobody could approve: {line}"
        if then_release:
            self.send(run, who)

    @precondition(lambda self: self.has("approved"))
    @rule(data=anything, who=people)
    def release(self, data, who):
        self.send(self.a_payment(data, "approved")[0], who)

    def is_warned_off(self, payment, line):
        found = office.checks_of(payment)
        shown = Match.objects.filter(finding__payment=payment, finding__check_name__in=("duplicate", "correction"))
        twins = Payment.everywhere.filter(extra__tag=str(line.debt), status__in=LIVE)
        if "group_duplicate" in found and twins.exclude(company=payment.company_id).exists():
            return True
        return "paid_already" in found or shown.filter(counterpart__in=twins).exists()

    def try_to_approve(self, run, payment, person):
        if self.is_warned_off(payment, line := run.lines[payment.row - 2]):
            return
        for call in (None, office.call()):  # nobody rings a vendor unasked
            with suppress(Refused):
                decisions.approve(office.seen(payment), by=person, note="Looks right", call_back=call)
                if person != self.uploader[payment.pk]:
                    names = self.world.approvers[payment.pk].setdefault(person, set())
                    names |= self.world.authority.names_of(person.name)
                self.world.stopped = {pk: debt for pk, debt in self.world.stopped.items() if debt != line.debt}
                if call:
                    self.world.calls[payment.pk] = line.account
                self.did("call back" if call else "approve", person, line)
                return

    def undo(self, decide, run, payment, person):
        with suppress(Refused):
            decide(office.seen(payment), by=person, note="Ask the buyer")
            line = run.lines[payment.row - 2]
            self.world.approvers[payment.pk].clear()
            self.world.stopped[payment.pk] = line.debt
            self.world.calls.pop(payment.pk, None)
            self.world.held.discard(payment.pk)
            self.did(decide.__name__, person, line)
