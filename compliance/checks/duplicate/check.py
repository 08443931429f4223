"""Gathering a payment's possible counterparts, and naming the likeliest."""

from datetime import date

from compliance.checks.duplicate import amounts, credits, likely, numbers, pro_forma, reasons, repeats, several
from compliance.checks.duplicate.amounts import Gap
from compliance.checks.duplicate.evidence import Evidence, Grade, Pair, Payee
from compliance.checks.duplicate.fees import Fees
from compliance.checks.duplicate.ledger import Ledger
from compliance.checks.duplicate.numbers import Likeness
from compliance.checks.duplicate.rules import rule_of
from compliance.checks.duplicate.run import Run
from compliance.checks.entry import Entry, Standing
from compliance.checks.finding import MOST_MATCHES, Finding
from compliance.checks.policy import Mode
from compliance.checks.setting import Check, Setting


def prepare(setting: Setting) -> Check:
    ledger = Ledger(setting.past.payments, setting.entries)
    run = Run(setting, ledger)
    fees = Fees(ledger, run)
    may_reject = setting.policy.modes["duplicate"] is Mode.REJECT
    check_credit, check_pro_forma = credits.prepare(setting, run), pro_forma.prepare(setting)
    check_several = several.prepare(setting)

    def check(payment: Entry) -> Finding | None:
        if payment.amount <= 0:
            return check_credit(payment)
        key = setting.vendors.key_of(payment)
        candidates = ledger.numbered_like(payment, key)
        shortened = () if amounts.is_round(payment) else setting.vendors.shortened(key)
        for vendor_key in dict.fromkeys((key, payment.vendor_key, *setting.vendors.similar(key), *shortened)):
            candidates += ledger.same_amount(payment, vendor_key)
        candidates += setting.vendors.habits(key).nudged(payment.amount)
        evidence = Evidence(payment, list(dict.fromkeys(candidates)), setting, run, fees)
        among_several = check_several(evidence)
        finding = _judge(evidence, setting.past.today) or among_several
        if finding is None or finding.rule == "other_number":  # a pro forma would explain the other number
            finding = check_pro_forma(evidence) or finding
        if not setting.apart and not (finding and finding.rejects and may_reject):
            ledger.add(payment)
        return finding

    return check


def _judge(evidence: Evidence, today: date | None) -> Finding | None:
    if not evidence.candidates:
        return None
    graded = [(grade, pair) for pair in _pairs(evidence, today) if (grade := _grade(evidence, pair))]
    if not graded:
        return None
    graded.sort(key=lambda each: (-each[0], each[1].other.standing is Standing.RETURNED, each[1].days))
    grade, best = graded[0]
    # A rejection stands or falls with its counterparts, so it names only those it is certain of.
    shown = [pair.other for each, pair in graded if grade < Grade.CERTAIN or each is Grade.CERTAIN]
    facts = {
        "grade": grade.name.lower(),
        "number": best.number.name.lower(),
        "amount": best.amount.name.lower(),
        "payee": best.payee.name.lower(),
    }
    reason = reasons.sentence(evidence.payment, best)
    return Finding("duplicate", reason, grade is Grade.CERTAIN, tuple(shown[:MOST_MATCHES]), facts, rule=rule_of(best))


def _pairs(evidence: Evidence, today: date | None) -> list[Pair]:
    """Most candidates are plainly other bills, and are dropped before anything more is worked out."""
    payment, longest, different = evidence.payment, evidence.policy.look_back_days, Likeness.DIFFERENT
    only_one_of_its_amount = evidence.same_amount[0] if len(evidence.same_amount) == 1 else None
    return [
        evidence.pair(other, number)
        for other in evidence.candidates
        if (number := numbers.compare(payment, other)) is not different or other is only_one_of_its_amount
        if other.amount > 0 and (payment.days_from(other) <= longest or _is_current(other, today, longest))
    ]


def _is_current(other: Entry, today: date | None, days: int) -> bool:
    """A mistyped year must not put a recent payment out of reach."""
    return today is not None and (today - other.date).days <= days


def _grade(evidence: Evidence, pair: Pair) -> Grade:
    if pair.payee is Payee.OTHER:
        return likely.with_other_payee(evidence, pair)
    if pair.amount not in (Gap.NONE, Gap.CURRENCY):
        return likely.with_altered_amount(evidence, pair)
    if pair.number is Likeness.SAME:
        return repeats.with_same_number(evidence, pair)
    is_unnumbered = not (evidence.payment.invoice_key or pair.other.invoice_key)
    if is_unnumbered and pair.number in (Likeness.BOTH_MISSING, Likeness.ROUNDED):
        return repeats.without_numbers(evidence, pair)
    return likely.with_altered_number(evidence, pair)
