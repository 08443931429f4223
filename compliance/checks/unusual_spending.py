"""More money at stake with one vendor than its own past explains, however small each payment is."""

from collections import defaultdict
from dataclasses import replace
from itertools import accumulate, pairwise
from operator import attrgetter
from statistics import fmean

from compliance.checks import signs
from compliance.checks.duplicate.numbers import Likeness, compare
from compliance.checks.entry import Entry
from compliance.checks.finding import Finding
from compliance.checks.policy import Mode
from compliance.checks.setting import Check, Setting
from compliance.checks.stake import Stake
from compliance.checks.wording import day
from compliance.money import display

SMALLEST_IN_LIMIT = 20  # a run that adds less than a twentieth of the limit is not worth a question
PETTY_IN_LIMIT = 25  # a stream of such small payments is usual for refunds and fares, and a slow way to steal
TIMES_BUSIEST, TIMES_WITH_A_SIGN = 2.5, 2
STEADY = 1.5  # times its earlier bills
SMALL_IN_LIMIT = 6
CLIMB, CLIMBING_MONTHS = 1.2, 4
NO_COPY = (Likeness.DIFFERENT, Likeness.REPLACED, Likeness.BOTH_MISSING)  # as are the next number, and a fee


def prepare(setting: Setting) -> Check:
    unasked = defaultdict(list)
    for entry in setting.entries:
        if 0 < entry.amount <= setting.general_limit(entry.currency):
            unasked[setting.payee(entry)].append(entry)
    findings: dict[Entry, Finding] = {}
    for payee, payments in unasked.items():
        stake = Stake(setting, payee, sorted(payments, key=attrgetter("date")))
        if _doubts(stake) and (doubts := _doubts(stake := _without_copies(stake))):
            findings |= dict.fromkeys(_unexplained(stake), _finding(stake, doubts))
    return findings.get


def _doubts(stake: Stake) -> list[str]:
    """In sentences, or none."""
    if stake.in_run * SMALLEST_IN_LIMIT < stake.limit or sum(each.amount for each in stake.unseen) * 5 < stake.limit:
        return []
    if _is_a_jump(stake):
        return [_past_in_words(stake), *stake.new_signs]
    # A patient fraud makes no month stand out. Once a person has seen the vendor, it is not asked again.
    return [] if any(each.was_seen for each in stake.spent) else _climb(stake) or _invented_from_the_start(stake)


def _is_a_jump(stake: Stake) -> bool:
    if not stake.days_paid and len(stake.unseen) == 1:
        return False  # `new_vendor` asks about a lone first payment
    if not (stake.busiest_month or stake.setting.has_long_history):
        return stake.total > stake.limit and bool(stake.new_signs)
    times, margin = (TIMES_WITH_A_SIGN, _margin(stake) / 2) if stake.new_signs else (TIMES_BUSIEST, _margin(stake))
    return stake.total >= max(times * stake.busiest_month, stake.busiest_month + margin)


def _margin(stake: Stake) -> float:
    """How far beyond its busiest month a vendor may go unasked."""
    if stake.in_run * PETTY_IN_LIMIT < stake.limit * len(stake.payments):
        return stake.limit * 2
    if stake.is_young and _stays_small(stake):
        return stake.limit * 1.5
    is_only_listed = stake.payee.vendor_key in stake.setting.vendors.listed and not stake.days_paid
    return stake.limit * (1 if is_only_listed else 0.75)


def _stays_small(stake: Stake) -> bool:
    """Whoever builds a record with small invoices does so in order to send larger ones."""
    if len(stake.paid) < signs.FEWEST_FOR_A_HABIT:
        return False
    usual = fmean(entry.amount for entry in stake.paid)
    return stake.in_run / len(stake.payments) <= min(STEADY * usual, stake.limit / SMALL_IN_LIMIT)


def _climb(stake: Stake) -> list[str]:
    months = [stake.in_run, *stake.by_month(CLIMBING_MONTHS)]
    is_a_climb = months[-1] > 0 and all(later >= CLIMB * before for later, before in pairwise(months))
    if not is_a_climb or stake.in_run <= max(stake.busiest_month, stake.limit / 2):
        return []
    start = display(months[-1], stake.payee.currency)
    return [f"Its bills have risen sharply in each of {CLIMBING_MONTHS} months, from {start} a month."]


def _invented_from_the_start(stake: Stake) -> list[str]:
    in_all = stake.in_run + sum(each.amount for each in stake.spent)
    found = signs.in_words([*stake.paid, *stake.payments]) if in_all > stake.limit else []
    return [f"That is {display(in_all, stake.payee.currency)} that nobody has reviewed.", *found] if found[1:] else []


def _without_copies(stake: Stake) -> Stake:
    """An invoice sent twice is the duplicate check's business, and should not bring the vendor's others to review."""
    if stake.setting.policy.mode("duplicate") is Mode.OFF:
        return stake
    by_amount = defaultdict(list)
    for entry in (*stake.paid, *stake.payments):
        by_amount[entry.amount].append(entry)
    copies = {each[1] for each in by_amount.values() if len(each) == 2 and compare(*each) not in NO_COPY}
    return replace(stake, payments=[entry for entry in stake.payments if entry not in copies] or stake.payments)


def _unexplained(stake: Stake) -> list[Entry]:
    """Beside a jump, ordinary trade goes on: the smallest payments pass, up to what it has had in a month before."""
    if not _is_a_jump(stake):
        return list(stake.payments)
    smallest_first = sorted(stake.payments, key=attrgetter("amount"))
    running = zip(smallest_first, accumulate(entry.amount for entry in smallest_first), strict=True)
    most = max((entry.amount for entry in stake.paid), default=0)
    # Or run after run could each have a busiest month.
    room = min(stake.busiest_month, TIMES_BUSIEST * stake.busiest_month - stake.let_through)
    return [entry for entry, so_far in running if so_far > room or entry.amount > most]


def _finding(stake: Stake, doubts: list[str]) -> Finding:
    currency, count = stake.payee.currency, len(stake.payments)
    said = f"This run pays {stake.payments[-1].vendor} {display(stake.in_run, currency)}"
    said += f" in {count:,} payments" if count > 1 else ""
    said += f", which makes {display(stake.total, currency)} in a month" if stake.total > stake.in_run else ""
    facts = {"total": stake.total, "busiest_month": stake.busiest_month}
    return Finding("unusual_spending", " ".join([f"{said}.", *doubts]), facts=facts, group=stake.payee.question)


def _past_in_words(stake: Stake) -> str:
    if stake.busiest_month:
        return f"Its busiest month before was {display(stake.busiest_month, stake.payee.currency)}."
    if not stake.days_paid:
        return f"{f'Vendor ID {stake.payee.person}' if stake.payee.person else 'It'} has never been paid."
    if stake.is_young:
        return f"It was first paid on {day(stake.days_paid[0])}, too lately to have a past."
    return f"Until now it had not been paid in {stake.payee.currency} for over a year."
