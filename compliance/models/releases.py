from django.db import models
from django.utils import timezone

from compliance.models.batches import Batch
from compliance.models.people import User


class Release(models.Model):
    """A file for the bank. Its bytes are stored, so downloading it again gives the same file."""

    batch = models.ForeignKey(Batch, models.PROTECT, related_name="releases")
    number = models.PositiveIntegerField()  # within the batch
    serial = models.PositiveIntegerField(unique=True)  # within the installation
    name = models.CharField(max_length=300)
    content = models.BinaryField()
    content_type = models.CharField(max_length=100)
    sha256 = models.CharField(max_length=64)
    void_list = models.BinaryField()
    count = models.PositiveIntegerField()
    totals = models.JSONField()  # currency → minor units
    released_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    released_at = models.DateTimeField(default=timezone.now)
    not_sent = models.TextField(blank=True)  # why the bank never got it

    class Meta:
        ordering = ["serial"]
        constraints = [models.UniqueConstraint(fields=["batch", "number"], name="release_number")]

    def __str__(self) -> str:
        return f"Release {self.number}"

    @property
    def void_list_name(self) -> str:
        return f"batch-{self.batch.number}-release-{self.number}-not-paid.csv"
