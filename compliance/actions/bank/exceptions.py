"""A reviewer's answer to an exception: a reason, or the payments that it is."""

from collections.abc import Collection, Sequence

from compliance.actions import returns
from compliance.actions.audit import ChangedMeanwhile, Refused, action
from compliance.actions.bank import outcomes
from compliance.actions.permissions import May, deciders, require, takes_two
from compliance.history.bank import books, paid_already, payments
from compliance.matching import Kind, Match, Stage
from compliance.matching.values import WRONG_MONEY
from compliance.models import BankException, BankLine, Batch, PolicyVersion, Release, User, chain
from compliance.models.bulk import chunks

State = BankException.State
OWN_RELEASE = "You made this release, so someone else must answer for what the bank paid."
STILL_PAID = (
    "The bank paid this more than once, so it is still paid. Close this. "
    "If every debit has come back, mark the payment as returned on its own page."
)
OVERTAKEN = "Something has changed, and this is being matched again. Look again in a moment."


def why_not_answer(exception: BankException, person: User) -> str:
    return OWN_RELEASE if _is_any_of_own_release([exception.pk], person) else ""


@action
def close(ids: Collection[int], *, by: User, note: str) -> int:
    """No payment is cleared or returned by this. Those that are closed already are passed over, unless all are."""
    require(by, May.DECIDE)
    _require_reason(note)
    closing: list[int] = []
    lines: list[int] = []
    for chunk in chunks(sorted(ids), 10_000):
        if _is_any_of_own_release(chunk, by):
            raise Refused(OWN_RELEASE if len(ids) == 1 else f"Nothing was closed. Of one of them: {OWN_RELEASE}")
        for pk, ranges in BankException.objects.open().filter(pk__in=chunk).values_list("pk", "line_ids"):
            closing.append(pk)
            lines += chain.from_ranges(ranges)
    if not closing:
        raise ChangedMeanwhile(_what_became_of(ids))
    outcomes.set_state(lines, BankLine.State.EXPLAINED)
    outcomes.end(closing, State.CLOSED, note.strip(), by=by)
    return len(closing)


@action
def confirm(exception: BankException, chosen: Sequence[int], *, by: User, note: str = "") -> None:
    """`chosen` numbers one option for each of its lines. A return is marked as such, and a debit clears."""
    require(by, May.DECIDE)
    if not BankException.objects.open().filter(pk=exception.pk).exists():
        raise ChangedMeanwhile(_what_became_of([exception.pk]))
    if why := why_not_answer(exception, by):
        raise Refused(why)
    if exception.kind in WRONG_MONEY:
        _require_reason(note)
    matches = _matches(exception, sorted(set(chosen)))
    if exception.kind == Kind.RETURNED:
        _mark_returned(matches[0], by, note.strip())
    elif any(payment.stage is not Stage.AWAITED for match in matches for payment in match.payments):
        raise ChangedMeanwhile(OVERTAKEN)
    else:
        outcomes.clear(matches, by=by)
    outcomes.end([exception.pk], State.CONFIRMED, note.strip(), by=by)


def _matches(exception: BankException, chosen: Sequence[int]) -> list[Match]:
    if not (wanted := exception.to_choose):
        raise Refused("No payment is like this one, so it can only be closed, with a reason.")
    if len(chosen) != wanted or not set(chosen) <= set(range(len(exception.options))):
        raise Refused(
            "Choose the payment that it is." if wanted == 1 else f"The bank paid {wanted:,}, not {len(chosen):,}."
        )
    unsettled = BankLine.objects.filter(state=BankLine.State.OPEN)
    lines = books.lines_of(unsettled.filter(pk__in=list(chain.from_ranges(exception.line_ids))))
    options = [list(chain.from_ranges(exception.options[number])) for number in chosen]
    ids, zone = [place for option in options for place in option], PolicyVersion.current().policy.zone
    if len(lines) < exception.line_count:
        raise ChangedMeanwhile(OVERTAKEN)
    if len(set(ids)) < len(ids):
        raise Refused("Two of those have a payment in common.")
    places = (payments.places().filter(pk__in=chunk) for chunk in chunks(ids, 20_000))
    by_place = {each.place: each for some in places for each in payments.released(some, zone)}
    in_time = sorted(lines, key=lambda line: line.day)
    return [
        Match(line, tuple(map(by_place.__getitem__, option)), "")
        for line, option in zip(in_time, options, strict=False)
    ]


def _mark_returned(match: Match, by: User, note: str) -> None:
    reason, out = f"{match.line.reason} {note}", [each.place for each in match.payments if not each.is_returned]
    release = Release.objects.defer("content", "void_list").get(pk=match.payments[0].release)
    if match.line.covers == "file" and out:
        returns.mark_not_sent(release, by=by, reason=f"The bank rejected the file. {reason}")
    elif out and paid_already.has_second_debit(match.payments):
        raise Refused(STILL_PAID)
    else:
        returns.mark_all_returned(out, by=by, reason=reason)
    outcomes.note_returns([match])


def _is_any_of_own_release(ids: Collection[int], person: User) -> bool:
    """Whoever carried the file to the bank could have changed it, or added what was not released."""
    if not takes_two():
        return False
    debits = BankException.objects.open().filter(pk__in=ids, kind__in=(*WRONG_MONEY, Kind.NEVER_RELEASED))
    if debits.filter(release__released_by=person).exists():
        return True
    runs = Batch.objects.filter(pk__in=debits.filter(release=None).values("batch"))
    return any(person.pk in _releasers(batch) for batch in runs)


def _releasers(batch: Batch) -> list[int]:
    """Those who have released some of its run or, where that would leave nobody to answer, the last of them."""
    releases = Release.objects.filter(batch__in=batch.versions()).order_by("number")
    releasers = list(releases.values_list("released_by", flat=True))
    return releasers if deciders().difference(releasers) else releasers[-1:]


def _require_reason(note: str) -> None:
    if not note.strip():
        raise Refused("Give a reason. It goes into the audit log.")


def _what_became_of(ids: Collection[int]) -> str:
    if len(ids) != 1 or not (exception := BankException.objects.filter(pk__in=ids).first()):
        return "None of those is open any more." if ids else "Tick the exceptions to close."
    if exception.closed_by:
        return f"{exception.closed_by} has already {exception.state} this."
    return f"This no longer holds. {exception.note}"
