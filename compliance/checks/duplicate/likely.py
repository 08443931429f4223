"""Pairs that differ in something. The more that differs, the more the rest must be beyond chance."""

from compliance.checks.duplicate import amounts, numbers
from compliance.checks.duplicate.amounts import Gap
from compliance.checks.duplicate.evidence import Evidence, Grade, Pair, Payee
from compliance.checks.duplicate.numbers import Likeness
from compliance.checks.past import CROWD_DAYS

ONE_NUMBER = (Likeness.SAME, Likeness.RETYPED, Likeness.QUOTED, Likeness.ROUNDED)
TELLING_FIGURES = 5
SEQUENCE_REACH = 10
PART_PAYMENT_DAYS = 180


def _possible(is_so: bool) -> Grade:
    return Grade.POSSIBLE if is_so else Grade.NONE


def with_altered_number(evidence: Evidence, pair: Pair) -> Grade:
    """One payee and one amount."""
    if pair.number in ONE_NUMBER:
        return Grade.LIKELY
    if pair.number is Likeness.EXTENDED:
        return Grade.NONE if pair.together and evidence.amount_recurs else Grade.LIKELY
    if pair.number in (Likeness.SWAPPED, Likeness.DROPPED):
        return _mistyped(evidence, pair)
    if pair.number is Likeness.ONE_MISSING:
        return _one_missing(evidence, pair)
    return _renumbered(evidence, pair)


def _mistyped(evidence: Evidence, pair: Pair) -> Grade:
    if len(evidence.same_amount) == 1 and not pair.together:
        return Grade.LIKELY
    if pair.days > CROWD_DAYS or evidence.same_invoice_date(pair.other) is False:
        return Grade.NONE
    if pair.together:
        return _possible(len(evidence.same_amount) == 1 and not evidence.continues_sequence(pair.other))
    return _possible(not (evidence.amount_recurs and evidence.continues_sequence(pair.other)))


def _one_missing(evidence: Evidence, pair: Pair) -> Grade:
    same_invoice_date = evidence.same_invoice_date(pair.other)
    if same_invoice_date and not pair.together:
        return Grade.LIKELY
    if len(evidence.same_amount) > 1 and (same_invoice_date is False or pair.together or evidence.payment.invoice_key):
        return Grade.NONE  # a regular amount, and this one has a number or a date of its own
    if pair.days <= evidence.policy.repeat_days:
        return Grade.POSSIBLE
    return _possible(pair.days <= CROWD_DAYS and same_invoice_date is None and evidence.amount_is_telling)


def _renumbered(evidence: Evidence, pair: Pair) -> Grade:
    """One wrong character, or another number altogether: an order number, a statement, a reissued invoice."""
    same_invoice_date = evidence.same_invoice_date(pair.other)
    if pair.together or same_invoice_date is False or len(evidence.same_amount) > 1:
        return Grade.NONE
    if numbers.distance(evidence.payment, pair.other) <= SEQUENCE_REACH and not (same_invoice_date and pair.days):
        return Grade.NONE
    if same_invoice_date:
        return _possible(evidence.habits.repeats_amounts < 0.5)
    if pair.days > CROWD_DAYS or not evidence.amount_is_telling:
        return Grade.NONE
    if pair.number is Likeness.REPLACED:
        return _possible(not numbers.is_date(evidence.payment))
    return _possible(evidence.is_out_of_style(pair.other))


def with_altered_amount(evidence: Evidence, pair: Pair) -> Grade:
    """One payee, and amounts that differ."""
    if pair.number not in (*ONE_NUMBER, Likeness.EXTENDED):
        return Grade.NONE
    if pair.amount in (Gap.NUDGED, Gap.SWAPPED, Gap.SHIFTED):
        return Grade.NONE if pair.together and evidence.habits.lists_lines else Grade.LIKELY
    if pair.together or (pair.days > PART_PAYMENT_DAYS and numbers.figures(evidence.payment) < TELLING_FIGURES):
        return Grade.NONE
    if pair.amount in (Gap.TAX, Gap.MISTYPED):
        return Grade.POSSIBLE
    if pair.number is Likeness.EXTENDED or pair.days > PART_PAYMENT_DAYS or evidence.habits.reuses_numbers:
        return Grade.NONE
    rows = sum(
        other.invoice_key == pair.other.invoice_key and other.vendor_key == pair.other.vendor_key
        for other in evidence.candidates
    )
    return _possible(rows == 1 and not numbers.is_date(evidence.payment))


def with_other_payee(evidence: Evidence, pair: Pair) -> Grade:
    """Booked to the wrong vendor. Unrelated vendors share short numbers, dates and round sums by chance."""
    payment = evidence.payment
    if pair.amount is not Gap.NONE or pair.number not in ONE_NUMBER:
        return Grade.NONE
    sharing = {
        (other.vendor_key, other.vendor_id)
        for other in evidence.candidates
        if other.invoice_key == pair.other.invoice_key
        and evidence.payee(other) is Payee.OTHER
        and other.amount == payment.amount
    }
    is_odd, is_long = not amounts.is_round(payment), numbers.figures(payment) >= TELLING_FIGURES
    if pair.together:
        return _possible(len(sharing) == 1 and is_odd and is_long and not numbers.is_date(payment))
    if len(sharing) > 2 or evidence.amount_recurs:
        return Grade.NONE
    if is_long and not numbers.is_date(payment):
        return Grade.LIKELY
    is_stranger = not evidence.habits.recent
    return _possible(pair.days <= CROWD_DAYS and (is_odd or (is_long and is_stranger)))
