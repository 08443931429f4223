from django.db import models


class Vendor(models.Model):
    """Everything paid under one `vendor_key`."""

    key = models.CharField(max_length=255, unique=True)
    name = models.TextField()
    phone = models.CharField(max_length=50, blank=True)
    known = models.BooleanField(default=False)  # derived from what has been vouched for

    def __str__(self) -> str:
        return self.name
