"""An invoice that is being paid again."""

from compliance.checks.duplicate.check import prepare

__all__ = ["prepare"]
