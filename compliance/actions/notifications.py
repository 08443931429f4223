"""Who hears of an event. The work is recorded in the event's own transaction, so neither exists without the other."""

from datetime import datetime

from django.conf import settings
from django.db import transaction

from compliance.dispatch import folders, jobs, push
from compliance.history.bank import standing
from compliance.models import BankFile, Batch, Delivery, Event, FolderFile, Notice, Release, Status, User, Webhook

Topic = Webhook.Topic

TOPICS_BY_KIND: dict[str, Topic] = {
    Event.Kind.COMPLETED: Topic.COMPLETE,
    Event.Kind.RELEASED: Topic.RELEASED,
    Event.Kind.CLEARED: Topic.CLEARED,
    Event.Kind.EXCEPTION_RAISED: Topic.EXCEPTIONS,
    Event.Kind.EXCEPTION_CLOSED: Topic.EXCEPTIONS_CLOSED,
    Event.Kind.EXCEPTION_LAPSED: Topic.EXCEPTIONS_CLOSED,
}
TOPICS_BY_STATUS: dict[str, Topic] = {
    Status.NEEDS_REVIEW: Topic.NEEDS_REVIEW,
    Status.HELD: Topic.NEEDS_REVIEW,
    Status.APPROVED: Topic.DECIDED,
    Status.REJECTED: Topic.DECIDED,
}
FOR_THE_OUTBOX = (Event.Kind.RELEASED, Event.Kind.RETURNED, Event.Kind.COMPLETED, Event.Kind.WITHDRAWN)
AHEAD_OF_WEBHOOKS = 1  # they share a lane, and a dead receiver's backlog must not hold up a reminder


def follow(event: Event) -> None:
    if event.kind in standing.MATCHED_AFTER and BankFile.objects.exists():
        jobs.enqueue(standing.JOB, 0, jobs.Lane.BANK)
        push.changed("bank")
    topic = TOPICS_BY_KIND.get(event.kind) or TOPICS_BY_STATUS.get(event.facts.get("status"))
    if topic:
        _queue_deliveries(event, topic)
    if event.batch_id is None or event.kind == Event.Kind.HELD:
        return
    if event.kind in FOR_THE_OUTBOX:
        _queue_for_the_outbox(event, event.batch_id)
    if settings.EMAIL_HOST and topic == Topic.NEEDS_REVIEW:
        jobs.enqueue("call_reviewers", event.batch_id, jobs.Lane.OUTBOUND, priority=AHEAD_OF_WEBHOOKS)
    is_corrected = event.kind == Event.Kind.UPLOADED and event.facts["replaces"]  # what waited has moved to it
    if settings.EMAIL_HOST and (topic == Topic.NEEDS_REVIEW or event.kind == Event.Kind.CUT_OFF_SET or is_corrected):
        jobs.enqueue("remind", event.batch_id, jobs.Lane.OUTBOUND, priority=AHEAD_OF_WEBHOOKS)


@transaction.atomic
def note_email(lease: jobs.Lease, batch: Batch, to: User, cut_off: datetime | None) -> None:
    lease.hold()
    Notice.objects.create(batch=batch, to=to, cut_off=cut_off)


def _queue_deliveries(event: Event, topic: Topic) -> None:
    for webhook in Webhook.live():
        if topic in webhook.topics:
            delivery = Delivery.objects.create(webhook=webhook, event=event, topic=topic)
            jobs.enqueue("deliver", delivery.pk, jobs.Lane.OUTBOUND)


def _queue_for_the_outbox(event: Event, batch_id: int) -> None:
    """A process that has no folders itself may still be the one that marks a release as not sent."""
    if event.kind == Event.Kind.RETURNED and FolderFile.objects.filter(kind=FolderFile.Kind.RELEASE).exists():
        jobs.enqueue("write_releases", 0, jobs.Lane.FOLDERS, priority=1)
    if not (settings.FOLDERS and Batch.objects.runs().filter(pk=batch_id, is_sample=False).exists()):
        return
    jobs.enqueue("write_void_list", batch_id, jobs.Lane.FOLDERS)
    if event.kind == Event.Kind.RELEASED:
        release = Release.objects.only("serial", "name").get(batch=batch_id, number=event.facts["release"])
        name = f"{release.serial:06}-{folders.file_name(release.name)}"
        waiting = {"kind": FolderFile.Kind.RELEASE, "state": FolderFile.State.WAITING}
        FolderFile.objects.create(name=name, batch_id=batch_id, release=release, **waiting)
        jobs.enqueue("write_releases", 0, jobs.Lane.FOLDERS, priority=1)
