"""What every action shares: one transaction that holds the installation's lock, and the event that it writes."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import Any, ParamSpec, TypeVar

from django.core.serializers.json import DjangoJSONEncoder
from django.db import transaction
from django.utils import timezone

from compliance.actions import notifications
from compliance.models import AuditHead, Batch, Company, Event, Payment, User, chain
from compliance.models.companies import FIRST

P = ParamSpec("P")
R = TypeVar("R")

# A person, the name of the part of Countersign that acted by itself, or None for the command line.
Actor = User | str | None
RULES = "rules"
# What can change which payments count as paid.
PAID_CHANGES = (Event.Kind.IMPORTED, Event.Kind.RELEASED, Event.Kind.RETURNED, Event.Kind.WITHDRAWN)

_unattended = ContextVar("unattended", default="command line")


class Refused(Exception):
    """An action that cannot be done. The text says why, to the person who tried."""


class ChangedMeanwhile(Refused):
    """What the person saw is no longer so."""


def action(change: Callable[P, R]) -> Callable[P, R]:
    """Actions run one at a time, in whichever company, so what one reads cannot change before it writes."""

    @wraps(change)
    def locked(*args: P.args, **kwargs: P.kwargs) -> R:
        with transaction.atomic():
            Company.objects.select_for_update().get_or_create(pk=FIRST)
            return change(*args, **kwargs)

    return locked


@contextmanager
def unattended(name: str) -> Iterator[None]:
    """What the log calls an actor of None, where that is not the command line."""
    token = _unattended.set(name)
    try:
        yield
    finally:
        _unattended.reset(token)


def record(kind: Event.Kind, subject: Batch | Payment | None = None, /, *, by: Actor, **facts: Any) -> Event:
    if isinstance(by, User) and by.with_token:
        facts["with_token"] = by.with_token
    head = AuditHead.current()
    event = Event(
        sequence=head.sequence + 1,
        at=timezone.now(),
        kind=kind,
        actor=by if isinstance(by, User) else None,
        actor_name=f"{by.name} <{by.email}>" if isinstance(by, User) else by or _unattended.get(),
        batch_id=subject.batch_id if isinstance(subject, Payment) else subject.pk if subject else None,
        payment=subject if isinstance(subject, Payment) else None,
        facts=json.loads(json.dumps(facts, cls=DjangoJSONEncoder)),  # hashed as it will be read back
        previous=head.hash,
    )
    event.hash = chain.link(event.body)
    event.save(force_insert=True)
    head.sequence, head.hash = event.sequence, event.hash
    head.save()
    notifications.follow(event)
    return event


def latest(*kinds: Event.Kind) -> int:
    """Work done outside the lock notes this first, and is done again if it has moved by the time of the write."""
    return Event.objects.filter(kind__in=kinds).order_by("-sequence").values_list("sequence", flat=True).first() or 0
