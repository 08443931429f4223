"""The filters of the queue and of a batch's payments. They live in the URL."""

from decimal import Decimal
from functools import cache
from typing import Any
from urllib.parse import urlencode

import django_filters
from django.db.models import Exists, F, OuterRef, QuerySet
from django.http import QueryDict

from compliance.checks import CHECKS
from compliance.history.search import amount_is, having
from compliance.intake.limits import MAX_AMOUNT
from compliance.lifecycle.status import CHOICES
from compliance.models import Batch, Finding, Payment
from compliance.web.desk.check_choices import checks_in_use


class Figure(django_filters.NumberFilter):
    def __init__(self, **options: Any) -> None:
        super().__init__(min_value=-MAX_AMOUNT, max_value=MAX_AMOUNT, decimal_places=4, **options)

    def filter(self, payments: QuerySet[Payment], amount: Decimal | None) -> QuerySet[Payment]:
        if amount is None:
            return payments
        # Not through the index of amounts, which holds all of history.
        return payments.alias(figure=F("amount") + 0).filter(amount_is(self.lookup_expr, amount, "figure"))


class PaymentFilter(django_filters.FilterSet):
    q = django_filters.CharFilter(label="Vendor, invoice or memo", method="containing", max_length=200)
    check = django_filters.ChoiceFilter(
        label="Check", choices=list(CHECKS.items()), empty_label="Any check", method="found_by"
    )
    least = Figure(label="From amount", lookup_expr="gte")
    most = Figure(label="To amount", lookup_expr="lte")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        # Only the offer is narrowed: an address may name a check that has found something and is no longer in use.
        self.form.fields["check"].widget.choices = cache(self._checks_offered)

    def _checks_offered(self) -> list[tuple[str, str]]:
        offered = {*checks_in_use(), self.data.get("check")}
        return [("", "Any check"), *(choice for choice in CHECKS.items() if choice[0] in offered)]

    def containing(self, payments: QuerySet[Payment], _: str, text: str) -> QuerySet[Payment]:
        return payments.filter(having(text))

    def found_by(self, payments: QuerySet[Payment], _: str, check: str) -> QuerySet[Payment]:
        return payments.filter(Exists(Finding.objects.filter(payment=OuterRef("pk"), check_name=check)))

    @property
    def narrows(self) -> bool:
        return bool(self.form.has_changed())


class QueueFilter(PaymentFilter):
    batch = django_filters.ModelChoiceFilter(label="Batch", queryset=Batch.objects.runs(), empty_label="Any batch")
    mine = django_filters.BooleanFilter(label="Assigned to me", method="assigned_to_me")

    def assigned_to_me(self, payments: QuerySet[Payment], _: str, wanted: bool) -> QuerySet[Payment]:
        return payments.filter(assigned_to=self.request.user) if wanted else payments

    @classmethod
    def query_in(cls, asked: QueryDict) -> str:
        """The end of an address that carries these filters on, to a payment's own page and back."""
        chosen = {name: asked[name] for name in (*cls.base_filters, "show") if asked.get(name)}
        return f"?{urlencode(chosen)}" if chosen else ""

    @property
    def in_words(self) -> list[str]:
        """The filters in force, to show while their fields are folded away."""
        told = self.form.cleaned_data | {"check": CHECKS.get(self.form.cleaned_data.get("check", ""))}
        phrases = {"batch": "{}", "check": "{}", "least": "From {:,}", "most": "To {:,}", "mine": "Assigned to me"}
        return [phrase.format(told[name]) for name, phrase in phrases.items() if told.get(name)]


class BatchFilter(PaymentFilter):
    status = django_filters.ChoiceFilter(label="Status", choices=CHOICES, empty_label="Any status")
    after = django_filters.NumberFilter(
        field_name="row", lookup_expr="gt", min_value=0, max_value=2**31 - 1, decimal_places=0
    )

    def found_by(self, payments: QuerySet[Payment], _: str, check: str) -> QuerySet[Payment]:
        """Unlike those in the queue, few of a batch's payments have a finding."""
        return payments.filter(pk__in=Finding.objects.filter(check_name=check).values("payment"))

    @property
    def reads_every_row(self) -> bool:
        return bool({"q", "check", "least", "most"}.intersection(self.form.changed_data))
