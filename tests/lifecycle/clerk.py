"""The clerk's moves: runs, their corrections and their invoices."""

from contextlib import suppress
from dataclasses import replace
from datetime import date, timedelta

from hypothesis import strategies as st
from hypothesis.stateful import precondition, rule

from compliance.actions import invoices, uploads, withdrawal
from compliance.actions.audit import Refused
from compliance.models import Job, Status
from tests import office
from tests.lifecycle.authority import STAFF
from tests.lifecycle.machine import AS_WRITTEN, Office, anything, people
from tests.lifecycle.world import ACCOUNTS, HEADER, LIMIT, SECOND_LIMIT, Line, Run

MOST_RUNS = 3
JOBS = ("screen", "read_invoices", "match_invoices")
KINDS = {"small": 300, "large": LIMIT, "huge": SECOND_LIMIT, "credit": -90, "rent": 1500}

vendors = st.sampled_from(list(ACCOUNTS))
entries = st.tuples(vendors, st.sampled_from(["small", *KINDS, "again"]), st.booleans())


class Clerk(Office):
    @precondition(lambda self: len(self.world.runs) < MOST_RUNS)
    @rule(data=anything, new=st.lists(entries, min_size=1, max_size=4), who=people, at_once=st.booleans())
    def upload(self, data, new, who, at_once):
        run = Run(date(2025, 3, 3) + timedelta(30 * len(self.world.runs)))
        lines = []
        for entry in new:
            lines.append(self.enter(data, run, lines, *entry))
        self.export("upload", run, lines, who, at_once)
        self.world.runs.append(run)

    @rule(data=anything, what=st.sampled_from(["invoice", "amount", "account"]), who=people, at_once=st.booleans())
    def correct(self, data, what, who, at_once):
        run = self.a_run(data)
        lines = list(run.lines)
        old = lines[place := data.draw(st.integers(0, len(lines) - 1))]
        if old.debt in self.world.repeated or what == "account":
            lines[place] = replace(old, account=next(each for each in ACCOUNTS[old.vendor] if each != old.account))
        else:
            self.world.corrected.add(old.debt)
            number = next(self.numbers)
            lines[place] = replace(old, **{what: {"invoice": _invoice(number), "amount": old.amount - number}[what]})
        self.export("correct and replace", run, lines, who, at_once, replaces=run.batch)

    @rule(data=anything, entry=st.none() | entries, who=people)
    def add_or_drop_a_row(self, data, entry, who):
        run = self.a_run(data)
        lines = list(data.draw(st.permutations(run.lines)))
        lines = [*lines, self.enter(data, run, lines, *entry)] if entry else lines[1:] or lines
        self.export("correct and replace", run, lines, who, at_once=True, replaces=run.batch)

    @rule(data=anything, who=people)
    def upload_again(self, data, who):
        run = self.a_run(data)
        self.export("upload again", run, run.lines, who, at_once=True)

    @rule(data=anything, who=people)
    def withdraw(self, data, who):
        run = self.a_run(data)
        with suppress(Refused):
            withdrawal.withdraw(run.batch, by=self.staff[who])
            self.did("withdraw", run.batch)

    @rule(data=anything, too_little=st.booleans(), at_once=st.booleans())
    def drop_an_invoice(self, data, too_little, at_once):
        run = self.a_run(data)
        line = data.draw(st.sampled_from(run.lines))
        if line.invoice and line.amount > 0:
            self.drop(replace(line, amount=line.amount - 57 * too_little), batch=run.batch, at_once=at_once)

    @rule(data=anything, vendor=vendors, too_little=st.booleans(), who=people)
    def add_a_row_whose_invoice_came_first(self, data, vendor, too_little, who):
        run = self.a_run(data)
        line = self.enter(data, run, run.lines, vendor, "small", to_another_account=False)
        self.drop(replace(line, amount=line.amount - 57 * too_little), at_once=True)
        self.export("correct and replace", run, [*run.lines, line], who, at_once=True, replaces=run.batch)

    @precondition(lambda self: self.has("screening") or Job.objects.filter(kind__in=JOBS).exists())
    @rule()
    def screen(self):
        office.work(*JOBS)

    def enter(self, data, run, so_far, vendor, kind, to_another_account):
        if kind == "again" and (repeatable := self.world.repeatable(so_far)):
            line = data.draw(st.sampled_from(repeatable))
            self.world.repeated.add(line.debt)
            return line
        number, account = next(self.numbers), ACCOUNTS[vendor][to_another_account]
        if kind == "rent" and not run.lines and all(line.invoice for line in so_far):
            return Line(number, vendor, "", KINDS[kind], account)
        return Line(number, vendor, _invoice(number), KINDS.get(kind, 700) + number, account)

    def export(self, what, run, lines, who, at_once, **options):
        upload = office.file(*(line.row(run.day) for line in lines), header=HEADER, options=AS_WRITTEN)
        with suppress(Refused):
            run.batch, run.lines = uploads.submit(upload, by=self.staff[who], **options), lines
            run.uploaders.add(STAFF[who])
            self.world.debts.update(line.debt for line in lines)
            for pk in run.batch.payments.values_list("pk", flat=True):
                self.uploader.setdefault(pk, self.staff[who])
            self.did(what, run.batch, f"replacing {run.batch.replaces}", self.staff[who], *lines)
        if at_once:
            office.work(*JOBS)

    def drop(self, line, at_once, **destination):
        if line.invoice in self.world.invoices:
            return
        row = f"{line.vendor},{line.invoice},{line.amount},2025-02-03,Services"
        invoices.add([office.invoice_for(row)], by=None, **destination)
        self.world.invoices[line.invoice] = line.amount
        for payment in self.payments(*Status).filter(invoice=line.invoice).exclude(amount=line.amount * 100):
            self.world.approvers[payment.pk].clear()  # whoever approved it had not seen this
        self.did("invoice", line)
        office.work(*JOBS) if at_once else office.work("screen")


def _invoice(number):
    return f"INV-{number * 7919 % 90_000 + 10_000}"
