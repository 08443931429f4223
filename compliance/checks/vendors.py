"""The vendors that are known, with their names, habits and accounts."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from operator import attrgetter

from compliance.checks import keys, names
from compliance.checks.entry import Entry
from compliance.checks.habits import Habits
from compliance.checks.near_keys import NearKeys
from compliance.checks.past import ListedVendor

Holder = Entry | ListedVendor


class Vendors:
    def __init__(self, payments: Iterable[Entry], listed: Iterable[ListedVendor] = ()) -> None:
        self.names: dict[str, str] = {}
        self.listed: set[str] = set()
        self.accounts: dict[str, dict[str, Holder]] = defaultdict(dict)  # by vendor key and account key, newest last
        self.by_id: dict[str, Entry] = {}  # the latest payment to an account, under each vendor id
        self._trusted: dict[str, list[Entry]] = defaultdict(list)
        self._habits: dict[str, Habits] = {}
        self._near: dict[str, list[str]] = {}
        self._similar: dict[str, list[str]] = {}
        self._shortened: dict[str, list[str]] = {}
        self._uncut: dict[tuple[str, str], str] = {}
        for entry in sorted((entry for entry in payments if entry.trusted), key=attrgetter("date")):
            self._trusted[entry.vendor_key].append(entry)
            if entry.amount > 0:  # a credit passes without review, so it must not introduce anyone
                self.names[entry.vendor_key] = entry.vendor
                if entry.account_key:
                    self._learn_account(entry.vendor_key, entry.account_key, entry)
        for vendor in listed:
            key = keys.vendor_key(vendor.name)
            self.listed.add(key)
            self.names[key] = vendor.name
            if account_key := keys.account_key(vendor.account, vendor.routing):
                self._learn_account(key, account_key, vendor)

    def _learn_account(self, key: str, account_key: str, holder: Holder) -> None:
        self.accounts[key].pop(account_key, None)
        self.accounts[key][account_key] = holder
        if holder.vendor_id and isinstance(holder, Entry):
            self.by_id[holder.vendor_id] = holder

    def habits(self, key: str) -> Habits:
        if key not in self._habits:
            self._habits[key] = Habits(self._trusted.get(key, ()))
        return self._habits[key]

    def key_of(self, entry: Entry) -> str:
        """The payment's vendor key, or the known one that is the same name before or after a bank file cut it."""
        if entry.vendor_key in self.names or len(entry.vendor) < names.BACS_NAME - 1:
            return entry.vendor_key
        if (entry.vendor, entry.format) not in self._uncut:
            alike = (key for key in self._index.starting_alike(entry.vendor_key) if self._differ_by_a_cut(entry, key))
            self._uncut[entry.vendor, entry.format] = next(alike, entry.vendor_key)
        return self._uncut[entry.vendor, entry.format]

    def _differ_by_a_cut(self, entry: Entry, key: str) -> bool:
        known, known_from = self.names[key], (each.format for each in self.habits(key).recent)
        return names.is_cut_from(entry.vendor, known, names.room_in(entry.format)) or names.is_cut_from(
            known, entry.vendor, names.room_in(*known_from)
        )

    def near(self, key: str) -> list[str]:
        """For a key that is not known, the known ones a character or two away."""
        if key in self.names:
            return []
        if key not in self._near:
            self._near[key] = self._index.near(key)[: names.MOST_NEAR]
        return self._near[key]

    def within(self, name: str) -> list[str]:
        """The known vendors whose name is this one less a word."""
        return [key for key in names.less_a_word(name) if key in self.names and not self.habits(key).is_placeholder]

    def similar(self, key: str) -> list[str]:
        """For a key that is not known, the known ones that may be the same vendor under another record."""
        if key in self.names:
            return []
        if key not in self._similar:
            self._similar[key] = self.near(key) + self._index.starting_alike(key)[: names.MOST_NEAR]
        return self._similar[key]

    def shortened(self, key: str) -> list[str]:
        """For a key that is not known, the known ones that are its first words, or whose first words it is."""
        if key in self.names:
            return []
        if key not in self._shortened:
            self._shortened[key] = self._index.opening_alike(key)
        return self._shortened[key]

    @cached_property
    def _index(self) -> NearKeys:
        return NearKeys(self.names)
