"""The one way that payments change status. Call these only from inside an action."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import Any, NamedTuple

from django.db.models import F, QuerySet
from django.utils import timezone

from compliance.actions.audit import RULES, Actor, record
from compliance.dispatch import jobs, push
from compliance.history.invoices import are_being_triaged
from compliance.lifecycle.transitions import DECIDING, TRANSITIONS, UNDOING, Act, vouches
from compliance.models import Batch, Decision, Event, Job, Payment, Status, Summary, Tally, User, Vendor, chain
from compliance.models.bulk import chunks, returning
from compliance.models.companies import current_id

NAMED_HINTS = 50
IN_REVIEW = frozenset({Status.NEEDS_REVIEW, Status.HELD})
SCREENING_JOBS = ("screen", "match_invoices")
TRIAGE_FIRST = 2**61  # its job's priority, as payments wait for it
ADD_TO_TALLY = (
    f"INSERT INTO {Tally._meta.db_table} AS tally (company_id, batch_id, status, currency, count, amount)"
    " VALUES (%s, %s, %s, %s, %s, %s) ON CONFLICT (batch_id, status, currency)"
    " DO UPDATE SET count = tally.count + excluded.count, amount = tally.amount + excluded.amount RETURNING id"
)


class Before(NamedTuple):
    id: int
    batch_id: int
    status: str
    currency: str
    amount: int
    vendor_key: str
    vouches: bool


def move(
    payments: QuerySet[Payment],
    act: Act,
    to: Status | None = None,
    *,
    by: Actor,
    decision: dict[str, Any] | None = None,
    each: Mapping[int, dict[str, Any]] | None = None,
    **facts: Any,
) -> list[int]:
    """Take payments through a transition, with their decisions, tallies, events and hints. Returns their ids.

    `to` chooses among its targets, `decision` holds the fields of a decision, and `facts` go into the event.
    With `each`, every payment gets an event of its own, which also has its facts from there.
    """
    transition = TRANSITIONS[act]
    to = to or transition.targets[0]
    before = list(map(Before._make, payments.order_by("pk").values_list(*Before._fields)))
    if to not in transition.targets or any(payment.status not in transition.sources for payment in before):
        raise ValueError(f"The lifecycle has no {act.name} to {to} from {sorted({each.status for each in before})}.")
    if not before:
        return []
    person, is_decision = by if isinstance(by, User) else None, act in (*DECIDING, *UNDOING)
    decided_by = {"decided_by": person if act in DECIDING else None} if is_decision else {}
    payments.update(status=to, vouches=vouches(act), version=F("version") + 1, changed_at=timezone.now(), **decided_by)
    if is_decision:
        fields = {"kind": transition.event, "by": person, **(decision or {})}
        Decision.objects.bulk_create((Decision(payment_id=one.id, **fields) for one in before), batch_size=1000)
    _record(before, act, to, by, facts, each)
    refresh_vendors({payment.vendor_key for payment in before if payment.vouches != vouches(act)})
    return [payment.id for payment in before]


def add_to_tallies(batch_id: int, payments: Iterable[tuple[str, str, int]], sign: int = 1) -> None:
    counts: Counter[tuple[str, str]] = Counter()
    amounts: Counter[tuple[str, str]] = Counter()
    for status, currency, amount in payments:
        counts[status, currency] += sign
        amounts[status, currency] += sign * amount
    for (status, currency), count in counts.items():
        returning(ADD_TO_TALLY, current_id(), batch_id, str(status), currency, count, amounts[status, currency])


def refresh_vendors(keys: Collection[str]) -> None:
    for chunk in chunks(sorted(keys)):
        Vendor.objects.filter(key__in=chunk).refresh_known()


def announce(batch_id: int, payment_ids: list[int], *, queue: bool = True) -> None:
    named = [f"payment-{pk}" for pk in payment_ids] if len(payment_ids) <= NAMED_HINTS else ["payments"]
    push.changed("batches", f"batch-{batch_id}", *named, *(["queue"] if queue else []))


def settle(*batch_ids: int) -> None:
    """After moves: bring each run's state and summary into line with its payments."""
    for batch in Batch.objects.filter(pk__in=batch_ids).exclude(state=Batch.State.WITHDRAWN).order_by("pk"):
        if (state := _state_of(batch)) == batch.state:
            continue
        Batch.objects.filter(pk=batch.pk).update(state=state)
        renew_summary(batch.pk)
        if state == Batch.State.COMPLETE:
            record(Event.Kind.COMPLETED, batch, by=RULES)
        announce(batch.pk, [])


def renew_summary(batch_id: int) -> None:
    """The summary so far no longer holds. Only a complete batch gets another."""
    Summary.objects.filter(batch=batch_id, superseded_at=None).update(superseded_at=timezone.now())
    if Batch.objects.runs().filter(pk=batch_id, state=Batch.State.COMPLETE).exists():
        Summary.objects.create(batch_id=batch_id)
        jobs.enqueue("summarize", batch_id, jobs.Lane.AGENTS, priority=2**62)


def _state_of(batch: Batch) -> Batch.State:
    present = set(batch.tallies.filter(count__gt=0).values_list("status", flat=True))
    if Status.SCREENING in present or Job.objects.filter(kind__in=SCREENING_JOBS, subject=batch.pk).exists():
        return Batch.State.SCREENING
    if batch.model and are_being_triaged(batch):
        return Batch.State.SCREENING
    return Batch.State.COMPLETE if present.isdisjoint(IN_REVIEW) else Batch.State.REVIEW


def _record(
    before: list[Before], act: Act, to: Status, by: Actor, facts: dict[str, Any], each: Mapping[int, Any] | None
) -> None:
    kind = Event.Kind(TRANSITIONS[act].event)
    by_batch = defaultdict(list)
    for payment in before:
        by_batch[payment.batch_id].append(payment)
    for batch_id, moved in by_batch.items():
        ids = [payment.id for payment in moved]
        add_to_tallies(batch_id, ((one.status, one.currency, one.amount) for one in moved), sign=-1)
        add_to_tallies(batch_id, ((to, one.currency, one.amount) for one in moved))
        for told in [[pk] for pk in ids] if each else [ids]:
            is_its_own = each or (len(ids) == 1 and act in (*DECIDING, *UNDOING, Act.RETURN))
            subject = Payment(pk=told[0], batch_id=batch_id) if is_its_own else Batch(pk=batch_id)
            own = each[told[0]] if each else {}
            record(kind, subject, by=by, status=to, payments=chain.to_ranges(told), **facts | own)
        if to == Status.NEEDS_REVIEW:
            push.changed(f"questions-{batch_id}")
        announce(batch_id, ids, queue=not IN_REVIEW.isdisjoint({to, *(one.status for one in moved)}))
