"""Fetching the part of history that bears on a batch. Each query mirrors a look-up in the checks."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence, Set
from dataclasses import replace
from operator import attrgetter

from compliance.checks import CHECKS, Entry, Past, Policy, accounts, keys, names
from compliance.checks.catalogue import OF_THE_GROUP
from compliance.checks.duplicate.numbers import lookup_keys
from compliance.checks.near_keys import MOST_FOUND, NearKeys
from compliance.checks.past import (
    FEW,
    LARGEST,
    MOST_EQUAL,
    RECENT,
    VendorAccount,
    around,
    equal_amount_dates,
    long_before,
)
from compliance.checks.spending import MONTH
from compliance.history import employees, group, lists, spending, sql
from compliance.history.accounts import TO_AN_ACCOUNT, Confirmed, listed_countries, one_in
from compliance.history.entries import with_ids
from compliance.history.scope import Scope, between
from compliance.models import Company, Vendor
from compliance.models.bulk import chunks

NEWEST = "date DESC, id DESC"
BY_SPENDING = frozenset({"unusual_spending", "split_payment", "over_limit"})


def past_for(entries: Sequence[Entry], policy: Policy, *, before: int | None, extra: Sequence[Entry] = ()) -> Past:
    """History, the live payments of batches numbered below `before`, and `extra` as if it had just been imported."""
    past = past_within(Scope.of(before=before), entries, policy, extra)
    return replace(past, batch=entries[0].batch) if entries else past


def past_for_first(
    count: int, entries: Sequence[Entry], policy: Policy, *, before: int | None
) -> tuple[Past, set[Entry]]:
    """Enough to screen the first rows of a batch, as part of the whole, and which of them it gives the verdict of.

    A year of the busiest vendors' payments is slow to add up, so the rows that are weighed against that must wait.
    """
    heads = {_head(entry.vendor_key) for entry in entries[:count]}
    # A later row under a name that a bank file may have cut can be another part of the same purchase.
    cut = [e for e in entries[count:] if len(e.vendor) >= names.BACS_NAME - 1 and _head(e.vendor_key) in heads]
    if len(cut) > len(entries) / 2:
        return Past(), set()  # the whole batch takes little longer
    search = _Search(Scope.of(before=before), [*entries[:count], *cut], entries)
    busy = search.busy_vendors()
    waiting, with_terms = set(map(_head, busy)), {_head(keys.vendor_key(term.vendor)) for term in policy.vendor_terms}

    def is_ready(entry: Entry) -> bool:
        """No check weighs a payment over the limit against those sums, unless its vendor has terms of its own."""
        head = _head(entry.vendor_key)
        return head not in waiting or (entry.amount > policy.limit(entry.currency) and head not in with_terms)

    past = replace(_past(search, policy, not_adding_up=busy), batch=entries[0].batch)
    return past, set(filter(is_ready, entries[:count]))


def past_within(
    scope: Scope,
    entries: Sequence[Entry],
    policy: Policy,
    extra: Sequence[Entry] = (),
    batch: Sequence[Entry] = (),
    checks: Collection[str] = CHECKS,
) -> Past:
    """Enough for these checks. Where the entries are only some of a `batch`, its dates set the windows."""
    return _past(_Search(scope, entries, batch or entries), policy, extra, checks)


def _past(
    search: "_Search",
    policy: Policy,
    extra: Sequence[Entry] = (),
    checks: Collection[str] = CHECKS,
    not_adding_up: Set[str] = frozenset(),
) -> Past:
    scope = search.scope
    adds_up = bool(search.payments and BY_SPENDING.intersection(checks))
    if search.payments:
        search.habits(policy)
        search.same_numbers()
        search.same_amounts()
        search.accounts()
        search.rejections()
    if adds_up:
        search.long_history()
    search.same_credits()
    paying = {(entry.vendor_key, entry.account_key) for entry in search.payments if entry.account_key}
    past = Past(
        payments=[*search.in_stored_order(), *extra],
        spent=spending.spent(scope, search.to_add_up(policy) - not_adding_up, search.batch, policy) if adds_up else (),
        listed=lists.listed_vendors(search.vendor_keys, {account for _, account in paying}),
        has_history=bool(search.found) or Vendor.objects.filter(known=True, listed=False).exists(),
        to_employees=employees.among(paying, scope),
        watchlist=(watchlist := lists.watchlist()),
        cleared=frozenset() if watchlist is None else lists.clearances(),
        today=policy.today(),
    )
    if search.payments and set(OF_THE_GROUP).intersection(checks) and Company.are_several():
        elsewhere = group.like(search.payments, policy, paid_only=scope.paid_only)
        refused = group.refused({account for _, account in paying}) if paying else ()
        past = replace(past, elsewhere=elsewhere, refused_elsewhere=refused)
    return _with_confirmations(past, Confirmed(scope), search.known_accounts(), extra) if paying else past


def _with_confirmations(past: Past, confirmed: Confirmed, known: set[VendorAccount], extra: Sequence[Entry]) -> Past:
    listed = {(keys.vendor_key(each.name), keys.account_key(each.account, each.routing)) for each in past.listed}
    known = known - listed - {(entry.vendor_key, entry.account_key) for entry in extra}
    return replace(
        past,
        has_accounts=confirmed.exists(),
        unconfirmed=known - confirmed.among(known),
        listed_countries=listed_countries(),
    )


class _Search:
    def __init__(self, scope: Scope, entries: Sequence[Entry], batch: Sequence[Entry]) -> None:
        self.scope = scope
        self.payments = payments = [entry for entry in entries if entry.amount >= 0]
        self.credits = [entry for entry in entries if entry.amount < 0]
        self.batch = batch
        self.own_ids = {entry.id for entry in batch}
        self.found: dict[int, Entry] = {}
        own = {entry.vendor_key for entry in payments}
        self._latest(own)
        self.unknown_keys = own - {entry.vendor_key for entry in self.found.values() if entry.amount > 0}
        self.similar = _known_names_like({entry.vendor for entry in payments if entry.vendor_key in self.unknown_keys})
        self.vendor_keys = own.union(*self.similar.values())
        self._latest(self.vendor_keys - own)

    def in_stored_order(self) -> list[Entry]:
        return sorted(self._others(), key=attrgetter("id"))

    def busy_vendors(self) -> set[str]:
        """Those whose latest payments, which are all that has been found at first, came within a month."""
        days = defaultdict(list)
        for entry in self.found.values():
            days[entry.vendor_key].append(entry.date)
        return {key for key, own in days.items() if len(own) == RECENT and max(own) - min(own) <= MONTH}

    def to_add_up(self, policy: Policy) -> set[str]:
        """Rows under a name that was cut short count with those under the whole name."""
        alike = set(self.similar).union(*self.similar.values())
        return self.vendor_keys & (spending.worth_adding_up(self.batch, policy) | alike)

    def habits(self, policy: Policy) -> None:
        """For sizeable payments: the vendor's largest, and any other parts of the same purchase."""
        own_limits = {keys.vendor_key(own.vendor) for own in policy.vendor_limits}
        limits = {currency: policy.limit(currency) for currency in {entry.currency for entry in self.payments}}
        sizeable = [e for e in self.payments if e.amount * 10 >= limits[e.currency] or e.vendor_key in own_limits]
        if not sizeable:
            return
        vendors = {(key,) for entry in sizeable for key in self._keys(entry)}
        largest = f"amount DESC, {NEWEST}"
        self._load(sql.ids_for_each(vendors, f"vendor_key = {{0}} AND {self.scope.trusted}", largest, LARGEST))
        smallest = min([*limits.values(), *(own.minor for own in policy.vendor_limits)]) // 10
        parts = f"{between(*around(self.batch, policy.split_days))} AND amount + 0 >= {smallest:d}"
        self._load(sql.ids_for_each(vendors, f"vendor_key = {{0}} AND {parts} AND {self.scope.counted}"))

    def same_numbers(self) -> None:
        numbers = {key for entry in self.payments for key in lookup_keys(entry)}
        self._load(sql.ids_among("invoice_key", numbers, self.scope.counted))

    def same_amounts(self) -> None:
        pairs = {(key, entry.amount) for entry in self.payments for key in self._keys(entry)}
        where = f"vendor_key = {{0}} AND amount = {{1}} AND {self.scope.counted}"
        latest = sql.ids_for_each(pairs, where, NEWEST, FEW)
        self._load(latest)
        times = Counter((self.found[pk].vendor_key, self.found[pk].amount) for pk in latest)
        crowded = [pair for pair, count in times.items() if count == FEW]
        self._load(
            sql.ids_for_each(crowded, f"{where} AND {between(*equal_amount_dates(self.batch))}", NEWEST, MOST_EQUAL)
        )

    def accounts(self) -> None:
        """Whether each account is known for its vendor and, if not, what is known instead and who else has it."""
        if not any(entry.account_key for entry in self.batch):
            return
        paying = [entry for entry in self.payments if entry.account_key]
        trusted = f"{TO_AN_ACCOUNT} AND {self.scope.trusted}"
        pairs = {(key, entry.account_key) for entry in paying for key in self._keys(entry)}
        self._load(
            sql.ids_for_each(
                pairs - self.known_accounts(), f"account_key = {{1}} AND vendor_key = {{0}} AND {trusted}", most=1
            )
        )
        known = self.known_accounts()
        unknown = [entry for entry in self.payments if (entry.vendor_key, entry.account_key) not in known]
        vendors = {(key,) for entry in unknown for key in self._keys(entry)}
        self._load(sql.ids_for_each(vendors, f"vendor_key = {{0}} AND {trusted}", NEWEST, 1))
        ids = {(entry.vendor_id,) for entry in unknown if entry.vendor_id and entry.vendor_key in self.unknown_keys}
        self._load(sql.ids_for_each(ids, f"vendor_id = {{0}} AND {trusted}", NEWEST, 1))
        live = f"{TO_AN_ACCOUNT} AND {self.scope.live}"
        new = {entry.account_key for entry in unknown} - {""}
        self._load(sql.ids_among("account_key", new, live, latest_of="account_key, vendor_key"))
        paid_in = {accounts.country(account) for _, account in self.known_accounts()}
        for country in set(map(accounts.country, new)) - {"", *paid_in}:
            self._load(one_in(country, self.scope))

    def long_history(self) -> None:
        day = long_before(self.batch)
        if not any(entry.trusted and entry.date < day for entry in self._others()):
            self._load(sql.first_id(f"date < '{day.isoformat()}' AND {self.scope.trusted}"))

    def same_credits(self) -> None:
        credits = self.credits
        where = f"vendor_key = {{0}} AND amount = {{1}} AND {self.scope.live}"
        self._load(sql.ids_for_each({(entry.vendor_key, entry.amount) for entry in credits}, where, NEWEST, FEW))
        equal = Counter((entry.vendor_key, entry.amount) for entry in credits)
        twins = {(vendor,) for (vendor, _), times in equal.items() if times > 1}
        self._load(
            sql.ids_for_each(twins, f"vendor_key = {{0}} AND amount < 0 AND {self.scope.trusted}", NEWEST, RECENT)
        )

    def rejections(self) -> None:
        self._load(sql.ids_among("vendor_key", self.vendor_keys, self.scope.rejected))

    def known_accounts(self) -> set[VendorAccount]:
        return {(e.vendor_key, e.account_key) for e in self._others() if e.account_key and e.trusted and e.amount > 0}

    def _others(self) -> Iterator[Entry]:
        return (entry for entry in self.found.values() if entry.id not in self.own_ids)

    def _keys(self, entry: Entry) -> tuple[str, ...]:
        return entry.vendor_key, *self.similar.get(entry.vendor_key, ())

    def _latest(self, vendor_keys: Iterable[str]) -> None:
        where = f"vendor_key = {{0}} AND {self.scope.trusted}"
        self._load(sql.ids_for_each([(key,) for key in vendor_keys], where, NEWEST, RECENT))

    def _load(self, ids: set[int]) -> None:
        self.found.update((entry.id, entry) for entry in with_ids(pk for pk in ids if pk not in self.found))


