from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from compliance.exports import evidence
from compliance.exports.verification import pack, record
from compliance.exports.verification.replay import MOST_FAULTS
from compliance.management import base
from compliance.management.files import read_whole
from compliance.models import Batch, Company, Event
from compliance.models.companies import within


class Command(base.Command):
    help = "Check the audit chain, and that payments, totals, policies and files are as its events say."

    def add_arguments(self, parser: ArgumentParser) -> None:
        kept = parser.add_mutually_exclusive_group()
        kept.add_argument("--head", default="", metavar="HASH", help="an earlier head, which must be in the chain")
        kept.add_argument("--evidence", type=Path, metavar="PACK", help="a pack, whose events must be the chain's")

    def companies(self, options: dict[str, Any]) -> list[Company]:
        """A head or a pack is of the company whose chain has it."""
        self.pack = _intact(options["evidence"]) if options["evidence"] else None
        head = self.pack.manifest["head"]["hash"] if self.pack else options["head"].strip().lower()
        companies = super().companies(options)
        return [next((company for company in companies if _has(company, head)), companies[0])] if head else companies

    def is_for_all(self, options: dict[str, Any]) -> bool:
        return True

    def handle(self, *, head: str, evidence: Path | None, **options: Any) -> None:
        if evidence and self.pack:
            head = _head_of(self.pack, evidence)
        verdict = record.verify(head.strip().lower())
        if verdict.faults:
            more = [f"It stopped at {MOST_FAULTS:,} faults."] if len(verdict.faults) == MOST_FAULTS else []
            raise CommandError("\n".join(["The record is not intact.", *verdict.faults, *more]))
        self.stdout.write(f"The record is intact: {verdict.events:,} events and {verdict.payments:,} payments.")
        self.stdout.write(f"Head: {verdict.head}")


def _intact(path: Path) -> pack.PackCheck:
    checked = pack.verify(read_whole(path))
    if checked.faults:
        raise CommandError("\n".join([f"{path} is not intact.", *checked.faults]))
    return checked


def _has(company: Company, head: str) -> bool:
    with within(company.pk):
        return Event.objects.filter(hash=head).exists()


def _head_of(checked: pack.PackCheck, path: Path) -> str:
    head = checked.manifest["head"]
    batch = Batch.objects.filter(pk=checked.manifest["batch"]["id"]).first()
    events = evidence.events_of(batch).filter(sequence__lte=head["sequence"]) if batch else []
    own = {event.hash for event in events if batch and event.batch_id == batch.pk}
    if not own <= set(checked.hashes) <= {event.hash for event in events}:
        raise CommandError(f"The events in {path} are not those that this installation's log has for its batch.")
    return str(head["hash"])
