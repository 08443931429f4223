"""What the rules rejected as a repeat may be owed after all, once the payment that it repeats is gone."""

from collections import defaultdict

from django.db.models import QuerySet

from compliance.actions import backings, findings
from compliance.checks import Finding
from compliance.history import recheck
from compliance.history.entries import with_ids
from compliance.models import Match, Payment, PolicyVersion, Status


def free(gone: QuerySet[Payment], what_happened: str) -> None:
    """Inside an action. Each payment that is gone frees one repeat, and its other repeats now repeat that one."""
    rejections = Match.objects.filter(
        counterpart__in=gone,
        finding__rejects=True,
        finding__check_name="duplicate",
        finding__payment__status=Status.REJECTED,
        finding__payment__decided_by=None,
    )
    counterparts: dict[int, list[int]] = defaultdict(list)
    for repeat, counterpart in rejections.order_by("finding__payment", "pk").values_list(
        "finding__payment", "counterpart"
    ):
        counterparts[repeat].append(counterpart)
    heirs: dict[int, int] = {}
    for repeat, theirs in counterparts.items():
        if unclaimed := next((counterpart for counterpart in theirs if counterpart not in heirs), None):
            heirs[unclaimed] = repeat
    if not heirs:
        return
    freed = {entry.id: entry for entry in with_ids(heirs.values())}
    found = recheck.afresh(list(freed.values()), PolicyVersion.current().policy)
    why = f"The payment that this one repeats was {what_happened}."
    findings.send_back({pk: found.get(pk, []) for pk in freed}, why)
    backings.check_again(freed)

    def still_a_repeat(counterpart: int) -> Finding:
        heir = freed[heirs[counterpart]]
        reason = f"{why} Row {heir.row} of {heir.file} has taken its place, and this one repeats that."
        rule = "same_number" if heir.invoice_key else "no_numbers"
        return Finding("duplicate", reason, rejects=True, matches=(heir,), facts={"grade": "certain"}, rule=rule)

    findings.store({pk: [still_a_repeat(theirs[0])] for pk, theirs in counterparts.items() if pk not in freed})
