from compliance.checks import CHECKS
from compliance.checks.authority import RULE_CHECK
from compliance.checks.catalogue import OF_THE_GROUP
from compliance.models import PolicyVersion
from compliance.web.shell import Office


def checks_in_use() -> dict[str, str]:
    """Their labels by name, without those of features that this office does not use."""
    unused = [] if Office.now().has_sisters else [*OF_THE_GROUP]
    unused += [] if PolicyVersion.current().policy.approval_rules else [RULE_CHECK]
    return {name: label for name, label in CHECKS.items() if name not in unused}
