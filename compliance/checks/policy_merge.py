"""Two people's edits of one policy, put together."""

from typing import Any

from pydantic import ValidationError

from compliance.checks.authority import SigningLimit
from compliance.checks.policy import Policy, VendorTerm


def on_top(current: Policy, base: Policy, edited: Policy) -> Policy | None:
    """The edits that were made to `base`, made to `current`. None, if the result is no policy."""
    merged = _merged(*map(_settings, (current, base, edited)))
    lists = {name: tuple(merged[name].values()) for name, value in current if isinstance(value, tuple)}
    try:
        return Policy.model_validate(merged | lists)
    except ValidationError:
        return None


def beside(current: Policy, base: Policy, edited: Policy) -> Policy | None:
    """The same, unless the two have given one setting different values."""
    theirs, was, mine = map(_settings, (current, base, edited))
    changed_by_both = set(base.approval_rules).difference(current.approval_rules, edited.approval_rules)
    if changed_by_both and current.approval_rules != edited.approval_rules:  # a rule is known only by its content
        return None
    return on_top(current, base, edited) if _merged(theirs, was, mine) == _merged(mine, was, theirs) else None


def _settings(policy: Policy) -> dict[str, Any]:
    """Each item of a list is a setting of its own."""
    return {name: {_name(item): item for item in v} if isinstance(v, tuple) else v for name, v in policy}


def _name(item: object) -> object:
    if isinstance(item, SigningLimit):
        return item.person.id
    return item.key if isinstance(item, VendorTerm) else item


def _merged(theirs: Any, was: Any, mine: Any) -> Any:
    if not isinstance(mine, dict):
        return theirs if mine == was else mine
    each = {name: _merged(theirs.get(name), was.get(name), mine.get(name)) for name in theirs | was | mine}
    return {name: value for name, value in each.items() if value is not None}