def _head(vendor_key: str) -> str:
    """What a name keeps, wherever it is cut."""
    return names.blocks(vendor_key)[0]


def _known_names_like(unknown_names: Collection[str]) -> dict[str, list[str]]:
    """By vendor key, the known ones that are nearly the same or have a word less."""
    alike = defaultdict(list, _known_names_near(set(map(keys.vendor_key, unknown_names))))
    shorter = [(keys.vendor_key(name), key) for name in unknown_names for key in names.less_a_word(name)]
    known = Vendor.objects.filter(known=True).values_list("key", flat=True)
    found = {key for chunk in chunks({key for _, key in shorter}) for key in known.filter(key__in=chunk)}
    for own, key in shorter:
        if key in found:
            alike[own].append(key)
    return dict(alike)


def _known_names_near(unknown_keys: Collection[str]) -> dict[str, list[str]]:
    pieces: dict[str, set[str]] = defaultdict(set)
    for head, middles in map(names.probes, unknown_keys):
        pieces["head__in"].add(head)
        pieces["middle__in"].update(middles)
    known = {
        key
        for lookup, values in pieces.items()
        for chunk in chunks(values)
        for key in Vendor.objects.filter(known=True, **{lookup: chunk}).values_list("key", flat=True)
    }
    index = NearKeys(known)
    return {
        key: near
        for key in unknown_keys
        if (near := index.near(key)[:MOST_FOUND] + index.starting_alike(key) + index.opening_alike(key))
    }
