from django.db import models
from django.utils import timezone

from compliance.models.payments import Payment


class SanctionsList(models.Model):
    name = models.CharField(max_length=100)
    dated = models.DateField()
    loaded_at = models.DateTimeField(default=timezone.now)


class SanctionsEntry(models.Model):
    source = models.ForeignKey(SanctionsList, models.CASCADE, related_name="entries")
    reference = models.CharField(max_length=255)
    name = models.TextField()


class Clearance(models.Model):
    """A reviewer's "not the same party". It lasts as long as the approval that came with it."""

    vendor_key = models.CharField(max_length=255)
    entry = models.TextField()
    payment = models.ForeignKey(Payment, models.PROTECT, related_name="clearances")
