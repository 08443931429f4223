"""The same vendor and amount again, with the same invoice number or with none on either."""

import re

from rapidfuzz import fuzz

from compliance.checks.duplicate import amounts, numbers
from compliance.checks.duplicate.amounts import Gap
from compliance.checks.duplicate.evidence import Evidence, Grade, Pair, Payee
from compliance.checks.duplicate.fees import ANY, ESTABLISHED, ONE_MEMO, ONE_NUMBER, Fee, Kinship
from compliance.checks.duplicate.numbers import Likeness
from compliance.checks.duplicate.rhythm import A_MONTH, is_due, steady_period
from compliance.checks.duplicate.run import SEVERAL
from compliance.checks.entry import Entry, Standing
from compliance.checks.keys import words
from compliance.checks.past import EQUAL_DAYS
from compliance.checks.references import BANK_FORMATS

_RECURRING = re.compile(
    r"\b(rent(al)?|lease|instal+ments?|monthly|quarterly|annual|subscription|retainer|contract|deposit|\d+ of \d+)\b",
    re.IGNORECASE,
)
SHORTEST_PERIOD = 25
REISSUE_DAYS = 90
NEW_YEAR_DAYS = 300


def with_same_number(evidence: Evidence, pair: Pair) -> Grade:
    if pair.other.standing is Standing.RETURNED:
        return Grade.LIKELY if pair.days < SHORTEST_PERIOD or not in_rhythm(evidence, _series(evidence)) else Grade.NONE
    series = _series(evidence)
    if _is_another_line(evidence, pair):
        return Grade.NONE
    # A number names one bill, until it has been paid so often that it must be a contract's or an account's.
    fee = evidence.fees.of(pair.other, ONE_NUMBER)
    is_standing = fee.trusted.is_established and any(evidence.payment.days_from(each) <= EQUAL_DAYS for each in series)
    if is_standing and is_habit(evidence, pair, ONE_NUMBER):
        return Grade.NONE
    if pair.together:
        return Grade.NONE if evidence.habits.lists_equal_lines and not evidence.run.is_doubled else Grade.LIKELY
    if _was_credited(evidence, series) or in_rhythm(evidence, series):
        return Grade.NONE
    may_be_a_fee = fee.live.is_established and fee.trusted.period is None and pair.days > 0
    return Grade.LIKELY if may_be_a_fee or _is_doubtful(evidence, pair, series) else Grade.CERTAIN


def _is_another_line(evidence: Evidence, pair: Pair) -> bool:
    """Two lines of one invoice can cost the same, and be for different things."""
    if not (evidence.run.has_both(evidence.payment, pair.other) and evidence.are_lines(pair)):
        return False
    return _compare_memos(evidence, pair.other) in (Likeness.RETYPED, Likeness.DIFFERENT)


def _series(evidence: Evidence) -> list[Entry]:
    key = evidence.payment.invoice_key
    return [entry for entry in evidence.same_amount if entry.invoice_key == key]


def _was_credited(evidence: Evidence, series: list[Entry]) -> bool:
    payment = evidence.payment
    credits = sum(
        (other.amount, other.currency, other.invoice_key) == (-payment.amount, payment.currency, payment.invoice_key)
        and other.trusted
        and evidence.payee(other) is Payee.SAME
        for other in evidence.candidates
    )
    return credits >= max(sum(entry.standing is not Standing.RETURNED for entry in series), 1)


def _is_doubtful(evidence: Evidence, pair: Pair, series: list[Entry]) -> bool:
    payment = evidence.payment
    if pair.payee is not Payee.SAME or pair.amount is not Gap.NONE or evidence.has_credit_note(pair.other):
        return True
    if pair.days >= NEW_YEAR_DAYS and numbers.figures(payment) < 4:
        return True  # some vendors start numbering again each year
    if min(payment.days_from(entry) for entry in series or [pair.other]) < SHORTEST_PERIOD:
        return False
    paid_before = len({entry.date for entry in series if entry.trusted}) > 1
    monthly = amounts.is_round(payment) and abs(payment.date.day - pair.other.date.day) <= 3
    described = _RECURRING.search(f"{payment.invoice} {payment.memo}") is not None
    return paid_before or monthly or described or evidence.same_invoice_date(pair.other) is False


def without_numbers(evidence: Evidence, pair: Pair) -> Grade:
    same_invoice_date, memo = evidence.same_invoice_date(pair.other), _compare_memos(evidence, pair.other)
    is_recent = pair.days <= evidence.policy.repeat_days
    if pair.other.standing is Standing.RETURNED:
        return Grade.POSSIBLE if pair.days <= REISSUE_DAYS and memo is not Likeness.DIFFERENT else Grade.NONE
    if not is_recent and _has_one_bills_reference(evidence, pair):
        return Grade.LIKELY
    if memo is Likeness.DIFFERENT and not (same_invoice_date and is_recent):
        return Grade.NONE
    kinship = ONE_MEMO if memo is Likeness.SAME else ANY
    fee = evidence.fees.of(pair.other, kinship)
    if same_invoice_date and not is_recent:
        return Grade.NONE if fee.trusted.again_on_the_day >= ESTABLISHED else Grade.LIKELY
    if not is_recent:
        return Grade.POSSIBLE if _is_twice_in_a_month(evidence, pair, fee) else Grade.NONE
    if is_habit(evidence, pair, kinship):
        return Grade.NONE
    exact = (pair.payee, pair.number, pair.amount, memo) == (Payee.SAME, Likeness.BOTH_MISSING, Gap.NONE, Likeness.SAME)
    may_be_another = pair.together or same_invoice_date is False or evidence.has_credit_note(pair.other)
    if exact and not (may_be_another or _may_become_a_habit(pair, fee)):
        return Grade.CERTAIN
    return Grade.LIKELY if memo is Likeness.SAME else Grade.POSSIBLE


