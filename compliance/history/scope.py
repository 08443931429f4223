"""Which stored payments a batch is compared with, as SQL conditions."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from datetime import date

from django.db.models import Max, Q

from compliance.lifecycle.status import OPEN, PAID, Status
from compliance.models import Batch, Return


def _status_in(*statuses: Status) -> str:
    return f"status IN ({', '.join(f'{status.value!r}' for status in statuses)})"


REJECTED = "status = 'rejected' AND decided_by_id IS NOT NULL"
# It came back from the bank, and its reissue was withdrawn. So it is a returned payment still.
REISSUE_WITHDRAWN = (
    f"(status = 'withdrawn' AND id + 0 IN (SELECT payment_id FROM {Return._meta.db_table})"
    f" AND batch_id + 0 NOT IN (SELECT id FROM {Batch._meta.db_table} WHERE is_sample))"
)
# These count wherever they are: a replacement may have taken them along to a later batch.
SETTLED = _status_in(Status.RELEASED, Status.RETURNED, Status.REJECTED)


@dataclass(frozen=True)
class Scope:
    visible: str
    paid_only: bool = False
    vouching: str = "vouches"
    hidden: frozenset[int] = frozenset()  # the batches whose open payments are out of sight

    @classmethod
    def of(cls, *, before: int | None = None, until: date | None = None, paid_only: bool = False) -> "Scope":
        """Imports, and runs numbered below `before`. Nothing dated from `until` on."""
        # Taken first, so that a batch which starts storing meanwhile stays out of sight.
        newest = Batch.objects.aggregate(newest=Max("pk"))["newest"] or 0
        unseen = Q(number=None) if before is None else Q(number=None) | Q(kind=Batch.Kind.RUN, number__gte=before)
        hidden = frozenset(Batch.objects.filter(unseen).values_list("pk", flat=True))
        # Adding 0 keeps the planner from preferring the index on batches to the one that is meant.
        visible = f"({SETTLED} OR (batch_id + 0 <= {newest:d} AND batch_id + 0 NOT IN ({_listed(hidden)})))"
        return cls(f"{visible} AND date < '{until.isoformat()}'" if until else visible, paid_only, hidden=hidden)

    def doubting(self, ids: Collection[int]) -> "Scope":
        """As if these payments vouched for nothing."""
        return replace(self, vouching=f"vouches AND {other_than(ids)}")

    @property
    def trusted(self) -> str:
        return f"{self.vouching} AND {self.visible}"

    @property
    def counted(self) -> str:
        or_returned = f"({_status_in(*PAID, *OPEN, Status.RETURNED)} OR {REISSUE_WITHDRAWN})"
        return self.live if self.paid_only else f"{or_returned} AND {self.visible}"

    @property
    def live(self) -> str:
        return f"{_status_in(*PAID) if self.paid_only else _status_in(*PAID, *OPEN)} AND {self.visible}"

    @property
    def rejected(self) -> str:
        return f"{REJECTED} AND {self.visible}"


def between(since: date, until: date) -> str:
    return f"date BETWEEN '{since.isoformat()}' AND '{until.isoformat()}'"


def other_than(ids: Iterable[int]) -> str:
    return f"id + 0 NOT IN ({_listed(ids)})"


def _listed(ids: Iterable[int]) -> str:
    return ", ".join(f"{pk:d}" for pk in [0, *ids])
