"""Storing what the checks found. Call these only from inside an action."""

from collections import defaultdict

from compliance.actions import conversations
from compliance.actions.audit import RULES
from compliance.actions.moves import announce, move, settle
from compliance.checks.catalogue import question_of
from compliance.history.recheck import ByPayment
from compliance.lifecycle import Act
from compliance.models import Finding, Match, Payment, Status
from compliance.models.bulk import chunks, insert, update


def store(found: ByPayment) -> None:
    pairs = [(pk, finding) for pk, findings in found.items() for finding in findings]
    rows = Finding.objects.bulk_create(
        Finding(
            payment_id=pk,
            check_name=f.check,
            rule=f.rule,
            reason=f.reason,
            rejects=f.rejects,
            facts=f.facts,
            group=f.group,
        )
        for pk, f in pairs
    )
    matches = [(row.pk, match.id) for row, (_, finding) in zip(rows, pairs, strict=True) for match in finding.matches]
    insert(Match, ("finding_id", "counterpart_id"), matches)
    for ids in chunks(pk for pk, findings in found.items() if findings):
        _file_under_questions(ids)


def _file_under_questions(ids: list[int]) -> None:
    findings = defaultdict(list)
    stored = Finding.objects.filter(payment__in=ids).values_list("payment", "payment__question", "check_name", "group")
    for pk, before, check, group in stored:
        findings[pk, before].append((check, group))
    changes = [(now, pk) for (pk, before), own in findings.items() if (now := question_of(own)) != before]
    update(Payment, ["question"], changes)


def send_back(found: ByPayment, why: str) -> None:
    """These payments wait for a person again, with any new findings, and no earlier approval counts. A hold stays."""
    store(found)
    for ids in chunks(sorted(found)):
        for pk, batch in Payment.objects.filter(pk__in=ids, status=Status.HELD).values_list("pk", "batch"):
            announce(batch, [pk], queue=False)
        payments = Payment.objects.filter(pk__in=ids).exclude(status=Status.HELD)
        move(payments, Act.SEND_BACK, by=RULES, decision={"note": why}, note=why)
        conversations.note_decisions(payments, Status.NEEDS_REVIEW, by=None, text=why)
        settle(*payments.order_by().values_list("batch", flat=True).distinct())
