"""summary_bot's narrative. Code has computed the report, and the model may only repeat its figures."""

import json
import re
from collections.abc import AsyncIterator
from decimal import Decimal

from agents import Agent, Model, Step
from compliance.bots import prompts
from compliance.bots.citations import Verified, cited
from compliance.bots.facts import Facts
from compliance.exports.totals import Totals
from compliance.models import Status
from compliance.money import display

FIGURE = re.compile(r"\d+(?:,\d{3})*(?:\.\d+)?")


def in_figures(totals: Totals) -> str:
    """What summary_bot says with or without a model."""
    approved = _sums(totals.amounts(Status.APPROVED, Status.RELEASED))
    rejected = _sums(totals.amounts(Status.REJECTED))
    others = totals.count() - totals.approved - totals.rejected
    rest = f", {others:,} withdrawn, returned or recorded earlier" if others else ""
    counts = f"{totals.count():,} total, {totals.approved:,} approved{approved}, {totals.rejected:,} rejected{rejected}"
    return f"Every payment is decided: {counts}{rest}."


def narrate(report: Facts, model: Model) -> AsyncIterator[Step]:
    given = frozenset(cited(" ".join(payment["id"] for payment in report["largest_stopped"])))
    return Agent("summary_bot", Verified(model, given), prompts.SUMMARY_BOT, max_rounds=0).run(_text(report))


def keeps_to_the_figures(narrative: str, report: Facts) -> bool:
    return _figures(narrative) <= _figures(_text(report)) | {Decimal(0)}


def _figures(text: str) -> set[Decimal]:
    return {Decimal(figure.replace(",", "")) for figure in FIGURE.findall(text)}


def _text(report: Facts) -> str:
    return json.dumps(report, ensure_ascii=False)


def _sums(amounts: dict[str, int]) -> str:
    return f" ({', '.join(display(amount, currency) for currency, amount in amounts.items())})" if amounts else ""
