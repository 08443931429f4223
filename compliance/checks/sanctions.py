"""A vendor whose name is on a loaded sanctions list."""

from functools import cache

from compliance.checks.entry import Entry
from compliance.checks.finding import Finding
from compliance.checks.keys import vendor_key
from compliance.checks.names import may_be_cut
from compliance.checks.setting import Check, Setting


def prepare(setting: Setting) -> Check:
    watchlist, cleared = setting.past.watchlist, setting.past.cleared

    @cache
    def finding(vendor: str, cut: bool) -> Finding | None:
        key = vendor_key(vendor)
        hits = (
            [hit for hit in watchlist.find(vendor, may_be_cut=cut) if (key, hit.entry) not in cleared]
            if watchlist
            else []
        )
        if not hits:
            return None
        best, entries = hits[0], list(dict.fromkeys(hit.entry for hit in hits))
        others = f", and {len(entries) - 1} more listed" if len(entries) > 1 else ""
        return Finding(
            "sanctions",
            f"“{vendor}” matches “{best.name}” on the list {best.list}{others}.",
            facts={"entry": best.entry, "listed_name": best.name, "list": best.list, "entries": entries},
            group=f"sanctions:{key}",
        )

    def check(payment: Entry) -> Finding | None:
        return finding(payment.vendor, payment.format == "nacha" and may_be_cut(payment.vendor)) if watchlist else None

    return check
