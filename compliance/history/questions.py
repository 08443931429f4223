"""What waits for review, as questions. Payments of one batch whose strongest findings share a group are one."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.db.models import Case, Count, Min, Q, QuerySet, Sum, When

from compliance.models import Payment

Key = tuple[int, str | None]  # a batch and a question
Part = tuple[str, str, int, int]  # a vendor's key, a currency, a count and a sum


@dataclass(frozen=True)
class Question:
    first: Payment
    count: int
    sums: dict[str, int]
    vendors: int

    @classmethod
    def alone(cls, payment: Payment) -> "Question":
        return _question(payment, [])


@dataclass(frozen=True)
class Questions:
    """Largest first, from the one that `start` is in. Their payments are fetched a slice at a time."""

    waiting: QuerySet[Payment]
    start: Payment | None = None

    def count(self) -> int:
        return len(self._in_order)

    @property
    def payments(self) -> int:
        return sum(size for _, size in self._in_order)

    def __getitem__(self, part: slice) -> list[Question]:
        page = self._in_order[part]
        by_id = self.waiting.in_bulk([first for first, _ in page])
        parts = _parts(self.waiting, [by_id[first] for first, size in page if size > 1 and first in by_id])
        return [_question(by_id[first], parts[_key(by_id[first])]) for first, _ in page if first in by_id]

    @cached_property
    def _in_order(self) -> list[tuple[int, int]]:
        """Each one's first payment and size. All at once, because to count them is as much work as to rank them."""
        keyed = self.waiting.values("batch", "question", alone=Case(When(question=None, then="pk")))
        ranked: QuerySet[Any] = keyed.annotate(at_stake=Sum("stake"), first=Min("pk"), size=Count("pk"))
        if self.start:
            own = Payment.objects.filter(pk__in=[self.start.pk, *asked_with([self.start]).values_list("pk", flat=True)])
            stake, first = own.aggregate(stake=Sum("stake"), first=Min("pk")).values()
            ranked = ranked.filter(Q(at_stake__lt=stake) | Q(at_stake=stake, first__gte=first))
        return list(ranked.order_by("-at_stake", "first").values_list("first", "size"))


def asked_with(payments: Sequence[Payment]) -> QuerySet[Payment]:
    """The other waiting payments of their questions."""
    return Payment.objects.waiting().filter(_in_questions_of(payments)).exclude(pk__in=[each.pk for each in payments])


def _key(payment: Payment) -> Key:
    return payment.batch_id, payment.question


def _in_questions_of(payments: Iterable[Payment]) -> Q:
    by_batch = defaultdict(set)
    for payment in payments:
        if payment.question:
            by_batch[payment.batch_id].add(payment.question)
    each = [Q(batch=batch, question__in=questions) for batch, questions in by_batch.items()]
    return Q(*each, _connector=Q.OR) if each else Q(pk__in=[])


def _parts(waiting: QuerySet[Payment], firsts: Collection[Payment]) -> dict[Key, list[Part]]:
    rows = waiting.filter(_in_questions_of(firsts)).values_list("batch", "question", "vendor_key", "currency")
    parts = defaultdict(list)
    for batch, question, *part in rows.annotate(Count("pk"), Sum("amount")).order_by():
        parts[batch, question].append(tuple(part))
    return parts


def _question(first: Payment, parts: Sequence[Part]) -> Question:
    parts = parts or [(first.vendor_key, first.currency, 1, first.amount)]
    sums: dict[str, int] = defaultdict(int)
    for _, currency, _, amount in parts:
        sums[currency] += amount
    return Question(first, sum(count for _, _, count, _ in parts), dict(sums), len({vendor for vendor, *_ in parts}))