def _has_one_bills_reference(evidence: Evidence, pair: Pair) -> bool:
    """A reference names one bill, unless the vendor's other payments show it to be a customer's or a contract's."""
    payment, other = evidence.payment, pair.other
    if payment.format not in BANK_FORMATS:
        return False
    rest = [entry for entry in evidence.habits.recent if entry is not other]
    in_both = set(payment.references).intersection(other.references)
    shared = {key for key in in_both if not any(key in each.references for each in rest)}
    if shared and (payment.format == "pain.001" or any(entry.references for entry in rest)):
        return True
    is_in_text = payment.memo == other.memo and numbers.quoted(payment.memo) and all(e.memo != other.memo for e in rest)
    # In other formats, as in a text, the number is as often the vendor's own, and nothing shows yet which.
    return bool(shared or is_in_text) and evidence.amount_is_telling and pair.days not in A_MONTH


def _is_twice_in_a_month(evidence: Evidence, pair: Pair, fee: Fee) -> bool:
    """A fee that is due monthly or less often. Its memo may name the month, and so have no rhythm of its own."""
    payment, other = evidence.payment, pair.other
    if pair.days > EQUAL_DAYS or evidence.has_credit_note(pair.other):
        return False
    fee = fee if fee.trusted.period else evidence.fees.of(other, ANY)
    period = fee.trusted.period or 0
    # Runs drift, so one that is merely early is not worth a question.
    is_too_soon = pair.days * 2 <= period or payment.date.replace(day=1) == other.date.replace(day=1)
    return period >= SHORTEST_PERIOD and is_too_soon and not fee.explains(payment, other, fee.trusted)


def _may_become_a_habit(pair: Pair, fee: Fee) -> bool:
    is_irregular = fee.trusted.period is None and (fee.trusted.payments > 1 or fee.live.payments >= ESTABLISHED)
    return pair.days > 0 and (is_irregular or fee.trusted.times_within(pair.days) > 0)


def is_habit(evidence: Evidence, pair: Pair, kinship: Kinship) -> bool:
    """Whether the amount comes again only because that is how this vendor is paid."""
    payment, other, run = evidence.payment, pair.other, evidence.run
    in_one_batch = run.has_both(payment, other)
    in_two_files_for_one_day = not (pair.days or in_one_batch)
    if in_two_files_for_one_day or (pair.payee, pair.amount) != (Payee.SAME, Gap.NONE):
        return False
    fee = evidence.fees.of(other, kinship)
    if fee.trusted.period:
        return fee.explains(payment, other, fee.trusted)
    if (run.is_doubled and pair.together) or (run.is_sent_again and not in_one_batch):
        return False
    if fee.explains(payment, other, fee.trusted):
        return True
    # Nobody has vouched for the batch, so its rows can excuse only one another, and never a bill with a number.
    if kinship is ONE_NUMBER or not in_one_batch:
        return False
    if fee.live.is_established and fee.explains(payment, other, fee.live):
        return True
    is_one_of_several = run.lists_equal_rows and fee.live.between(payment.date, payment.date) >= SEVERAL
    return pair.together and (is_one_of_several or evidence.habits.repeats_in_a_day)


def _compare_memos(evidence: Evidence, other: Entry) -> Likeness:
    if not (evidence.payment.memo and other.memo) or evidence.run.memos_say_nothing:
        return Likeness.ONE_MISSING
    if evidence.payment.memo == other.memo:
        return Likeness.SAME
    formats = {other.format, evidence.payment.format}
    if len(formats) > 1 and (other.format.startswith("nacha") or "bacs" in formats):
        return Likeness.ONE_MISSING
    mine, theirs = words(evidence.payment.memo), words(other.memo)
    if mine == theirs:
        return Likeness.SAME
    figures = [{word for word in each if not word.isalpha()} for each in (mine, theirs)]
    if not (figures[0] <= figures[1] or figures[1] <= figures[0]):
        return Likeness.DIFFERENT
    return Likeness.RETYPED if fuzz.token_set_ratio(" ".join(mine), " ".join(theirs)) >= 85 else Likeness.DIFFERENT


def in_rhythm(evidence: Evidence, series: list[Entry]) -> bool:
    period = steady_period(sorted({entry.date for entry in series if entry.trusted}))
    return period is not None and is_due(min(map(evidence.payment.days_from, series)), period)
