"""The bank's moves: returns, statements, and what was paid outside any run."""

from contextlib import suppress
from dataclasses import replace

import pytest
from hypothesis import strategies as st
from hypothesis.stateful import precondition, rule

from compliance.actions import returns, uploads
from compliance.actions.audit import Refused
from compliance.actions.bank import exceptions, statements
from compliance.intake import Options
from compliance.models import BankException, BankLine, Payment, chain
from tests import office
from tests.lifecycle.machine import AS_WRITTEN, Office, anything, people
from tests.lifecycle.passbook import FORMATS
from tests.lifecycle.world import ACCOUNTS, HEADER, Transfer


class Bank(Office):
    @precondition(lambda self: any(each.run for each in self.world.paid()))
    @rule(data=anything, whole_file=st.booleans(), who=people)
    def come_back(self, data, whole_file, who):
        one = data.draw(st.sampled_from([each for each in self.world.paid() if each.run]))
        if whole_file and self.passbook.has_shown(one.release):
            with pytest.raises(Refused, match="The bank did get"):
                returns.mark_not_sent(one.release, by=self.staff[who], reason="I think so")
            return
        if whole_file:
            returns.mark_not_sent(one.release, by=self.staff[who], reason="The portal was down")
            self.passbook.never_got(one.release)
        else:
            returns.mark_returned(Payment.objects.get(pk=one.payment), by=self.staff[who], reason="Account closed")
            self.passbook.send_back(one)
        for transfer in [each for each in self.world.paid() if each.release == one.release] if whole_file else [one]:
            self.world.take_back(transfer)
        self.touched = one.run
        self.did("not sent" if whole_file else "return", one.release, one.line)

    @precondition(lambda self: self.passbook.bookings)
    @rule(write=st.sampled_from(FORMATS), who=people)
    def import_a_statement(self, write, who):
        """The bank does only what it was told, so all clears but what was paid by hand, once questions are answered."""
        with suppress(statements.AlreadyImported):
            incoming = statements.Incoming.read(self.passbook.statement(write), "statement", Options())
            statements.import_file(incoming, by=self.staff[who])
            self.did("statement", write.__name__, *(f"{each.mark} {each.amount}" for each in self.passbook.bookings))
        office.work("match_bank")
        self.answer_the_bank(self.staff[who])
        states = dict(BankLine.objects.exclude(state="withdrawn").values_list("bank_reference", "state"))
        for booking in self.passbook.bookings:
            wanted = "return" if booking.amount > 0 else "open" if booking.by_hand else "cleared"
            assert states.pop(booking.mark) == wanted, f"Not {wanted}: {booking.mark}"
        assert not states, f"Counted twice: {states}"
        by_hand = {booking.mark for booking in self.passbook.bookings if booking.by_hand}
        raised = set(BankException.objects.open().values_list("line__bank_reference", flat=True))
        assert raised == by_hand, f"Wrong exceptions: {list(BankException.objects.open().values_list('text'))}"

    @precondition(lambda self: any(each.run and each.line.amount > 0 for each in self.world.paid()))
    @rule(data=anything, write=st.sampled_from(FORMATS), who=people)
    def come_back_on_a_statement(self, data, write, who):
        one = data.draw(st.sampled_from([each for each in self.world.paid() if each.run and each.line.amount > 0]))
        self.passbook.send_back(one)
        self.import_a_statement(write, who)
        assert Payment.objects.get(pk=one.payment).status == "returned", f"Not returned: {one.line}"
        self.world.take_back(one)
        self.touched = one.run
        self.did("return on a statement", one.release, one.line)

    @rule(data=anything, write=st.sampled_from(FORMATS), who=people)
    def pay_around_the_gate(self, data, write, who):
        """Only a statement tells of it."""
        if self.pay_by_hand(data):
            self.import_a_statement(write, who)

    @rule(data=anything, by_hand=st.booleans())
    def import_the_ledger(self, data, by_hand):
        """It lists all that was ever sent, and perhaps a debt that was paid outside any run."""
        if by_hand:
            self.pay_by_hand(data)
        if rows := [each.line.row(each.day) for each in self.world.transfers]:
            with suppress(uploads.AlreadyUploaded):
                uploads.import_history(office.file(*rows, header=HEADER, options=AS_WRITTEN), by=None)
                self.did("import", *rows)

    def answer_the_bank(self, person):
        """Truthfully, as someone would who has asked the vendor."""
        bookings = {booking.mark: booking for booking in self.passbook.bookings}
        while asked := BankException.objects.open().filter(kind__in=("returned", "which")).order_by("pk").first():
            lines = BankLine.objects.filter(pk__in=list(chain.from_ranges(asked.line_ids)))
            places = [_places(bookings[mark].transfers) for mark in lines.values_list("bank_reference", flat=True)]
            assert all(each in asked.options for each in places), f"Its payment is not offered: {asked.text}"
            exceptions.confirm(asked, [asked.options.index(each) for each in places], by=person, note="They say so")
            self.did(f"answer {asked.kind}", asked.text)
            office.work("match_bank")

    def pay_by_hand(self, data):
        run = self.a_run(data)
        line = data.draw(st.sampled_from(run.lines))
        was_sent = any(each.line.debt == line.debt for each in self.world.transfers)
        if self.world.is_elsewhere_too(line.debt):
            return False
        if line.invoice and line.amount > 0 and line.debt not in self.world.corrected and not was_sent:
            self.world.repeated.add(line.debt)
            self.world.send(transfer := Transfer(replace(line, account=ACCOUNTS[line.vendor][0]), run.day))
            self.passbook.pay([transfer])
            self.did("pay by hand", line)
            return True
        return False


def _places(transfers):
    places = transfers[0].release.contents.filter(payment__in=[each.payment for each in transfers])
    return chain.to_ranges(places.values_list("pk", flat=True))
