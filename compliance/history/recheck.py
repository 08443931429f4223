"""Checking stored payments again. Each function gives only the findings that nobody has seen."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from compliance.checks import Entry, Finding, Mode, Policy, Standing
from compliance.checks.accounts import CALLED_BACK
from compliance.checks.authority import RULE_CHECK
from compliance.checks.catalogue import OF_THE_GROUP
from compliance.checks.first_account import BASELINE
from compliance.checks.screening import finder
from compliance.checks.setting import Setting
from compliance.checks.vendors import Vendors
from compliance.history import sql, versions
from compliance.history.lives import OF_THE_WHOLE
from compliance.history.past import past_for, past_within
from compliance.history.scope import Scope
from compliance.models import Batch, Match
from compliance.models import Finding as StoredFinding
from compliance.models.bulk import chunks

ByPayment = Mapping[int, Sequence[Finding]]  # by payment id

# The checks that a known vendor, account, amount or name can satisfy.
ON_TRUST = (
    "sanctions",
    "employee_account",
    *CALLED_BACK,
    "lookalike_vendor",
    "shared_account",
    "split_payment",
    "unusual_spending",
    "unusual_amount",
    "new_vendor",
)
# Those that a list which was loaded, or a payment which was released, since screening can make fail.
AT_RELEASE = ("sanctions", "employee_account", "duplicate", *OF_THE_GROUP)
ANSWERED_BY_BASELINE = ("first_account", "new_country")
# Those that are news again for each payment that they name.
OF_PAIRS = ("duplicate", "correction", "previously_rejected")


def afresh(entries: Sequence[Entry], policy: Policy) -> ByPayment:
    """For payments that come back to review: whatever has happened since they were screened."""
    past = past_within(Scope.of().doubting([entry.id for entry in entries]), entries, policy)
    found = _found(Setting(entries, past, policy), ("duplicate", *OF_THE_GROUP, *ON_TRUST))
    # A certain duplicate names only what it is certain of, and so not a twin that has come back to review as well.
    certain = [entry for entry in entries if any(f.rejects and f.check == "duplicate" for f in found.get(entry.id, ()))]
    unpaid = replace(past, payments=[entry for entry in past.payments if entry.standing is not Standing.PAID])
    for pk, findings in _found(Setting(certain, unpaid, policy), ["duplicate"]).items():
        found[pk] += [finding for finding in findings if all(finding.matches != f.matches for f in found[pk])]
    for batch in Batch.objects.filter(pk__in={entry.batch for entry in entries}).exclude(replaces=None):
        own = [entry for entry in entries if entry.batch == batch.pk]
        setting = Setting(own, replace(past, missing=versions.missing_from(batch)), policy)
        for pk, findings in _found(setting, ["correction"]).items():
            found[pk] = [*found.get(pk, []), *findings]
    return unseen(found)


def against_the_paid(entries: Sequence[Entry], policy: Policy) -> ByPayment:
    """For one batch's payments, which have been compared with the rest of their batch already."""
    past = past_within(Scope.of(paid_only=True), entries, policy, checks=AT_RELEASE)
    paid = [each for each in past.payments if each.standing is Standing.PAID and each.batch != entries[0].batch]
    setting = Setting(entries, replace(past, payments=paid), policy, Vendors(past.payments, past.listed), apart=True)
    found = dict(unseen(_found(setting, AT_RELEASE), on_either=True))
    lines = _lines_under_a_newer_rule(Setting(entries, replace(past, batch=entries[0].batch), policy, setting.vendors))
    return found | {pk: [*found.get(pk, ()), *new] for pk, new in lines.items()}


def as_one_invoice(lines: Sequence[Entry], policy: Policy, *, before: int | None) -> ByPayment:
    """For the lines of one batch that are left when another has gone."""
    setting = Setting(lines, past_for(lines, policy, before=before), policy)
    return unseen(_found(setting, OF_THE_WHOLE)) if setting.invoices else {}


