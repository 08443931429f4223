import json
from functools import cached_property, lru_cache

from django.db import models
from django.utils import timezone

from compliance.checks import Policy
from compliance.models import prepared
from compliance.models.companies import Owned
from compliance.models.people import User


class PolicyVersion(Owned):
    """Never edited: each save is a new version, and the newest one in force applies."""

    class State(models.TextChoices):
        PROPOSED = "proposed"
        IN_FORCE = "in_force"
        DECLINED = "declined"
        LAPSED = "lapsed"

    number = models.PositiveIntegerField()
    rules = models.JSONField()
    state = models.CharField(max_length=10, choices=State, default=State.IN_FORCE)
    author = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    seconded_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["number", "company"], name="policy_number")]

    @classmethod
    def current(cls) -> "PolicyVersion":
        """Until the first upload or change stores it, version 1 is the unsaved default."""
        return prepared.first(cls, cls._in_force) or cls(number=1, rules=Policy().model_dump(mode="json"))

    @classmethod
    def _in_force(cls) -> models.QuerySet["PolicyVersion"]:
        return cls.objects.filter(state=cls.State.IN_FORCE).order_by("-number")[:1]

    @classmethod
    def proposed(cls) -> models.QuerySet["PolicyVersion"]:
        """Each is the version in force with its author's changes."""
        return cls.objects.filter(state=cls.State.PROPOSED).select_related("author").order_by("number")

    @cached_property
    def policy(self) -> Policy:
        return _read(json.dumps(self.rules))


@lru_cache(maxsize=32)
def _read(rules: str) -> Policy:
    """Most requests need the policy, and it may hold a thousand standing approvals."""
    return Policy.stored(json.loads(rules))
