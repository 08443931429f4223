"""Checking stored payments again, for duplicates and sanctions that have appeared since they were screened."""

from collections.abc import Sequence
from dataclasses import replace

from compliance.checks import Entry, Finding, Mode, Policy, Standing, duplicate, sanctions
from compliance.checks.screening import under_policy
from compliance.checks.setting import Setting
from compliance.checks.vendors import Vendors
from compliance.history.past import past_within
from compliance.history.scope import Scope


def recheck(entries: Sequence[Entry], policy: Policy, *, paid_only: bool) -> dict[int, list[Finding]]:
    """Against everything else that is stored or, with `paid_only`, what was paid outside these payments' batches."""
    payments, own = [entry for entry in entries if entry.amount >= 0], {entry.id for entry in entries}
    scope = Scope.of(without={entry.batch for entry in entries} if paid_only else (), paid_only=paid_only)
    past = past_within(scope, payments, policy)
    others = [entry for entry in past.payments if entry.id not in own]
    compared = [entry for entry in others if entry.standing is Standing.PAID or not paid_only]
    setting = Setting(payments, replace(past, payments=compared), policy, Vendors(others, past.listed))
    both = {
        "sanctions": sanctions.prepare(setting),
        "duplicate": duplicate.prepare(setting, among_themselves=not paid_only),
    }
    checks = [check for name, check in both.items() if policy.modes[name] is not Mode.OFF]
    found = {e.id: [under_policy(finding, policy) for check in checks if (finding := check(e))] for e in payments}
    return {pk: findings for pk, findings in found.items() if findings}