def unfounded(
    entries: Sequence[Entry],
    policy: Policy,
    checks: Collection[str] = ON_TRUST,
    *,
    lapsed: Collection[int] = (),
    once_known: Collection[str] = (),
) -> ByPayment:
    """Those that pass only on one another's word. Each that passes without it may then vouch for the rest.

    The approvals of the `lapsed` no longer hold, and an approval that has been undone vouched for the `once_known`.
    """
    found: dict[int, Sequence[Finding]] = {}
    while entries:
        scope = Scope.of().doubting([entry.id for entry in entries if entry.trusted])
        past = past_within(scope, entries, policy, checks=checks)
        setting = Setting(entries, past, policy)
        doubts = _with_strangers(_without_old_splits(_found(setting, checks), entries), setting, once_known)
        found = {pk: [] for pk in lapsed} | dict(unseen(doubts))
        if not any(entry.trusted for entry in entries if entry.id not in found):
            break
        entries = [entry for entry in entries if entry.id in found]
    return found


def unseen(found: ByPayment, *, on_either: bool = False) -> ByPayment:
    """With `on_either`, a pair counts as seen if it was shown on the other payment of the two."""
    shown: dict[int, set[object]] = defaultdict(set)
    for ids in chunks(found):
        stored = StoredFinding.objects.filter(payment__in=ids)
        for pk, check, facts in stored.values_list("payment", "check_name", "facts"):
            shown[pk].update([check, *((check, entry) for entry in facts.get("entries", ()))])
            shown[pk].update(ANSWERED_BY_BASELINE if check == BASELINE else ())
        pairs = Match.objects.filter(finding__check_name__in=OF_PAIRS)
        for pk, other in pairs.filter(finding__payment__in=ids).values_list("finding__payment", "counterpart"):
            shown[pk].add(other)
        for pk, other in pairs.filter(counterpart__in=ids if on_either else ()).values_list(
            "counterpart", "finding__payment"
        ):
            shown[pk].add(other)
    return {pk: new for pk, each in found.items() if (new := [f for f in each if not _says(f) <= shown[pk]])}


def _says(finding: Finding) -> set[object]:
    if finding.check in OF_PAIRS and "entries" not in finding.facts:
        return {match.id for match in finding.matches}
    return {finding.check, *((finding.check, entry) for entry in finding.facts.get("entries", ()))}


def _found(setting: Setting, checks: Collection[str]) -> dict[int, list[Finding]]:
    findings_of = finder(setting, checks)
    return {entry.id: findings for entry in setting.entries if (findings := findings_of(entry))}


def _lines_under_a_newer_rule(setting: Setting) -> ByPayment:
    """A payment's approvals are counted by its own amount, until a finding has noted what its invoice comes to."""
    amounts, found = {entry.id: entry.amount for entry in setting.entries}, _found(setting, [RULE_CHECK])
    lines = {pk for pk, (finding,) in found.items() if finding.facts["total"] > amounts[pk]}
    noted = StoredFinding.objects.filter(check_name__in=OF_THE_WHOLE, facts__has_key="total")
    known = {pk for ids in chunks(lines) for pk in noted.filter(payment__in=ids).values_list("payment", flat=True)}
    return {pk: found[pk] for pk in lines - known}


def _without_old_splits(found: dict[int, list[Finding]], entries: Sequence[Entry]) -> dict[int, list[Finding]]:
    """A split's first part passed because the rest had not come yet, and on nobody's word.

    So it is no news if a person was asked about another part, and no reason to recall one that is paid.
    """
    splits = {pk: finding for pk, each in found.items() for finding in each if finding.check == "split_payment"}
    if not splits:
        return found
    parts = sql.each_of({part.id for finding in splits.values() for part in finding.matches})
    stored = StoredFinding.objects.filter(check_name="split_payment", payment__in=parts)
    asked = set(stored.values_list("payment", flat=True))
    for entry in entries:
        split = splits.get(entry.id)
        if split and (entry.standing is Standing.PAID or any(part.id in asked for part in split.matches)):
            found[entry.id].remove(split)
    return found


def _with_strangers(found: dict[int, list[Finding]], setting: Setting, once_known: Collection[str]) -> ByPayment:
    """However small a payment is, its vendor is new again if the approval that introduced it has been undone."""
    if setting.policy.mode("new_vendor") is Mode.OFF:
        return found
    for entry in setting.entries:
        is_stranger = entry.vendor_key in once_known and setting.vendors.key_of(entry) not in setting.vendors.names
        if is_stranger and all(finding.check != "new_vendor" for finding in found.get(entry.id, ())):
            reason = f"{entry.vendor} was known only through an approval that has since been undone."
            found.setdefault(entry.id, []).append(Finding("new_vendor", reason))
    return found
