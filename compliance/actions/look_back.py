"""Starting a look back, storing what it finds, and marking what came of each pair."""

from collections.abc import Mapping

from django.db.models import Q, QuerySet
from django.utils import timezone

from compliance.actions.audit import PAID_CHANGES, ChangedMeanwhile, action, latest, record
from compliance.actions.permissions import May, require
from compliance.checks import Policy
from compliance.dispatch import jobs, push
from compliance.history import Repeats
from compliance.models import Event, LookBack, Payment, Repeat, Status, User
from compliance.models.bulk import CHUNK, chunks

Mark = Repeat.Mark


@action
def start(*, by: User) -> LookBack:
    """Whoever asks while one is under way gets that one."""
    require(by, May.READ)
    if under_way := LookBack.objects.filter(finished_at=None).first():
        return under_way
    started = LookBack.objects.create(started_by=by, as_of=latest(*PAID_CHANGES))
    jobs.enqueue("look_back", started.pk, jobs.Lane.LOOK_BACK)
    push.changed("look-back")
    return started


def is_behind(look_back: LookBack) -> bool:
    return latest(*PAID_CHANGES) > look_back.as_of


@action
def note_progress(lease: jobs.Lease, examined: int, total: int) -> None:
    lease.hold()
    LookBack.objects.filter(pk=lease.subject).update(examined=examined, total=total)
    push.changed("look-back")


@action
def finish(lease: jobs.Lease, result: Repeats, policy: Policy) -> None:
    """A marked pair stays, found again or not: the credit that settles a claim also hides its pair from the check."""
    lease.hold()
    _store(result, policy)
    LookBack.objects.filter(pk=lease.subject).update(
        finished_at=timezone.now(),
        total=result.examined,
        examined=result.examined,
        since=result.since,
        credited=result.credited,
    )
    push.changed("look-back")


def _store(result: Repeats, policy: Policy) -> None:
    stored = {repeat.payment_id: repeat for repeat in Repeat.objects.all()}
    marked = dict(Repeat.objects.standing().exclude(mark=Mark.OPEN).values_list("payment", "earlier"))
    found = {
        twice.payment.id: Repeat(
            payment_id=twice.payment.id,
            earlier_id=twice.earlier.id,
            amount=twice.amount,
            stake=policy.worth(twice.amount, twice.payment.currency),
            grade=twice.grade,
            reason=twice.reason,
        )
        for twice in result.found
        if marked.get(twice.earlier.id) != twice.payment.id  # two of one day can change places
    }
    kept = {pk for pk, old in stored.items() if _stays(old, found.get(pk), is_marked=pk in marked)}
    for ids in chunks(stored.keys() - kept):
        Repeat.objects.filter(payment__in=ids).delete()
    Repeat.objects.bulk_create((new for pk, new in found.items() if pk not in kept), batch_size=CHUNK)


def _stays(old: Repeat, new: Repeat | None, *, is_marked: bool) -> bool:
    if new is None:
        return is_marked
    if not is_marked:
        return (old.earlier_id, old.grade, old.reason) == (new.earlier_id, new.grade, new.reason)
    return old.mark != Mark.NOT_A_DUPLICATE or old.earlier_id == new.earlier_id  # it was said of that pair alone


@action
def mark(pk: int, to: Mark, *, seen: str, by: User) -> Payment:
    require(by, May.DECIDE)
    repeat = Repeat.objects.standing().select_related("payment", "marked_by").filter(pk=pk).first()
    if repeat is None:
        raise ChangedMeanwhile("That pair is no longer in the list, so your mark is not saved.")
    if repeat.as_seen != seen:
        now = repeat.get_mark_display()
        raise ChangedMeanwhile(f"{repeat.marked_by} has just marked it “{now}”, so your mark is not saved.")
    if to != repeat.mark:
        Repeat.objects.filter(pk=pk).update(mark=to, marked_by=by, marked_at=timezone.now())
        marks = {"mark": to.label, "was": repeat.get_mark_display()}
        record(Event.Kind.REPEAT_MARKED, repeat.payment, by=by, earlier=repeat.earlier_id, **marks)
        push.changed("look-back", f"payment-{repeat.payment_id}")
    return repeat.payment


def hand_on_pairs(heirs: Mapping[int, int]) -> None:
    """Inside an action. Where a later import's row takes a withdrawn one's place, the pair keeps its mark."""
    broken = Repeat.objects.filter(Q(payment__status=Status.WITHDRAWN) | Q(earlier__status=Status.WITHDRAWN))
    for pk, payment, earlier in list(broken.values_list("pk", "payment", "earlier")):
        if payment in heirs or earlier in heirs:
            now = {"payment": heirs.get(payment, payment), "earlier": heirs.get(earlier, earlier)}
            Repeat.objects.filter(pk=pk).update(**now)


def forget_pairs(returned: QuerySet[Payment]) -> None:
    """Inside an action. What was said of a pair does not hold for a payment that is sent again."""
    Repeat.objects.filter(Q(payment__in=returned) | Q(earlier__in=returned)).delete()
