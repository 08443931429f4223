"""Everything that a check may consult about one batch."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import cache, cached_property
from typing import TypeVar

from compliance.checks import spending
from compliance.checks.entry import Entry, Standing
from compliance.checks.finding import Finding
from compliance.checks.habits import Habits
from compliance.checks.lines import Lines, invoice_totals
from compliance.checks.past import Past, long_before
from compliance.checks.policy import Policy, StandingApproval, VendorLimit, term_key
from compliance.checks.spending import Payee, Spent
from compliance.checks.vendors import Vendors

# Each check's `prepare(setting)` returns one of these, which is called once for each payment, in file order.
Check = Callable[[Entry], Finding | None]
Term = TypeVar("Term", VendorLimit, StandingApproval)


class Setting:
    def __init__(
        self,
        entries: Sequence[Entry],
        past: Past,
        policy: Policy,
        vendors: Vendors | None = None,
        *,
        apart: bool = False,
    ) -> None:
        self.entries = entries
        self.apart = apart  # the entries have been compared with one another already
        self.past = past
        self.policy = policy
        self.vendors = vendors or Vendors(past.payments, past.listed)
        self.general_limit = cache(policy.limit)
        self._own_limits = {own.key: own for own in policy.vendor_limits}
        self._standing = {each.key: each for each in policy.standing_approvals}

    def habits(self, entry: Entry) -> Habits:
        return self.vendors.habits(self.vendors.key_of(entry))

    def payee(self, entry: Entry) -> Payee:
        key = self.vendors.key_of(entry)
        return Payee(key, entry.vendor_id if self.vendors.habits(key).is_placeholder else "", entry.currency)

    def spent(self, payee: Payee) -> list[Spent]:
        """Outside this batch, oldest first."""
        return self._spent.get(payee, [])

    def own_limit(self, entry: Entry) -> VendorLimit | None:
        return self._in_force(self._own_limits, entry) if self._own_limits else None

    def standing_approval(self, entry: Entry) -> StandingApproval | None:
        return self._in_force(self._standing, entry) if self._standing else None

    def limit(self, entry: Entry) -> int:
        own = self.own_limit(entry)
        return own.minor if own else self.general_limit(entry.currency)

    @cached_property
    def by_vendor(self) -> dict[str, list[Entry]]:
        """The batch's payments by their own vendor key, in file order."""
        grouped = defaultdict(list)
        for entry in self.entries:
            grouped[entry.vendor_key].append(entry)
        return dict(grouped)

    @cached_property
    def paid_rows(self) -> list[Entry]:
        """Those of the run that went to the bank before it was corrected, whether or not it still lists them."""
        kept = (entry for entry in self.past.payments if entry.batch == self.past.batch) if self.past.batch else ()
        return [entry for entry in (*kept, *self.past.missing.payments) if entry.standing is Standing.PAID]

    @cached_property
    def approved_accounts(self) -> dict[str, dict[str, Entry]]:
        """By vendor key and account key, those that a person approved before the run was corrected."""
        accounts: dict[str, dict[str, Entry]] = defaultdict(dict)
        for entry in self.entries if self.past.batch else ():
            if entry.account_key and entry.amount > 0 and entry.trusted:
                accounts[self.vendors.key_of(entry)][entry.account_key] = entry
        return accounts

    @cached_property
    def invoices(self) -> dict[Entry, Lines]:
        """What its invoice comes to, for each payment that is one of several lines."""
        paid, totals = defaultdict(list), dict[Entry, Lines]()
        for entry in self.paid_rows:
            paid[entry.vendor_key].append(entry)
        for key, own in self.by_vendor.items():  # one at a time, to save memory
            totals |= invoice_totals(own, paid.get(key, ()))
        return totals

    @cached_property
    def has_long_history(self) -> bool:
        """In a history of a few weeks, every vendor looks young."""
        long_ago = long_before(self.entries)
        return any(entry.trusted and entry.date < long_ago for entry in self.past.payments)

    @cached_property
    def knows_accounts(self) -> bool:
        """Until then, nothing tells a vendor's first account from any other."""
        pairs = ((vendor, account) for vendor, accounts in self.vendors.accounts.items() for account in accounts)
        return self.past.has_accounts or any(pair not in self.past.unconfirmed for pair in pairs)

    @cached_property
    def _spent(self) -> dict[Payee, list[Spent]]:
        days = [*self.past.spent, *spending.of_unstored(self.past.payments, self.general_limit)]
        return spending.by_payee(days, cache(lambda key: self.vendors.habits(key).is_placeholder))

    def _in_force(self, by_vendor: Mapping[str, Term], entry: Entry) -> Term | None:
        term = by_vendor.get(term_key(self.vendors.key_of(entry), entry.currency))
        return term if term and max(entry.date, self.past.today or entry.date) <= term.expires else None
