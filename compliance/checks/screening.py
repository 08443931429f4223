"""Running the checks over a batch."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from pkgutil import resolve_name

from compliance.checks.catalogue import ALSO_FOR_CREDITS, CATALOGUE
from compliance.checks.entry import Entry
from compliance.checks.finding import Finding, Verdict
from compliance.checks.habits import Habits
from compliance.checks.past import Past
from compliance.checks.policy import Mode, Policy
from compliance.checks.setting import Check, Setting

PREPARE: dict[str, Callable[[Setting], Check]] = {
    check.name: resolve_name(f"compliance.checks.{check.prepare.format(name=check.name)}")
    for check in CATALOGUE
    if check.prepare
}
ROUTINE_TIMES_MOST = 2


def screen(entries: Sequence[Entry], past: Past, policy: Policy) -> Iterator[Verdict]:
    """A verdict for each payment, in file order."""
    setting = Setting(entries, past, policy)
    findings_of = finder(setting, PREPARE)
    for entry in entries:
        if findings := findings_of(entry):
            yield Verdict(entry, tuple(sorted(findings, key=lambda finding: not finding.rejects)))
        else:
            yield Verdict(entry, routine=entry.amount < 0 or _is_routine(entry, setting.habits(entry)))


def finder(setting: Setting, names: Iterable[str]) -> Callable[[Entry], list[Finding]]:
    """What those of the named checks that are switched on find in each payment. Call it in file order."""
    policy = setting.policy
    checks = {name: PREPARE[name](setting) for name in names if policy.mode(name) is not Mode.OFF}
    for_payments, for_credits = list(checks.values()), [checks[name] for name in ALSO_FOR_CREDITS if name in checks]

    def findings_of(entry: Entry) -> list[Finding]:
        wanted = for_credits if entry.amount < 0 else for_payments
        return [under_policy(finding, policy) for check in wanted if (finding := check(entry))]

    return findings_of


def under_policy(finding: Finding, policy: Policy) -> Finding:
    """A probable duplicate is never rejected unasked, whatever the policy."""
    allowed = policy.mode(finding.check) is Mode.REJECT
    rejects = allowed and (finding.rejects or finding.check != "duplicate")
    return finding if rejects == finding.rejects else replace(finding, rejects=rejects)


def _is_routine(entry: Entry, habits: Habits) -> bool:
    amounts = habits.amounts.get(entry.currency)
    if not amounts or entry.amount > amounts[-1] * ROUTINE_TIMES_MOST:
        return False
    return not entry.memo or habits.has_had_memo(entry.memo)
