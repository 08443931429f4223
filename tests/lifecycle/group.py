"""Two companies with the same staff and vendors. Each changes its approval rules, and holds payments, as it goes."""

import sys
from contextlib import ExitStack, suppress
from unittest.mock import patch

from django.db import transaction
from django.utils import timezone
from hypothesis import strategies as st
from hypothesis.stateful import initialize, precondition, rule

from compliance.actions import holds
from compliance.actions.audit import Refused
from compliance.models import Job, Role, Vendor
from compliance.models.companies import FIRST, current_id, enter, within
from tests import office
from tests.approvals import desk
from tests.lifecycle.authority import AUTHORITIES, STAFF
from tests.lifecycle.bank import Bank
from tests.lifecycle.clerk import Clerk, entries
from tests.lifecycle.machine import anything, people
from tests.lifecycle.passbook import Passbook
from tests.lifecycle.reviewers import Reviewers
from tests.lifecycle.world import ACCOUNTS, HEADER, SECOND_LIMIT, Line, World

SECOND = FIRST + 1

authorities = st.sampled_from(AUTHORITIES)
first_runs = st.lists(entries, min_size=2, max_size=5)


def open_offices():
    """Once, for all the histories: each is rolled back."""
    with within(FIRST):
        assert office.company("Birch") == SECOND
        _open_the_books()
        staff = [office.person(name, Role.REVIEWER) for name in STAFF]
    with within(SECOND):
        _open_the_books()
        return [office.given(Role.REVIEWER, person) for person in staff]


class Group(Clerk, Reviewers, Bank):
    def __init__(self, staff, done):
        super().__init__(staff, done)
        self.books = {FIRST: (self.world, self.passbook), SECOND: (World(sister=self.world), Passbook())}
        self.rollback = ExitStack()
        self.rollback.enter_context(within(FIRST))
        self.rollback.enter_context(transaction.atomic())
        self.rollback.callback(transaction.set_rollback, True)

    def teardown(self):
        with self.rollback:
            for company in () if sys.exception() else self.books:
                self.go_to(company)
                self.close_the_books()

    @initialize(data=anything, rules=st.none() | authorities, new=first_runs, who=people, paid=st.booleans())
    def begin(self, data, rules, new, who, paid):
        if rules:
            self.change_the_rules(rules)
        self.upload(data, new, who, at_once=True)
        if paid:
            self.send(self.world.runs[0], who)

    @rule(data=anything, rules=authorities, new=first_runs, vendor=st.sampled_from(list(ACCOUNTS)), who=people)
    def work_for_the_other_company(self, data, rules, new, vendor, who):
        self.go_to(FIRST + SECOND - current_id())
        self.did("other company", current_id())
        if not self.world.runs:
            self.begin(data, rules, [*new, (vendor, "again", False)], who, paid=False)

    @rule(rules=authorities)
    def change_the_rules(self, rules):
        if rules != self.world.authority:
            desk.in_force(**_as_policy(rules, {person.name: person for person in self.staff}))
            self.world.authority = rules
            self.did("rules", rules)

    @precondition(lambda self: self.has("needs_review", "approved"))
    @rule(data=anything, who=people)
    def hold(self, data, who):
        run, payment = self.a_payment(data, "needs_review", "approved")
        with suppress(Refused):
            desk.hold(payment, self.staff[who])
            self.world.approvers[payment.pk].clear()
            self.world.stopped[payment.pk] = run.lines[payment.row - 2].debt
            self.world.held.add(payment.pk)
            self.did("hold", self.staff[who], run.lines[payment.row - 2])

    @precondition(lambda self: self.has("held"))
    @rule(data=anything, who=st.none() | people)
    def end_a_hold(self, data, who):
        """By hand, or as its day comes."""
        _, payment = self.a_payment(data, "held")
        if who is None:
            Job.objects.filter(kind=holds.JOB, subject=payment.pk).update(due=(now := timezone.now()))
            with patch.object(holds, "_start_of", return_value=now):
                office.work(holds.JOB)
        else:
            holds.resume(office.seen(payment), by=self.staff[who])
        self.world.held.remove(payment.pk)
        self.did("end a hold", payment)

    def go_to(self, company):
        enter(company)
        self.world, self.passbook = self.books[company]


def _open_the_books():
    office.set_policy(home_currency="USD", second_approval_limit=SECOND_LIMIT)
    for number, (vendor, (account, _)) in enumerate(ACCOUNTS.items()):
        office.imported(Line(0, vendor, f"{current_id()}7{number}04", 5200, account).row("2024-11-04"), header=HEADER)
    Vendor.objects.update(phone=office.PHONE)


def _as_policy(authority, staff):
    def stated(each):
        cell = {"column": "Department", "value": each.department} if each.department else {}
        named = [] if each.who == STAFF else [staff[name] for name in each.who]
        return office.rule(*named, count=each.count, over=each.over, up_to=each.up_to, **cell)

    return {
        "approval_rules": list(map(stated, authority.rules)),
        "signing_limits": [desk.limit(staff[name], amount) for name, amount in authority.limits.items()],
        "deputies": [desk.deputy(staff[who], of=staff[away], last=1) for who, away in authority.stands_for.items()],
    }
