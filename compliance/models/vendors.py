from django.db import models

from compliance.checks import names


class Vendor(models.Model):
    """Everything paid under one `vendor_key`."""

    key = models.CharField(max_length=255, unique=True)
    name = models.TextField()
    phone = models.CharField(max_length=50, blank=True)
    code = models.TextField(blank=True)  # its id on the vendor list
    listed = models.BooleanField(default=False)  # an administrator imported it in a vendor list
    known = models.BooleanField(default=False)  # listed, or has a payment that was vouched for
    # Pieces of the key, by which names that are nearly the same find each other.
    head = models.CharField(max_length=4, db_index=True)
    middle = models.CharField(max_length=4, db_index=True)

    def __str__(self) -> str:
        return self.name

    @classmethod
    def named(cls, key: str, name: str) -> "Vendor":
        head, middle = names.blocks(key)
        return cls(key=key, name=name, head=head, middle=middle)


class ListedAccount(models.Model):
    """An account that a vendor list gives. Accounts that were paid are known through their payments."""

    vendor = models.ForeignKey(Vendor, models.PROTECT, related_name="listed_accounts")
    key = models.CharField(max_length=255, db_index=True)
    account = models.TextField()
    routing = models.TextField(blank=True)
