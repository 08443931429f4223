"""Covered by an approval rule, and so for its approvers even if nothing is wrong. An invoice's lines count together."""

from collections.abc import Collection, Mapping
from functools import cache

from compliance.checks.authority import RULE_CHECK, ApprovalRule, Cell, folded
from compliance.checks.entry import Entry
from compliance.checks.finding import Finding
from compliance.checks.policy import Policy
from compliance.checks.setting import Check, Setting
from compliance.checks.wording import listed
from compliance.money import display


class Rulebook:
    """A policy's approval rules and signing limits, ready to be asked about many payments."""

    def __init__(self, policy: Policy) -> None:
        self.policy = policy
        self.words = cache(lambda rule: rule.covers(policy.home_currency))
        self._minor = cache(policy.like_worth)
        self._rules = [(rule, rule.cell) for rule in policy.approval_rules]
        self._columns = {cell[0] for _, cell in self._rules if cell}

    def cells(self, extra: Mapping[str, str] | None) -> set[Cell]:
        """A row's values in the columns that rules ask about."""
        if not self._columns:
            return set()
        found = {(folded(name), folded(text)) for name, text in (extra or {}).items()}
        blank = self._columns - {column for column, _ in found}
        return found | {(column, "") for column in blank}

    def covering(
        self, amount: int, currency: str, cells: Collection[Cell], checks: Collection[str] = ()
    ) -> list[ApprovalRule]:
        return [
            rule
            for rule, cell in self._rules
            if (not rule.check or rule.check in checks)
            and (not cell or cell in cells)
            and self._is_in_band(rule, amount, currency)
        ]

    def limited(self, amount: int, currency: str) -> frozenset[int]:
        """Those whose signing limit is less than this."""
        limits = self.policy.signing_limits
        return frozenset(limit.person.id for limit in limits if amount > self._minor(limit.amount, currency))

    def _is_in_band(self, rule: ApprovalRule, amount: int, currency: str) -> bool:
        if amount <= 0:  # a credit pays nothing, so only a check can bring it under a rule
            return bool(rule.check) and not rule.over
        is_above = amount > self._minor(rule.over, currency)
        return is_above and (rule.up_to is None or amount <= self._minor(rule.up_to, currency))


def prepare(setting: Setting) -> Check:
    if not setting.policy.approval_rules:
        return lambda payment: None
    book, invoices = Rulebook(setting.policy), setting.invoices

    def check(payment: Entry) -> Finding | None:
        lines = invoices.get(payment)
        total = lines.total if lines else payment.amount
        if not (rules := book.covering(total, payment.currency, book.cells(payment.extra))):
            return None
        covers = list(dict.fromkeys(map(book.words, rules)))
        reason = f"Payments {listed(covers, 'or')} need approval."
        if lines:
            whole = display(total, payment.currency)
            reason += f" Invoice {payment.invoice} comes to {whole} in {lines}."
        # The total and the cells are kept, so that no corrected export takes a payment out from under its rule. They
        # alone are news on a second look: whether its approvals meet a rule that has changed is asked at release.
        cells = [rule.cell for rule in rules if rule.cell]
        facts = {"total": total, "cells": cells, "entries": [str(total), *map(": ".join, cells)]}
        return Finding(RULE_CHECK, reason, facts=facts, group=setting.payee(payment).question)

    return check
