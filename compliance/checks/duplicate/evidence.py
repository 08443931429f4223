"""A payment beside the earlier ones that it might repeat."""

from dataclasses import dataclass
from enum import Enum, IntEnum, auto
from functools import cached_property

from compliance.checks import names
from compliance.checks.duplicate import amounts, numbers
from compliance.checks.duplicate.amounts import Gap
from compliance.checks.duplicate.fees import ANY, Fees
from compliance.checks.duplicate.numbers import Likeness
from compliance.checks.duplicate.run import SEVERAL, Run
from compliance.checks.entry import Entry
from compliance.checks.habits import Habits
from compliance.checks.policy import Policy
from compliance.checks.setting import Setting

SEQUENCE_REACH = 10
SEQUENCE_DAYS = 4
MANY_LINES = 20
COUNTLESS_LINES = 200


class Grade(IntEnum):
    NONE = 0
    POSSIBLE = 1
    LIKELY = 2
    CERTAIN = 3


class Payee(Enum):
    SAME = auto()
    SECOND_RECORD = auto()  # another id or spelling, or the same account
    OTHER = auto()


@dataclass(slots=True)
class Pair:
    other: Entry
    payee: Payee
    number: Likeness
    amount: Gap
    days: int
    together: bool


class Evidence:
    def __init__(self, payment: Entry, candidates: list[Entry], setting: Setting, run: Run, fees: Fees) -> None:
        self.payment = payment
        self.candidates = candidates
        self.run = run
        self.fees = fees
        self.policy: Policy = setting.policy
        self.vendor_key = setting.vendors.key_of(payment)
        self.habits: Habits = setting.vendors.habits(self.vendor_key)

    def pair(self, other: Entry, number: Likeness) -> Pair:
        days, together = self.payment.days_from(other), self.run.is_together(self.payment, other)
        return Pair(other, self.payee(other), number, amounts.compare(self.payment, other), days, together)

    def payee(self, other: Entry) -> Payee:
        payment = self.payment
        if other.vendor_key == payment.vendor_key and other.vendor_id == payment.vendor_id:
            return Payee.SAME
        has_ids = bool(payment.vendor_id and other.vendor_id) and payment.format == other.format
        if other.vendor_key in (self.vendor_key, payment.vendor_key):
            if not has_ids or payment.vendor_id == other.vendor_id:
                return Payee.SAME
            return Payee.OTHER if self.habits.is_placeholder else Payee.SECOND_RECORD
        same_id = has_ids and payment.vendor_id == other.vendor_id
        same_account = payment.account_key and payment.account_key == other.account_key
        is_same_vendor = same_id or same_account or names.alike(payment.vendor, other.vendor)
        return Payee.SECOND_RECORD if is_same_vendor else Payee.OTHER

    @cached_property
    def same_amount(self) -> list[Entry]:
        """This payee's earlier payments of this amount."""
        amount = self.payment.amount
        return [other for other in self.candidates if other.amount == amount and self.payee(other) is not Payee.OTHER]

    @cached_property
    def amount_recurs(self) -> bool:
        """Whether different bills of this vendor have had this amount before."""
        return len({entry.invoice_key or entry.date for entry in self.same_amount if entry.trusted}) > 1

    def has_credit_note(self, other: Entry) -> bool:
        """A credit of its amount under a number of its own may have cancelled the first payment."""
        return any(credit.amount == -other.amount and credit.date >= other.date for credit in self.habits.credits)

    def are_lines(self, pair: Pair) -> bool:
        """Whether the batch lists this invoice line by line. Among many lines, some are a digit apart by chance."""
        that_day, in_all = self.run.lines_of(self.payment)
        return in_all >= COUNTLESS_LINES or (that_day >= SEVERAL and (pair.together or in_all >= MANY_LINES))

    def is_fee(self, other: Entry) -> bool:
        """Whether the amount recurs, in the past or else in the batch that has them both."""
        return self.amount_recurs or (
            self.run.has_both(self.payment, other) and self.fees.of(other, ANY).live.is_established
        )

    @cached_property
    def amount_is_telling(self) -> bool:
        """An odd figure, paid once, to a vendor whose bills seldom agree: meeting it again is unlikely to be chance."""
        is_odd = not amounts.is_round(self.payment)
        return is_odd and len(self.same_amount) == 1 and self.habits.repeats_amounts < 0.1

    def continues_sequence(self, other: Entry) -> bool:
        """Whether the invoices around this one are being paid with it, and the other's number is out of their range."""
        payment = self.payment
        reach = min(SEQUENCE_REACH, numbers.distance(payment, other) // 2)
        beside = (self.run.numbered(payment.vendor_key, key) for key in numbers.neighbours(payment.invoice, reach))
        return any(rows and rows[-1].days_from(payment) <= SEQUENCE_DAYS for rows in beside)

    @property
    def is_large(self) -> bool:
        return self.payment.amount * 2 >= self.policy.limit(self.payment.currency)

    def is_out_of_style(self, other: Entry) -> bool:
        """Whether the vendor's numbers have one look, which the other payment's has and this one's lacks."""
        shapes = [numbers.shape(entry.invoice) for entry in self.habits.recent if entry.invoice_key]
        usual = len(shapes) >= 3 and shapes.count(numbers.shape(other.invoice)) >= 0.8 * len(shapes)
        return usual and numbers.shape(self.payment.invoice) not in shapes

    def same_invoice_date(self, other: Entry) -> bool | None:
        """None where either has none."""
        mine, theirs = self.payment.invoice_date, other.invoice_date
        return mine == theirs if mine and theirs else None
