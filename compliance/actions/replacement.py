"""A corrected export of a run takes the place of its batch. Each unchanged row stays the payment that it was."""

import json
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from compliance import history
from compliance.actions import withdrawal
from compliance.actions.audit import RULES, ChangedMeanwhile, Refused
from compliance.actions.moves import add_to_tallies, announce, move
from compliance.checks import Entry
from compliance.checks.past import REDATED_DAYS, Missing, around
from compliance.history import versions
from compliance.history.lives import progress_of
from compliance.intake.upload import Upload
from compliance.lifecycle import Act, pairing
from compliance.models import Batch, Conversation, Payment, Sighting, Status, User
from compliance.models.bulk import chunks, insert, update

RECENT = 5


@dataclass(frozen=True)
class Overlap:
    batch: Batch
    unchanged: int
    added: int
    removed: int
    is_likely: bool  # and not merely possible, that the upload corrects this batch


def find(upload: Upload) -> Overlap | None:
    """The run that half of this upload repeats or corrects, or that it repeats or corrects half of."""
    rows, best = upload.entries(), None
    days, runs = around(rows, REDATED_DAYS), Batch.objects.runs().filter(is_sample=False)
    recent = runs.exclude(replacements__number__gt=0).order_by("-number")[:RECENT]
    for batch in filter(None, dict.fromkeys([*recent, versions.most_like(rows, days, runs)])):
        near = history.entries_of(versions.of_the_run(batch).filter(date__range=days))
        pairs = pairing.unchanged(rows, near)
        alike = (pairs.pairs | pairing.corrected(pairs.unpaired, Missing(pairs.unused))).items()
        shared = sum(row.days_from(earlier) <= REDATED_DAYS for row, earlier in alike)
        if shared * 2 >= min(len(rows), batch.size) and (best is None or shared > best[0]):
            best = shared, batch
    return best and overlap(upload, best[1], is_likely=best[0] * 2 >= max(len(rows), best[1].size))


def overlap(upload: Upload, old: Batch, *, is_likely: bool = True) -> Overlap:
    kept = unchanged(upload, old).values()
    removed = old.size - sum(payment.batch == old.pk for payment in kept)
    return Overlap(old, len(kept), len(upload.reading.payments) - len(kept), removed, is_likely)


def unchanged(upload: Upload, old: Batch) -> dict[int, Entry]:
    """By the upload's row, the payment that it is."""
    pairs = pairing.unchanged(upload.entries(), history.entries_of(versions.of_the_run(old))).pairs
    return {row.row: payment for row, payment in pairs.items()}


def require_replaceable(old: Batch, upload: Upload, by: User | None) -> None:
    progress = progress_of(Batch.objects.get(pk=old.pk))
    if why := progress.why_not_replace:
        raise (ChangedMeanwhile if progress.is_replaced else Refused)(why)
    if not progress.is_withdrawn and old.original_id != upload.sha256:
        withdrawal.require_own(old, by)


def take_along(kept: Mapping[int, Entry], upload: Upload, to: Batch) -> None:
    """Inside the action that reveals the batch: move the unchanged payments to their rows in it."""
    for rows in chunks(row for row in upload.reading.payments if row.row in kept):
        payments = Payment.objects.filter(pk__in=[kept[row.row].id for row in rows])
        fields = ("batch_id", "row", "date", "extra", "status", "currency", "amount")
        before = {payment.id: payment for payment in payments.values_list("id", *fields, named=True)}
        if any(payment.status == Status.WITHDRAWN for payment in before.values()):
            raise ChangedMeanwhile(f"{to.replaces} was withdrawn while this file was being stored. Upload it again.")
        sightings = [(pk, old.batch_id, old.row, old.date.isoformat()) for pk, old in sorted(before.items())]
        insert(Sighting, ("payment_id", "batch_id", "row", "date"), sightings)
        places = []
        for row in rows:
            old = before[kept[row.row].id]
            # The bank knows a released payment by the date and references that it went out with.
            day, extra = (old.date, old.extra) if old.status == Status.RELEASED else (row.date or upload.day, row.extra)
            places.append((to.pk, row.row, day.isoformat(), json.dumps(extra) if extra else None, False, old.id))
        update(Payment, ("batch_id", "row", "date", "extra", "checked"), places)
        Conversation.objects.filter(payment__in=list(before)).update(batch=to)
        leaving = defaultdict(list)
        for old in before.values():
            leaving[old.batch_id].append((old.status, old.currency, old.amount))
        for batch_id, figures in leaving.items():
            add_to_tallies(batch_id, figures, sign=-1)
            add_to_tallies(to.pk, figures)


def retire(old: Batch, *, successor: Batch, by: User | None) -> None:
    """Inside the same action, once the successor is revealed."""
    why = "The bank did not pay it, and it is in the run again."
    move(successor.payments.filter(status=Status.RETURNED), Act.REISSUE, by=RULES, decision={"note": why}, note=why)
    if Batch.objects.live().filter(pk=old.pk).exists():
        withdrawal.close(old, by=by, reason=f"Replaced by {str(successor).lower()}.")
    announce(old.pk, [])
